"""Pairwise-complete correlation, as R's `cor` and `bicor` with `use = "pairwise.complete.obs"`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from cegn_dash.model.arrays import Floats
from cegn_dash.model.parameters import Correlation
from cegn_dash.model.progress import Tick
from cegn_dash.network.robust import Ordered, rescore_gaps
from cegn_dash.parallel import in_order, kernel, spans

Outcome = TypeVar("Outcome")

TILE = 448
"""A tile of correlations stays in the L2 cache; a power of two would alias when transposed."""


@dataclass(frozen=True)
class Profiles:
    """Rows (variables × samples) centred and of unit length, with zeros in their gaps."""

    values: Floats
    observed: Floats | None
    """1 where a value was measured and 0 elsewhere, or None if there is no gap."""
    ordered: Ordered | None = None
    """The sorted rows, if the values are robust scores."""

    @classmethod
    def of(
        cls, rows: Floats, dtype: DTypeLike = np.float64, method: Correlation = "pearson"
    ) -> "Profiles":
        """Standardise rows that may hold NaN. A constant row counts as never measured."""
        if method != "pearson":
            ordered = Ordered.of(rows, ranks=method == "spearman")
            return cls(ordered.scores().astype(dtype, copy=False), None, ordered)
        values = np.array(rows, dtype=np.float64, order="C")
        varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
        gaps = np.isnan(values) | ~varies[:, None]
        values[gaps] = 0
        values -= (values.sum(axis=1) / np.maximum((~gaps).sum(axis=1), 1))[:, None]
        values[gaps] = 0
        values /= np.where(varies, np.linalg.norm(values, axis=1), 1)[:, None]
        return cls(values.astype(dtype, copy=False), (~gaps).astype(dtype) if gaps.any() else None)

    def __getitem__(self, rows: slice) -> "Profiles":
        observed = None if self.observed is None else self.observed[rows]
        return Profiles(
            self.values[rows], observed, None if self.ordered is None else self.ordered[rows]
        )

    def mask(self) -> Floats:
        """Return 1 where a value was measured and 0 elsewhere."""
        return np.ones_like(self.values) if self.observed is None else self.observed


def correlate(a: Profiles, b: Profiles) -> Floats:
    """Correlate each row of a with each row of b over the samples that both have.

    The result is NaN where a row is constant on those samples. Rounding can pass ±1 slightly.
    """
    x, y = a.values, b.values
    r = x @ y.T
    if a.ordered is not None and b.ordered is not None:
        rescore_gaps(r, a.ordered, b.ordered)
    elif a.observed is not None or b.observed is not None:
        p, q = a.mask(), b.mask()
        _restrict_to_shared(r, p @ q.T, x @ q.T, (x * x) @ q.T, p @ y.T, p @ (y * y).T)
        _redo_undecided(r, x, p, y, q)
    return r


def pearson(x: Floats, y: Floats) -> Floats:
    """Correlate the rows of two small matrices in float64."""
    return correlation(x, y, "pearson")


def correlation(x: Floats, y: Floats, method: Correlation) -> Floats:
    """Correlate the rows of two small matrices in float64, by any method."""
    return np.clip(correlate(Profiles.of(x, method=method), Profiles.of(y, method=method)), -1, 1)


def over_tiles(
    expression: Floats,
    work: Callable[[Floats, slice, slice], Outcome],
    tick: Tick,
    first: int | None = None,
    method: Correlation = "pearson",
) -> Iterator[tuple[slice, slice, Outcome]]:
    """Call `work(r, rows, columns)` on each float32 tile on or above the diagonal of the genes'
    correlation matrix, or of its `first` rows. A gene's correlation with itself is NaN, so that
    it adds to no sum.
    """
    genes = len(expression)
    profiles = Profiles.of(expression, np.float32, method)

    def one(tile: tuple[slice, slice]) -> tuple[slice, slice, Outcome]:
        rows, columns = tile
        r = correlate(profiles[rows], profiles[columns])
        if rows == columns:
            np.fill_diagonal(r, np.nan)
        return rows, columns, work(r, rows, columns)

    tiles = [
        (i, j) for i in spans(0, first or genes, TILE) for j in [i, *spans(i.stop, genes, TILE)]
    ]
    for done, outcome in enumerate(in_order(one, tiles), 1):
        tick(done / len(tiles))
        yield outcome


@kernel
def _restrict_to_shared(
    r: Floats, n: Floats, sx: Floats, sxx: Floats, sy: Floats, syy: Floats
) -> None:
    """Turn sums of products into correlations, or NaN where cancellation would eat the digits."""
    for i in range(r.shape[0]):
        for j in range(r.shape[1]):
            mean_x, mean_y = sx[i, j] / n[i, j], sy[i, j] / n[i, j]
            var_x, var_y = sxx[i, j] - sx[i, j] * mean_x, syy[i, j] - sy[i, j] * mean_y
            value = (r[i, j] - sx[i, j] * mean_y) / np.sqrt(var_x * var_y)
            sound = (var_x + var_x > sxx[i, j]) & (var_y + var_y > syy[i, j])
            r[i, j] = value if sound else np.nan


@kernel
def _redo_undecided(r: Floats, x: Floats, p: Floats, y: Floats, q: Floats) -> None:
    """Recompute each NaN of r in float64, around the first shared sample.

    Differences from that sample are exactly 0 for a constant row, which therefore stays NaN.
    """
    for i in range(r.shape[0]):
        for j in range(r.shape[1]):
            if not np.isnan(r[i, j]):
                continue
            n = sx = sy = sxx = syy = sxy = x0 = y0 = 0.0
            for s in range(x.shape[1]):
                if p[i, s] > 0 and q[j, s] > 0:
                    if n == 0:
                        x0, y0 = x[i, s], y[j, s]
                    u, v = x[i, s] - x0, y[j, s] - y0
                    n, sx, sy = n + 1, sx + u, sy + v
                    sxx, syy, sxy = sxx + u * u, syy + v * v, sxy + u * v
            r[i, j] = (sxy - sx * sy / n) / np.sqrt((sxx - sx * sx / n) * (syy - sy * sy / n))
