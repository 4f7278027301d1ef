"""Eigengene networks and their preservation: equations 1 to 6 of Langfelder and Horvath (2007).

R draws these with `plotEigengeneNetworks`. Every argument is a modules × modules matrix.
"""

import numpy as np

from cegn_dash.model.arrays import Floats


def eigengene_adjacency(correlation: Floats) -> Floats:
    """Return (1 + r) / 2."""
    return (1 + correlation) / 2


def preservation(*sets: Floats) -> Floats:
    """Return 1 − (max r − min r) / 2 over the sets' eigengene correlations: equations 4 and 15."""
    spread: Floats = np.ptp(sets, axis=0)
    return 1 - spread / 2


def scaled_connectivity(network: Floats) -> Floats:
    """Return C, each module's mean adjacency to the others, or NaN if there are no others.

    The density D is the mean of C.
    """
    if len(network) < 2:
        return np.full(len(network), np.nan)
    others: Floats = network.sum(axis=1) - network.diagonal()
    return others / (len(network) - 1)


def shuffled_connectivity(first: Floats, second: Floats) -> Floats:
    """Return the C that preservation has by chance, when one set's module identities are shuffled.

    A shuffle sets each pair against a random pair of the other set, so the expectation is exact and
    needs no draws. It is averaged over which set is shuffled.
    """
    if len(first) < 2:
        return np.full(len(first), np.nan)
    gap = (_mean_gap(first, second) + _mean_gap(second, first)) / 2
    return scaled_connectivity(1 - gap / 2)


def _mean_gap(values: Floats, other: Floats) -> Floats:
    """Return the mean of |value − r′| over all pairs r′ of the other set, for each value."""
    pool = np.sort(other[np.triu_indices(len(other), 1)])
    sums = np.concatenate([[0], pool.cumsum()])
    below = np.searchsorted(pool, values)
    gaps: Floats = values * (2 * below - len(pool)) + sums[-1] - 2 * sums[below]
    return gaps / len(pool)
