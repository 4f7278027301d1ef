"""Random draws of samples that keep each subject whole.

`subjects` has an array for each set, in which equal numbers mean one subject.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cegn_dash.model.arrays import Ints

_FEWEST_SAMPLES = 4


def draw_subjects(
    rng: np.random.Generator, subjects: Sequence[Ints], share: float | None = None
) -> list[Ints]:
    """Return the positions in each set of a bootstrap of the subjects, or of a `share` of them.

    Sets that have no subject in common are drawn apart, so each keeps its number of subjects.
    """
    drawn: dict[int, Ints] = {}
    for block in _linked(subjects):
        everyone = np.unique(np.concatenate([subjects[at] for at in block]))
        for _ in range(100):  # A draw may all but miss a small set.
            if share is None:
                chosen = rng.choice(everyone, len(everyone))
            else:
                chosen = np.sort(rng.choice(everyone, round(share * len(everyone)), replace=False))
            drawn |= {at: _samples_of(chosen, subjects[at]) for at in block}
            if all(len(drawn[at]) >= _FEWEST_SAMPLES for at in block):
                break
    return [drawn[at] for at in range(len(subjects))]


def unrelated(sizes: Sequence[int]) -> tuple[Ints, ...]:
    """Return the subjects of sets in which no two samples are from one."""
    return tuple(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]))


def _samples_of(chosen: Ints, subjects: Ints) -> Ints:
    order = np.argsort(subjects, kind="stable")
    starts, ends = np.searchsorted(subjects[order], [chosen, chosen + 1])
    counts = ends - starts
    steps: Ints = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
    return order[steps]


def _linked(subjects: Sequence[Ints]) -> Iterator[list[int]]:
    """Yield the groups of sets that subjects link, directly or through other sets."""
    waiting = {at: set(own.tolist()) for at, own in enumerate(subjects)}
    while waiting:
        block = [next(iter(waiting))]
        everyone = waiting.pop(block[0])
        while joining := [at for at, own in waiting.items() if not everyone.isdisjoint(own)]:
            everyone = everyone.union(*map(waiting.pop, joining))
            block += joining
        yield block
