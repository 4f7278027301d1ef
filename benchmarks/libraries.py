"""Time the hand-written routines beside the library calls that could replace them.

    python -m benchmarks.libraries

Each ratio is the library's time over ours, on one thread. What the libraries misread is shown by
tests/io/test_libraries.py.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import linalg, stats
from scipy.sparse.linalg import svds
from threadpoolctl import threadpool_limits

from benchmarks.methods import fastest
from cegn_dash.io.numbers import _parse_by_pattern, parse_numbers
from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.modules.imputation import impute
from cegn_dash.network.correlation import Profiles
from cegn_dash.simulation.genes import genes_around
from cegn_dash.stats.shared_genes import hypergeometric_tails

Case = tuple[str, Callable[[], object], dict[str, Callable[[], object]]]
"""The work, our way of doing it, and the libraries' ways by name."""


def tails(rng: np.random.Generator) -> Iterator[Case]:
    """Yield both tails for 40 modules against terms of GO's sizes, each distinct case once."""
    for total in (3_600, 20_000):
        terms = np.clip(rng.lognormal(3.5, 1.2, 10_000), 5, 2000).astype(int)
        modules = rng.integers(30, total // 20, (40, 1))
        shared = rng.hypergeometric(terms, total - terms, modules)
        cases = np.reshape(np.broadcast_arrays(shared, terms, modules), (3, -1))
        yield _tails(*np.unique(cases, axis=1), total)


def _tails(x: Ints, a: Ints, b: Ints, total: int) -> Case:
    def scipys() -> tuple[Floats, Floats]:
        return stats.hypergeom.sf(x - 1, total, a, b), stats.hypergeom.cdf(x, total, a, b)

    np.testing.assert_allclose(hypergeometric_tails(x, a, b, total), scipys(), rtol=1e-7)
    return (
        f"Hypergeometric tails, {len(x):,} among {total:,} genes",
        lambda: hypergeometric_tails(x, a, b, total),
        {"scipy.stats.hypergeom": scipys},
    )


def components(rng: np.random.Generator) -> Iterator[Case]:
    """Yield modules of several shapes. Each side standardises, and SciPy finds only one vector."""
    for genes, samples in ((50, 120), (300, 120), (2000, 120), (300, 1000)):
        seeds = np.tile(rng.normal(size=samples), (genes, 1))
        yield _component(genes_around(rng, seeds, rng.uniform(0.35, 0.95, genes)))


def _component(expression: Floats) -> Case:
    last = min(expression.shape) - 1

    def standardised() -> Floats:
        return Profiles.of(impute(expression)).values

    def by_eigh() -> object:
        x = standardised()
        gram = x @ x.T if len(x) < x.shape[1] else x.T @ x
        return linalg.eigh(gram, subset_by_index=[last, last], check_finite=False)

    return (
        f"An eigengene, {len(expression):,} × {expression.shape[1]:,}",
        lambda: eigengene(expression),
        {
            "numpy.linalg.svd": lambda: np.linalg.svd(standardised(), full_matrices=False),
            "scipy.linalg.eigh": by_eigh,
            "scipy.sparse.linalg.svds": lambda: svds(
                standardised(), 1, ncv=6, v0=np.ones(last + 1)
            ),
        },
    )


def numbers(rng: np.random.Generator) -> Iterator[Case]:
    """Yield one batch of cells, complete and with gaps. Arrow's cast alone refuses a gap."""
    complete = rng.normal(8, 2, 100_000).round(4).astype(str).astype(object)
    gapped = np.where(rng.random(len(complete)) < 0.01, "NA", complete)
    whole, cells = (pa.chunked_array([own], pa.string()) for own in (complete, gapped))
    yield (
        "Numbers, 100,000",
        lambda: parse_numbers(whole, "point"),
        {
            "pandas.to_numeric": lambda: pd.to_numeric(complete, errors="coerce"),
            "Arrow's cast": lambda: pc.cast(whole, pa.float64()).to_numpy(),
        },
    )
    yield (
        "Numbers, 100,000 with 1% NA",
        lambda: parse_numbers(cells, "point"),
        {
            "pandas.to_numeric": lambda: pd.to_numeric(gapped, errors="coerce"),
            "Arrow's patterns, then its cast": lambda: _parse_by_pattern(cells.chunk(0), "point"),
        },
    )


def main() -> None:
    """Print a Markdown table."""
    rng = np.random.default_rng(1)
    print("| Work | Ours | The library's time over ours |\n|---|---|---|")
    with threadpool_limits(1):
        for work, ours, theirs in (*tails(rng), *components(rng), *numbers(rng)):
            own, *others = fastest([ours, *theirs.values()], repeats=5)
            ratios = (f"{name} {t / own:.1f}" for name, t in zip(theirs, others, strict=True))
            print(f"| {work} | {own * 1000:.2g} ms | {'; '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
