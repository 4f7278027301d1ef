"""Every table of a result, by the name of its file."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

import pandas as pd

from cegn_dash.export.module_table import module_table
from cegn_dash.io.csv_writer import rounded
from cegn_dash.results.result import Result

_EVIDENCE = (
    "stability stability_scores gene_stability stability_by_set stability_by_size "
    "stability_by_finder permutation_test size_test chance_sizes module_preservation "
    "network_test pair_intervals"
).split()


def ranking_enrichment(result: Result, significance: pd.DataFrame, color: str) -> pd.DataFrame:
    """Test the genes that only kME or only t ranks at the top (Mason et al. 2009, Figure 6)."""
    table = result.enrichment.test(result.comparisons.found_by_one(significance, color))
    return table.rename(columns={"color": "list"}).assign(
        color=color, trait=significance["trait"].iloc[0]
    )


def closest_module(result: Result, significance: pd.DataFrame) -> str:
    """Return the module whose genes follow a trait most closely."""
    colors = significance["gene"].map(result.assignment)
    closeness = significance["r"].abs().groupby(colors).mean()
    return str(closeness[result.colors].fillna(0).idxmax())


def _each(make: Callable[[str], pd.DataFrame], names: Sequence[str]) -> pd.DataFrame | None:
    tables = [make(name) for name in names]
    if not tables:
        return None
    filled = [table for table in tables if len(table)]
    return pd.concat(filled or tables[:1], ignore_index=True)


def _ranked_traits(result: Result) -> Sequence[str]:
    """A ranking by kME needs a module."""
    return result.parameters.statistics.gene_trait if result.colors else ()


def _gene_significance(result: Result) -> pd.DataFrame | None:
    table = _each(result.comparisons.significance, result.parameters.statistics.gene_trait)
    return None if table is None else rounded(table)


def _ranking_overlap(result: Result, trait: str) -> pd.DataFrame:
    significance = result.comparisons.significance(trait)
    return pd.concat(
        result.comparisons.ranking_overlap(significance, color) for color in result.colors
    )


def _ranking_enrichment(result: Result, trait: str) -> pd.DataFrame:
    significance = result.comparisons.significance(trait)
    return ranking_enrichment(result, significance, closest_module(result, significance))


def _evidence(name: str, result: Result) -> pd.DataFrame | None:
    return result.evidence.get(name)


TABLES: dict[str, Callable[[Result], pd.DataFrame | None]] = {
    "modules": attrgetter("modules"),
    "module_table": module_table,
    "module_stats": attrgetter("module_stats"),
    "eigengenes": attrgetter("eigengenes"),
    "membership": lambda result: rounded(result.membership.kme),
    "hubs": lambda result: rounded(result.membership.hubs),
    "eigengene_network": attrgetter("networks.edges"),
    "preservation": attrgetter("networks.preservation"),
    "pair_differences": attrgetter("networks.differences"),
    "traits": attrgetter("traits"),
    "power_scan": attrgetter("scan"),
    "sample_quality": attrgetter("sample_quality"),
    "dropped": attrgetter("dropped"),
    "overlap": attrgetter("overlap"),
    "set_modules": lambda result: (
        result.partitions.reset_index(allow_duplicates=True) if result.partitions.size else None
    ),
    "module_shift": attrgetter("comparisons.shifts"),
    "gene_significance": _gene_significance,
    "ranking_overlap": lambda result: _each(
        partial(_ranking_overlap, result), _ranked_traits(result)
    ),
    "eigengene_groups": lambda result: _each(
        result.comparisons.across_groups, result.parameters.statistics.group_by
    ),
    "gene_categories": lambda result: _each(
        result.enrichment.by_category, result.parameters.statistics.gene_category
    ),
    "enrichment": lambda result: result.enrichment.modules if result.collections else None,
    "enrichment_meta": lambda result: result.enrichment.meta if result.collections else None,
    "enrichment_top_kme": lambda result: result.enrichment.top_kme if result.collections else None,
    "enrichment_rankings": lambda result: _each(
        partial(_ranking_enrichment, result), _ranked_traits(result) if result.collections else ()
    ),
    **{name: partial(_evidence, name) for name in _EVIDENCE},
}
"""What each CSV file holds. A table is None where it does not apply.

Those with many numbers a gene are rounded, which halves their size.
"""


def all_tables(result: Result) -> dict[str, pd.DataFrame]:
    """Return the tables that apply."""
    return {name: table for name, make in TABLES.items() if (table := make(result)) is not None}
