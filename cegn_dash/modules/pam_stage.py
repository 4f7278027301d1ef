"""The second stage of the hybrid cut, R's `pamStage`: leftover genes join the nearest cluster."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.network.triangle import row_offsets
from cegn_dash.parallel import kernel


class Unit(NamedTuple):
    """Genes that move together, and the clusters that they may join (None for any)."""

    genes: list[int]
    eligible: list[int] | None


def assign(labels: Ints, units: Sequence[Unit], similarity: Floats, max_distance: float) -> Ints:
    """Give each unit to the eligible cluster at the least mean distance, if that is below
    `max_distance` or below the cluster's diameter. Clusters are taken as they were beforehand.
    """
    sizes = np.bincount(labels)
    sums = _sums_by_cluster(similarity, row_offsets(len(labels)), labels, len(sizes))
    inside = np.flatnonzero(labels)
    to_own = 1 - sums[labels[inside], inside] / (sizes[labels[inside]] - 1)
    reach = np.full(len(sizes), max_distance)
    np.maximum.at(reach, labels[inside], to_own)

    assigned = labels.copy()
    for genes, eligible in units:
        clusters = np.arange(1, len(sizes)) if eligible is None else np.array(eligible)
        if len(clusters):
            distance = 1 - sums[:, genes].sum(axis=1)[clusters] / (sizes[clusters] * len(genes))
            nearest = distance.argmin()
            if distance[nearest] < reach[clusters[nearest]]:
                assigned[genes] = clusters[nearest]
    return assigned


@kernel
def _sums_by_cluster(similarity: Floats, offsets: Ints, labels: Ints, count: int) -> Floats:
    """Sum each gene's similarity to each cluster (clusters × genes), reading the triangle once."""
    genes = len(labels)
    sums, own = np.zeros((count, genes)), np.zeros(count)
    inside = np.nonzero(labels)[0]
    first = 0
    for i in range(genes - 1):
        row = similarity[offsets[i] + i + 1 : offsets[i] + genes]
        if labels[i]:
            first += 1
            later = sums[labels[i], i + 1 :]
            for j in range(len(row)):
                later[j] += row[j]
        for j in inside[first:]:
            own[np.uint64(labels[j])] += row[np.uint64(j - i - 1)]
        for cluster in range(count):
            sums[cluster, i] += own[cluster]
            own[cluster] = 0
    return sums
