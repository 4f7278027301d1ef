"""The eigengene networks of an analysis, as tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.static_cut import static_cut
from cegn_dash.modules.tree import cluster_square, leaf_order
from cegn_dash.network.correlation import pearson
from cegn_dash.stats.correlation_differences import SetSamples, correlation_differences
from cegn_dash.stats.network_preservation import (
    eigengene_adjacency,
    preservation,
    scaled_connectivity,
    shuffled_connectivity,
)
from cegn_dash.stats.p_values import false_discovery_rate


def stacked(parts: list[dict[str, Any]], columns: str) -> pd.DataFrame:
    """Join the columns of several parts into one table, which has these columns even if empty."""
    tables = [table for table in map(pd.DataFrame, parts) if len(table)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns.split())


@dataclass(frozen=True, eq=False, repr=False)
class EigengeneNetworks:
    """Each set's network of eigengenes, and how the sets differ. Arrays follow `colors`."""

    colors: list[str]
    eigengenes: dict[str, Floats]
    """Nodes × samples for each set. A trait may stand among the modules as one more node."""
    meta_cut_height: float
    samples: Mapping[str, SetSamples] = field(default_factory=dict)
    """The covariates and subjects of each set, for the tests of `differences`."""
    traits: Mapping[str, str] = field(default_factory=dict)
    """The trait that a node stands for, by the node's entry in `colors`."""

    @cached_property
    def correlations(self) -> dict[str, Floats]:
        """Each set's correlations between eigengenes."""
        return {name: np.nan_to_num(pearson(e, e)) for name, e in self.eigengenes.items()}

    @cached_property
    def trees(self) -> dict[str, Floats]:
        """Trees on (1 − r) / 2 for each set and for the consensus: equations 31 and 32."""
        adjacencies = {name: eigengene_adjacency(r) for name, r in self.correlations.items()}
        adjacencies[CONSENSUS] = np.min(list(adjacencies.values()), axis=0)
        return {name: cluster_square(a) for name, a in adjacencies.items()}

    @cached_property
    def order(self) -> Ints:
        """Positions in `colors`, such that modules which are close in every set are neighbours."""
        return leaf_order(self.trees[CONSENSUS])[: len(self.colors)]

    @cached_property
    def meta_modules(self) -> dict[str, Ints]:
        """Each module's meta-module in each tree, or 0 if it stands alone."""
        height, count = self.meta_cut_height, len(self.colors)
        return {name: static_cut(tree, height, 2)[:count] for name, tree in self.trees.items()}

    @cached_property
    def connectivity(self) -> dict[str, Floats]:
        """C of each module in each set's own network: equation 2."""
        return {
            s: scaled_connectivity(eigengene_adjacency(r)) for s, r in self.correlations.items()
        }

    @cached_property
    def densities(self) -> dict[str, dict[str, float]]:
        """Each set's density (equation 3), and its mean absolute correlation."""
        return {
            name: {
                "eigengene_density": float(self.connectivity[name].mean()),
                "absolute_density": float(scaled_connectivity(abs(r)).mean()),
            }
            for name, r in self.correlations.items()
            if len(self.colors) > 1
        }

    @cached_property
    def edges(self) -> pd.DataFrame:
        """A row a set and pair of modules: set, color, other, r, adjacency."""
        pairs = np.triu_indices(len(self.colors), 1)
        parts = [
            {
                "set": name,
                **self.pair_names,
                "r": r[pairs],
                "adjacency": eigengene_adjacency(r[pairs]),
            }
            for name, r in self.correlations.items()
        ]
        return stacked(parts, "set color other r adjacency")

    @cached_property
    def preservation(self) -> pd.DataFrame:
        """C for each pair of sets: set, other_set, color, connectivity, baseline."""
        parts = [
            {
                "set": first,
                "other_set": second,
                "color": self.colors,
                "connectivity": scaled_connectivity(preservation(r, s)),
                "baseline": shuffled_connectivity(r, s),
            }
            for (first, r), (second, s) in combinations(self.correlations.items(), 2)
            if len(self.colors) > 1
        ]
        return stacked(parts, "set other_set color connectivity baseline")

    @cached_property
    def density(self) -> pd.DataFrame:
        """D for each pair of sets: set, other_set, density, baseline."""
        pairs = self.preservation.groupby(["set", "other_set"], sort=False)
        means = pairs[["connectivity", "baseline"]].mean()
        return means.rename(columns={"connectivity": "density"}).reset_index()

    @cached_property
    def overall(self) -> Floats:
        """The preservation network across all sets: equation 15."""
        return preservation(*self.correlations.values())

    @property
    def overall_density(self) -> float | None:
        """D across all sets, if there are two sets and two modules to compare."""
        return float(scaled_connectivity(self.overall).mean()) if len(self.density) else None

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Pairs of modules by how surely their correlation differs between two sets.

        It is r in the set less r in the other set. All rows are one family for the FDR.
        """
        parts = []
        for first, second in combinations(self.eigengenes, 2):
            samples = self.samples.get(first), self.samples.get(second)
            found = correlation_differences(
                self.eigengenes[first], self.eigengenes[second], samples
            )
            parts.append({"set": first, "other_set": second, **self.pair_names, **found})
        table = stacked(parts, "set other_set color other r other_r difference z p")
        table["fdr"] = false_discovery_rate(table["p"].to_numpy(float))
        return table.sort_values("p", kind="stable", ignore_index=True)

    @property
    def ordered_colors(self) -> list[str]:
        """The modules, with related ones side by side."""
        return [self.colors[k] for k in self.order]

    @cached_property
    def pair_names(self) -> dict[str, Any]:
        """The columns color and other, for the pairs above the diagonal."""
        i, j = np.triu_indices(len(self.colors), 1)
        names = np.array(self.colors, object)
        return {"color": names[i], "other": names[j]}
