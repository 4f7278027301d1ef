"""What every kind of resampling has in common."""

import zlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Ints
from cegn_dash.model.errors import InputError
from cegn_dash.model.keys import digest
from cegn_dash.model.progress import Progress, ignore
from cegn_dash.pipeline.plan import Plan, StageInputs
from cegn_dash.pipeline.runner import Given, Runner
from cegn_dash.pipeline.store import Scratch
from cegn_dash.resampling.costs import replicate_memory, replicate_seconds
from cegn_dash.results.result import Result
from cegn_dash.stats.subject_draws import draw_subjects, unrelated

Tables = dict[str, pd.DataFrame]


class Resampler(ABC):
    """One kind of resampling: its replicates, and the tables made from them.

    A replicate is decided by the seed and its number alone.
    """

    option: ClassVar[str]
    """The option that counts its rounds."""
    label: ClassVar[str]
    table_names: ClassVar[tuple[str, ...]]
    version: ClassVar[int] = 2
    extra_rounds: ClassVar[int] = 0
    """The rounds that come before those that the option counts."""
    needs_modules: ClassVar[bool] = True
    draws_samples: ClassVar[bool] = True

    def __init__(self, result: Result, plan: Plan, runner: Runner, seed: int) -> None:
        self.result, self.plan, self.runner, self.seed = result, plan, runner, seed
        self.watch: Progress = ignore
        """Hears of the steps within a replicate, and may cancel it."""

    def set_up(self) -> None:
        """Do, once, the work that all replicates share."""
        return

    @abstractmethod
    def replicate(self, number: int) -> Array:
        """Compute one replicate. This is what the store keeps."""

    def score(self, replicate: Array) -> Any:
        """Reduce a replicate to what `tables` needs."""
        return replicate

    @abstractmethod
    def tables(self, scores: list[Any]) -> Tables:
        """Summarise the first so many whole rounds."""

    @property
    def per_round(self) -> int:
        """The replicates in each round."""
        return 1

    @property
    def seconds(self) -> float:
        """A guess at the time of one round, on all cores."""
        return replicate_seconds(self.plan)

    @property
    def memory(self) -> int:
        """The bytes that one replicate holds."""
        return replicate_memory(self.plan)

    @property
    def depends_on(self) -> Any:
        """All that decides a replicate, besides the seed and its number."""
        return self.plan.merged

    @cached_property
    def key(self) -> str:
        """The name of the replicates in the store."""
        subjects = (self.plan.subjects or ()) if self.draws_samples else ()
        return f"{self.option}-{digest([self.version, self.depends_on, self.seed, *subjects])}"

    def stored(self, number: int) -> Array:
        """Return a replicate from the store, computing it unless another process has or does."""
        store, key = self.runner.store, f"{self.key}-{number}"
        found = store.find(key)
        if found is None:
            found = store.get(key, lambda: self.replicate(number), ignore)
        return found.load()

    def finished(self, total: int) -> int:
        """Count the stored replicates among the first so many, given that they finish in order."""

        def absent(number: int) -> bool:
            return self.runner.store.find(f"{self.key}-{number}") is None

        return bisect_left(range(total), True, key=absent)

    def rng(self, *numbers: int) -> np.random.Generator:
        """Return the generator of one draw."""
        return np.random.default_rng([self.seed, zlib.crc32(self.option.encode()), *numbers])

    def draw(
        self, rng: np.random.Generator, samples: Mapping[str, Ints], share: float | None = None
    ) -> dict[str, Ints]:
        """Return a bootstrap of some samples' subjects, or else a share of them."""
        everyone = subjects_by_set(self.result)
        drawn = draw_subjects(rng, [everyone[name][own] for name, own in samples.items()], share)
        return {name: own[at] for (name, own), at in zip(samples.items(), drawn, strict=True)}

    def modules_on(self, plan: Plan, samples: Mapping[str, Ints]) -> Ints:
        """Run a plan's own stages on some of its samples, with β held fixed."""
        sets = {
            name: Given(np.take(given.value, samples[name], axis=1), name)
            for name, given in plan.inputs.sets.items()
        }
        everyone = subjects_by_set(self.result)
        subjects = tuple(everyone[name][samples[name]] for name in sets)
        task = replace(plan, inputs=StageInputs(sets), subjects=subjects).merged
        try:
            return Runner(Scratch(), self.watch).get(task).load().astype(np.int32)
        except InputError:  # So few distinct samples were drawn that a network is degenerate.
            return np.zeros(plan.inputs.genes, np.int32)


def subjects_by_set(result: Result) -> dict[str, Ints]:
    """Return a number for the subject of each sample, by set."""
    sets = result.prepared.network_order
    sizes = [result.prepared.sets[name].shape[1] for name in sets]
    return dict(zip(sets, result.design.repeats or unrelated(sizes), strict=True))


def all_samples(plan: Plan) -> dict[str, Ints]:
    """Return the positions of each set's samples."""
    return {name: np.arange(given.value.shape[1]) for name, given in plan.inputs.sets.items()}
