"""One effect from several independent sets, as R's `metafor::rma(method = "EE")`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from cegn_dash.model.arrays import Floats
from cegn_dash.model.thresholds import CONFIDENCE
from cegn_dash.stats.effects import Effects

META_ANALYSIS = "meta-analysis"


class Combined(NamedTuple):
    """The inverse-variance mean, and how far the sets disagree."""

    effect: Floats
    error: Floats
    p: Floats
    i2: Floats
    """The share of the estimates' variance that chance does not explain."""
    heterogeneity_p: Floats
    """The p of Cochran's Q."""

    @property
    def margin(self) -> Floats:
        """Half the width of the confidence interval."""
        margin: Floats = self.error * ndtri((1 + CONFIDENCE) / 2)
        return margin


def combine(estimates: Floats, errors: Floats) -> Combined:
    """Combine sets × tests. A set with NaN is left out of that test."""
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = np.where(np.isnan(estimates + errors), 0, errors**-2.0)
        known, total = np.nan_to_num(estimates), weights.sum(axis=0)
        effect, error = (
            (weights * known).sum(axis=0) / total,
            np.where(total, total, np.nan) ** -0.5,
        )
        q = (weights * (known - effect) ** 2).sum(axis=0)
        free = np.where((sets := (weights > 0).sum(axis=0)) > 1, sets - 1, np.nan)
        i2 = np.maximum(1 - free / q, 0)
    return Combined(effect, error, 2 * ndtr(-abs(effect / error)), i2, chdtrc(free, q))


def normal_errors(sets: Sequence[Effects]) -> Floats:
    """Return the standard errors with which each set's effect, taken as normal, has its own p.

    They exceed the model's errors where a set is small or a few samples carry its result, which a
    meta-analysis would otherwise overlook.
    """
    effect, error, p = (
        np.array([getattr(own, name) for own in sets]) for name in ("effect", "error", "p")
    )
    implied = abs(effect / ndtri(np.clip(p, 1e-300, 0.999) / 2))
    return np.where(p < 0.999, implied, error)
