"""The numbers behind the heatmaps of eigengene networks: a row for each cell, bar and heading."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.stats.eigengene_networks import EigengeneNetworks, stacked
from cegn_dash.stats.network_preservation import (
    eigengene_adjacency,
    preservation,
    scaled_connectivity,
)

_Rows = dict[str, Any]


def pair_connectivity(networks: EigengeneNetworks, pair: Sequence[str]) -> tuple[Floats, Floats]:
    """Return each node's C between two sets, and what chance would give."""
    table = networks.preservation
    rows = table[table["set"].isin(pair) & table["other_set"].isin(pair)]
    return rows["connectivity"].to_numpy(float), rows["baseline"].to_numpy(float)


def grid_numbers(networks: EigengeneNetworks, sets: Sequence[str]) -> pd.DataFrame:
    """Return networks and their preservation: set, other_set, color, other, measure, value."""
    parts, r = [], networks.correlations
    for name in sets:
        own = [
            _pairs(networks, "r", r[name]),
            _pairs(networks, "adjacency", eigengene_adjacency(r[name])),
        ]
        parts += [{"set": name, "other_set": "", **rows} for rows in own]
    for first, second in combinations(sets, 2):
        found, chance = pair_connectivity(networks, [first, second])
        own = [
            _pairs(networks, "preservation", preservation(r[first], r[second])),
            *_nodes_and_mean(networks, found),
            *_nodes_and_mean(networks, chance, " by chance"),
        ]
        parts += [{"set": first, "other_set": second, **rows} for rows in own]
    return stacked(parts, "set other_set color other measure value")


def overall_numbers(networks: EigengeneNetworks) -> pd.DataFrame:
    """Return the preservation across all sets, with C and D: color, other, measure, value."""
    parts = [
        _pairs(networks, "preservation", networks.overall),
        *_nodes_and_mean(networks, scaled_connectivity(networks.overall)),
    ]
    return stacked(parts, "color other measure value")


def _pairs(networks: EigengeneNetworks, measure: str, values: Floats) -> _Rows:
    above = values[np.triu_indices(len(values), 1)]
    return {**networks.pair_names, "measure": measure, "value": above}


def _nodes_and_mean(networks: EigengeneNetworks, c: Floats, suffix: str = "") -> list[_Rows]:
    return [
        {"color": networks.colors, "other": "", "measure": f"C{suffix}", "value": c},
        {"color": "", "other": "", "measure": f"D{suffix}", "value": [c.mean()]},
    ]
