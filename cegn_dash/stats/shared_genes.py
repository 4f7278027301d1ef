"""The genes that two lists, or two assignments to modules, share (R's `overlapTable`)."""

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.modules.colors import GREY
from cegn_dash.parallel import kernel
from cegn_dash.stats.p_values import false_discovery_rate


def hypergeometric_tails(
    shared: Ints, first: Ints, second: Ints, total: int
) -> tuple[Floats, Floats]:
    """Return Fisher's one-sided p for so many shared genes or more, and for so many or fewer."""
    # scipy.stats.hypergeom takes hundreds of times as long: see benchmarks/libraries.py.
    from scipy.special import gammaln

    x, a, b = (np.array(v, np.int64) for v in np.broadcast_arrays(shared, first, second))
    log_factorials = gammaln(np.arange(1, total + 2))
    upper, lower = _tails(x.ravel(), a.ravel(), b.ravel(), total, log_factorials)
    return upper.reshape(x.shape), lower.reshape(x.shape)


def shared_genes(first: "pd.Series[str]", second: "pd.Series[str]") -> pd.DataFrame:
    """Count the genes of each pair of modules: first, second, overlap, p, fdr.

    The series give each gene's module. The universe is the genes that both have. Grey genes are in
    it, and grey's rows show where they went, but grey is no module and gets no test.
    """
    both = pd.concat([first, second], axis=1, join="inner", keys=["first", "second"])
    counts = both.groupby(["first", "second"]).size().unstack(fill_value=0)
    counts = counts.loc[_by_size(both["first"]), _by_size(both["second"])]
    x = counts.to_numpy()
    p = hypergeometric_tails(x, x.sum(axis=1, keepdims=True), x.sum(axis=0), len(both))[0]
    p[counts.index == GREY] = p[:, counts.columns == GREY] = np.nan
    index = pd.MultiIndex.from_product([counts.index, counts.columns], names=["first", "second"])
    columns = {"overlap": x.ravel(), "p": p.ravel(), "fdr": false_discovery_rate(p).ravel()}
    return pd.DataFrame(columns, index).reset_index()


def moved_genes(table: pd.DataFrame) -> int:
    """Count the genes in a table of `shared_genes` that changed module, whatever its colour.

    Each module is paired with one successor, most shared genes first, and grey with grey.
    """
    stayed, before, after = 0, set(), set()
    ranked = table.sort_values("overlap", ascending=False, kind="stable")
    for first, second, count in ranked[["first", "second", "overlap"]].itertuples(index=False):
        if (first == GREY) == (second == GREY) and first not in before and second not in after:
            stayed += count
            before.add(first)
            after.add(second)
    return int(table["overlap"].sum() - stayed)


def _by_size(modules: "pd.Series[str]") -> list[str]:
    sizes = modules.value_counts()
    return sorted(sizes.index, key=lambda name: (name == GREY, -sizes[name], name))


@kernel
def _tails(x: Ints, a: Ints, b: Ints, n: int, f: Floats) -> tuple[Floats, Floats]:
    """Sum the tail that leads away from the mean, whose terms shrink; the other is what is left."""
    upper, lower = np.empty(len(x)), np.empty(len(x))
    for at in range(len(x)):
        k, i, j = x[at], a[at], b[at]
        rest = n - i - j
        margins = f[i] + f[n - i] + f[j] + f[n - j] - f[n]
        point = np.exp(margins - f[k] - f[i - k] - f[j - k] - f[rest + k])
        rising = k * n > i * j
        term = tail = point
        while term > tail * 1e-17:
            if rising:
                term *= (i - k) * (j - k) / ((k + 1) * (rest + k + 1))
            else:
                term *= k * (rest + k) / ((i - k + 1) * (j - k + 1))
            k += 1 if rising else -1
            tail += term
        tail, other = min(tail, 1.0), min(1 - tail + point, 1.0)
        upper[at], lower[at] = (tail, other) if rising else (other, tail)
    return upper, lower
