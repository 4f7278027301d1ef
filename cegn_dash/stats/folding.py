"""The folding of terms that a list shares much the same genes with."""

import numpy as np

from cegn_dash.model.arrays import Ints

ALIKE = 0.5
"""From this Jaccard index of their shared genes, two terms are near-duplicates."""


def heads(row: Ints, gene: Ints, rows: int) -> Ints:
    """Return the row that each row folds under, which for a head is itself.

    Rows are terms, best first, and `row[k]` holds `gene[k]`. A row folds under the first head
    that it is like, so a chain of likenesses never joins two terms that differ.
    """
    from scipy.sparse import csr_array

    holds = csr_array((np.ones(len(row), np.int32), (row, gene)), (rows, gene.max(initial=0) + 1))
    both, sizes = (holds @ holds.T).tocoo(), np.bincount(row, minlength=rows)
    either = sizes[both.row] + sizes[both.col] - both.data
    alike = (both.row < both.col) & (both.data >= ALIKE * either)
    head = list(range(rows))
    for better, worse in zip(both.row[alike].tolist(), both.col[alike].tolist(), strict=True):
        if head[better] == better and head[worse] == worse:
            head[worse] = better
    return np.array(head, np.int64)
