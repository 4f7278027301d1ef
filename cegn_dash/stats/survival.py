"""Cox's proportional hazards for each module, and Kaplan–Meier curves.

statsmodels' `PHReg` is slow to import, fits one model at a time and lacks the test of `cox.zph`.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from cegn_dash.model.arrays import Flags, Floats

FEWEST_EVENTS = 5
"""Wald's p is a large-sample one, and the sample of a Cox model is its events.

With fewer, a small study can find next to nothing: among 10 subjects with 4 events and no effect,
p < 0.05 in 0.1% of draws. Such a test would only weaken the others' FDR.
"""

_MOST_STEPS = 100
_LONGEST_STEP = 20
"""In any sample's log hazard. Where the likelihood is nearly flat, Newton's step has no bound."""
_CONVERGED = 1e-10
_RIDGE = 1e-13
"""For each event. It keeps the information invertible while a coefficient goes to infinity."""
_LARGEST_ERROR = 100
"""For a standard deviation of the score. A monotone likelihood ends flatter than this."""
_BLOCK = 1_000_000


class Hazards(NamedTuple):
    """Each module's log hazard ratio for one unit of its score, and its tests."""

    log_ratio: Floats
    error: Floats
    p: Floats
    """Wald's, as R's `coxph`."""
    proportional_p: Floats
    """Small where the ratio changes with time: the module's row of R's `cox.zph`."""


def cox(scores: Floats, time: Floats, event: Flags, covariates: Floats) -> Hazards:
    """Fit h(t) = h₀(t) exp(β score + γ·covariates) to each module, as `coxph` with Efron's ties.

    `scores` is modules × samples, and `covariates` samples × k, without an intercept. A module gets
    NaN if the events are too few, or if its β is infinite or cannot be told from the covariates'.
    An infinite γ, as of a level without events, does no harm.
    """
    found = np.full((len(Hazards._fields), len(scores)), np.nan)
    time, event = np.asarray(time, float), np.asarray(event, bool)
    if event.sum() >= FEWEST_EVENTS:
        risk = _RiskSets(time, event)
        shared = _basis(np.asarray(covariates, float)[risk.order])
        size = max(1, _BLOCK // (len(risk.order) * (len(shared) + 1)))
        for start in range(0, len(scores), size):
            block = np.asarray(scores[start : start + size], float)[:, risk.order]
            with np.errstate(all="ignore"):  # A step that overflows is taken back.
                found[:, start : start + size] = _hazards(block, shared, risk)
    return Hazards(*found)


def kaplan_meier(time: Floats, event: Flags) -> pd.DataFrame:
    """Return S(t) = Π (1 − events / at risk) at each time of an event or censoring, as `survfit`.

    The columns are time, at_risk, events, censored and survival.
    """
    times, position, leaving = np.unique(time, return_inverse=True, return_counts=True)
    events = np.bincount(position[np.asarray(event, bool)], minlength=len(times))
    at_risk = leaving[::-1].cumsum()[::-1]
    return pd.DataFrame(
        {
            "time": times.astype(float),
            "at_risk": at_risk,
            "events": events,
            "censored": leaving - events,
            "survival": np.cumprod(1 - events / at_risk),
        }
    )


class _RiskSets:
    """Who is at risk at each event.

    Samples stand from the last to leave to the first, with the events last among equal times. A
    risk set is then a prefix, and Efron's, in which the j-th of d tied events counts all d by
    1 − j/d, is a weighted mean of two prefixes.
    """

    def __init__(self, time: Floats, event: Flags) -> None:
        order = np.lexsort((event, -time))
        self.order = order[time[order] >= time[event].min()]
        self.events = np.flatnonzero(event[self.order])
        times = time[self.order][self.events]
        _, first, tie, counts = np.unique(
            -times, return_index=True, return_inverse=True, return_counts=True
        )
        self._share = (np.arange(len(times)) - first[tie]) / counts[tie]
        self._without = self.events[first[tie]]
        self._with = self._without + counts[tie]
        curve = kaplan_meier(time, event)
        before = np.r_[1, curve["survival"]][np.searchsorted(curve["time"], times)]
        self.clock: Floats = before.mean() - before
        """The time of each event as 1 − S(t−), centred: the km transform of `cox.zph`."""

    def sums(self, values: Floats) -> Floats:
        """Sum the samples' values over each event's risk set, along the last axis."""
        prefix = _prefixes(values)
        whole, rest = prefix.take(self._with, axis=-1), prefix.take(self._without, axis=-1)
        total: Floats = (1 - self._share) * whole + self._share * rest
        return total

    def exposures(self, values: Floats) -> Floats:
        """Sum the events' values over those for which each sample is at risk."""
        samples = np.arange(len(self.order))
        whole, rest = (
            _prefixes((share * values)[..., ::-1])[..., ::-1].take(
                np.searchsorted(ends, samples, "right"), axis=-1
            )
            for share, ends in ((1 - self._share, self._with), (self._share, self._without))
        )
        total: Floats = whole + rest
        return total


class _Likelihood:
    """The partial likelihood at some coefficients, for x of modules × terms × samples."""

    def __init__(self, x: Floats, beta: Floats, risk: _RiskSets) -> None:
        linear = _linear(x, beta)
        linear -= linear.max(axis=1, keepdims=True)
        self._x, self._risk, self._hazard = x, risk, np.exp(linear)
        self._total = risk.sums(self._hazard)
        self._mean = risk.sums(x * self._hazard[:, None]) / self._total[:, None]
        self.log: Floats = (linear[:, risk.events] - np.log(self._total)).sum(axis=1)

    def score(self, weight: Floats | float = 1) -> Floats:
        """Return the weighted sum over events of x less its mean in the risk set."""
        score: Floats = ((self._x[..., self._risk.events] - self._mean) * weight).sum(axis=2)
        return score

    def information(self, weight: Floats | float = 1) -> Floats:
        """Return the weighted sum over events of the covariance of x in the risk set."""
        # Summing by sample instead of by event spares a matrix for each event.
        expected = self._hazard * self._risk.exposures(weight / self._total)
        squares: Floats = (self._x * expected[:, None]) @ self._x.mT
        return squares - (self._mean * weight) @ self._mean.mT


def _hazards(scores: Floats, shared: Floats, risk: _RiskSets) -> Floats:
    """Return the fields of `Hazards` as rows."""
    found = np.full((len(Hazards._fields), len(scores)), np.nan)
    varied = np.flatnonzero(np.ptp(scores, axis=1) > 1e-12 * abs(scores).max(axis=1))
    spread = scores[varied].std(axis=1)
    x = np.empty((len(varied), len(shared) + 1, scores.shape[1]))
    x[:, 0] = (scores[varied] - scores[varied].mean(axis=1, keepdims=True)) / spread[:, None]
    x[:, 1:] = shared
    beta = _maximise(x, risk)
    fit = _Likelihood(x, beta, risk)
    covariance = _inverse(fit.information(), risk)
    error = np.sqrt(covariance[:, 0, 0])
    p = 2 * ndtr(-abs(beta[:, 0] / error))
    rows = [beta[:, 0] / spread, error / spread, p, _proportional_p(fit, covariance, risk.clock)]
    found[:, varied] = np.where(error < _LARGEST_ERROR, rows, np.nan)
    return found


def _maximise(x: Floats, risk: _RiskSets) -> Floats:
    """Return each module's coefficients by Newton's method, halving steps that lose, or NaN."""
    found = np.full(x.shape[:2], np.nan)
    beta, step = np.zeros_like(found), np.zeros_like(found)
    best, left = np.full(len(x), -np.inf), np.arange(len(x))
    for _ in range(_MOST_STEPS):
        if not len(left):
            break
        fit = _Likelihood(x, beta + step, risk)
        score = fit.score()
        newton = (_inverse(fit.information(), risk) @ score[..., None])[..., 0]
        gain = (score * newton).sum(axis=1)
        better = np.isfinite(gain + fit.log) & (fit.log >= best - 1e-12 * (1 + abs(best)))
        beta[better] += step[better]
        best[better] = fit.log[better]
        reach = np.maximum(np.ptp(_linear(x, newton), axis=1) / _LONGEST_STEP, 1)
        step = np.where(better[:, None], newton / reach[:, None], step / 2)
        if (done := better & (abs(gain) < _CONVERGED)).any():
            found[left[done]] = (beta + step)[done]
            x, beta, step, best, left = (part[~done] for part in (x, beta, step, best, left))
    return found


def _proportional_p(fit: _Likelihood, covariance: Floats, clock: Floats) -> Floats:
    """Return the score test of θ = 0 in β(t) = β + θ g(t), of Grambsch and Therneau (1994).

    χ² = U(g)² / (I(g²) − I(g) I⁻¹ I(g)), with the score U and the information I weighted by event.
    """
    cross, own = fit.information(clock)[:, 0], fit.information(clock**2)[:, 0, 0]
    variance = own - np.einsum("mi,mij,mj->m", cross, covariance, cross)
    # If the events that inform share one time, no change can show.
    testable = variance * covariance[:, 0, 0] > 1e-9
    p: Floats = chdtrc(1, np.where(testable, fit.score(clock)[:, 0] ** 2 / variance, np.nan))
    return p


def _basis(covariates: Floats) -> Floats:
    """Return uncorrelated rows of variance 1 that span the covariates.

    The rank can have fallen, as samples censored before the first event have left.
    """
    varied = covariates[:, np.ptp(covariates, axis=0) > 0]
    centred = varied - varied.mean(axis=0)
    vectors, sizes, _ = np.linalg.svd(centred / np.linalg.norm(centred, axis=0), False)
    basis: Floats = vectors.T[sizes > 1e-9] * np.sqrt(len(covariates))
    return basis


def _inverse(information: Floats, risk: _RiskSets) -> Floats:
    """Invert each matrix. One that is not finite gives NaN, and spoils no other."""
    finite = np.isfinite(information).all(axis=(1, 2), keepdims=True)
    values, vectors = np.linalg.eigh(np.where(finite, information, 0))
    values = np.maximum(values, _RIDGE * len(risk.events))
    return np.where(finite, (vectors / values[:, None]) @ vectors.mT, np.nan)


def _linear(x: Floats, beta: Floats) -> Floats:
    return (beta[:, None] @ x)[:, 0]


def _prefixes(values: Floats) -> Floats:
    """Return the sums of the first 0, 1, … values along the last axis."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, axis=-1, out=sums[..., 1:])
    return sums
