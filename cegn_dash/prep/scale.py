"""Recognising what kind of values a matrix holds. docs/preparation.md states the rules."""

from typing import Literal

import numpy as np

from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.thresholds import LARGEST_LOG

Scale = Literal["counts", "linear", "intensities", "log", "wide"]
SCALE_WORDS: dict[Scale, str] = {
    "counts": "raw counts",
    "linear": "values on a linear scale",
    "intensities": "intensities",
    "log": "values on a log scale",
    "wide": "wide values with negatives",
}
FEWEST_SIGNS = 5
"""So many genes must show a sign before it says anything about their matrix."""


def recognise(values: Floats) -> Scale:
    """Return the scale of genes × samples. All logarithms are "log".

    Estimated counts are fractional only where reads were shared, so many stay whole.
    """
    rows = some_genes(values)
    some = rows[~np.isnan(rows) & (rows != 0)]
    if some.size == 0:
        return "log"
    wide = is_wide(some)
    if np.fmin.reduce(values, None) < 0:
        return "wide" if wide else "log"
    large = some[some >= 0.5]
    whole = np.mean(abs(large - large.round()) < 0.0025) if large.size else 0
    if wide:
        return "intensities" if are_intensities(rows) else "counts" if whole > 0.25 else "linear"
    if whole == 1:
        return "counts" if some.max() > 20 else "log"
    return "linear" if _small_and_linear(rows) else "log"


def some_genes(values: Floats, cells: int = 100_000, genes: int = 0) -> Floats:
    """Return evenly spaced rows: about so many values, but at least so many genes."""
    return values[:: max(1, values.size // max(cells, genes * values.shape[1]))]


def is_wide(values: Floats) -> bool:
    """Tell whether over a thousandth of some values are too large for logarithms."""
    return bool(np.count_nonzero(abs(values) > LARGEST_LOG) > 0.001 * values.size)


def smallest_positive(rows: Floats) -> Floats:
    """Return each gene's smallest value above 0, or infinity."""
    smallest: Floats = np.where(rows > 0, rows, np.inf).min(axis=1)
    return smallest


def are_intensities(rows: Floats) -> bool:
    """Tell whether linear values are too large for counts, or have gaps that counts cannot have.

    A gene with no reads in one sample has one or two in another, at any depth. A protein that was
    missed in one sample is far above 0 wherever it was found.
    """
    seen = np.count_nonzero(rows > 0)
    if not seen or seen - np.count_nonzero(rows > 10) > 0.02 * seen:
        return False
    typical = np.median(rows[rows > 0])
    return not _from_reads(rows) and bool(
        typical >= 1e6
        or (typical >= 1e4 and _abrupt(np.isnan(rows), rows))
        or (typical >= 100 and _abrupt(rows == 0, rows))
    )


def _from_reads(rows: Floats) -> bool:
    """Tell whether fractional values are scaled counts, however much one read is worth.

    Genes with few reads, such as one in each of two samples, share the ratio between those.
    """
    sparse = rows[(rows == 0).any(axis=1) & (rows % 1 > 0).any(axis=1)][:1000]
    ratios = np.sort(np.diff(np.log(np.where(sparse > 0, sparse, np.nan))), axis=0)
    steps = np.diff(ratios, axis=0)
    votes = (steps < 1e-5).sum(axis=0) >= np.maximum(np.isfinite(steps).sum(axis=0) / 10, 2)
    return bool(2 * votes.sum() > len(votes))


def _abrupt(gaps: Flags, rows: Floats) -> bool:
    """Tell whether most samples have gaps, mostly in genes whose other values all reach 50.

    Each sample has one vote, so that a few failed libraries decide nothing.
    """
    smallest = smallest_positive(rows)
    found = gaps[np.isfinite(smallest)]
    abrupt = gaps[np.isfinite(smallest) & (smallest >= 50)]
    votes = abrupt.sum(axis=0) > np.maximum(found.sum(axis=0) / 2, 0.002 * len(found))
    return bool(abrupt.any(axis=1).sum() >= FEWEST_SIGNS and votes.mean() > 0.5)


def _small_and_linear(rows: Floats) -> bool:
    """Tell proportions and ratios from logarithms.

    On a linear scale a gene's spread grows in step with its mean. Ratios lie around 1.
    """
    rows = some_genes(rows, 10_000, genes=200)
    rows = rows[(rows > 0).sum(axis=1) > 1]
    if len(rows) < 8 * FEWEST_SIGNS:
        return False
    means = np.nanmean(rows, axis=1)
    if np.mean((means > 0.75) & (means < 1.5)) > 0.8:
        return bool(np.mean(abs(np.nanmedian(rows, axis=1) - 1) < 0.2) > 0.8)
    order = np.argsort(means)
    middle, top = order[len(order) // 2 : 3 * len(order) // 4], order[-(len(order) // 10) :]
    rise = np.median(means[top]) / np.median(means[middle])
    if rise < 2:
        return False
    low, high = (np.median(np.nanstd(rows[genes], axis=1)) for genes in (middle, top))
    return bool(high > low * rise**0.7)
