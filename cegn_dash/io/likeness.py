"""Comparisons of columns by their values. Each takes arrays of columns × genes."""

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.thresholds import LARGEST_LOG

_FAR_APART = 1.5


def alike(values: Floats, model: Flags) -> Flags:
    """Tell which rows (columns × genes) have the range, grain and profile of the model rows."""
    seen = ~np.isnan(values)
    filled = seen.any(axis=1)
    model = model & filled
    if not model.any():
        return np.ones(len(values), bool)
    pool = np.sort(values[model][seen[model]])
    pool = pool[:: max(1, len(pool) // 1000)]
    ranks = (np.searchsorted(pool, values) + np.searchsorted(pool, values, "right")) / 2 / len(pool)
    genes, counts = values.shape[1], np.maximum(seen.sum(axis=1), 1)

    level = ranks.sum(axis=1, where=seen) / counts
    offset = abs(level - np.median(level[model]))
    alike: Flags = offset <= max(0.25, min(6 * np.median(offset[model]), 0.4), 1.5 / genes**0.5)
    if genes >= 20:
        whole = (values == values.round()).sum(axis=1) / counts
        alike &= (whole < 1) | (np.median(whole[model]) > 0.5)
        centred = np.where(seen, ranks - level[:, None], 0)
        length = np.linalg.norm(centred, axis=1)
        spread = length / np.sqrt(counts)
        alike &= spread >= 0.2 * np.median(spread[model])
        profile = centred[model].mean(axis=0)
        follows = centred @ profile / np.maximum(length * np.linalg.norm(profile), 1e-12)
        # A profile of few columns resembles each of them, even if they are unrelated.
        usual = np.median(follows[model])
        alike &= (follows > usual / 2) | (usual < max(0.7, 1.3 / model.sum() ** 0.5))
    return alike & filled


def derived(values: Floats, others: Floats) -> Flags:
    """Tell which columns are averages or sums of some others."""
    size = np.maximum(abs(values).max(axis=0), abs(others).max(axis=0, initial=0))
    genes = size > 0  # Not so where a value is missing.
    if not 2 <= len(others) <= genes.sum() / 4:
        return np.zeros(len(values), bool)
    own, known = (values[:, genes] / size[genes]).T, (others[:, genes] / size[genes]).T
    rest = own - known @ np.linalg.lstsq(known, own)[0]
    close = np.median(abs(rest), axis=0) < 0.03 * np.median(known.std(axis=1))
    found: Flags = close & own.any(axis=0)
    return found


def spread_or_extreme(values: Floats, others: Floats) -> bool:
    """Tell whether a column is the maximum, minimum, median or spread of others, times a factor."""
    table = pd.DataFrame(others)
    spread = table.std()
    varied = (spread > 0) & (spread >= spread.median())  # Rounding blurs the other genes.
    low, high = table.min(), table.max()
    for summary in (low, high, table.median(), high - low, spread, spread**2):
        genes = varied & (summary != 0) & ~np.isnan(values)
        if genes.sum() < 10:
            continue
        own, known = values[genes], summary[genes]
        factor = (own / known).median()
        leeway = 0.02 * factor * np.minimum(abs(known), spread[genes])
        if np.mean(abs(own - factor * known) < leeway) > 0.75:
            return True
    return False


def different_measures(first: Floats, second: Floats) -> bool:
    """Tell whether two blocks differ in kind: one alone is whole, or their ranges hardly meet."""
    one, other = (np.sort(block[np.nan_to_num(block) != 0]) for block in (first, second))
    if min(len(one), len(other)) < 30:
        return False
    rougher, finer = sorted((np.mean(block % 1 == 0) for block in (one, other)), reverse=True)
    above = (np.searchsorted(one, other) + np.searchsorted(one, other, "right")).mean() / 2
    return bool((rougher == 1 and finer < 0.2) or abs(above / len(one) - 0.5) > 0.45)


def repeat_each_other(first: Floats, second: Floats, *, named_so: bool = False) -> bool:
    """Tell whether two blocks hold the same samples in the same order, on whatever scales.

    Two visits of the same subjects can agree as well as two measures of the same samples. So a
    loose agreement counts only if the blocks are `named_so` or lie at levels far apart.
    """
    if len(first) < 3 or first.shape[1] < 10:
        return False
    one, other = (pd.DataFrame(_logged(block)) for block in (first, second))
    strong = one.mean() >= one.mean().median()  # Rounding blurs the other genes.
    one, other = one.loc[:, strong], other.loc[:, strong]
    apart = abs((one - other).mean().dropna().median()) > _FAR_APART
    enough = 0.8 if (named_so or apart) and len(first) > 5 else 0.97  # Few agree by chance.
    depthless = (block.sub(block.mean(axis=1), axis=0) for block in (one, other))
    return _usual_correlation(one, other) > enough or _usual_correlation(*depthless) > enough


def _logged(values: Floats) -> Floats:
    if np.fmin.reduce(values, None) < 0 or np.fmax.reduce(values, None) <= LARGEST_LOG:
        return values
    return np.log(np.where(values > 0, values, np.nan))


def _usual_correlation(one: pd.DataFrame, other: pd.DataFrame) -> float:
    """Return the median over the genes of their correlation between two blocks."""
    x, y = one.where(other.notna()), other.where(one.notna())
    x, y = x - x.mean(), y - y.mean()
    r = (x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum())
    return float(r[x.count() > 2].dropna().median())
