"""`cegn compile`."""

from typing import Any
from warnings import catch_warnings

import click

_VARIANTS: list[dict[str, Any]] = [
    {"bootstraps": 2, "permutations": 1, "preservation_permutations": 2},
    {"correlation": "bicor", "calibration": "full", "cut": "tree"},
    {"correlation": "spearman", "calibration": "r-sampled", "cut": "static"},
]


@click.command("compile")
def compile_kernels() -> None:
    """Compile every kernel now, so that no first run waits for it."""
    from cegn_dash import api
    from cegn_dash.catalogue.tables import all_tables
    from cegn_dash.simulation.example import example_tables

    sets, sheet = example_tables()
    sets = {name: frame.iloc[:400].copy() for name, frame in sets.items()}
    sets["Control"].iloc[::7, 1] = float("nan")  # Missing values have kernels of their own.
    common: dict[str, Any] = {
        "samples": sheet,
        "gene_sets": api.example_gene_sets(),
        "min_module_size": 10,
        "set_modules": True,
    }
    with catch_warnings(action="ignore", category=api.AnalysisWarning):
        for options in _VARIANTS:
            all_tables(api.run(sets, **common, **options))
