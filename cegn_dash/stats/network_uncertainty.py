"""Permutation tests and bootstrap intervals for differences between eigengene networks.

`subjects` has a number for each sample of each set, and equal numbers mean one subject.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, stdtrit

from cegn_dash.model.arrays import Array, Flags, Floats, Ints
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.stats.network_preservation import preservation, scaled_connectivity
from cegn_dash.stats.subject_draws import draw_subjects

Subjects = tuple[Ints, Ints]

FEWEST_FOR_INTERVALS = 100
"""Fewer bootstraps cannot place the 2.5% tails."""
_BATCH = 32


def permutation_p(
    first: Floats,
    second: Floats,
    subjects: Subjects,
    count: int,
    rng: np.random.Generator,
    tick: Tick = ignore,
) -> Floats:
    """Return the p of each module's C, and last of D, being as low by chance.

    A subject that is in both sets swaps its samples or stays; the others are dealt out anew, whole.
    """
    pooled = np.hstack([_standardised(first), _standardised(second)])
    subject = np.unique(np.concatenate(subjects), return_inverse=True)[1]
    in_first = np.arange(len(subject)) < first.shape[1]
    ours, theirs = (np.bincount(subject, side) > 0 for side in (in_first, ~in_first))
    shared, alone = np.flatnonzero(ours & theirs), np.flatnonzero(ours ^ theirs)

    def preserved(sides: Flags) -> Floats:
        networks = preservation(_r(pooled, sides * 1.0), _r(pooled, 1.0 - sides))
        c = np.array([scaled_connectivity(network) for network in networks])
        return np.column_stack([c, c.mean(axis=1)])

    observed = preserved(in_first[None])
    # Standardising each set took two degrees of freedom from the differences within subjects.
    # Unless they are given back, swaps vary too little, and p is too small for few pairs.
    n = max(3, min(ours.sum(), theirs.sum()))
    for own in shared:
        here, there = in_first & (subject == own), ~in_first & (subject == own)
        gap = pooled[:, here].mean(axis=1) - pooled[:, there].mean(axis=1)
        pooled += np.outer((np.sqrt(n / (n - 2)) - 1) * gap / 2, 1.0 * here - there)

    def dealt() -> Floats:
        moves = np.zeros((_BATCH, len(ours)), bool)
        moves[:, alone] = rng.permuted(np.tile(ours[alone], (_BATCH, 1)), axis=1) != ours[alone]
        moves[:, shared] = rng.random((_BATCH, len(shared))) < 0.5
        return preserved(in_first ^ moves[:, subject])

    # The margin counts ties as ties, whatever order their sums were taken in.
    as_low = _in_batches(dealt, count, tick) <= observed + 1e-12
    p: Floats = (1 + as_low.sum(axis=0)) / (1 + count)
    return p


def difference_intervals(
    first: Floats,
    second: Floats,
    subjects: Subjects,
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

    def differences() -> Floats:
        draws = [draw_subjects(rng, subjects) for _ in range(_BATCH)]
        r = [
            _r(values, np.array([np.bincount(d[at], minlength=values.shape[1]) for d in draws]))
            for at, values in enumerate((first, second))
        ]
        return (r[0] - r[1])[:, rows, columns].astype(np.float32)

    n = max(2, min(len(np.unique(own)) for own in subjects))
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


def _r(values: Floats, weights: Array) -> Floats:
    """Correlate the modules under each row of samples' weights: draws × modules × modules."""
    sums, totals = weights @ values.T, np.maximum(weights.sum(axis=1), 1)
    products = (weights[:, None] * values) @ values.T
    products -= sums[:, :, None] * sums[:, None] / totals[:, None, None]
    lengths = np.sqrt(np.maximum(products.diagonal(axis1=1, axis2=2), 1e-12))
    r: Floats = products / (lengths[:, :, None] * lengths[:, None, :])
    return r
