"""Weighted adjacency, as R's `adjacency`.

    unsigned       |r|^β
    signed         ((1 + r) / 2)^β
    signed-hybrid  max(r, 0)^β

With a hard threshold τ it is 1 where r ≥ τ (|r| if unsigned), else 0. An undefined correlation
gives 0.
"""

from collections.abc import Callable

import numpy as np

from cegn_dash.model.arrays import Floats
from cegn_dash.model.parameters import Correlation, Network, NetworkType
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.network.correlation import over_tiles
from cegn_dash.parallel import kernel

NEGLIGIBLE = 2e-19
"""Smaller adjacencies become 0: their products would be denormal, and those are very slow."""


def adjacency(
    expression: Floats,
    network_type: NetworkType,
    power: float,
    tick: Tick = ignore,
    first: int | None = None,
    *,
    method: Correlation = "pearson",
    threshold: float | None = None,
) -> Floats:
    """Return the float32 adjacency (genes × genes, zero diagonal) of genes × samples, or only its
    `first` rows.
    """
    matrix = np.empty((first or len(expression), len(expression)), np.float32)

    def fill(r: Floats, rows: slice, columns: slice) -> None:
        matrix[rows, columns] = to_adjacency(r, network_type, power, threshold)
        if rows != columns:
            mirror = matrix[columns, rows]
            mirror[:] = r.T[: len(mirror)]

    for _ in over_tiles(expression, fill, tick, first, method):
        pass
    return matrix


def connectivity(
    expression: Floats,
    network_type: NetworkType,
    power: float,
    *,
    method: Correlation = "pearson",
    threshold: float | None = None,
) -> Floats:
    """Return each gene's summed adjacency to the others, without holding the matrix."""

    def sums(r: Floats) -> tuple[Floats, Floats]:
        tile = to_adjacency(r, network_type, power, threshold)
        return tile.sum(axis=1, keepdims=True).T, tile.sum(axis=0, keepdims=True)

    return gene_sums(expression, sums, 1, ignore, method).ravel()


def gene_sums(
    expression: Floats,
    sums: Callable[[Floats], tuple[Floats, Floats]],
    count: int,
    tick: Tick,
    method: Correlation = "pearson",
) -> Floats:
    """Add up `count` row and column sums of each tile of correlations (count × genes)."""
    totals = np.zeros((count, len(expression)))
    for rows, columns, (across, down) in over_tiles(
        expression, lambda r, *_: sums(r), tick, method=method
    ):
        totals[:, rows] += across
        if rows != columns:
            totals[:, columns] += down
    return totals


def to_adjacency(
    r: Floats, network_type: NetworkType, power: float, threshold: float | None = None
) -> Floats:
    """Turn a tile of float32 correlations into adjacencies, in place."""
    if threshold is not None:
        r[:] = (abs(r) if network_type == "unsigned" else r) >= threshold
        return r
    to_similarity(r, network_type, NEGLIGIBLE ** (1 / power))
    if float(power).is_integer():
        _raise_to_whole(r, int(power))
    else:
        np.power(r, np.float32(power), out=r)
    return r


def to_similarity(r: Floats, network_type: NetworkType, least: float = 0) -> None:
    """Turn float32 correlations into the adjacency at β = 1, in place, with 0 below `least`."""
    _similarity(
        r.reshape(-1), network_type == "unsigned", network_type == "signed", np.float32(least)
    )


@kernel
def _similarity(r: Floats, unsigned: bool, signed: bool, least: np.float32) -> None:
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    for k in range(len(r)):
        value = abs(r[k]) if unsigned else half + half * r[k] if signed else r[k]
        r[k] = min(value, one) if value > least else zero


@kernel
def _raise_to_whole(tile: Floats, power: int) -> None:
    """Square and multiply, a row at a time so that each step vectorises."""
    base = np.empty(tile.shape[1], np.float32)
    for i in range(len(tile)):
        row = tile[i]
        for j in range(len(row)):
            base[j] = row[j]
        left = power - 1
        while left:
            if left & 1:
                for j in range(len(row)):
                    row[j] *= base[j]
            left >>= 1
            if left:
                for j in range(len(row)):
                    base[j] *= base[j]


def adjacency_of(
    expression: Floats, network: Network, tick: Tick = ignore, first: int | None = None
) -> Floats:
    """Return the adjacency under options whose power is one number."""
    assert isinstance(network.power, float)
    return adjacency(
        expression,
        network.network_type,
        network.power,
        tick,
        first,
        method=network.correlation,
        threshold=network.hard_threshold,
    )
