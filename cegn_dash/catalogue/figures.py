"""The catalogue of figures. A function in `figures/` enters it by the decorator `figure`."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple, TypeVar

from cegn_dash.catalogue.entry import Entry, NothingToShow, import_all
from cegn_dash.catalogue.naming import MODULE, naming_figure
from cegn_dash.charts.chart import Chart
from cegn_dash.model.thresholds import MODULES_SHOWN, SETS_SHOWN
from cegn_dash.results.result import Result

Draw = TypeVar("Draw", bound=Callable[..., Chart])


class Section(StrEnum):
    """The headings of the report, in their order."""

    SAMPLES = "Samples"
    NETWORK = "Network"
    MODULES = "Modules"
    EIGENGENES = "Eigengene networks"
    TRAITS = "Traits and function"
    STABILITY = "Stability"
    EACH_MODULE = "Each module"


class Variant(NamedTuple):
    """One drawing of a figure in the report."""

    choices: dict[str, Any]
    suffix: str = ""
    """What tells its name from the other drawings'."""
    group: int = 0
    """Within a section, the figures of one group stand together."""


@dataclass(frozen=True)
class Figure(Entry[Chart]):
    """A figure, and where the report has it."""

    section: Section | None
    place: int
    variants: Callable[[Result], Iterable[Variant]]
    example: str


_FIGURES: dict[str, Figure] = {}


def figure(
    section: Section | None = None,
    place: int = 99,
    variants: Callable[[Result], Iterable[Variant]] = lambda _: [Variant({})],
    *,
    example: str = "result",
    modules: Sequence[str] = MODULE,
) -> Callable[[Draw], Draw]:
    """Enter a function that returns a chart, or raises `NothingToShow`.

    It is then in `cegn.pl`, and a screen can show it with its downloads. With a section it is also
    in the report, the export of figures and `cegn.plots`, once for each of its variants. `example`
    has the arguments for the example in its docstring. `modules` are the columns of its numbers
    that hold the result's own modules.
    """

    def enter(draw: Draw) -> Draw:
        named = naming_figure(draw, modules)
        _FIGURES[draw.__name__] = Figure(named, section, place, variants, example)
        return draw

    return enter


@cache
def figures() -> dict[str, Figure]:
    """Return every figure by name."""
    import_all("cegn_dash.figures")
    return dict(sorted(_FIGURES.items()))


def each(choice: str, names: Iterable[str], *, grouped: bool = False) -> list[Variant]:
    """Return a variant for each value of a choice.

    Users' names can be anything, so a file name takes a number and their plain letters.
    """
    return [
        Variant({choice: name}, f"-{at}-{_letters(name)}".rstrip("-"), at * grouped)
        for at, name in enumerate(names, 1)
    ]


def each_set(result: Result) -> list[Variant]:
    """Return a variant for each of the first sets."""
    return each("set_name", result.sets[:SETS_SHOWN], grouped=True)


def each_module(result: Result) -> list[Variant]:
    """Return a variant for each of the largest modules."""
    return each("module", result.colors[:MODULES_SHOWN], grouped=True)


def report_charts(result: Result) -> dict[str, list[Chart]]:
    """Return the report's figures by heading. Their names are unique, and safe as file names."""
    wanted = [(entry, own) for entry in figures().values() for own in entry.variants(result)]
    wanted.sort(key=lambda pair: (pair[1].group, pair[0].place))
    sections: dict[Section | None, list[Chart]] = {section: [] for section in Section}
    for entry, variant in wanted:
        with suppress(NothingToShow):
            if entry.section:
                chart = entry.make(result, **variant.choices)
                sections[entry.section].append(replace(chart, name=chart.name + variant.suffix))
    return {str(heading): charts for heading, charts in sections.items() if charts}


def all_charts(result: Result) -> list[Chart]:
    """Return the figures of the report, in its order."""
    return [chart for charts in report_charts(result).values() for chart in charts]


def not_drawn(result: Result) -> list[str]:
    """Say which figures the report spares the reader."""
    texts = []
    if len(result.sets) > SETS_SHOWN:
        texts.append(f"Of {len(result.sets)} sets, the first {SETS_SHOWN} have figures.")
    if len(result.colors) > MODULES_SHOWN:
        texts.append(f"Of {len(result.colors)} modules, the {MODULES_SHOWN} largest have figures.")
    return texts


def _letters(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:30]
