"""P-values of correlations, and false discovery rates."""

import numpy as np
from scipy.special import betainc, ndtr

from cegn_dash.model.arrays import Array, Floats


def correlation_p(r: Floats, n: Array) -> Floats:
    """Return Student's two-sided p with n − 2 degrees of freedom, as R's `corPvalueStudent`."""
    p: Floats = betainc(np.where(n > 2, (n - 2) / 2, np.nan), 0.5, (1 - r) * (1 + r))
    return p


def false_discovery_rate(p: Floats) -> Floats:
    """Adjust by Benjamini and Hochberg. The family is every p of the array that is not NaN."""
    flat = p.ravel()
    order = np.argsort(flat)[: np.count_nonzero(~np.isnan(flat))][::-1]
    adjusted = np.full(flat.shape, np.nan)
    adjusted[order] = np.minimum.accumulate(flat[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted.reshape(p.shape)


def difference_p(r: Floats, n: Array, other: Floats, other_n: Array) -> tuple[Floats, Floats]:
    """Return Fisher's z and its two-sided p for correlations from two independent samples."""
    gap = fisher(r) - fisher(other)
    free, other_free = (np.where(size > 3, size - 3, np.nan) for size in (n, other_n))
    z: Floats = gap / np.sqrt(1 / free + 1 / other_free)
    return z, 2 * ndtr(-abs(z))


def fisher(r: Floats) -> Floats:
    """Return atanh r, kept finite at ±1."""
    return np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15))
