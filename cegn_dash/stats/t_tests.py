"""Comparisons of two groups of samples by Student's t."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from cegn_dash.model.arrays import Flags, Floats, Ints
from cegn_dash.model.errors import InputError, listing
from cegn_dash.stats.p_values import false_discovery_rate

FEWEST_PAIRS = 3
_ROUNDING = 1e-14


def paired_positions(first: "pd.Series[str]", second: "pd.Series[str]") -> tuple[Ints, Ints]:
    """Return the positions, in two groups, of the samples that share a subject. "" is nobody."""
    for group in (first, second):
        if len(repeated := group[group.duplicated() & (group != "")]):
            raise InputError(
                f"`pair_by` cannot pair the samples: {listing(repeated.unique())} stands more than "
                "once on one side of the comparison. Keep one sample of each, or do not pair."
            )
    position = {subject: at for at, subject in enumerate(second) if subject}
    pairs = [(at, position[subject]) for at, subject in enumerate(first) if subject in position]
    ours, theirs = np.array(pairs, int).reshape(-1, 2).T
    return ours, theirs


def t_test(
    values: Floats, low: Flags, high: Flags, subjects: "pd.Series[str] | None"
) -> pd.DataFrame:
    """Compare the `high` samples with the `low` ones in each row: difference, t, p, fdr, n, paired.

    If at least three subjects are on both sides, the test is paired and uses only those, a
    subject's several samples on one side by their mean. Otherwise it pools the variances.
    """
    a, b, paired = values[:, low], values[:, high], False
    if subjects is not None:
        shared = sorted(set(subjects[low]) & set(subjects[high]) - {""})
        if paired := len(shared) >= FEWEST_PAIRS:
            a, b = _by_subject(a, subjects[low], shared), _by_subject(b, subjects[high], shared)
    with np.errstate(divide="ignore", invalid="ignore"):
        if paired:
            n, difference, squares = _moments(b - a)
            freedom = n - 1
            variance = squares / freedom / n
        else:
            (n_a, mean_a, squares_a), (n_b, mean_b, squares_b) = _moments(a), _moments(b)
            n, difference = n_a + n_b, mean_b - mean_a
            freedom = n - 2
            variance = (squares_a + squares_b) / freedom * (1 / n_a + 1 / n_b)
        # Values that differ by a constant leave only rounding as their variance.
        varies = variance > (_ROUNDING * np.fmax.reduce(abs(values), axis=1)) ** 2
        t = np.where(varies, difference / np.sqrt(variance), np.nan)
    p = 2 * stdtr(freedom, -abs(t))
    fdr = false_discovery_rate(p)
    return pd.DataFrame(
        {"difference": difference, "t": t, "p": p, "fdr": fdr, "n": n, "paired": paired}
    )


def _by_subject(values: Floats, subjects: "pd.Series[str]", wanted: list[str]) -> Floats:
    means = pd.DataFrame(values.T).groupby(subjects.to_numpy()).mean()
    return means.loc[wanted].to_numpy().T


def _moments(values: Floats) -> tuple[Ints, Floats, Floats]:
    n = (~np.isnan(values)).sum(axis=1)
    mean = np.nansum(values, axis=1) / n
    return n, mean, np.nansum((values - mean[:, None]) ** 2, axis=1)
