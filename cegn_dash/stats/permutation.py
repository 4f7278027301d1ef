"""Permutation p-values for the tests that a few samples can carry.

Student's t assumes that the sum of x·y is near normal. It is not if both have long tails, as when
a trait that four samples have meets an eigengene that two samples drive.
"""

from functools import lru_cache

import numpy as np

from cegn_dash.model.arrays import Flags, Floats, Ints
from cegn_dash.model.thresholds import CONFIDENCE
from cegn_dash.parallel import kernel, spans

DRAWS = 9_999
_MOST_DEPARTURE = 0.05
"""By Edgeworth's series, a departure of this size makes p < 0.001 a fifth more common."""


def few_can_carry(x: Floats, y: Floats) -> Flags:
    """Tell for each centred row of y whether its product with a centred x is far from normal.

    That follows from the skewness and kurtosis of each alone, and not from how they line up.
    """
    (x_skew, x_tails), (y_skew, y_tails) = _shape(x), _shape(y)
    far: Flags = ((x_skew * y_skew) ** 2 + x_tails * y_tails) / len(x) > _MOST_DEPARTURE
    return far


def permutation_test(x: Floats, y: Floats, terms: int) -> tuple[Floats, Floats]:
    """Return the two-sided p of the slope of each row of y on x, and its interval's margin.

    Both are residuals of a model with so many terms. Where no draw reaches the observed slope, p
    is the saddlepoint approximation for draws with replacement, which errs on the large side.
    """
    samples = len(x)
    # Residuals vary less than errors do, so shuffled ones must be widened.
    widened = x * np.sqrt((samples - 1) / (samples - terms))
    observed, sums = abs(y @ x), np.empty((len(y), DRAWS), np.float32)
    for part in spans(0, DRAWS, max(1, 2_000_000 // samples)):
        sums[:, part] = abs(y @ widened.take(_orders(samples)[part]).T)
    reached = (sums >= observed[:, None] * (1 - 1e-6)).sum(axis=1)
    p = (1 + reached) / (1 + DRAWS)
    levels, counts = np.unique(np.round(widened / abs(widened).max(), 2), return_counts=True)
    levels = (levels - levels @ counts / samples) * abs(widened).max()
    for row in np.flatnonzero(reached == 0):
        tails = (_tail(levels * side, counts, y[row], observed[row]) for side in (1, -1))
        p[row] = min(p[row], sum(tails))
    critical = np.partition(sums, at := round(CONFIDENCE * DRAWS), axis=1)[:, at]
    return p, critical / (x @ x)


def _shape(values: Floats) -> tuple[Floats, Floats]:
    """Return the skewness, and the kurtosis beyond a normal distribution's, of centred values."""
    squares = values * values
    spread = squares.mean(axis=-1)
    kurtosis = (squares * squares).mean(axis=-1) / spread**2
    return (squares * values).mean(axis=-1) / spread**1.5, np.maximum(kurtosis - 3, 0)


@lru_cache(maxsize=4)
def _orders(samples: int) -> Ints:
    """Return the same shuffles for every test, so that a p never depends on the other tests."""
    # Traits with gaps have many sizes, and thinning out a longer shuffle is quicker than a new one.
    longer = _shuffles(-(-samples // 32) * 32)
    return longer[longer < samples].reshape(DRAWS, samples)


@lru_cache(maxsize=6)
def _shuffles(samples: int) -> Ints:
    orders = np.tile(np.arange(samples, dtype=np.int16), (DRAWS, 1))
    return np.random.default_rng(0).permuted(orders, axis=1, out=orders)


@kernel
def _tail(levels: Floats, counts: Ints, y: Floats, observed: float) -> float:
    """Return P(Σ x·Y ≥ observed) for Y drawn from y, with x given as levels and their counts."""
    low, high, tilt, tail = 0.0, np.inf, 0.0, 1.0
    largest, least = y.max(), y.min()
    for _ in range(60):
        cumulant = mean = variance = 0.0
        for at in range(len(levels)):
            x, total, first, second = levels[at], 0.0, 0.0, 0.0
            top = x * (largest if x > 0 else least)
            for value in y:
                weight = np.exp(tilt * (x * value - top))
                total, first = total + weight, first + weight * x * value
                second += weight * (x * value) ** 2
            cumulant += counts[at] * (np.log(total / len(y)) + tilt * top)
            mean += counts[at] * first / total
            variance += counts[at] * (second / total - (first / total) ** 2)
        spread = tilt * np.sqrt(2 * np.pi * max(variance, 0.0))
        tail = np.exp(cumulant - tilt * observed) / max(spread, 1.0)
        if abs(mean - observed) < 1e-3 * observed or tail < 1e-300 or variance <= 0:
            break
        low, high = (tilt, high) if mean < observed else (low, tilt)
        newton = tilt + (observed - mean) / variance
        tilt = min(newton, 4 * tilt or newton) if low < newton < high else (low + high) / 2
    return tail
