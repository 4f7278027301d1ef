"""The permutation test of exclusive modules, with a maximum statistic.

The null hypothesis is that genes correlate alike in all sets. A module is chosen for how much its
sets differ, so permuting its own genes would flatter it. Instead, all genes of each permutation
are searched for the group that looks most exclusive. A network for each would take far too long.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.network.correlation import Profiles
from cegn_dash.parallel import in_order, kernel

PERMUTATIONS = 199
GROUP = 20
"""The genes that a score is taken on. Chance gives fewer genes more, so their number is fixed."""
_STARTS, _ROUNDS = 32, 3


class Search:
    """The search of all genes for the group with the largest `excess`, in any permutation."""

    def __init__(
        self,
        present: Sequence[Floats],
        absent: Sequence[Floats],
        unsigned: bool,
        subject: Ints | None = None,
    ) -> None:
        sets = [*present, *absent]
        self.home = np.repeat(np.arange(len(sets)), [x.shape[1] for x in sets])
        """The set that each sample really is in."""
        self._pooled = np.hstack([_normal_scores(x) for x in sets])
        self._starts = _starts(sets)
        if subject is not None:
            _widen(self._pooled, self.home, subject)
        self._sets, self._present, self._unsigned = len(sets), len(present), unsigned

    def __call__(self, deal: Ints) -> float:
        """Return the largest excess found with each sample in the given set."""
        units = [_unit_rows(self._pooled, np.flatnonzero(deal == at)) for at in range(self._sets)]
        return _climb(units, [x[self._starts] for x in units], self._present, self._unsigned)


def chance_excess(
    present: Sequence[Floats],
    absent: Sequence[Floats],
    unsigned: bool = False,
    subjects: Sequence[Ints] | None = None,
    tick: Tick = ignore,
) -> Floats:
    """Return the largest excess that a search finds in each permutation of samples between sets.

    Sets are genes × samples. `subjects` numbers the samples of each, the present sets first: equal
    numbers mean one subject, which moves whole.
    """
    samples = sum(x.shape[1] for x in (*present, *absent))
    subject = np.arange(samples) if subjects is None else np.concatenate(subjects)
    search = Search(present, absent, unsigned, subject)
    deals = dealt(search.home, subject, PERMUTATIONS, np.random.default_rng(0))
    found = np.empty(PERMUTATIONS)
    for at, largest in enumerate(in_order(search, deals)):
        found[at] = largest
        tick((at + 1) / PERMUTATIONS)
    return found


def excess(present: Sequence[Floats], absent: Sequence[Floats], unsigned: bool = False) -> float:
    """Return the score of a module's best `GROUP` genes, given the sets' values of its genes alone.

    It is the mean correlation of their normal scores in the weakest present set, less that in the
    strongest absent set if positive. A smaller module counts as filled up with uncorrelated genes.
    """
    units = [Profiles.of(_normal_scores(x), np.float32).values for x in (*present, *absent)]
    first = units[0] @ eigengene(units[0])[0].astype(np.float32)
    centres: list[Floats] = [(first @ x)[None] / len(x) for x in units]
    return _climb(units, centres, len(present), unsigned)


def chance_p(score: float, by_chance: Floats) -> float:
    """Return the family-wise p of a score: the share of permutations that reach it anywhere."""
    # The margin counts ties as ties, whatever order their sums were taken in.
    return float((1 + np.count_nonzero(by_chance >= score - 1e-5)) / (1 + len(by_chance)))


def dealt(home: Ints, subject: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Return the set of each sample in so many permutations (permutations × samples).

    A subject takes the places of one that is in as many sets, itself included, in any order. Its
    samples of one set stay together, and each set keeps its number of subjects.
    """
    sets = home.max() + 1
    visits, visit_of = np.unique(pd.factorize(subject)[0] * sets + home, return_inverse=True)
    owner, place = np.divmod(visits, sets)
    reach = np.bincount(owner)[owner]
    deals = np.empty((count, len(visits)), np.int64)
    for width in np.unique(reach):
        places = place[reach == width].reshape(-1, width)
        for deal in deals:
            deal[reach == width] = rng.permuted(rng.permutation(places), axis=1).ravel()
    return deals[:, visit_of]


def _normal_scores(expression: Floats) -> Floats:
    """Replace each gene's values by Φ⁻¹((rank − ½) / n), so that sets differ only in correlations.

    Dividing by the standard deviation would not do: it shrinks a set's outliers and swells another
    set's noise, so that no permutation could match a module that a few samples carry.
    """
    ranks = pd.DataFrame(expression).rank(axis=1).to_numpy()
    measured = np.isfinite(ranks).sum(axis=1, keepdims=True)
    scores: Floats = ndtri((ranks - 0.5) / measured).astype(np.float32, order="C")
    return scores


def _widen(pooled: Floats, home: Ints, subject: Ints) -> None:
    """Widen, in place, the differences between sets within each subject.

    Giving all sets one mean and variance took two degrees of freedom from them. Unless these are
    given back, swaps vary too little, and p is too small for few pairs.
    """
    fewest = max(3, min(len(np.unique(subject[home == at])) for at in np.unique(home)))
    more = np.sqrt(fewest / (fewest - 2)) - 1
    for one in np.unique(subject):
        own = subject == one
        visits = [own & (home == at) for at in np.unique(home[own])]
        if len(visits) > 1:
            means = np.array([np.nan_to_num(pooled[:, visit]).mean(axis=1) for visit in visits])
            for visit, apart in zip(visits, means - means.mean(axis=0), strict=True):
                pooled[:, visit] += more * apart[:, None]


def _starts(sets: Sequence[Floats]) -> Ints:
    """Spread the starting genes by their kurtosis, which the order of the genes leaves alone."""
    kurtosis = np.sum([np.square(np.square(Profiles.of(x).values)).sum(axis=1) for x in sets], 0)
    order = np.argsort(kurtosis, kind="stable")
    return order[np.linspace(0, len(order) - 1, _STARTS).astype(np.int64)]


def _climb(units: list[Floats], centres: list[Floats], present: int, unsigned: bool) -> float:
    """Return the best score met as groups take, in turns, the genes that best fit their centres."""
    best = -np.inf
    products = np.empty((len(units), len(centres[0]), len(units[0])), np.float32)
    for _ in range(_ROUNDS):
        for x, centre, product in zip(units, centres, products, strict=True):
            np.matmul(centre, x.T, out=product)
        genes, signs = _best_genes(products, present, unsigned, min(GROUP, len(units[0])))
        centres, r = [], []
        for x in units:
            group = x[genes] * signs[:, :, None]
            total = group.sum(axis=1)
            centres.append(total / GROUP)
            # The squared sum of vectors is their squares plus all their products.
            r.append(np.einsum("ks,ks->k", total, total) - np.einsum("kgs,kgs->k", group, group))
        scores = np.min(r[:present], axis=0) - np.max(r[present:], axis=0, initial=0)
        best = max(best, float(scores.max()) / (GROUP * (GROUP - 1)))
    return best


@kernel
def _best_genes(products: Floats, present: int, unsigned: bool, size: int) -> tuple[Ints, Floats]:
    """Return the genes that follow each centre in the present sets only, and their signs.

    `products` is sets × centres × genes.
    """
    sets, centres, genes = products.shape
    chosen, signs = np.zeros((centres, size), np.int64), np.ones((centres, size), np.float32)
    sign, gain = np.ones(genes, np.float32), np.empty(genes, np.float32)
    elsewhere, top = np.empty(genes, np.float32), np.empty(size, np.float32)
    for c in range(centres):
        for g in range(genes):
            sign[g] = -1 if unsigned and products[0, c, g] < 0 else 1
            gain[g], elsewhere[g] = np.inf, 0
        for s in range(present):
            for g in range(genes):
                gain[g] = min(gain[g], sign[g] * products[s, c, g])
        for s in range(present, sets):
            for g in range(genes):
                elsewhere[g] = max(elsewhere[g], abs(products[s, c, g]))
        top[:] = -np.inf
        for g in range(genes):
            value, at = gain[g] - elsewhere[g], size - 1
            if value > top[at]:
                while at > 0 and value > top[at - 1]:
                    top[at], chosen[c, at] = top[at - 1], chosen[c, at - 1]
                    at -= 1
                top[at], chosen[c, at] = value, g
        for at in range(size):
            signs[c, at] = sign[chosen[c, at]]
    return chosen, signs


@kernel
def _unit_rows(pooled: Floats, samples: Ints) -> Floats:
    """Return some samples as `Profiles.of` would, in a fraction of its time."""
    rows = np.zeros((len(pooled), len(samples)), np.float32)
    for g in range(len(pooled)):
        count = total = squares = 0.0
        for s in samples:
            if not np.isnan(pooled[g, s]):
                value = np.float64(pooled[g, s])
                count, total, squares = count + 1, total + value, squares + value * value
        spread = squares - total * total / max(count, 1.0)
        if spread > 1e-9:
            mean, scale = total / count, 1 / np.sqrt(spread)
            for at, s in enumerate(samples):
                if not np.isnan(pooled[g, s]):
                    rows[g, at] = (pooled[g, s] - mean) * scale
    return rows
