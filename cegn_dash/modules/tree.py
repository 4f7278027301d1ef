"""Average-linkage trees on 1 − similarity, as R's `hclust(method = "average")`.

A tree is SciPy's linkage matrix: one row (first child, second child, height, size) a merge, by
rising height, where leaves are 0 … n − 1 and merge k is node n + k. The lower-numbered child comes
first, which is R's order too.
"""

import numpy as np

from cegn_dash.model.arrays import Floats, Ints, Vector
from cegn_dash.network.triangle import copy_of, gene_count, row_offsets
from cegn_dash.parallel import kernel


def average_linkage(similarity: Vector) -> Floats:
    """Cluster a triangle of similarities, on one float32 copy of it.

    Heights are formed in float64 only at the end: near 1, float32 has too few digits.
    """
    pairs, closeness = _nearest_neighbour_chain(
        copy_of(similarity), row_offsets(gene_count(similarity))
    )
    order = np.argsort(-closeness, kind="stable")

    leaves = len(pairs) + 1
    node, size = list(range(leaves)), [1] * leaves
    rows = []
    for k, (kept, gone) in enumerate(pairs[order].tolist()):
        size[kept] += size[gone]
        rows.append((*sorted((node[kept], node[gone])), 0, size[kept]))
        node[kept] = leaves + k
    tree = np.array(rows, np.float64).reshape(-1, 4)
    tree[:, 2] = 1 - closeness[order]
    return tree


def cluster_square(similarity: Floats) -> Floats:
    """Cluster a small symmetric matrix of similarities."""
    return average_linkage(similarity[np.triu_indices(len(similarity), 1)])


def children(tree: Floats) -> list[list[int]]:
    """Return the two children of each merge."""
    pairs: list[list[int]] = tree[:, :2].astype(int).tolist()
    return pairs


def leaf_order(tree: Floats) -> Ints:
    """Return the leaves from left to right."""
    leaves, pairs = len(tree) + 1, children(tree)
    order, waiting = [], [2 * leaves - 2]
    while waiting:
        node = waiting.pop()
        if node < leaves:
            order.append(node)
        else:
            waiting += reversed(pairs[node - leaves])
    return np.array(order)


def groups_below(tree: Floats, height: float) -> Ints:
    """Apply all merges up to a height; name each leaf's group by its top node."""
    leaves = len(tree) + 1
    top = list(range(2 * leaves - 1))
    applied = children(tree[tree[:, 2] <= height])
    for k in reversed(range(len(applied))):
        first, second = applied[k]
        top[first] = top[second] = top[leaves + k]
    return np.array(top[:leaves])


@kernel
def _nearest_neighbour_chain(s: Floats, offsets: Ints) -> tuple[Ints, Floats]:
    """Merge reciprocal nearest neighbours until one cluster is left, overwriting s.

    A merged cluster takes the lower of its two rows, whose pairs lie more contiguously.
    """
    n = len(offsets)
    active, size, chain = np.arange(n), np.ones(n), np.empty(n, np.int64)
    pairs, closeness = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    length = 0
    for merge in range(n - 1):
        alive = n - merge
        if length == 0:
            chain[0], length = active[0], 1
        while True:
            x = chain[length - 1]
            # A tie goes to the previous link, or the chain could run in a circle.
            previous = chain[length - 2] if length > 1 else -1
            y, best = previous, np.float32(-np.inf)
            if length > 1:
                best = s[offsets[min(x, y)] + max(x, y)]
            for at in range(alive):
                k = active[at]
                if k != x:
                    value = s[np.uint64(offsets[k] + x if k < x else offsets[x] + k)]
                    if value > best:
                        y, best = k, value
            if y == previous:
                break
            chain[length] = y
            length += 1
        length -= 2
        kept, gone = min(x, y), max(x, y)
        pairs[merge, 0], pairs[merge, 1], closeness[merge] = kept, gone, best
        weight = size[gone] / (size[kept] + size[gone])
        size[kept] += size[gone]
        left = 0
        for at in range(alive):
            k = active[at]
            if k == gone:
                continue
            active[left] = k
            left += 1
            if k != kept:
                here = np.uint64(offsets[k] + kept if k < kept else offsets[kept] + k)
                there = np.uint64(offsets[k] + gone if k < gone else offsets[gone] + k)
                s[here] += weight * (np.float64(s[there]) - s[here])
    return pairs, closeness
