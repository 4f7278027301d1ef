"""SABRE: the stability of modules under the bootstrap (Shannon et al. 2016).

For a module q and a replicate's module q′, the paper's similarity is |q ∩ q′| / min(|q|, |q′|) and
Jaccard's is |q ∩ q′| / |q ∪ q′|. A replicate scores its best q′, grey left out, or else 0.
"""

from typing import NamedTuple

import numpy as np

from cegn_dash.model.arrays import Flags, Floats, Ints
from cegn_dash.parallel import kernel

RANDOM_SETS = 100
FEWEST_REPLICATES = 20
STABLE, FAIR, MARGIN = 0.6, 0.4, 0.1
RULE = (
    f"Stable: a Jaccard H-index of at least {STABLE}. Fair: at least {FAIR}. Unstable: less, or "
    f"within {MARGIN} of random gene sets of that size. There is no verdict under "
    f"{FEWEST_REPLICATES} bootstraps."
)


class Match(NamedTuple):
    """Each module's best scores in one replicate."""

    similarity: Floats
    jaccard: Floats
    heir: Ints
    """The replicate's label of each module's best match by Jaccard."""
    stays: Flags
    """Whether each gene is in its module's heir."""


def best_match(reference: Ints, replicate: Ints) -> Match:
    """Score the reference's modules 1, 2, … against a replicate's."""
    rows, columns = reference.max() + 1, max(replicate.max(), 1) + 1
    cells = reference * columns + replicate
    table = np.bincount(cells, minlength=rows * columns).reshape(rows, columns)
    shared = table[1:, 1:]
    ours, theirs = table.sum(axis=1, keepdims=True)[1:], table.sum(axis=0)[1:]
    similarity = shared / np.maximum(np.minimum(ours, theirs), 1)
    jaccard = shared / np.maximum(ours + theirs - shared, 1)
    heir = jaccard.argmax(axis=1) + 1
    stays = replicate == np.concatenate([[-1], heir])[reference]
    return Match(similarity.max(axis=1), jaccard.max(axis=1), heir, stays)


def h_index(scores: Floats) -> Floats:
    """Return the largest h such that a share of at least h of the replicates (axis 0) scores h."""
    falling = np.sort(np.moveaxis(scores, 0, -1))[..., ::-1]
    h: Floats = np.minimum(falling, np.arange(1, len(scores) + 1) / len(scores)).max(axis=-1)
    return h


def h_indices(matches: list[Match]) -> dict[str, Floats]:
    """Return each module's H-index by both similarities."""
    return {
        "h_index": h_index(np.array([match.similarity for match in matches])),
        "h_index_jaccard": h_index(np.array([match.jaccard for match in matches])),
    }


def verdicts(jaccard: Floats, random: Floats, replicates: int) -> list[str]:
    """Return each module's grade by `RULE`: stable, fair or unstable."""
    if replicates < FEWEST_REPLICATES:
        return [""] * len(jaccard)
    unstable = (jaccard < FAIR) | (jaccard < random + MARGIN)
    graded = np.select([unstable, jaccard < STABLE], ["unstable", "fair"], "stable")
    return [str(word) for word in graded]


@kernel
def random_matches(orders: Ints, sizes: Ints, replicate: Ints) -> Floats:
    """Score the first `sizes` genes of each random order: 2 (paper, Jaccard) × orders × sizes."""
    theirs = np.zeros(replicate.max() + 1, np.int64)
    for label in replicate:
        theirs[label] += 1
    best = np.zeros((2, len(orders), len(sizes)), np.float32)
    rising = np.argsort(sizes)
    for draw in range(len(orders)):
        shared, taken = np.zeros(len(theirs), np.int64), 0
        for at in rising:
            size = sizes[at]
            while taken < size:
                shared[replicate[orders[draw, taken]]] += 1
                taken += 1
            for other in range(1, len(theirs)):
                both = shared[other]
                if both > 0:
                    best[0, draw, at] = max(best[0, draw, at], both / min(size, theirs[other]))
                    best[1, draw, at] = max(best[1, draw, at], both / (size + theirs[other] - both))
    return best
