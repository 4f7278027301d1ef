"""The layout of a stored network: the pairs (0, 1), (0, 2) … (1, 2) … of n genes in one vector."""

from collections.abc import Callable
from math import isqrt

import numpy as np

from cegn_dash.model.arrays import Floats, Ints, Stream, Vector
from cegn_dash.parallel import in_order, kernel, spans

PIECE = 1 << 20
"""Pairs that one task handles when a whole triangle is swept."""


def pair_count(genes: int) -> int:
    """Return the number of pairs among so many genes."""
    return genes * (genes - 1) // 2


def gene_count(triangle: Vector) -> int:
    """Return the number of genes whose pairs a triangle holds."""
    return (1 + isqrt(1 + 8 * len(triangle))) // 2


def row_offsets(genes: int) -> Ints:
    """Return o such that the pair (i, j), with i < j, is at o[i] + j."""
    i = np.arange(genes, dtype=np.int64)
    return i * (2 * genes - i - 3) // 2 - 1


def as_square(triangle: Floats, diagonal: float) -> Floats:
    """Return the symmetric matrix of a small triangle."""
    genes = gene_count(triangle)
    square = np.full((genes, genes), diagonal, triangle.dtype)
    i, j = np.triu_indices(genes, 1)
    square[i, j] = square[j, i] = triangle
    return square


def pieces(triangle: Vector) -> list[slice]:
    """Cut a triangle into the slices that a sweep reads one by one."""
    return spans(0, len(triangle), PIECE)


def copy_of(triangle: Vector) -> Floats:
    """Return a float32 copy in memory."""
    copy = np.empty(len(triangle), np.float32)
    for _ in in_order(lambda at: np.copyto(copy[at], triangle[at]), pieces(triangle)):
        pass
    return copy


def from_rows(genes: int, block: Callable[[slice], Floats]) -> Stream:
    """Make a triangle from `block(rows)`, the square's rows from the first one's diagonal on."""

    def piece(rows: slice) -> Floats:
        return np.concatenate([row[at + 1 :] for at, row in enumerate(block(rows))])

    return Stream(pair_count(genes), in_order(piece, spans(0, genes, 256)))


def permuted(triangle: Floats, order: Ints) -> Stream:
    """Return the triangle in which gene i has the pairs of gene order[i]."""
    offsets = row_offsets(len(order))
    parts = in_order(
        lambda rows: _gather(triangle, offsets, order, rows.start, rows.stop),
        spans(0, len(order), 256),
    )
    return Stream(len(triangle), parts)


@kernel
def _gather(triangle: Floats, offsets: Ints, order: Ints, start: int, stop: int) -> Floats:
    genes = len(order)
    out = np.empty((stop - start) * (2 * genes - start - stop - 1) // 2, np.float32)
    at = 0
    for i in range(start, stop):
        for j in range(i + 1, genes):
            out[at] = triangle[
                np.uint64(offsets[min(order[i], order[j])] + max(order[i], order[j]))
            ]
            at += 1
    return out
