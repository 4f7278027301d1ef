"""Guesses at what one replicate takes. Times are for all cores, and good to a factor of three."""

import numpy as np

from cegn_dash.model.arrays import Floats
from cegn_dash.parallel import THREADS
from cegn_dash.pipeline.plan import Plan
from cegn_dash.pipeline.resources import needs, stage_seconds

_PRODUCT = 1.5e-11
"""A core's seconds for one term of a matrix product."""
_WORKING_COPIES = 6
"""Of the expression values: drawn, standardised, masked and so on."""


def replicate_seconds(plan: Plan) -> float:
    """Return the time of finding a plan's modules once."""
    genes, method = plan.inputs.genes, plan.parameters.method
    sets = plan.inputs.finder.sets
    if method.finder == "kmeans":
        clusters = 15 if method.clusters == "auto" else method.clusters
        return 0.03 + sets[0].size * (1e-7 + 2e-8 * clusters) / THREADS
    if method.finder == "pls":
        return 4 * _PRODUCT * genes * sets[0].size / THREADS + clustering_seconds(plan)
    kind = plan.parameters.network.correlation
    seconds = sum(stage_seconds("tom", genes) + correlation_seconds(genes, x, kind) for x in sets)
    if method.consensus != "overlap":
        seconds += sum(clustering_seconds(plan.own(name)) for name in plan.inputs.sets)
    if plan.ordered:
        seconds += len(sets) * 1e-7 * genes**2 / THREADS
    if plan.absent:
        seconds += (6e-5 * genes + 1e-6 * sum(x.size for x in sets)) / THREADS
    return seconds + clustering_seconds(plan)


def correlation_seconds(genes: int, expression: Floats, method: str) -> float:
    """Return the time of correlating so many of a set's genes with each other."""
    samples: int = expression.shape[1]
    products = _PRODUCT * genes**2 * samples
    gappy = float(np.isnan(expression.sum(axis=1)).mean())
    if method == "pearson":
        return products * (6 if gappy else 1) / THREADS
    # Robust scores are made anew for each pair in which a gene has gaps.
    return (products * (1 + 150 * gappy) + 1e-7 * genes * samples) / THREADS


def clustering_seconds(plan: Plan) -> float:
    """Return the time from a similarity to merged modules. Its Python does not share the cores."""
    genes = plan.inputs.genes
    values = sum(x.size for x in plan.inputs.finder.sets)
    return 0.005 + 3e-6 * genes + (stage_seconds("tree", genes) + 5e-8 * values) / THREADS


def replicate_memory(plan: Plan) -> int:
    """Return the bytes of finding a plan's modules once, with all its stages held in memory."""
    values = _WORKING_COPIES * sum(x.nbytes for x in plan.inputs.finder.sets)
    if plan.parameters.method.finder == "kmeans":
        return values
    need = needs(plan.inputs.genes, len(plan.inputs.sets), ranked=bool(plan.ordered))
    return values + need.memory + need.disk - needs(0, 1).memory
