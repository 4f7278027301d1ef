"""Correlations of eigengenes with traits, in each set and for the consensus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.network.correlation import pearson
from cegn_dash.stats.p_values import correlation_p, false_discovery_rate


class Associations(NamedTuple):
    """Four modules × traits matrices. The whole matrix is one family for the FDR."""

    r: Floats
    p: Floats
    fdr: Floats
    n: Ints


def associate(eigengenes: Floats, traits: Floats) -> Associations:
    """Correlate eigengenes (modules × samples) with traits (traits × samples, NaN if unknown).

    A trait that is constant, or known for fewer than three samples, gives NaN.
    """
    n = ((~np.isnan(eigengenes)).astype(float) @ (~np.isnan(traits)).T).astype(int)
    r = np.where(n > 2, pearson(eigengenes, traits), np.nan)
    p = correlation_p(r, n)
    return Associations(r, p, false_discovery_rate(p), n)


def consensus_associations(sets: Sequence[Associations]) -> Associations:
    """Combine the sets' associations into those of the consensus.

    Where all sets agree in sign, take the r nearest zero, the largest p and the smallest n.

    Elsewhere r and p are NaN, as in the WGCNA tutorial. Those pairs were tested all the same, so
    they stay in the FDR's family with p = 1.
    """
    r = np.array([found.r for found in sets])
    agree = (r > 0).all(axis=0) | (r < 0).all(axis=0)
    p = np.max([found.p for found in sets], axis=0)
    fdr = false_discovery_rate(np.where(agree | np.isnan(p), p, 1))
    return Associations(
        np.where(agree, np.sign(r[0]) * abs(r).min(axis=0), np.nan),
        np.where(agree, p, np.nan),
        np.where(agree, fdr, np.nan),
        np.min([found.n for found in sets], axis=0),
    )
