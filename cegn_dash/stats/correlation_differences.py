"""Whether two modules correlate differently in two sets, given covariates and subjects."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.design_matrix import basis_with_intercept, residuals
from cegn_dash.network.correlation import pearson
from cegn_dash.stats.p_values import difference_p, fisher


class SetSamples(NamedTuple):
    """The covariates (samples × terms, NaN where unknown) and subjects of one set's samples."""

    covariates: Floats
    subjects: Ints | None


class Adjusted(NamedTuple):
    """The residuals and subjects of the samples that have all covariates, and the terms' count."""

    values: Floats
    subjects: Ints | None
    terms: int


def correlation_differences(
    first: Floats, second: Floats, samples: tuple[SetSamples | None, SetSamples | None]
) -> dict[str, Floats]:
    """Compare each pair of rows between two sets: r, other_r, difference, z and p.

    With covariates the correlations are partial ones. The test is Fisher's or, if subjects repeat,
    one whose variance comes from leaving out a subject at a time.
    """
    sets = [adjusted(values, own) for values, own in zip((first, second), samples, strict=True)]
    pairs = np.triu_indices(len(first), 1)
    r, s = (np.nan_to_num(pearson(own.values, own.values))[pairs] for own in sets)
    everyone = np.concatenate([[] if own.subjects is None else own.subjects for own in sets])
    if len(np.unique(everyone)) == len(everyone):
        seen = [(~np.isnan(own.values)).astype(float) for own in sets]
        sizes = [
            (known @ known.T)[pairs] - own.terms for known, own in zip(seen, sets, strict=True)
        ]
        z, p = difference_p(r, sizes[0], s, sizes[1])
    else:
        z, p = _jackknife(fisher(r) - fisher(s), sets, np.unique(everyone))
    return {"r": r, "other_r": s, "difference": r - s, "z": z, "p": p}


def adjusted(values: Floats, samples: SetSamples | None) -> Adjusted:
    """Take a set's covariates out of each row."""
    if samples is None or not samples.covariates.shape[1]:
        return Adjusted(values, samples and samples.subjects, 0)
    known = ~np.isnan(samples.covariates).any(axis=1)
    basis = basis_with_intercept(samples.covariates[known])
    subjects = None if samples.subjects is None else samples.subjects[known]
    return Adjusted(residuals(values[:, known], basis), subjects, basis.shape[1] - 1)


def _jackknife(gap: Floats, sets: list[Adjusted], everyone: Ints) -> tuple[Floats, Floats]:
    pairs = np.triu_indices(len(sets[0].values), 1)
    totals = [(own.values @ own.values.T, own.values.sum(axis=1)) for own in sets]
    counts = [len(np.unique(np.asarray(own.subjects))) for own in sets]

    def without(subject: int, at: int) -> Floats:
        values, (products, sums) = sets[at].values, totals[at]
        gone = values[:, sets[at].subjects == subject]
        rest, size = sums - gone.sum(axis=1), values.shape[1] - gone.shape[1]
        left = products - gone @ gone.T - np.outer(rest, rest) / size
        return fisher((left / np.sqrt(np.outer(left.diagonal(), left.diagonal())))[pairs])

    with np.errstate(divide="ignore", invalid="ignore"):
        sums = squares = np.zeros(len(gap))
        for subject in everyone:
            change = without(subject, 0) - without(subject, 1) - gap
            sums, squares = sums + change, squares + change**2
        variance = (squares - sums**2 / len(everyone)) * (1 - 1 / min(counts))
        z: Floats = gap / np.sqrt(variance)
    return z, 2 * stdtr(len(everyone) - 2, -abs(z))
