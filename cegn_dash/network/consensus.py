"""The consensus network: each pair's type 7 quantile across the calibrated TOMs.

Equations 12 and 19 of Langfelder and Horvath (2007); R's `consensusQuantile`.
"""

from collections.abc import Collection, Iterator, Sequence
from math import floor

import numpy as np

from cegn_dash.model.arrays import Floats, Stream, Vector
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.network.triangle import pieces
from cegn_dash.parallel import in_order


def consensus(
    toms: Sequence[Vector],
    exponents: Sequence[float],
    quantile: float,
    tick: Tick = ignore,
    absent: Collection[int] = (),
) -> Stream:
    """Raise each triangle to its exponent and combine them, a piece at a time."""

    def combine(part: slice) -> Floats:
        calibrated = [
            tom[part] if exponent == 1 else np.power(tom[part], np.float32(exponent))
            for tom, exponent in zip(toms, exponents, strict=True)
        ]
        return combined(calibrated, quantile, absent)

    def sweep() -> Iterator[Floats]:
        parts = pieces(toms[0])
        for done, piece in enumerate(in_order(combine, parts), 1):
            tick(done / len(parts))
            yield piece

    return Stream(len(toms[0]), sweep())


def combined(toms: Sequence[Floats], quantile: float, absent: Collection[int] = ()) -> Floats:
    """Return the consensus or, if some sets are `absent`, how far it exceeds all of those."""
    present = across_sets([tom for at, tom in enumerate(toms) if at not in absent], quantile)
    if not absent:
        return present
    return np.maximum(present - across_sets([toms[at] for at in absent], 1), 0)


def across_sets(arrays: Sequence[Floats], quantile: float) -> Floats:
    """Return the element-wise type 7 quantile of arrays of one shape; 0 is the minimum."""
    position = quantile * (len(arrays) - 1)
    below = floor(position)
    needed = below + 1 + (position > below)
    # Insertion into a short sorted list, on whole arrays: far faster than sorting along an axis.
    smallest: list[Floats] = []
    for array in arrays:
        carried = array
        for rank, held in enumerate(smallest):
            smallest[rank] = np.minimum(held, carried)
            if rank + 1 < needed:
                carried = np.maximum(held, carried)
        if len(smallest) < needed:
            smallest.append(carried)
    if position == below:
        return smallest[below]
    return smallest[below] + (position - below) * (smallest[below + 1] - smallest[below])
