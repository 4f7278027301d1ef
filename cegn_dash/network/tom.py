"""Topological overlap: equation 11 of Langfelder and Horvath (2007), R's `TOMsimilarity`.

TOM_ij = (a_ij + Σ_u a_iu a_uj) / (min(k_i, k_j) + 1 − a_ij),   k_i = Σ_u a_iu
"""

from collections.abc import Iterator

import numpy as np

from cegn_dash.model.arrays import Floats, Ints, Stream
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.network.triangle import pair_count, row_offsets
from cegn_dash.parallel import in_order, kernel, spans

PANEL = 1024
"""Rows of A·A computed at a time: enough for BLAS to reach its peak."""


def topological_overlap(adjacency: Floats, tick: Tick = ignore) -> Stream:
    """Return the TOM's triangle, a panel of rows at a time, from a float32 adjacency
    (genes × genes, zero diagonal). Only one triangle of A·A is computed. Given only the first rows
    of the adjacency, it returns the TOM among those genes.
    """
    return Stream(pair_count(len(adjacency)), _panels(adjacency, tick))


def _panels(a: Floats, tick: Tick) -> Iterator[Floats]:
    genes = len(a)
    offsets = row_offsets(genes)
    sums = in_order(lambda rows: a[rows].sum(axis=1, dtype=np.float64), spans(0, genes, PANEL))
    connectivity = np.concatenate(list(sums))

    def tiles() -> Iterator[tuple[Floats, slice, slice]]:
        for rows in spans(0, genes, PANEL):
            size = pair_count(genes - rows.start) - pair_count(genes - rows.stop)
            panel = np.empty(size, np.float32)
            # NumPy hands the square on the diagonal to syrk, which does half the work.
            for columns in [rows, *spans(rows.stop, genes, 2 * PANEL)]:
                yield panel, rows, columns

    def fill(tile: tuple[Floats, slice, slice]) -> tuple[Floats, slice, slice]:
        panel, rows, columns = tile
        shifted = offsets[rows] - (offsets[rows.start] + rows.start + 1)
        paths = a[rows] @ a[columns].T
        _fill_tom(paths, a, connectivity, rows.start, columns.start, shifted, panel)
        return tile

    done = 0
    for panel, rows, columns in in_order(fill, tiles()):
        height, width = rows.stop - rows.start, columns.stop - columns.start
        done += pair_count(height) if rows == columns else height * width
        tick(done / max(pair_count(genes), 1))
        if columns.stop == genes:
            yield panel


@kernel
def _fill_tom(
    shared: Floats, a: Floats, k: Floats, top: int, left: int, offsets: Ints, panel: Floats
) -> None:
    right = left + shared.shape[1]
    for row in range(len(shared)):
        i = top + row
        start = max(left, i + 1)
        paths, direct, other = shared[row, start - left :], a[i, start:right], k[start:right]
        out, own = panel[offsets[row] + start :], k[i]
        for j in range(len(paths)):
            out[j] = (paths[j] + direct[j]) / (min(own, other[j]) + 1.0 - direct[j])
