"""Exclusive modules: the branches of the exclusive network that the other sets really lack."""

from collections.abc import Sequence

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.modules.eigengenes import EigengeneFinder, eigengene
from cegn_dash.modules.exclusive_chance import chance_p, excess
from cegn_dash.modules.labels import members
from cegn_dash.modules.pruning import CORE_KME
from cegn_dash.network.correlation import Profiles, pearson

ABSENT_SHARE = 1 / 3
LEVEL = 0.05
_REFITS = 3


def keep_exclusive(
    labels: Ints,
    present: EigengeneFinder,
    absent: Sequence[Floats],
    by_chance: Floats,
    unsigned: bool,
) -> Ints:
    """Reduce each branch to a core that the absent sets lack, and turn the rest grey.

    Shared modules all but vanish from the exclusive network, so nothing competes for their genes,
    which hang on to any branch nearby. They can even outnumber it: a core that proves to be shared
    is therefore set aside, and the rest of the branch is tried.

    `by_chance` is the sets' `chance_excess`, which a core must beat.
    """

    def beats_chance(core: Ints) -> bool:
        score = excess([x[core] for x in present.sets], [x[core] for x in absent], unsigned)
        return chance_p(score, by_chance) <= LEVEL

    kept = np.zeros_like(labels)
    for label, genes in members(labels).items():
        while len(core := _core(genes, present.sets)) > 1:
            if _is_exclusive(core, present.sets, absent) and beats_chance(core):
                kept[core] = label
                break
            genes = np.setdiff1d(genes, core)
    return kept


def _core(genes: Ints, present: Sequence[Floats]) -> Ints:
    """Return the genes that follow the core's own eigengene closely in every present set."""
    core = genes
    for _ in range(_REFITS):
        if len(core) < 2:
            break
        kme = [pearson(x[genes], eigengene(x[core])[0][None])[:, 0] for x in present]
        core = genes[(np.abs(kme) > CORE_KME).all(axis=0)]
    return core


def _is_exclusive(genes: Ints, present: Sequence[Floats], absent: Sequence[Floats]) -> bool:
    """Tell whether genes correlate far less in the absent sets than in the present ones.

    A shared module is always a little stronger in one set, and β magnifies that difference.
    """
    # An unsigned module holds opposites, whose correlations would cancel in the mean.
    first = present[0][genes]
    signs = np.sign(Profiles.of(first).values @ eigengene(first)[0])
    weakest = min(_mean_correlation(x[genes], signs) for x in present)
    return max(_mean_correlation(x[genes], signs) for x in absent) <= ABSENT_SHARE * weakest


def _mean_correlation(expression: Floats, signs: Floats) -> float:
    """Return the mean correlation among genes, each turned by its sign.

    The squared sum of n unit vectors is n plus all their products: no matrix is needed.
    """
    total, genes = signs @ Profiles.of(expression).values, len(expression)
    return float((total @ total - genes) / (genes * (genes - 1)))
