"""Tests and intervals for the eigengene networks. They take moments, so no replicate is stored."""

from itertools import combinations
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.progress import Tick, portion
from cegn_dash.resampling.base import Tables
from cegn_dash.results.result import Result
from cegn_dash.results.sample_design import of_set
from cegn_dash.stats.network_preservation import preservation, scaled_connectivity
from cegn_dash.stats.network_uncertainty import Pairs, difference_intervals, permutation_p
from cegn_dash.stats.p_values import false_discovery_rate
from cegn_dash.stats.t_tests import paired_positions

OPTION, LABEL = "network_resamples", "Resampling the eigengene networks"
VERSION = 1
WHOLE = "all modules"
"""Stands for a colour in the row that tests D."""


def network_seconds(result: Result, count: int) -> float:
    """Guess the time of `network_tables`."""
    modules = len(result.colors)
    samples = len(result.prepared.sheet) / len(result.sets)
    a_draw = 1.5e-5 + 1e-8 * modules * samples + 4e-8 * modules**2
    return comb(len(result.sets), 2) * count * a_draw


def depends_on(result: Result) -> Any:
    """Return what decides `network_tables` besides the modules, the seed and the count."""
    subjects = result.comparisons.subjects
    return [VERSION, None if subjects is None else subjects.tolist()]


def network_tables(result: Result, count: int, seed: int, tick: Tick) -> Tables:
    """Return the p of D and of each C, and the interval of each pair's difference in r."""
    networks, couples = result.networks, list(combinations(result.sets, 2))
    tests, intervals = [], []
    for at, (first, second) in enumerate(couples):
        own_tick = portion(tick, at / len(couples), (at + 1) / len(couples))
        pairs = _pairs(result, first, second)
        given = networks.eigengenes[first], networks.eigengenes[second], pairs, count
        dealing, drawing = np.random.default_rng([seed, at]).spawn(2)
        p = permutation_p(*given, dealing, portion(own_tick, 0, 0.5))
        low, high = difference_intervals(*given, drawing, portion(own_tick, 0.5, 1))

        ours, theirs = networks.correlations[first], networks.correlations[second]
        c = scaled_connectivity(preservation(ours, theirs))
        test = {
            "color": [*result.colors, WHOLE],
            "preservation": [*c, c.mean()],
            "p": p,
            "fdr": [*false_discovery_rate(p[:-1]), np.nan],
        }
        difference = (ours - theirs)[np.triu_indices(len(c), 1)]
        interval = {**networks.pair_names, "difference": difference, "low": low, "high": high}
        sets = {"set": first, "other_set": second}
        basis = {"paired_samples": len(pairs[0]), "replicates": count}
        tests.append(pd.DataFrame({**sets, **test, **basis}))
        intervals.append(pd.DataFrame({**sets, **interval, **basis}))
    return {
        "network_test": pd.concat(tests, ignore_index=True),
        "pair_intervals": pd.concat(intervals, ignore_index=True),
    }


def _pairs(result: Result, first: str, second: str) -> Pairs:
    subjects = result.comparisons.subjects
    if subjects is None:
        return np.empty(0, int), np.empty(0, int)
    return paired_positions(of_set(subjects, first), of_set(subjects, second))
