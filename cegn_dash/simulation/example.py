"""The example study. It is simulated: its genes and traits stand for nothing real.

Eight modules are in all three sets. Two more are in one set only, and one is in two. The modules A
and B rise together in Control, less so in Recovery, and oppose each other in Treated.
"""

import io
from functools import cache

import numpy as np
import pandas as pd

from cegn_dash.io.csv_writer import write_csv
from cegn_dash.model.arrays import Floats
from cegn_dash.simulation.genes import genes_around

SAMPLES = {"Control": 70, "Treated": 64, "Recovery": 60}
MODULES = {"A": 260, "B": 210, "C": 170, "D": 140, "E": 115, "F": 95, "G": 75, "H": 60}
PARTIAL = {
    "Control only": (90, {"Control"}),
    "Treated only": (110, {"Treated"}),
    "not in Control": (70, {"Treated", "Recovery"}),
}
BACKGROUND = 405
A_WITH_B = {"Control": 0.6, "Treated": -0.6, "Recovery": 0.3}
_STEADY = {("C", "D"): 0.6, ("C", "E"): 0.45, ("D", "E"): 0.5, ("F", "G"): 0.55, ("C", "H"): -0.5}


def example_tables() -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Return each set's matrix, with the planted module as annotation, and the sample sheet."""
    rng = np.random.default_rng(2015)
    sizes = MODULES | {name: size for name, (size, _) in PARTIAL.items()} | {"none": BACKGROUND}
    planted = rng.permutation(np.repeat(np.arange(len(sizes)), list(sizes.values())))
    names = np.array(list(sizes))[planted]
    strength = rng.uniform(0.55, 0.95, len(planted))
    level = rng.uniform(5, 11, (len(planted), 1))
    genes = pd.Index([f"SIM{k:04}" for k in range(1, len(planted) + 1)], name="gene")

    sets, sheets = {}, []
    for name, count in SAMPLES.items():
        seeds = _seeds(rng, len(sizes), count, _STEADY | {("A", "B"): A_WITH_B[name]})
        absent = ["none", *(module for module, (_, where) in PARTIAL.items() if name not in where)]
        values = genes_around(rng, seeds[planted], np.where(np.isin(names, absent), 0, strength))
        samples = [f"{name}_{k:02}" for k in range(1, count + 1)]
        sets[name] = pd.DataFrame((level + values).round(3), genes, samples)
        sets[name].insert(0, "planted_module", names)
        sheets.append(_traits(rng, samples, seeds, treated=name == "Treated"))
    return sets, pd.concat(sheets, ignore_index=True)


@cache
def example_files() -> dict[str, bytes]:
    """Return the example as the files that a user would upload."""
    sets, sheet = example_tables()
    tables = {name: frame.reset_index() for name, frame in sets.items()} | {"samples": sheet}
    files = {f"{name}.csv": io.BytesIO() for name in tables}
    for table, file in zip(tables.values(), files.values(), strict=True):
        write_csv(table, file)
    lines = ["\t".join([term, "simulated", *genes]) for term, genes in example_gene_sets().items()]
    return {name: file.getvalue() for name, file in files.items()} | {
        "simulated pathways.gmt": "\n".join(lines).encode()
    }


def example_gene_sets() -> dict[str, list[str]]:
    """Return made-up pathways for the example study.

    Two lean on each planted module, and thirty are of random genes.

    Returns:
        Each pathway's genes by its name, as the `gene_sets` of `run` takes them.

    Example:
        >>> pathways = cegn.example_gene_sets()
        >>> len(pathways), next(iter(pathways))
        (52, 'Simulated pathway 1 of A')
    """
    planted = example_tables()[0]["Control"]["planted_module"]
    rng, sets = np.random.default_rng(2009), {}
    for module in [*MODULES, *PARTIAL]:
        for number, inside in enumerate((35, 12), 1):
            own = rng.choice(planted.index[planted == module], inside, replace=False)
            sets[f"Simulated pathway {number} of {module}"] = sorted(
                {*own, *rng.choice(planted.index, 30)}
            )
    return sets | {
        f"Random genes {k}": sorted(set(rng.choice(planted.index, 50))) for k in range(1, 31)
    }


def _seeds(
    rng: np.random.Generator, modules: int, samples: int, pairs: dict[tuple[str, str], float]
) -> Floats:
    correlation = np.eye(modules)
    for pair, r in pairs.items():
        i, j = map(list(MODULES).index, pair)
        correlation[i, j] = correlation[j, i] = r
    return np.linalg.cholesky(correlation) @ rng.normal(size=(modules, samples))


def _traits(
    rng: np.random.Generator, samples: list[str], seeds: Floats, *, treated: bool
) -> pd.DataFrame:
    """Weight follows A, glucose opposes C, F responds, and inflammation follows G if treated."""
    follows = genes_around(rng, seeds[[0, 2, 5, 6]], np.array([0.7, -0.6, 0.7, 0.75 * treated]))
    return pd.DataFrame(
        {
            "sample": samples,
            "weight": (32 + 4 * follows[0]).round(1),
            "glucose": (140 + 20 * follows[1]).round(),
            "responder": np.where(follows[2] > 0, "yes", "no"),
            "inflammation": (5 + follows[3]).round(2),
            "age_weeks": rng.integers(10, 30, len(samples)),
            "sex": rng.choice(["female", "male"], len(samples)),
        }
    )
