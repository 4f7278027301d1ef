"""The permutation test of consensus modules: Figure 4 of Langfelder and Horvath (2007).

Shuffling a set's gene labels only permutes its TOM, so no network is built again.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.modules.static_cut import genes_in_modules
from cegn_dash.parallel import THREADS
from cegn_dash.pipeline import stages
from cegn_dash.pipeline.plan import Plan, StageInputs
from cegn_dash.pipeline.runner import Given, Runner, Task
from cegn_dash.pipeline.store import Scratch
from cegn_dash.resampling.base import Resampler, Tables
from cegn_dash.resampling.costs import clustering_seconds

HEIGHTS = np.array([*np.arange(80, 100) / 100, 0.995, 0.999])


@dataclass(frozen=True, kw_only=True)
class _Shuffled(Plan):
    """A plan whose networks and their calibration are given."""

    networks: list[Task]
    known_exponents: Floats

    @cached_property
    def ranked(self) -> list[Task]:
        return self.networks

    @cached_property
    def exponents(self) -> Task:
        return stages.GIVEN("", Given.of(self.known_exponents))


class GenePermutation(Resampler):
    """The permutation test, which shuffles the genes of every set but the first."""

    option, label = "permutations", "Permuting the genes"
    table_names = ("permutation_test", "size_test", "chance_sizes")
    draws_samples = False

    def set_up(self) -> None:
        """Get the real networks, building them if the store has lost them."""
        self.toms = [self.runner.get(task) for task in self.plan.ranked]

    def replicate(self, number: int) -> Array:
        """Return the genes in modules at each height, then the sizes under the user's cut."""
        shuffled, runner = self._shuffled(self.rng(number)), Runner(Scratch(), self.watch)
        sizes = np.bincount(runner.get(shuffled.merged).load())[1:]
        return np.concatenate([self._counts(runner.get(shuffled.tree).load()), sizes])

    def tables(self, scores: list[Ints]) -> Tables:
        """Return the tests by height and by module, and the sizes that chance gives."""
        count = len(scores)
        null_counts = np.array([score[: len(HEIGHTS)] for score in scores])
        null_sizes = [score[len(HEIGHTS) :] for score in scores]
        sizes, times = np.unique(np.concatenate(null_sizes), return_counts=True)
        return {
            "permutation_test": self._by_height(null_counts).assign(replicates=count),
            "size_test": self._by_module(null_sizes).assign(replicates=count),
            "chance_sizes": pd.DataFrame({"size": sizes, "modules_per_permutation": times / count}),
        }

    @property
    def seconds(self) -> float:
        """The time of gathering each set's triangle and clustering their consensus."""
        gathering = 3e-9 * self.plan.inputs.genes**2 * len(self.plan.inputs.sets) / THREADS
        return gathering + clustering_seconds(self.plan)

    def _shuffled(self, rng: np.random.Generator) -> Plan:
        plan = self.plan
        networks: list[Task] = []
        sets = dict(plan.inputs.sets)
        for name, tom in zip(plan.inputs.sets, self.toms, strict=True):
            real = Given(tom[:], name)
            if networks:
                order = rng.permutation(plan.inputs.genes)
                sets[name] = Given(sets[name].value[order], name)
                networks.append(stages.PERMUTED("", real, Given(order, name)))
            else:
                networks.append(stages.GIVEN("", real))
        return _Shuffled(
            StageInputs(sets),
            plan.parameters,
            plan.powers,
            networks=networks,
            known_exponents=self.result.fit.exponents,
        )

    def _by_height(self, null: Ints) -> pd.DataFrame:
        observed = self._counts(self.result.tree)
        low, median, high = np.quantile(null, [0.025, 0.5, 0.975], axis=0)
        table = {
            "height": HEIGHTS,
            "observed": observed,
            "null_median": median,
            "null_low": low,
            "null_high": high,
            "p": _p(observed, null),
        }
        return pd.DataFrame(table)

    def _by_module(self, null_sizes: list[Ints]) -> pd.DataFrame:
        """Test each module against a permutation's largest, which allows for testing them all."""
        largest = np.array([sizes.max(initial=0) for sizes in null_sizes])
        observed = np.bincount(self.result.labels)[1:]
        table = {
            "color": self.result.colors,
            "size": observed,
            "null_largest_median": np.median(largest),
            "null_largest_95": np.quantile(largest, 0.95),
            "p": _p(observed, largest[:, None]),
        }
        return pd.DataFrame(table)

    def _counts(self, tree: Floats) -> Ints:
        return genes_in_modules(tree, HEIGHTS, self.plan.parameters.cut.min_module_size)


def _p(observed: Ints, null: Ints) -> Floats:
    """Return (1 + permutations that do as well) / (1 + permutations)."""
    p: Floats = (1 + (null >= observed).sum(axis=0)) / (1 + len(null))
    return p
