"""The run of the resampling that a result's options ask for."""

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from cegn_dash.cache import per_object
from cegn_dash.model.errors import InputError
from cegn_dash.model.keys import digest
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Resampling
from cegn_dash.model.progress import ignore
from cegn_dash.parallel import THREADS, in_order
from cegn_dash.pipeline.plan import Plan, stage_inputs
from cegn_dash.pipeline.resources import usable_memory
from cegn_dash.pipeline.run import given_labels
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Scratch
from cegn_dash.pipeline.validation import resampling_obstacle
from cegn_dash.resampling import network_differences
from cegn_dash.resampling.base import Resampler, Tables
from cegn_dash.resampling.bootstrap import Bootstrap, SetBootstrap
from cegn_dash.resampling.finders import Finders
from cegn_dash.resampling.gene_permutation import GenePermutation
from cegn_dash.resampling.module_preservation import Preservation
from cegn_dash.resampling.sample_size import SampleSizes, too_few_samples
from cegn_dash.results.result import Result

RESAMPLERS: dict[str, type[Resampler]] = {
    kind.option: kind
    for kind in (Bootstrap, SetBootstrap, GenePermutation, Preservation, SampleSizes, Finders)
}
COUNTS = [name for name in Resampling.model_fields if name != "seed"]
TABLES = {name: kind.table_names for name, kind in RESAMPLERS.items()} | {
    network_differences.OPTION: network_differences.TABLE_NAMES
}
"""The tables of each kind of evidence."""
PARTIAL_SECONDS = 3.0
"""The least time between two partial results."""

Share = Callable[[Resampler, Sequence[int]], None]
"""Offers replicates to other machines, which put them into the shared store."""


def obstacle(option: str, result: Result) -> str:
    """Say why one kind of resampling cannot be run on a result, or return ""."""
    return _in_design(option, result) or _in_modules(option, result)


def _in_design(option: str, result: Result) -> str:
    if option == SampleSizes.option and too_few_samples(result.prepared):
        return "needs at least 10 samples a set"
    return resampling_obstacle(option, len(result.sets), result.parameters.method)


def _in_modules(option: str, result: Result) -> str:
    if option == network_differences.OPTION:
        return "needs two modules" if len(result.colors) < 2 else ""
    return "needs a module" if RESAMPLERS[option].needs_modules and not result.colors else ""


@per_object
def evidence_keys(result: Result) -> dict[str, str]:
    """Return the key of all that each kind of evidence depends on, besides its seed and count.

    Results with one key share that evidence, whatever their sets are called. The labels count too,
    since a stored result may come from other versions of the stages than its plan names.
    """
    plan, runner = _plan_of(result), Runner(Scratch())
    own = {
        name: kind(result, plan, runner, seed=0).key
        for name, kind in RESAMPLERS.items()
        if not _in_design(name, result)
    }
    own[network_differences.OPTION] = digest([plan.merged, network_differences.depends_on(result)])
    sets, others = result.prepared.network_order, result.fit.partitions
    given = [others[name].tolist() if name in plan.assigned else None for name in sets]
    modules = digest([result.prepared.genes.tolist(), given, result.labels])
    return {name: digest([key, modules]) for name, key in own.items()}


def _plan_of(result: Result) -> Plan:
    fit = result.fit
    uploaded = {
        name: fit.partitions[name] for name in fit.partitions.columns if name not in fit.other_trees
    }
    given = given_labels(result.prepared, uploaded)
    return Plan(
        stage_inputs(result.prepared),
        result.parameters,
        result.powers,
        given,
        result.design.repeats,
    )


class ResamplingRun:
    """The resampling of one result. Replicates that the store holds are not computed again."""

    def __init__(self, result: Result, options: Resampling, runner: Runner) -> None:
        self.result, self.options, self.runner = result, options, runner
        self.counts: dict[str, int] = {
            name: count for name in COUNTS if (count := getattr(options, name))
        }
        for name in self.counts:
            if reason := _in_design(name, result):
                raise InputError(f"`{name}` {reason}.")
        self.skipped = {name: why for name in self.counts if (why := _in_modules(name, result))}
        plan = _plan_of(result)
        self.resamplers = [
            kind(result, plan, runner, options.seed)
            for name, kind in RESAMPLERS.items()
            if self._runs(name)
        ]

    @property
    def seconds(self) -> float:
        """A guess at the time that the unfinished replicates will take."""
        return sum(self._weights.values())

    def memory(self, budget: int) -> int:
        """Return the bytes that it will use, given how many it may."""
        return max((e.memory * _workers(e, budget) for e in self.resamplers), default=0)

    def gather(
        self,
        on_partial: Callable[[Result], None] = ignore,
        budget: int | None = None,
        share: Share = ignore,
    ) -> Result:
        """Return the result with its evidence, passing on what is known every few seconds."""
        budget = budget or usable_memory() * 3 // 4
        done = dict.fromkeys(COUNTS, 0)
        tables: Tables = {}

        def publish(option: str, rounds: int, found: Tables) -> None:
            done[option] = rounds
            tables.update(found)
            on_partial(self._with(done, tables))

        for resampler in self.resamplers:
            _check_fits(resampler)
        self.runner.expect(self._weights)
        if self._runs(network_differences.OPTION):
            count, tick = (
                self.counts[network_differences.OPTION],
                partial(self.runner.report, network_differences.LABEL),
            )
            with self.runner.timed(network_differences.OPTION, network_differences.LABEL):
                found = network_differences.network_tables(
                    self.result, count, self.options.seed, tick
                )
            publish(network_differences.OPTION, count, found)
        for resampler in self.resamplers:
            with self.runner.timed(resampler.option, resampler.label):
                resampler.set_up()
                share(resampler, range(self._total(resampler)))
                self._run(resampler, budget, partial(publish, resampler.option))
        return self._with(done, tables)

    def _runs(self, option: str) -> bool:
        return option in self.counts and option not in self.skipped

    def _total(self, resampler: Resampler) -> int:
        return (self.counts[resampler.option] + resampler.extra_rounds) * resampler.per_round

    @cached_property
    def _weights(self) -> dict[str, float]:
        weights = {}
        if self._runs(network_differences.OPTION):
            count = self.counts[network_differences.OPTION]
            weights[network_differences.LABEL] = network_differences.network_seconds(
                self.result, count
            )
        for resampler in self.resamplers:
            total = self._total(resampler)
            rounds_left = (total - resampler.finished(total)) / resampler.per_round
            weights[resampler.label] = rounds_left * resampler.seconds
        return weights

    def _with(self, done: dict[str, int], tables: Tables) -> Result:
        notices = [
            Notice("not-resampled", f"`{option}` {why}, so it was not run.", level="warning")
            for option, why in self.skipped.items()
        ]
        fit = self.result.fit
        return replace(
            self.result,
            parameters=self.result.parameters.changed(**done, seed=self.options.seed),
            fit=replace(
                fit, notices=(*fit.notices, *notices), seconds=fit.seconds | self.runner.seconds
            ),
            evidence=dict(tables),
            resampled_by_sample=False,
            other_seeds={},
        )

    def _run(
        self, resampler: Resampler, budget: int, publish: Callable[[int, Tables], None]
    ) -> None:
        total, scores = self._total(resampler), list[Any]()
        kept = resampler.finished(total)

        def report(*_: object) -> None:
            """Report progress, less the stored replicates, which would skew the time left."""
            self.runner.report(resampler.label, max(len(scores) - kept, 0) / max(total - kept, 1))

        def scored(number: int) -> Any:
            return resampler.score(resampler.stored(number))

        # One at a time, replicates are long ones, and run in this thread: a cancel can reach them.
        resampler.watch = report if _workers(resampler, budget) == 1 else ignore
        due = time.monotonic() + PARTIAL_SECONDS
        # Closing waits for the replicates under way, so that none outlives a cancel.
        with closing(side_by_side(resampler, scored, range(total), budget)) as outcomes:
            for score in outcomes:
                scores.append(score)
                report()
                whole, rest = divmod(len(scores), resampler.per_round)
                rounds, now = whole - resampler.extra_rounds, time.monotonic()
                worth_showing = rounds > 1 and not rest and len(scores) >= kept
                if len(scores) == total or (worth_showing and now >= due):
                    publish(rounds, resampler.tables(scores))
                    # Slow summaries are made less often.
                    due = now + PARTIAL_SECONDS * max(1, 5 * (time.monotonic() - now))


def side_by_side(
    resampler: Resampler, work: Callable[[int], Any], numbers: Iterable[int], budget: int
) -> Generator[Any, None, None]:
    """Work on as many replicates at once as there are cores and bytes for."""
    yield from in_order(work, numbers, _workers(resampler, budget))


def _workers(resampler: Resampler, budget: int) -> int:
    """Return how many replicates run side by side. If too few fit, one uses all cores."""
    fitting = min(THREADS, budget // max(resampler.memory, 1))
    return fitting if 4 * fitting >= 3 * THREADS else 1


def _check_fits(resampler: Resampler) -> None:
    if resampler.memory > usable_memory():
        raise InputError(
            f"One replicate of `{resampler.option}` needs {resampler.memory / 2**30:.1f} GB "
            "of memory, which is not free. Set `top_genes` to use fewer genes."
        )
