"""The stability of a result's modules: as they were found, and in each set alone."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.modules.labels import members
from cegn_dash.pipeline.plan import Plan
from cegn_dash.resampling.base import Resampler, Tables, all_samples
from cegn_dash.resampling.costs import replicate_seconds
from cegn_dash.stats.stability import (
    RANDOM_SETS,
    Match,
    best_match,
    h_index,
    h_indices,
    random_matches,
    verdicts,
)
from cegn_dash.stats.topology import Topology, link_threshold, topology


class Bootstrap(Resampler):
    """The bootstrap of the modules (SABRE), with random gene sets of each size as the baseline."""

    option, label = "bootstraps", "Bootstrapping the modules"
    table_names = ("stability", "stability_scores", "gene_stability")

    def set_up(self) -> None:
        """Draw the random gene sets."""
        self.sizes = np.bincount(self.result.labels)[1:]
        genes, rng = len(self.result.labels), self.rng(0)
        self.orders = np.array(
            [rng.permutation(genes)[: self.sizes.max()] for _ in range(RANDOM_SETS)]
        )

    def replicate(self, number: int) -> Array:
        """Return the labels of one resample."""
        drawn = self.draw(self.rng(number + 1), all_samples(self.plan))
        return self.modules_on(self.plan, drawn)

    def score(self, replicate: Ints) -> tuple[Match, Floats]:
        """Match the modules and the random sets."""
        by_chance = random_matches(self.orders, self.sizes, replicate)
        return best_match(self.result.labels, replicate), by_chance

    def tables(self, scores: list[tuple[Match, Floats]]) -> Tables:
        """Return the H-indices, every replicate's scores, and how often each gene stays."""
        result, count = self.result, len(scores)
        matches = [match for match, _ in scores]
        own = h_indices(matches)
        of_random_sets = h_index(np.array([by_chance for _, by_chance in scores]))
        random_paper, random_jaccard = of_random_sets.mean(axis=1, dtype=float)
        stability = {
            "color": result.colors,
            "size": self.sizes,
            **own,
            "random_h_index": random_paper,
            "random_h_index_jaccard": random_jaccard,
            "replicates": count,
            "verdict": verdicts(own["h_index_jaccard"], random_jaccard, count),
        }
        every = {
            "replicate": np.repeat(np.arange(1, count + 1), len(result.colors)),
            "color": result.colors * count,
            "similarity": np.concatenate([match.similarity for match in matches]),
            "jaccard": np.concatenate([match.jaccard for match in matches]),
        }
        stays = np.where(result.labels > 0, sum(match.stays for match in matches) / count, np.nan)
        return {
            "stability": pd.concat([pd.DataFrame(stability), self._shapes], axis=1),
            "stability_scores": pd.DataFrame(every),
            "gene_stability": result.modules[["gene", "color"]].assign(stays=stays),
        }

    @cached_property
    def _shapes(self) -> pd.DataFrame:
        """Each module's topology, averaged over the sets that have it."""
        modules, shapes = members(self.result.labels).values(), []
        for name in self.plan.present:
            values = self.plan.inputs.sets[name].value
            threshold = link_threshold(values)
            shapes.append([topology(values[genes], threshold) for genes in modules])
        return pd.DataFrame(np.mean(shapes, axis=0), columns=Topology._fields)


class SetBootstrap(Resampler):
    """The same modules against bootstraps of one set at a time."""

    option, label = "set_bootstraps", "Bootstrapping each set alone"
    table_names = ("stability_by_set",)

    def replicate(self, number: int) -> Array:
        """Return the labels of one resample of each set."""
        drawn = self.draw(self.rng(number), all_samples(self.plan))
        return np.array([self.modules_on(plan, drawn) for plan in self._plans])

    def score(self, replicate: Ints) -> list[Match]:
        """Match the modules in each set."""
        return [best_match(self.result.labels, labels) for labels in replicate]

    def tables(self, scores: list[list[Match]]) -> Tables:
        """Return each module's H-indices in each set."""
        parts = []
        for at, name in enumerate(self.plan.inputs.sets):
            found = h_indices([matches[at] for matches in scores])
            parts.append(pd.DataFrame({"set": name, "color": self.result.colors, **found}))
        table = pd.concat(parts, ignore_index=True).assign(replicates=len(scores))
        return {"stability_by_set": table}

    @property
    def seconds(self) -> float:
        """The time of clustering every set."""
        return sum(replicate_seconds(plan) for plan in self._plans)

    @property
    def depends_on(self) -> Any:
        """Each set's own modules, on which the consensus's settings have no bearing."""
        return [plan.merged for plan in self._plans]

    @cached_property
    def _plans(self) -> list[Plan]:
        return [self.plan.own(name) for name in self.plan.inputs.sets]
