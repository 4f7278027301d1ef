"""Tests and intervals for the eigengene networks. They take moments, so no replicate is stored."""

from itertools import combinations
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.progress import Tick, portion
from cegn_dash.network.correlation import pearson
from cegn_dash.resampling.base import Tables, subjects_by_set
from cegn_dash.results.result import Result
from cegn_dash.stats.correlation_differences import adjusted
from cegn_dash.stats.network_preservation import preservation, scaled_connectivity
from cegn_dash.stats.network_uncertainty import difference_intervals, permutation_p
from cegn_dash.stats.p_values import false_discovery_rate

OPTION, LABEL = "network_resamples", "Resampling the eigengene networks"
TABLE_NAMES = ("network_test", "pair_intervals")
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
    order = [result.prepared.network_order.index(name) for name in result.sets]
    return [VERSION, result.design.repeats, order]


def network_tables(result: Result, count: int, seed: int, tick: Tick) -> Tables:
    """Return the p of D and of each C, and the interval of each pair's difference in r."""
    networks, couples = result.networks, list(combinations(result.sets, 2))
    everyone, tests, intervals = subjects_by_set(result), [], []
    for at, (first, second) in enumerate(couples):
        own_tick = portion(tick, at / len(couples), (at + 1) / len(couples))
        subjects = everyone[first], everyone[second]
        given = networks.eigengenes[first], networks.eigengenes[second], subjects, count
        dealing, drawing = np.random.default_rng([seed, at]).spawn(2)
        p = permutation_p(*given, dealing, portion(own_tick, 0, 0.5))
        one, other = (
            adjusted(
                networks.eigengenes[name], networks.samples[name]._replace(subjects=everyone[name])
            )
            for name in (first, second)
        )
        known = np.asarray(one.subjects), np.asarray(other.subjects)
        last = portion(own_tick, 0.5, 1)
        low, high = difference_intervals(one.values, other.values, known, count, drawing, last)

        ours, theirs = networks.correlations[first], networks.correlations[second]
        c = scaled_connectivity(preservation(ours, theirs))
        test = {
            "color": [*result.colors, WHOLE],
            "preservation": [*c, c.mean()],
            "p": p,
            "fdr": [*false_discovery_rate(p[:-1]), np.nan],
        }
        gaps = pearson(one.values, one.values) - pearson(other.values, other.values)
        difference = gaps[np.triu_indices(len(c), 1)]
        interval = {**networks.pair_names, "difference": difference, "low": low, "high": high}
        sets = {"set": first, "other_set": second}
        basis = {"paired_samples": len(np.intersect1d(*subjects)), "replicates": count}
        tests.append(pd.DataFrame({**sets, **test, **basis}))
        intervals.append(pd.DataFrame({**sets, **interval, **basis}))
    return {
        "network_test": pd.concat(tests, ignore_index=True),
        "pair_intervals": pd.concat(intervals, ignore_index=True),
    }
