"""The built-in terms' false hits and cost: `python -m benchmarks.enrichment null|time`."""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.public_data import FOLDER, LIVER, MELANOMA_COUNTS, available
from cegn_dash import api
from cegn_dash.model.thresholds import FDR
from cegn_dash.stats.enrichment import Matched, enrichment
from cegn_dash.tables.module_table import module_table

SIZES = (30, 100, 300, 1000)
OWN = FOLDER / "data" / "gene-sets" / "BTM_for_GSEA_20131008.gmt"


def hit_rate(collections: Sequence[Matched], genes: int, size: int, lists: int) -> float:
    """Return the share of random lists with a term under the FDR's threshold in any collection."""
    rng = np.random.default_rng(size)
    drawn = {str(k): rng.choice(genes, size, replace=False) for k in range(lists)}
    table = enrichment(collections, drawn)
    return table.loc[table["fdr"] < FDR, "color"].nunique() / lists


def null(lists: int) -> None:
    """Print the percent of random lists with a hit, by their size."""
    melanoma = api.run({"all": MELANOMA_COUNTS}, top_genes=4000, gene_sets=OWN)
    liver, (own, *built_in) = api.run(LIVER), melanoma.enrichment.matched
    cases = {
        "Melanoma, built-in terms": (built_in, len(melanoma.labels)),
        "The same, with a file of 346 terms": ([own, *built_in], len(melanoma.labels)),
        "Mouse liver, built-in terms": (liver.enrichment.matched, len(liver.labels)),
    }
    print(f"| Genes in a list | {' | '.join(map(str, SIZES))} |\n|---{'|---' * len(SIZES)}|")
    for name, case in cases.items():
        rates = (f"{100 * hit_rate(*case, size, lists):.1f}" for size in SIZES)
        print(f"| {name} | {' | '.join(rates)} |", flush=True)


def cost(genes: int) -> None:
    """Print what the terms add to the files and to the module table of one run."""
    started = time.perf_counter()
    result = api.run({"all": MELANOMA_COUNTS}, top_genes=genes)
    run = time.perf_counter() - started

    def seconds(work: Callable[[api.Result], object], *, terms: bool) -> float:
        prepared = replace(result.prepared, known=result.prepared.known if terms else None)
        started = time.perf_counter()
        work(replace(result, prepared=prepared))
        return time.perf_counter() - started

    print(f"{len(result.labels):,} genes, {len(result.colors)} modules, run in {run:.1f} s\n")
    print("| Step | Without terms | Added at first | Added later | Of the run |")
    print("|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        steps: dict[str, Callable[[api.Result], object]] = {
            "Writing the results": lambda own: api.write(own, Path(folder, "out")),
            "The module table": module_table,
        }
        for name, work in steps.items():
            bare = min(seconds(work, terms=False) for _ in range(3))
            first, *later = (seconds(work, terms=True) - bare for _ in range(3))
            times = " | ".join(f"{s:.2f} s" for s in (bare, first, min(later)))
            print(f"| {name} | {times} | {first / run:.1%} |")
        print(f"\nenrichment.csv: {Path(folder, 'out/enrichment.csv').stat().st_size / 1e6:.1f} MB")


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["null", "time"])
    parser.add_argument("--lists", type=int, default=1000)
    parser.add_argument("--genes", type=int, default=20_000)
    asked = parser.parse_args()
    if asked.what == "time" and available("the cost", MELANOMA_COUNTS):
        cost(asked.genes)
    elif asked.what == "null" and available("false hits", MELANOMA_COUNTS, OWN, *LIVER.values()):
        null(asked.lists)


if __name__ == "__main__":
    main()
