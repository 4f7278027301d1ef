"""Nearest-neighbour imputation within a module, as R's `moduleEigengenes` asks of `impute.knn`."""

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.parallel import kernel, spans

NEIGHBOURS = 10


def impute(expression: Floats) -> Floats:
    """Fill each gap (genes × samples) with the mean of the gene's nearest neighbours there.

    Distance is the mean squared difference over shared samples. If no neighbour has the sample,
    the gap takes the sample's mean over the module, and if no gene has it, the gene's own mean.
    """
    gaps = np.isnan(expression)
    incomplete = np.flatnonzero(gaps.any(axis=1))
    if not len(incomplete):
        return expression
    seen = (~gaps).astype(np.float64)
    values = np.where(gaps, 0, expression)
    in_sample = seen.sum(axis=0)
    fallback = np.where(
        in_sample > 0,
        values.sum(axis=0) / np.maximum(in_sample, 1),
        (values.sum(axis=1) / np.maximum(seen.sum(axis=1), 1))[:, None],
    )
    filled = np.where(gaps, fallback, expression)

    # Σ (x − y)² over shared samples is one product; centring keeps its digits.
    x = (values - values.sum() / max(seen.sum(), 1)) * seen
    right = np.hstack([seen, x * x, x])
    for part in spans(0, len(incomplete), 256):
        genes = incomplete[part]
        squares = np.hstack([x[genes] ** 2, seen[genes], -2 * x[genes]]) @ right.T
        _fill(filled, expression, genes, squares, seen[genes] @ seen.T)
    return filled


@kernel
def _fill(filled: Floats, expression: Floats, genes: Ints, squares: Floats, shared: Floats) -> None:
    nearest, distance = np.empty(NEIGHBOURS, np.int64), np.empty(NEIGHBOURS)
    for row, gene in enumerate(genes):
        found = 0
        for other in range(len(expression)):
            d = squares[row, other] / shared[row, other]
            if other == gene or shared[row, other] == 0:
                continue
            if found < NEIGHBOURS or d < distance[-1]:
                found = min(found + 1, NEIGHBOURS)
                at = found - 1
                while at > 0 and d < distance[at - 1]:
                    nearest[at], distance[at] = nearest[at - 1], distance[at - 1]
                    at -= 1
                nearest[at], distance[at] = other, d
        for sample in range(expression.shape[1]):
            if np.isnan(expression[gene, sample]):
                total, count = 0.0, 0
                for other in nearest[:found]:
                    if not np.isnan(expression[other, sample]):
                        total, count = total + expression[other, sample], count + 1
                if count:
                    filled[gene, sample] = total / count
