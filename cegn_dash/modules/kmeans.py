"""Modules by k-means on standardised genes, after Chaussabel et al. (2008)."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.modules.labels import by_size
from cegn_dash.network.correlation import Profiles
from cegn_dash.parallel import in_order

STARTS = 10
MOST_CLUSTERS = 30
_ELBOW_STARTS = 3


def kmeans_modules(expression: Floats, clusters: int, min_size: int) -> Ints:
    """Return the labels of k-means' best of ten starts, numbered by size.

    Small clusters and constant genes turn grey.
    """
    x, varying, distinct = _points(expression)
    labels = np.zeros(len(expression), np.int64)
    if distinct:
        fits = in_order(lambda start: _fit(x, min(clusters, distinct), start), range(STARTS))
        labels[varying] = min(fits, key=lambda fit: fit.inertia_).labels_ + 1
    return by_size(np.where(np.bincount(labels)[labels] >= min_size, labels, 0))


def elbow(expression: Floats) -> int:
    """Return the k whose unexplained variance lies farthest below the line between the ends."""
    x, _, distinct = _points(expression)

    def unexplained(clusters: int) -> float:
        return float(min(_fit(x, clusters, start).inertia_ for start in range(_ELBOW_STARTS)))

    counts = range(1, min(MOST_CLUSTERS, distinct) + 1)
    curve = np.array(list(in_order(unexplained, counts)))
    line = np.linspace(curve[0], curve[-1], len(curve))
    return counts[int(np.argmax(line - curve))]


def _points(expression: Floats) -> tuple[Floats, Ints, int]:
    """Return the standardised genes that vary, their positions, and how many are distinct."""
    x = Profiles.of(expression, np.float32).values
    varying = np.flatnonzero(x.any(axis=1))
    x = x[varying]
    # Genes that differ only by rounding, as on two distinct samples, cannot be told apart.
    return x, varying, len({row.tobytes() for row in np.rint(x * 100).astype(np.int8)})


def _fit(x: Floats, clusters: int, start: int) -> Any:
    from sklearn.cluster import KMeans

    with threadpool_limits(1, "openmp"):  # Sums in one order, whatever the number of cores.
        return KMeans(clusters, n_init=1, random_state=start).fit(x)
