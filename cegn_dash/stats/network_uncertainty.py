"""Permutation tests and bootstrap intervals for differences between eigengene networks."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, stdtrit

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.stats.network_preservation import preservation, scaled_connectivity

Pairs = tuple[Ints, Ints]

FEWEST_FOR_INTERVALS = 100
"""Fewer bootstraps cannot place the 2.5% tails."""
_BATCH = 32


def permutation_p(
    first: Floats,
    second: Floats,
    pairs: Pairs,
    count: int,
    rng: np.random.Generator,
    tick: Tick = ignore,
) -> Floats:
    """Return the p of each module's C, and last of D, being as low by chance.

    A subject's two samples swap sets or stay; the other samples are dealt out anew.
    """
    size = first.shape[1]
    pooled = np.hstack([_standardised(first), _standardised(second)])
    everyone = np.arange(pooled.shape[1])
    ours, theirs = pairs[0], pairs[1] + size
    free = np.setdiff1d(everyone, [ours, theirs])

    def preserved(orders: Ints) -> Floats:
        networks = preservation(_r(pooled, orders[:, :size]), _r(pooled, orders[:, size:]))
        c = np.array([scaled_connectivity(network) for network in networks])
        return np.column_stack([c, c.mean(axis=1)])

    observed = preserved(everyone[None])
    # Standardising each set took two degrees of freedom from the differences within subjects.
    # Unless they are given back, swaps vary too little, and p is too small for few pairs.
    n = min(size, second.shape[1])
    widening = (np.sqrt(n / (n - 2)) - 1) * (pooled[:, ours] - pooled[:, theirs]) / 2
    pooled[:, ours] += widening
    pooled[:, theirs] -= widening

    def dealt() -> Floats:
        orders = np.tile(everyone, (_BATCH, 1))
        orders[:, free] = rng.permuted(orders[:, free], axis=1)
        swap = rng.random((_BATCH, len(ours))) < 0.5
        orders[:, ours] = np.where(swap, theirs, ours)
        orders[:, theirs] = np.where(swap, ours, theirs)
        return preserved(orders)

    # The margin counts ties as ties, whatever order their sums were taken in.
    as_low = _in_batches(dealt, count, tick) <= observed + 1e-12
    p: Floats = (1 + as_low.sum(axis=0)) / (1 + count)
    return p


def difference_intervals(
    first: Floats,
    second: Floats,
    pairs: Pairs,
    count: int,
    rng: np.random.Generator,
    tick: Tick = ignore,
) -> Floats:
    """Return 95% bootstrap limits (2 × module pairs) of r in the first set less r in the second.

    Subjects are drawn whole. Plain percentiles are too narrow for few samples, so they are widened
    as Student's t widens a normal interval (Hesterberg 2015).
    """
    rows, columns = np.triu_indices(len(first), 1)
    if count < FEWEST_FOR_INTERVALS:
        return np.full((2, len(rows)), np.nan)

    def resampled(values: Floats, paired: Ints, subjects: Ints) -> Floats:
        alone = np.setdiff1d(np.arange(values.shape[1]), paired)
        drawn = np.hstack([paired[subjects], rng.choice(alone, (_BATCH, len(alone)))])
        return _r(values, drawn)[:, rows, columns]

    def differences() -> Floats:
        subjects = rng.choice(len(pairs[0]), (_BATCH, len(pairs[0])))
        found = resampled(first, pairs[0], subjects) - resampled(second, pairs[1], subjects)
        return found.astype(np.float32)

    n = min(first.shape[1], second.shape[1])
    tail = ndtr(np.sqrt(n / (n - 1)) * stdtrit(n - 1, 0.025))
    drawn = _in_batches(differences, count, tick)
    limits: Floats = np.quantile(drawn, [tail, 1 - tail], axis=0, method="weibull")
    return limits


def _in_batches(draw: Callable[[], Floats], count: int, tick: Tick) -> Floats:
    """Return `count` draws, made a batch at a time.

    Only whole batches are drawn, so a longer run begins with the draws of a shorter one.
    """
    batches = []
    for start in range(0, count, _BATCH):
        tick(start / count)
        batches.append(draw())
    return np.concatenate(batches)[:count]


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean(axis=1, keepdims=True)
    scaled: Floats = centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-12)
    return scaled


def _r(values: Floats, draws: Ints) -> Floats:
    """Correlate the modules on each row of drawn samples: draws × modules × modules."""
    x = values.T[draws]
    x -= x.mean(axis=1, keepdims=True)
    products = x.transpose(0, 2, 1) @ x
    lengths = np.maximum(np.sqrt(products.diagonal(axis1=1, axis2=2)), 1e-12)
    r: Floats = products / (lengths[:, :, None] * lengths[:, None, :])
    return r
