"""A linear model with a random intercept for each subject, by REML, as R's `lmerTest::lmer`.

    y = Xβ + u[subject] + e,   Var u = λσ²,   Var e = σ²

A subject of g samples weighs its mean by 1 / (1 + gλ), so one pass over the samples gives the cross
products at every λ. With σ² profiled out, the deviance P is a function of λ alone. If h is the log
of the coefficient's variance and ν the residual degrees of freedom, Satterthwaite's are

    1 / df = 1 / ν + h′² / P″

statsmodels' MixedLM has no such degrees of freedom, and fits one response at a time.
"""

from typing import NamedTuple

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.parallel import kernel

_WIDEST = 16.0
"""The search for log(1 + gλ), with g the most samples of a subject, ends here."""


class MixedFit(NamedTuple):
    """The last coefficient of each response's model."""

    effect: Floats
    error: Floats
    freedom: Floats
    ratio: Floats
    """λ, the variance between subjects over that within them."""


def subject_means(values: Floats, subjects: Ints) -> Floats:
    """Return the mean of each subject's samples along the last axis. Subjects count from 0."""
    order, sizes = np.argsort(subjects, kind="stable"), np.bincount(subjects)
    means: Floats = np.add.reduceat(values[..., order], sizes.cumsum() - sizes, axis=-1) / sizes
    return means


def fit_mixed(y: Floats, design: Floats, subjects: Ints) -> MixedFit:
    """Fit each row of y (responses × samples) on a design of full rank (samples × terms)."""
    sizes = np.bincount(subjects)
    x_means, y_means = subject_means(design.T, subjects), subject_means(y, subjects)
    parts = [(design.T - x_means[:, subjects], y - y_means[:, subjects])]
    classes, counts = np.unique(sizes, return_counts=True)
    for size in classes:
        own = sizes == size
        parts.append((x_means[:, own] * size**0.5, y_means[:, own] * size**0.5))
    found = _fit(
        np.array([x @ x.T for x, _ in parts]),
        np.stack([np.column_stack([own @ x.T, (own * own).sum(axis=1)]) for x, own in parts], 1),
        np.append(0.0, classes),  # The part within subjects has the weight 1 at any λ.
        np.append(0.0, counts),
        float(len(design) - design.shape[1]),
    )
    return MixedFit(*found)


@kernel
def _profile(
    ratio: float, xx: Floats, xy: Floats, sizes: Floats, counts: Floats, free: float, a: Floats
) -> tuple[float, float, float]:
    """Return the deviance at one λ, and the last coefficient with its variance."""
    terms, deviance = xx.shape[1], 0.0
    a[:] = 0
    for part in range(len(sizes)):
        weight = 1 / (1 + sizes[part] * ratio)
        deviance -= counts[part] * np.log(weight)
        for j in range(terms + 1):
            a[terms, j] += weight * xy[part, j]
        for i in range(terms):
            for j in range(i + 1):
                a[i, j] += weight * xx[part, i, j]
    for j in range(terms):  # Elimination leaves the residual sum of squares in the corner.
        deviance += np.log(a[j, j])
        for i in range(j + 1, terms + 1):
            factor = a[i, j] / a[j, j]
            for k in range(j + 1, i + 1):
                a[i, k] -= factor * a[k, j]
    rest, last = a[terms, terms], a[terms - 1, terms - 1]
    return float(deviance + free * np.log(rest)), a[terms, terms - 1] / last, rest / free / last


@kernel
def _fit(xx: Floats, xy: Floats, sizes: Floats, counts: Floats, free: float) -> Floats:
    found, largest = np.empty((4, len(xy))), sizes[-1]
    work = np.empty((xx.shape[1] + 1, xx.shape[1] + 1))
    grid = _WIDEST * np.linspace(0, 1, 17) ** 2
    for row in range(len(xy)):
        own, best, least = xy[row], 0, np.inf
        for at in range(len(grid)):  # The deviance can have two minima.
            deviance = _profile(np.expm1(grid[at]) / largest, xx, own, sizes, counts, free, work)[0]
            if deviance < least:
                best, least = at, deviance
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
        inner = grid[best]
        while high - low > 1e-6:  # Golden section.
            wider = high if high - inner > inner - low else low
            tried = inner + 0.381966 * (wider - inner)
            deviance = _profile(np.expm1(tried) / largest, xx, own, sizes, counts, free, work)[0]
            if deviance < least:
                inner, tried, least = tried, inner, deviance
            low, high = (tried, high) if tried < inner else (low, tried)

        ratio, step = np.expm1(inner) / largest, 2e-3
        _, effect, variance = _profile(ratio, xx, own, sizes, counts, free, work)
        below = _profile(np.expm1(inner - step) / largest, xx, own, sizes, counts, free, work)
        above = _profile(np.expm1(inner + step) / largest, xx, own, sizes, counts, free, work)
        slope, bend = np.log(above[2] / below[2]) / 2, above[0] - 2 * least + below[0]
        freedom = free if inner == 0 else 1 / (1 / free + slope**2 / max(bend, 1e-13))
        found[0, row], found[1, row] = effect, np.sqrt(variance)
        found[2, row], found[3, row] = freedom, ratio
    return found
