"""Full-quantile calibration, as R's `networkCalibration = "full quantile"`.

The r-th smallest value of every set's TOM becomes the mean of the sets' r-th smallest values.
"""

from collections.abc import Sequence

import numpy as np

from cegn_dash.model.arrays import Array, Floats, Ints, Stream, Vector
from cegn_dash.network.triangle import copy_of, pieces
from cegn_dash.parallel import in_order, kernel

_SHIFT = 7
"""Non-negative floats order as their bits do; all but so many of them index a table."""
_KNOTS = np.unique(np.concatenate([np.linspace(0, 1, 2001), 1 - np.geomspace(1e-9, 0.05, 1000)]))


def in_rank_order(tom: Vector) -> Floats:
    """Return a sorted copy."""
    ordered = copy_of(tom)
    ordered.sort()
    return ordered


def mean_ranks(ordered: Sequence[Vector]) -> Stream:
    """Return the target: the mean over the sets of each order statistic."""
    means = in_order(lambda at: np.mean([own[at] for own in ordered], axis=0), pieces(ordered[0]))
    return Stream(len(ordered[0]), means)


def calibrated(tom: Vector, ordered: Floats, target: Floats) -> Stream:
    """Replace each value by the target at its rank; ties take their average rank."""
    bits = ordered.view(np.uint32)
    prefixes = np.arange((int(bits[-1]) >> _SHIFT) + 2, dtype=np.uint32)
    starts = np.searchsorted(bits, prefixes << _SHIFT)
    parts = in_order(
        lambda at: _look_up(tom[at].view(np.uint32), bits, starts, target), pieces(tom)
    )
    return Stream(len(tom), parts)


def curves(ordered: Sequence[Floats]) -> Floats:
    """Return each set's quantiles at fixed knots, for interpolating its calibration."""
    return np.array([own[(_KNOTS * (len(own) - 1)).astype(int)] for own in ordered], np.float64)


@kernel
def _look_up(values: Array, ordered: Array, starts: Ints, target: Floats) -> Floats:
    """Return the target at each value's rank.

    A table of leading bits narrows each search to a few neighbouring entries.
    """
    out = np.empty(len(values), np.float32)
    # One sweep for each lookup in a large array, so that the misses of the cache run at once.
    low, high = starts[values >> _SHIFT], starts[(values >> _SHIFT) + 1]
    for k in range(len(values)):
        low[k], high[k] = (
            _first_above(ordered, low[k], high[k], np.int64(values[k]) - 1),
            _first_above(ordered, low[k], high[k], np.int64(values[k])),
        )
    for k in range(len(values)):
        twice = low[k] + high[k] - 1
        out[k] = (target[twice // 2] + target[(twice + 1) // 2]) / 2
    return out


@kernel
def _first_above(ordered: Array, start: int, stop: int, value: np.int64) -> int:
    while start < stop:
        middle = (start + stop) // 2
        start, stop = (start, middle) if ordered[middle] > value else (middle + 1, stop)
    return start
