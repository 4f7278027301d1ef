"""The links of modules to traits as matrices: in a set, for the consensus and combined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.stats.effects import Effects
from cegn_dash.stats.meta_analysis import META_ANALYSIS, combine, normal_errors
from cegn_dash.stats.p_values import false_discovery_rate


class Associations(NamedTuple):
    """Modules × traits matrices. The whole matrix is one family for the FDR."""

    r: Floats
    p: Floats
    fdr: Floats
    n: Ints
    effect: Floats
    low: Floats
    high: Floats
    test: Array
    i2: Floats
    heterogeneity_p: Floats

    @classmethod
    def of(cls, found: Effects) -> "Associations":
        """Take the effects of one model."""
        blank = np.full(found.p.shape, np.nan)
        tested = found.r, found.p, false_discovery_rate(found.p), found.n
        return cls(*tested, **found.columns(), i2=blank, heterogeneity_p=blank)


def side_by_side(traits: Sequence[Effects]) -> Effects:
    """Return the effects of several traits as matrices with a column each."""
    return Effects(*(np.column_stack(parts) for parts in zip(*traits, strict=True)))


def combined_associations(sets: Sequence[Effects]) -> Associations:
    """Combine sets that have no subject in common, by the inverse of their variances."""
    found = combine(np.array([own.effect for own in sets]), normal_errors(sets))
    tested = ~np.isnan([own.p for own in sets])
    n = np.sum([own.n for own in sets], axis=0, where=tested)
    with np.errstate(invalid="ignore"):
        weights = np.where(tested, [own.freedom for own in sets], 0)
        r = (weights * np.nan_to_num([own.r for own in sets])).sum(axis=0) / weights.sum(axis=0)
    low, high = found.effect - found.margin, found.effect + found.margin
    test = np.where(np.isnan(found.p), "", META_ANALYSIS).astype(object)
    fdr = false_discovery_rate(found.p)
    return Associations(
        r, found.p, fdr, n, found.effect, low, high, test, found.i2, found.heterogeneity_p
    )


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
    blank = np.full(p.shape, np.nan)
    return Associations(
        np.where(agree, np.sign(r[0]) * abs(r).min(axis=0), np.nan),
        np.where(agree, p, np.nan),
        np.where(agree, fdr, np.nan),
        np.min([found.n for found in sets], axis=0),
        blank,
        blank,
        blank,
        np.where(agree, "largest p", "").astype(object),
        blank,
        blank,
    )
