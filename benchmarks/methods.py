"""Compare enrichment with reading its GMT file, and a bicor run with a Pearson run.

python -m benchmarks.methods
python -m benchmarks.methods --genes 2000 --repeats 1
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from cegn_dash import api
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.model.input_files import Source
from cegn_dash.modules.labels import members
from cegn_dash.simulation.genes import genes_around
from cegn_dash.stats.enrichment import Matched

MODULES, TERMS, MEASURED, SAMPLES = 40, 10_000, 20_000, 100


def fastest(works: list[Callable[[], object]], repeats: int) -> list[float]:
    """Time each work in turn, so that all meet the same load. A first round warms them up."""
    seconds = np.empty((repeats + 1, len(works)))
    for repeat, at in np.ndindex(seconds.shape):
        started = time.perf_counter()
        works[at]()
        seconds[repeat, at] = time.perf_counter() - started
    return seconds[1:].min(axis=0).tolist()


def enrichment_times(rng: np.random.Generator, folder: Path, repeats: int) -> list[float]:
    """Time reading terms of GO's sizes, and matching their ids and testing every module."""
    genes = np.array([f"GENE{k}" for k in range(MEASURED)], object)
    sizes = np.clip(rng.lognormal(3.5, 1.2, TERMS), 5, 2000).astype(int)
    lines = [
        "\t".join([f"Term {k}", "simulated", *rng.choice(genes, size, replace=False)])
        for k, size in enumerate(sizes)
    ]
    source = Source("terms.gmt", folder / "terms.gmt")
    source.data.write_text("\n".join(lines), "utf-8")
    collection, annotation = read_collection(source), pd.DataFrame(index=genes)
    labels = rng.integers(0, MODULES + 1, MEASURED)
    lists = {str(label): own for label, own in members(labels).items()}
    works = [partial(read_collection, source), lambda: Matched(collection, annotation).test(lists)]
    return fastest(works, repeats)


def run_times(rng: np.random.Generator, genes: int, repeats: int) -> list[float]:
    """Time whole analyses of two complete sets, by Pearson and by bicor."""
    planted = rng.integers(0, MODULES + 1, genes)
    strength = rng.uniform(0.5, 0.95, genes) * (planted > 0)
    sets = {
        name: pd.DataFrame(
            genes_around(rng, rng.normal(size=(MODULES + 1, SAMPLES))[planted], strength),
            [f"GENE{k}" for k in range(genes)],
            [f"{name}{k}" for k in range(SAMPLES)],
        )
        for name in "AB"
    }
    study = api.read_study(sets)
    works = [partial(api.run, study, correlation=method) for method in ("pearson", "bicor")]
    return fastest(works, repeats)


def main() -> None:
    """Print both ratios as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--genes", type=int, default=5000, help="genes in each whole analysis")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest of so many counts")
    given = parser.parse_args()
    if given.repeats < 1 or given.genes < 100:
        parser.error("give at least 1 repeat and 100 genes")

    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        reading, testing = enrichment_times(rng, Path(folder), given.repeats)
    pearson, bicor = run_times(rng, given.genes, given.repeats)
    rows = [
        (f"{MODULES} modules against {TERMS:,} gene sets", testing, "reading the file", reading),
        (f"A bicor run of {given.genes:,} genes", bicor, "a Pearson run", pearson),
    ]
    print("| Work | Seconds | Compared with | Seconds | Ratio |\n|---|---|---|---|---|")
    for work, seconds, baseline, usual in rows:
        print(f"| {work} | {seconds:.2f} | {baseline} | {usual:.2f} | {seconds / usual:.2f} |")


if __name__ == "__main__":
    main()
