"""The stages whose results are stored.

prepared → scan → TOM and its level, for each set → consensus → tree → cut → pruned → merged
"""

import numpy as np

from cegn_dash.model.arrays import Array, Floats, Ints, Stream
from cegn_dash.model.parameters import Correlation, Cut, Network, NetworkType
from cegn_dash.model.progress import Tick, portion
from cegn_dash.modules.cut_height import cut_height
from cegn_dash.modules.eigengenes import EigengeneFinder
from cegn_dash.modules.exclusive import keep_exclusive
from cegn_dash.modules.exclusive_chance import chance_excess
from cegn_dash.modules.hybrid_cut import hybrid_cut
from cegn_dash.modules.kmeans import elbow, kmeans_modules
from cegn_dash.modules.labels import by_size
from cegn_dash.modules.merging import merge
from cegn_dash.modules.pruning import prune
from cegn_dash.modules.static_cut import static_cut
from cegn_dash.modules.tree import average_linkage
from cegn_dash.modules.tree_cut import tree_cut
from cegn_dash.network import full_quantile
from cegn_dash.network.adjacency import adjacency_of
from cegn_dash.network.calibration import exact_quantile, exponents
from cegn_dash.network.consensus import consensus
from cegn_dash.network.correlation import correlation
from cegn_dash.network.generalised import compressed_consensus
from cegn_dash.network.pls import pls_similarity
from cegn_dash.network.r_sample import sampled_positions
from cegn_dash.network.scale_free import connectivities
from cegn_dash.network.tom import topological_overlap
from cegn_dash.network.triangle import permuted
from cegn_dash.pipeline.runner import Stage
from cegn_dash.pipeline.store import Stored


def _scan(tick: Tick, expression: Floats, network_type: NetworkType, method: Correlation) -> Array:
    return connectivities(expression, network_type, tick, method=method)


def _tom(tick: Tick, expression: Floats, network: Network) -> Stream:
    return topological_overlap(
        adjacency_of(expression, network, portion(tick, 0, 0.1)), portion(tick, 0.1, 1)
    )


def _level(_tick: Tick, tom: Stored, sampled: bool) -> Array:
    return np.array([exact_quantile(tom[:][sampled_positions(len(tom))] if sampled else tom)])


def _exponents(_tick: Tick, levels: list[Stored], sets: int, reference: int) -> Array:
    found = [float(level.load()[0]) for level in levels]
    return np.array(exponents(found, reference)) if found else np.ones(sets)


def _consensus(
    tick: Tick, toms: list[Stored], powers: Stored, quantile: float, absent: list[int]
) -> Stream:
    return consensus(toms, powers.load().tolist(), quantile, tick, absent)


def _generalised(
    _tick: Tick,
    labels: list[Stored],
    finders: list[EigengeneFinder],
    by_kme: bool,
    quantile: float,
    method: Correlation,
) -> Stream:
    own = [by_size(stored.load()) for stored in labels]
    eigengenes = [finder(found)[0].values for finder, found in zip(finders, own, strict=True)]
    if by_kme:
        kmes = (
            abs(correlation(f.sets[0], e, method)) for f, e in zip(finders, eigengenes, strict=True)
        )
        own = [np.pad(np.nan_to_num(kme), ((0, 0), (1, 0))).argmax(axis=1) for kme in kmes]
    return compressed_consensus(own, eigengenes, quantile)


def _tree(_tick: Tick, similarity: Stored) -> Array:
    return average_linkage(similarity)


def _static(_tick: Tick, stored: Stored, options: Cut) -> Array:
    tree = stored.load()
    return static_cut(tree, cut_height(tree, options), options.min_module_size)


def _hybrid(_tick: Tick, stored: Stored, similarity: Stored, options: Cut) -> Array:
    tree = stored.load()
    height = cut_height(tree, options)
    return hybrid_cut(
        tree, similarity[:], height, options.deep_split, options.min_module_size, options.pam
    )


def _by_heights(_tick: Tick, stored: Stored, options: Cut) -> Array:
    tree = stored.load()
    return tree_cut(
        tree, cut_height(tree, options), options.min_module_size, deep=options.deep_split >= 3
    )


def _chance(
    tick: Tick,
    present: list[Floats],
    absent: list[Floats],
    unsigned: bool,
    subjects: list[Ints] | None = None,
) -> Array:
    return chance_excess(present, absent, unsigned, subjects, tick)


def _exclusive(
    _tick: Tick,
    labels: Stored,
    present: EigengeneFinder,
    absent: list[Floats],
    by_chance: Stored,
    unsigned: bool,
) -> Array:
    return keep_exclusive(labels.load(), present, absent, by_chance.load(), unsigned)


def _prune(
    _tick: Tick,
    labels: Stored,
    finder: EigengeneFinder,
    min_size: int,
    quantile: float,
    unsigned: bool,
    method: Correlation,
) -> Array:
    return prune(
        labels.load(),
        finder,
        min_size=min_size,
        quantile=quantile,
        unsigned=unsigned,
        method=method,
    )


def _merge(
    _tick: Tick, labels: Stored, finder: EigengeneFinder, height: float, quantile: float
) -> Array:
    return merge(labels.load(), finder, height=height, quantile=quantile)


SCAN = Stage("scan", 1, _scan, costly=True)
TOM = Stage("tom", 1, _tom, costly=True)
LEVEL = Stage("level", 1, _level, costly=True)
EXPONENTS = Stage("calibration", 1, _exponents)
CONSENSUS = Stage("consensus", 1, _consensus, costly=True)
TREE = Stage("tree", 1, _tree, costly=True)
STATIC_CUT = Stage("cut", 1, _static)
HYBRID_CUT = Stage("cut", 1, _hybrid)
PRUNE = Stage("prune", 1, _prune)
MERGE = Stage("merge", 1, _merge)
TREE_CUT = Stage("cut", 1, _by_heights)

SORTED = Stage("sorted", 1, lambda _, tom: full_quantile.in_rank_order(tom), costly=True)
TARGET = Stage("target", 1, lambda _, sets: full_quantile.mean_ranks(sets), costly=True)
RANKED = Stage(
    "ranked",
    1,
    lambda _, tom, own, target: full_quantile.calibrated(tom, own[:], target[:]),
    costly=True,
)
CURVES = Stage("curves", 1, lambda _, sets: full_quantile.curves([own[:] for own in sets]))

GIVEN = Stage("given", 1, lambda _, values: values)
PERMUTED = Stage("permuted", 1, lambda _, tom, order: permuted(tom[:], order), costly=True)
GENERALISED = Stage("generalised", 1, _generalised, costly=True)
EXCLUSIVE_CHANCE = Stage("chance", 1, _chance)
EXCLUSIVE = Stage("exclusive", 2, _exclusive)
PLS = Stage("pls", 1, lambda _, expression: pls_similarity(expression), costly=True)
ELBOW = Stage("elbow", 1, lambda _, expression: np.array([elbow(expression)]), costly=True)
KMEANS = Stage(
    "kmeans", 1, lambda _, expression, k, least: kmeans_modules(expression, k, least), costly=True
)
