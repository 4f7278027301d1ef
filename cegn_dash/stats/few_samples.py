"""The samples that drive a module, if they are few."""

import numpy as np
from scipy.special import betaincc, comb

from cegn_dash.model.arrays import Floats, Ints

MOST_DRIVERS = 3
_BY_CHANCE = 0.01


def driving_samples(eigengene: Floats) -> Ints:
    """Return the positions of up to three samples that hold half of an eigengene's variance.

    In a small set a few samples always do, so none is returned unless normal values would give
    such a share less than once in a hundred.
    """
    squares = (eigengene - eigengene.mean()) ** 2
    order = np.argsort(-squares, kind="stable")[: min(MOST_DRIVERS, len(squares) - 3)]
    shares, counts = squares[order].cumsum() / (squares.sum() or 1), np.arange(1, len(order) + 1)
    free = len(squares) - 1 - counts
    chance = comb(len(squares), counts) * betaincc(counts / 2, free / 2, np.minimum(shares, 1))
    unusual = (shares >= 0.5) & (chance < _BY_CHANCE)
    return order[: np.where(unusual, chance, np.inf).argmin() + 1] if unusual.any() else order[:0]
