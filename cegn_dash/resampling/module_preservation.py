"""The preservation of each set's own modules in each other set."""

from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.model.parameters import Network
from cegn_dash.modules.colors import color_name
from cegn_dash.modules.labels import members
from cegn_dash.parallel import THREADS
from cegn_dash.resampling.base import Resampler, Tables
from cegn_dash.resampling.costs import correlation_seconds
from cegn_dash.stats.module_preservation import (
    FEWEST_GENES,
    MOST_GENES,
    STATISTICS,
    Pattern,
    statistics,
    summary,
)
from cegn_dash.stats.stability import best_match

LIKE = 0.25
"""The Jaccard similarity from which a set's own module counts as one of the result's."""


class Preservation(Resampler):
    """The test of module preservation, whose null shuffles the genes of the test set."""

    option, label = "preservation_permutations", "Testing the preservation of each set's modules"
    table_names = ("module_preservation",)
    needs_modules = draws_samples = False

    def set_up(self) -> None:
        """Find each set's modules, and how their genes relate there."""
        rng = self.rng(0)
        self.labels: dict[str, Ints] = {}
        self.modules: dict[str, dict[int, Ints]] = {}
        self.patterns: dict[str, list[Pattern]] = {}
        for name in self.plan.inputs.sets:
            self.labels[name] = self.runner.get(self.plan.own_labels(name)).load()
            self.modules[name] = {
                label: np.sort(rng.permutation(genes)[:MOST_GENES])
                for label, genes in members(self.labels[name]).items()
                if len(genes) >= FEWEST_GENES
            }
            own = self.modules[name].values()
            self.patterns[name] = [self._pattern(name, name, genes) for genes in own]

    def replicate(self, number: int) -> Array:
        """Return the seven statistics of every module in every other set, its genes shuffled."""
        rng, genes = self.rng(number + 1), self.plan.inputs.genes
        return np.vstack([self.between(*pair, rng.permutation(genes)) for pair in self._pairs])

    def between(self, reference: str, test: str, order: Ints) -> Floats:
        """Return modules × statistics, when the test set's gene order[i] stands for gene i."""
        rows = []
        modules = self.modules[reference].values()
        for pattern, genes in zip(self.patterns[reference], modules, strict=True):
            self.watch(self.label, 0)
            rows.append(statistics(pattern, self._pattern(reference, test, order[genes])))
        return np.array(rows).reshape(-1, len(STATISTICS))

    def tables(self, scores: list[Floats]) -> Tables:
        """Return Zsummary and the median rank, with the result's module that each is most like."""
        ends = np.cumsum([len(observed) for observed in self._observed])
        nulls = np.split(np.array(scores), ends[:-1], axis=1)
        parts = [
            self._table(*pair, summary(observed, null))
            for pair, observed, null in zip(self._pairs, self._observed, nulls, strict=True)
        ]
        filled = [part for part in parts if len(part)] or parts[:1]
        table = pd.concat(filled, ignore_index=True).assign(replicates=len(scores))
        return {"module_preservation": table}

    @property
    def seconds(self) -> float:
        """The time of a round, with the result's modules standing in for the sets' own."""
        sizes = np.minimum(np.bincount(self.result.labels)[1:], MOST_GENES)
        squares, method = int(sizes @ sizes), self.plan.parameters.network.correlation
        seconds = 0.0
        for values in self.plan.inputs.finder.sets:
            seconds += 2 * correlation_seconds(int(squares**0.5), values, method)
            seconds += (5e-9 * squares + 1e-7 * sizes.sum() * values.shape[1]) / THREADS
            seconds += 3e-4 * len(sizes)
        return (len(self.result.sets) - 1) * seconds

    @property
    def memory(self) -> int:
        """The bytes of one module's correlations, and of the products behind them."""
        genes = min(self.plan.inputs.genes, MOST_GENES)
        samples: int = max(values.shape[1] for values in self.plan.inputs.finder.sets)
        return 50 * genes**2 + 120 * genes * samples

    @property
    def depends_on(self) -> Any:
        """Each set's values, own modules and network. The consensus plays no part."""
        return [
            [given, self.plan.own_labels(name), self._networks[name]]
            for name, given in self.plan.inputs.sets.items()
        ]

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return list(permutations(self.plan.inputs.sets, 2))

    @cached_property
    def _networks(self) -> dict[str, Network]:
        """The options of the network in which each set's modules were found."""
        plans = {name: self.plan.own(name) for name in self.plan.inputs.sets}
        return {name: own.parameters.network_at(own.powers[name]) for name, own in plans.items()}

    @cached_property
    def _observed(self) -> list[Floats]:
        return [self.between(*pair, np.arange(self.plan.inputs.genes)) for pair in self._pairs]

    def _pattern(self, reference: str, name: str, genes: Ints) -> Pattern:
        return Pattern(self.plan.inputs.sets[name].value[genes], self._networks[reference])

    def _table(self, reference: str, test: str, scores: pd.DataFrame) -> pd.DataFrame:
        own = list(self.modules[reference])
        match = best_match(self.labels[reference], self.result.labels)
        described = {
            "reference": reference,
            "test": test,
            "color": [self._name(reference, label) for label in own],
            "size": np.bincount(self.labels[reference])[own],
        }
        like = [
            color_name(match.heir[label - 1]) if match.jaccard[label - 1] >= LIKE else ""
            for label in own
        ]
        return pd.concat([pd.DataFrame(described), scores], axis=1).assign(like=like)

    def _name(self, reference: str, label: int) -> str:
        """Return a module's colour, or the user's name for one that the user gave."""
        if reference not in self.plan.assigned:
            return color_name(label)
        return str(self.result.fit.partitions[reference].iloc[self.modules[reference][label][0]])
