"""The effect of one variable on many responses, given covariates and subjects.

Every test of eigengenes or genes against a trait, a group or a set comes through here. It is R's
`lm`, or `lmerTest::lmer` where subjects repeat.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from cegn_dash.model.arrays import Array, Flags, Floats, Ints
from cegn_dash.model.design_matrix import (
    NEGLIGIBLE,
    basis_with_intercept,
    residuals,
    rows_by_pattern,
)
from cegn_dash.model.thresholds import CONFIDENCE
from cegn_dash.parallel import spans
from cegn_dash.stats.mixed_model import fit_mixed, subject_means
from cegn_dash.stats.permutation import few_can_carry, permutation_test

LINEAR, MIXED, PERMUTATION, WELCH = "linear", "mixed", "permutation", "unequal variances"
_UNEQUAL = 1.05
"""Two variances take the place of one where they change the error by more than this factor."""
_FEW_REPEATS = 10
_WORTH_PERMUTING = 0.2
"""A p above this is no finding by either test."""


class Effects(NamedTuple):
    """A number for each response. They are NaN where nothing can be tested."""

    effect: Floats
    error: Floats
    freedom: Floats
    p: Floats
    margin: Floats
    """Half the width of the confidence interval."""
    n: Ints
    test: Array

    @property
    def t(self) -> Floats:
        """The effect over its standard error."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.effect / self.error

    @property
    def r(self) -> Floats:
        """The correlation that has this t: Pearson's, or with covariates the partial one."""
        with np.errstate(invalid="ignore"):
            return self.effect / np.sqrt(self.effect**2 + self.freedom * self.error**2)

    def columns(self) -> dict[str, Array]:
        """Return the effect, its interval and the name of its test."""
        low, high = self.effect - self.margin, self.effect + self.margin
        return {"effect": self.effect, "low": low, "high": high, "test": self.test}

    @classmethod
    def untested(cls, rows: int) -> "Effects":
        """Return so many rows to fill."""
        effect, error, freedom, p, margin = np.full((5, rows), np.nan)
        return cls(
            effect, error, freedom, p, margin, np.zeros(rows, int), np.full(rows, "", object)
        )


def effects(
    y: Floats, x: Floats, covariates: Floats, subjects: Ints | None, sides: Flags | None = None
) -> Effects:
    """Return the effect of a unit of x on each row of y (responses × samples).

    A sample with NaN in x, in a covariate (samples × terms) or in a row is left out of that test.
    `sides` divides the samples into two sets, whose variances may differ.
    """
    known = ~np.isnan(y) & ~np.isnan(x) & ~np.isnan(covariates).any(axis=1)
    found = Effects.untested(len(y))
    found.n[:] = known.sum(axis=1)
    for rows in rows_by_pattern(known):
        own = known[rows[0]]
        among = None if subjects is None else np.unique(subjects[own], return_inverse=True)[1]
        side = None if sides is None else sides[own]
        if tested := _complete(y[rows][:, own], x[own], covariates[own], among, side):
            for whole, part in zip(found, tested, strict=True):
                whole[rows] = part
    return found


def _complete(
    y: Floats, x: Floats, covariates: Floats, subjects: Ints | None, sides: Flags | None
) -> Effects | None:
    """Test responses without gaps, unless x cannot be told from the covariates."""
    if len(x) < 3:
        return None
    basis, x = basis_with_intercept(covariates), x - x[0]
    own, rest = residuals(x, basis), residuals(y - y[:, :1], basis)
    length, free = np.linalg.norm(own), len(x) - basis.shape[1] - 1
    if free < 1 or length <= NEGLIGIBLE * np.linalg.norm(x):
        return None
    flat = np.linalg.norm(rest, axis=1) <= 1e-12 * np.linalg.norm(y, axis=1)
    rest[flat] = np.nan
    design = np.column_stack([basis, own / length])
    effect = rest @ design[:, -1]
    unexplained = rest - effect[:, None] * design[:, -1]

    if subjects is None or subjects.max() + 1 == len(x) or _explains_subjects(basis, subjects):
        subjects, ratio, test = None, np.zeros_like(effect), LINEAR
        error = np.sqrt((unexplained**2).sum(axis=1) / free)
        freedom = np.full_like(error, free)
    elif _explains_subjects(design, subjects):
        return None  # As with two subjects, one in each group.
    else:
        change, error, freedom, ratio = fit_mixed(unexplained, design, subjects)
        effect, test = effect + change, MIXED
    effect, error = effect / length, error / length
    with np.errstate(divide="ignore", invalid="ignore"):
        p = 2 * stdtr(freedom, -abs(effect / error))
    margin = error * stdtrit(freedom, (1 + CONFIDENCE) / 2)
    tests = np.where(np.isnan(p), "", test).astype(object)
    found = Effects(effect, error, freedom, p, margin, np.full(len(y), len(x)), tests)
    if subjects is not None and _rests_on_few_repeats(x, subjects):
        linear = _complete(y, x, covariates, None, None)
        assert linear is not None
        cautious = linear.p > found.p
        for whole, part in zip(found, linear, strict=True):
            whole[cautious] = part[cautious]
        rest[cautious] = np.nan  # They have been permuted, if they need it.
    _permute_where_few_carry(
        found, rest, design * np.append(np.ones(basis.shape[1]), length), subjects, ratio
    )
    if sides is not None and (
        subjects is None or not np.isin(subjects[sides], subjects[~sides]).any()
    ):
        _allow_two_variances(found, unexplained, design, sides)
    return found


def _allow_two_variances(found: Effects, rest: Floats, design: Floats, sides: Flags) -> None:
    """Give Welch's error and degrees of freedom to the rows that one pooled variance misleads.

    That happens if the smaller of two sets varies more, or less, than the larger.
    """
    member = np.column_stack([sides, ~sides]).astype(float)
    free, weights = (1 - (design**2).sum(axis=1)) @ member, design[:, -1] ** 2 @ member
    if free.min() < 1:
        return
    squares = rest**2 @ member
    parts = squares / free * weights
    with np.errstate(divide="ignore", invalid="ignore"):
        factor = np.sqrt(parts.sum(axis=1) * free.sum() / squares.sum(axis=1))
        freedom = parts.sum(axis=1) ** 2 / (parts**2 / free).sum(axis=1)
        freedom = np.maximum(freedom * found.freedom / free.sum(), 1)
        error = found.error * factor
        p = 2 * stdtr(freedom, -abs(found.effect / error))
        at = (abs(np.log(factor)) > np.log(_UNEQUAL)) & ~np.isnan(p)
    at &= (found.test != PERMUTATION) | (p > found.p)
    found.error[at], found.freedom[at], found.p[at], found.test[at] = (
        error[at],
        freedom[at],
        p[at],
        WELCH,
    )
    found.margin[at] = error[at] * stdtrit(freedom[at], (1 + CONFIDENCE) / 2)


def _rests_on_few_repeats(x: Floats, subjects: Ints) -> bool:
    """Tell whether x varies within subjects of whom only a few have a second sample.

    Where those few happen to agree, a mixed model trusts them too much, and p < 0.05 in 8%.
    """
    count = subjects.max() + 1
    few = len(x) - count < min(_FEW_REPEATS, count / 2)
    return bool(few and not np.allclose(subject_means(x, subjects)[subjects], x, atol=0))


def _explains_subjects(basis: Floats, subjects: Ints) -> bool:
    """Tell whether a model has a fixed effect for every subject, as after removing them."""
    sizes = np.bincount(subjects)
    return bool(((subject_means(basis.T, subjects) ** 2) @ sizes).sum() > len(sizes) - 1e-6)


def _permute_where_few_carry(
    found: Effects, y: Floats, design: Floats, subjects: Ints | None, ratio: Floats
) -> None:
    """Replace the p and the interval of the rows whose t is not to be trusted.

    A trait of the subject is shuffled among subjects. Any other is shuffled among samples, once the
    share of the subject's mean that the model found is taken out of them.
    """
    x = design[:, -1]
    shrinking = np.round(np.log1p(ratio) * 2) / 2
    if subjects is not None:
        within = x - subject_means(x, subjects)[subjects]
        others = design[:, :-1] - subject_means(design[:, :-1].T, subjects).T[subjects]
        rest = within - others @ np.linalg.lstsq(others, within, rcond=NEGLIGIBLE)[0]
        if np.linalg.norm(rest) <= NEGLIGIBLE * np.linalg.norm(x):
            shrinking[:] = np.inf
    for level in np.unique(shrinking[found.p < _WORTH_PERMUTING]):
        rows = np.flatnonzero((shrinking == level) & (found.p < _WORTH_PERMUTING))
        terms, values = (
            _independent(part, subjects, np.expm1(level)) for part in (design.T, y[rows])
        )
        basis = basis_with_intercept(terms[:-1].T)
        own, values = residuals(terms[-1], basis), residuals(values, basis)
        if len(own) < basis.shape[1] + 2:
            continue
        with np.errstate(divide="ignore", invalid="ignore"):
            chosen = np.flatnonzero(few_can_carry(own, values))
        for part in spans(0, len(chosen), 500):
            at = rows[chosen[part]]
            p, margin = permutation_test(own, values[chosen[part]], basis.shape[1])
            # Between subjects the slope on their means is not quite the model's effect.
            scale = abs(found.effect[at] * (own @ own) / (values[chosen[part]] @ own))
            # Shuffling samples takes λ as known, so it may only make a mixed model more cautious.
            taken = (p > found.p[at]) | (subjects is None or np.isinf(level))
            at, margin = at[taken], margin * scale
            found.p[at], found.margin[at], found.test[at] = p[taken], margin[taken], PERMUTATION


def _independent(values: Floats, subjects: Ints | None, ratio: float) -> Floats:
    """Return rows whose entries are uncorrelated at some λ. At infinity, the subjects' means."""
    if subjects is None:
        return values
    means = subject_means(values, subjects)
    if np.isinf(ratio):
        return means
    share = 1 - (1 + np.bincount(subjects) * ratio) ** -0.5
    return values - (share * means)[:, subjects]
