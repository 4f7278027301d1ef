"""Single-quantile calibration, as R's `networkCalibration = "single quantile"` without sampling.

Set s is raised to the power ln q_reference / ln q_s, where q is the 95th percentile of its TOM.
"""

from collections.abc import Sequence
from math import floor, log

import numpy as np

from cegn_dash.model.arrays import Array, Ints, Vector
from cegn_dash.model.errors import InputError
from cegn_dash.network.triangle import pieces
from cegn_dash.parallel import in_order, kernel

PERCENTILE = 0.95


def exact_quantile(values: Vector, p: float = PERCENTILE) -> float:
    """Return the type 8 quantile of non-negative float32 values, with no copy and no sort.

    Such floats order as their bits do, so counting the upper and then the lower 16 bits finds any
    order statistic exactly.
    """
    position = min(max((len(values) + 1 / 3) * p + 1 / 3, 1), len(values)) - 1
    ranks = [floor(position), min(floor(position) + 1, len(values) - 1)]
    upper = _cumulative_counts(values, -1)
    prefixes = [int(prefix) for prefix in np.searchsorted(upper, ranks, side="right")]
    lower = {prefix: _cumulative_counts(values, prefix) for prefix in set(prefixes)}
    bits = [
        prefix << 16
        | np.searchsorted(lower[prefix], rank - upper[prefix] + lower[prefix][-1], "right")
        for rank, prefix in zip(ranks, prefixes, strict=True)
    ]
    below, above = np.array(bits, np.uint32).view(np.float32).tolist()
    return float(below + (position - ranks[0]) * (above - below))


def exponents(levels: Sequence[float], reference: int) -> list[float]:
    """Return the power that brings each set's percentile to the reference set's."""
    for position, level in enumerate(levels, 1):
        if not 0 < level < 1:
            raise InputError(
                f"The network of set number {position} cannot be calibrated: the 95th percentile "
                f"of its topological overlap is {level:g}. Change `power`, or set `calibration` "
                "to none."
            )
    return [log(levels[reference]) / log(level) for level in levels]


def _cumulative_counts(values: Vector, prefix: int) -> Ints:
    counts = np.zeros(1 << 16, np.int64)
    for found in in_order(lambda at: _count(values[at].view(np.uint32), prefix), pieces(values)):
        counts += found
    return counts.cumsum()


@kernel
def _count(bits: Array, prefix: int) -> Ints:
    """Count upper halves or, given a prefix, the lower halves of the values that begin with it."""
    counts = np.zeros(1 << 16, np.int32)
    for k in range(len(bits)):
        if prefix < 0:
            counts[bits[k] >> 16] += 1
        elif bits[k] >> 16 == prefix:
            counts[bits[k] & 0xFFFF] += 1
    return counts
