"""P-values of correlations, and false discovery rates."""

import numpy as np
from scipy.special import betainc, ndtr

from cegn_dash.model.arrays import Array, Floats


def correlation_p(r: Floats, n: Array) -> Floats:
    """Return Student's two-sided p with n − 2 degrees of freedom, as R's `corPvalueStudent`."""
    p: Floats = betainc(np.where(n > 2, (n - 2) / 2, np.nan), 0.5, (1 - r) * (1 + r))
    return p


def false_discovery_rate(p: Floats) -> Floats:
    """Return Benjamini and Hochberg's adjusted p-values, as R's `p.adjust(method = "BH")`.

    The family is every p of the array that is not NaN.
    """
    adjusted, tested = np.full(p.shape, np.nan), ~np.isnan(p)
    if tested.any():
        from scipy.stats import false_discovery_control  # Slow to import.

        adjusted[tested] = false_discovery_control(p[tested])
    return adjusted


def difference_p(r: Floats, n: Array, other: Floats, other_n: Array) -> tuple[Floats, Floats]:
    """Return Fisher's z and its two-sided p for correlations from two independent samples."""
    gap = fisher(r) - fisher(other)
    free, other_free = (np.where(size > 3, size - 3, np.nan) for size in (n, other_n))
    z: Floats = gap / np.sqrt(1 / free + 1 / other_free)
    return z, 2 * ndtr(-abs(z))


def fisher(r: Floats) -> Floats:
    """Return atanh r, kept finite at ±1."""
    return np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15))
