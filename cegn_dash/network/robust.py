"""Scores whose dot products are robust correlations: R's `bicor`, and Spearman's.

Biweight: with u = (x − median) / (9 MAD), a value scores (x − median)(1 − u²)² if |u| < 1, else 0.
Each side of u is shrunk until at most a tenth of the values score 0 (`maxPOutliers = 0.1`), and a
row whose MAD is 0 is merely centred. Spearman: a value scores its centred average rank.

Where two rows have different gaps, both are scored anew on the samples that they share.
"""

from dataclasses import dataclass

import numpy as np

from cegn_dash.model.arrays import Array, Flags, Floats, Ints
from cegn_dash.parallel import kernel

MAX_OUTLIERS = 0.1


@dataclass(frozen=True)
class Ordered:
    """Rows sorted once, so that scoring any subset of their samples takes linear time."""

    values: Floats
    order: Ints
    seen: Flags
    pattern: Ints
    """Rows with the same gaps have the same number; 0 means no gap."""
    ranks: bool

    @classmethod
    def of(cls, rows: Floats, *, ranks: bool) -> "Ordered":
        """Sort rows that may hold NaN, for ranks or for biweights."""
        rows = np.ascontiguousarray(rows, np.float64)
        order, seen = np.argsort(rows, axis=1), ~np.isnan(rows)
        numbers = {np.ones(rows.shape[1], bool).tobytes(): 0}
        pattern = np.array(
            [numbers.setdefault(row.tobytes(), len(numbers)) for row in seen], np.int64
        )
        return cls(np.take_along_axis(rows, order, axis=1), order, seen, pattern, ranks)

    def __getitem__(self, rows: slice) -> "Ordered":
        return Ordered(
            self.values[rows], self.order[rows], self.seen[rows], self.pattern[rows], self.ranks
        )

    def scores(self) -> Floats:
        """Return each row's scores, of unit length, with 0 in gaps. A constant row gets a NaN."""
        out, everyone = np.empty_like(self.values), np.ones(self.values.shape[1], bool)
        _score_rows(self.values, self.order, everyone, self.ranks, out)
        return out


def rescore_gaps(r: Floats, a: Ordered, b: Ordered) -> None:
    """Correct the correlations of the pairs that have a gap."""
    if a.pattern.any() or b.pattern.any():
        by_pattern = np.argsort(a.pattern), np.argsort(b.pattern)
        _rescore(
            r,
            a.values,
            a.order,
            a.seen,
            a.pattern,
            b.values,
            b.order,
            b.seen,
            b.pattern,
            *by_pattern,
            a.ranks,
        )


@kernel
def _rescore(
    r: Floats,
    x: Floats,
    x_order: Ints,
    x_seen: Flags,
    x_pattern: Ints,
    y: Floats,
    y_order: Ints,
    y_seen: Flags,
    y_pattern: Ints,
    rows: Ints,
    columns: Ints,
    ranks: bool,
) -> None:
    """Recompute the correlations of pairs with gaps.

    Go through the pairs pattern by pattern, scoring a row again only when the gaps change.
    """
    samples = x.shape[1]
    own, others = np.empty(samples), np.empty(y.shape)
    kept, at = np.empty(samples), np.empty(samples, np.int64)
    row_pattern = -1
    for i in rows:
        if x_pattern[i] != row_pattern:
            row_pattern = x_pattern[i]
            _score_rows(y, y_order, x_seen[i], ranks, others)
        column_pattern = -1
        for j in columns:
            if row_pattern or y_pattern[j]:
                if y_pattern[j] != column_pattern:
                    column_pattern = y_pattern[j]
                    _score(x[i], x_order[i], y_seen[j], ranks, own, kept, at)
                total = 0.0
                for s in range(samples):
                    total += own[s] * others[j, s]
                r[i, j] = total


@kernel
def _score_rows(values: Floats, order: Ints, wanted: Flags, ranks: bool, out: Floats) -> None:
    kept, at = np.empty(values.shape[1]), np.empty(values.shape[1], np.int64)
    for row in range(len(values)):
        _score(values[row], order[row], wanted, ranks, out[row], kept, at)


@kernel
def _score(
    values: Floats, order: Ints, wanted: Flags, ranks: bool, out: Floats, v: Floats, at: Ints
) -> None:
    """Score a sorted row on its wanted samples. `v` and `at` are room for them and their places."""
    n = 0
    for k in range(len(values)):
        out[k] = 0
        v[n], at[n] = values[k], order[k]
        n += wanted[order[k]] & ~np.isnan(values[k])  # Else the next value overwrites this one.
    if n == 0 or v[0] == v[n - 1]:
        out[0] = np.nan
        return
    if ranks:
        _to_ranks(v[:n])
    else:
        _to_biweights(v[:n])
    squares = 0.0
    for k in range(n):
        squares += v[k] * v[k]
    scale = 1 / np.sqrt(squares)
    for k in range(n):
        out[at[k]] = v[k] * scale


@kernel
def _to_ranks(v: Floats) -> None:
    start = 0
    while start < len(v):
        stop = start + 1
        while stop < len(v) and v[stop] == v[start]:
            stop += 1
        for k in range(start, stop):
            v[k] = (start + stop - len(v)) / 2
        start = stop


@kernel
def _to_biweights(v: Floats) -> None:
    n = len(v)
    median = _quantile(v, 0.5)
    mad = (_deviation(v, median, (n - 1) // 2) + _deviation(v, median, n // 2)) / 2
    if mad == 0:
        v -= v.sum() / n
        return
    below = 1 / max(9 * mad, 2 * (median - _quantile(v, MAX_OUTLIERS)))
    above = 1 / max(9 * mad, 2 * (_quantile(v, 1 - MAX_OUTLIERS) - median))
    for k in range(n):
        centred = v[k] - median
        u = centred * (below if centred < 0 else above)
        weight = max(1 - u * u, 0.0)
        v[k] = centred * weight * weight


@kernel
def _quantile(v: Array, p: float) -> float:
    position = p * (len(v) - 1)
    k = min(int(position), len(v) - 2)
    value: float = v[k] + (position - k) * (v[k + 1] - v[k])
    return value


@kernel
def _deviation(v: Array, centre: float, rank: int) -> float:
    """Return the rank-th smallest |v − centre|. The nearest values are a window of sorted v."""
    low, high = 0, len(v) - rank - 1
    while low < high:
        middle = (low + high) // 2
        if centre - v[middle] > v[middle + rank + 1] - centre:
            low = middle + 1
        else:
            high = middle
    farthest: float = max(centre - v[low], v[low + rank] - centre)
    return farthest
