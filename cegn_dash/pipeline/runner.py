"""Stages, their tasks, and the runner that computes each task at most once."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from cegn_dash.model.arrays import Array, Stream
from cegn_dash.model.keys import digest
from cegn_dash.model.progress import Progress, ignore
from cegn_dash.pipeline.store import Scratch, Store, Stored


class NotStored(Exception):  # noqa: N818
    """The error when a runner that may only do quick work is asked for a costly stage."""


@dataclass(frozen=True)
class Stage:
    """A pure function of its inputs. Raise `version` whenever its output changes."""

    name: str
    version: int
    compute: Callable[..., Array | Stream]
    """Takes a `Tick`, then the inputs, with each upstream task as a `Stored`."""
    costly: bool = False

    def __call__(self, label: str, *inputs: Any) -> "Task":
        """Return the task of this stage on some inputs, with a label for progress."""
        return Task(self, label, inputs)


@dataclass(frozen=True, eq=False)
class Task:
    """A stage with its inputs: other tasks, `Given` data, option groups and plain values."""

    stage: Stage
    label: str
    inputs: tuple[Any, ...]

    @cached_property
    def key(self) -> str:
        """The name of its result. It follows from the inputs' keys, so nothing need be computed."""
        return f"{self.stage.name}-{digest([self.stage.version, self.inputs])}"


@dataclass(frozen=True, eq=False)
class Given:
    """Data that enters the pipeline, known by its content."""

    value: Any
    key: str

    @classmethod
    def of(cls, values: Array) -> "Given":
        """Wrap a matrix or labels."""
        values = np.ascontiguousarray(values)
        return cls(values, digest(values))


@dataclass
class Runner:
    """The runner of tasks: it gets their results from a store, and computes those that it lacks."""

    store: Store | Scratch
    progress: Progress = ignore
    quick_only: bool = False
    """Raise `NotStored` rather than compute a costly stage."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time spent in each stage that was computed."""

    used: set[str] = field(default_factory=set)
    """The keys of the results that were asked for."""
    _expected: dict[str, float] = field(default_factory=dict)
    _done: dict[str, float] = field(default_factory=dict)
    _since: float = 0

    def expect(self, weights: dict[str, float]) -> None:
        """Announce the coming steps by label, with their relative costs."""
        self._expected, self._done, self._since = weights, {}, time.perf_counter()

    def outlook(self) -> tuple[float, float | None]:
        """Return the finished share of the announced steps, and the seconds left if known."""
        done = sum(weight * self._done.get(label, 0) for label, weight in self._expected.items())
        share = done / (sum(self._expected.values()) or 1)
        elapsed = time.perf_counter() - self._since
        return share, elapsed * (1 - share) / share if share > 0.05 and elapsed > 2 else None

    def report(self, label: str, share: float) -> None:
        """Pass on a step's progress."""
        self._done[label] = share
        self.progress(label, share)

    def get(self, task: Task) -> Stored:
        """Return a task's result."""
        self.used.add(task.key)
        if (stored := self.store.find(task.key)) is not None:
            return stored
        if self.quick_only and task.stage.costly:
            raise NotStored(task.label)
        inputs = [self._resolve(item) for item in task.inputs]

        tick = partial(self.report, task.label)
        with self.timed(task.stage.name, task.label):
            return self.store.get(
                task.key, lambda: task.stage.compute(tick, *inputs), lambda: tick(0)
            )

    def missing(self, *tasks: Task) -> list[Task]:
        """Return the tasks that getting these would compute."""
        found: dict[str, Task] = {}
        waiting = list(tasks)
        while waiting:
            item = waiting.pop()
            if item.key not in found and self.store.find(item.key) is None:
                found[item.key] = item
                inputs = [
                    x for part in item.inputs for x in (part if isinstance(part, list) else [part])
                ]
                waiting += [x for x in inputs if isinstance(x, Task)]
        return list(found.values())

    @contextmanager
    def timed(self, name: str, label: str) -> Iterator[None]:
        """Report a step's start and end, and add its time to `seconds`."""
        started = time.perf_counter()
        self.report(label, 0)
        yield
        self.report(label, 1)
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - started

    def _resolve(self, item: Any) -> Any:
        if isinstance(item, list):
            return [self._resolve(part) for part in item]
        if isinstance(item, Task):
            return self.get(item)
        return item.value if isinstance(item, Given) else item
