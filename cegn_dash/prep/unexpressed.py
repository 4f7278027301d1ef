"""The level from which a gene counts as expressed, on each scale."""

import numpy as np

from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.prep.scale import FEWEST_SIGNS, is_wide, smallest_positive

MIN_COUNT = 10
MIN_SHARE = 0.1


def expressed(values: Floats, level: float = MIN_COUNT) -> Flags:
    """Tell which genes reach a level in at least a tenth of the samples."""
    enough: Flags = (values >= level).sum(axis=1) >= MIN_SHARE * values.shape[1] - 1e-9
    return enough


def unit_of(rows: Floats, total: float) -> float:
    """Return what plays the part of 1 TPM among linear values whose samples sum to about `total`.

    That is 1, but a millionth of the total for proportions, percentages and other small values.
    """
    return 1.0 if is_wide(rows[rows > 0]) and total > 101 else total / 1e6


def linear_level(rows: Floats, unit: float = 1) -> float:
    """Return one unit, or what 10 reads come to if that is more."""
    reads = MIN_COUNT * _one_read(rows)
    if reads <= unit:
        return unit
    # Where zeros have another cause, this must still not pass the level of an ordinary gene.
    return max(unit, min(reads, float(np.quantile(rows[rows > 0], 0.75))))


def log_level(rows: Floats) -> float | None:
    """Return `linear_level` as a logarithm, if these are logarithms of sequencing data with zeros.

    Such data have a floor that many values share. Clipped ratios do too, but their genes have one
    mean. Arrays can, but show neither the steps of single reads nor values just above 0.
    """
    floors = np.fmin.reduce(rows, axis=0)
    tied = (rows == floors).sum(axis=0) >= max(FEWEST_SIGNS, 0.01 * len(rows))
    if tied.mean() < 0.5:
        return None
    rows = rows[~np.isnan(rows).all(axis=1)]
    if np.nanmean(rows, axis=1).var() < np.nanvar(rows, axis=1).mean():
        return None
    base = 2.0 if np.nanquantile(rows, 0.999) > 5 else 10.0
    offsets = unlogged(floors, base)
    linear = np.where(rows == floors, 0, unlogged(rows, base) - offsets)
    near_zero = np.median(floors[tied]) <= 0 and _one_read(linear) < 3
    if not (near_zero or sum(map(_steps_of_reads, rows.T[tied])) > tied.sum() / 2):
        return None
    return float(np.log(linear_level(linear) + np.nanmedian(offsets)) / np.log(base))


def unlogged(rows: Floats, base: float = 2) -> Floats:
    """Return the numbers that have these logarithms. A stray large value stays finite."""
    linear: Floats = base ** np.minimum(rows, 100)
    return linear


def _one_read(rows: Floats) -> float:
    """Return the usual smallest value of genes that are mostly 0, or 0 if hardly any gene is."""
    smallest = smallest_positive(rows[np.mean(rows == 0, axis=1) >= 0.5])
    smallest = smallest[np.isfinite(smallest)]
    enough = len(smallest) >= max(FEWEST_SIGNS, 0.005 * len(rows))
    return float(np.median(smallest)) if enough else 0


def _steps_of_reads(sample: Floats) -> bool:
    """Tell whether many genes share the second lowest value, and the next step is shorter."""
    levels, genes = np.unique(sample, return_counts=True)
    if len(levels) < 3 or genes[1] < max(FEWEST_SIGNS, 0.005 * len(sample)):
        return False
    return bool(levels[1] - levels[0] > 1.1 * (levels[2] - levels[1]))
