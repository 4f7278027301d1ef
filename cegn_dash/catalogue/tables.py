"""The catalogue of tables. A function in `tables/` enters it by the decorator `table`."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import pandas as pd

from cegn_dash.catalogue.entry import Entry, NothingToShow, import_all
from cegn_dash.catalogue.naming import MODULE, naming_table
from cegn_dash.io.csv_writer import rounded
from cegn_dash.results.result import Result

REPORT_ROWS = 25
Make = TypeVar("Make", bound=Callable[..., pd.DataFrame])


@dataclass(frozen=True)
class Table(Entry[pd.DataFrame]):
    """A table, and where it appears."""

    sheet: int | None
    report: tuple[int, str] | None
    whole: bool
    short: bool

    def for_file(self, *subjects: Any, **choices: Any) -> pd.DataFrame:
        """Return the table as its CSV file has it."""
        made = self.make(*subjects, **choices)
        return rounded(made) if self.short else made

    def for_report(self, result: Result) -> pd.DataFrame:
        """Return the table as the report has it."""
        return self.make(result) if self.whole else self.make(result).head(REPORT_ROWS)


_TABLES: dict[str, Table] = {}


def table(
    sheet: int | None = None,
    *,
    report: tuple[int, str] | None = None,
    whole: bool = False,
    short: bool = False,
    modules: Sequence[str] = MODULE,
    notes: bool = False,
) -> Callable[[Make], Make]:
    """Enter a function that returns a table, or raises `NothingToShow`.

    `cegn.table` then has it, and a screen can show it with its download. With a `sheet`, which is
    its place in the workbook, every run writes it as a file of its name. `report` is its place and
    heading in the report, which shows its first rows unless it is `whole`. A `short` table, of many
    numbers a gene, is rounded in files, which halves their size. `modules` are the columns that
    hold the result's own modules, and so get their names. With `notes` it gets their notes too.
    """

    def enter(make: Make) -> Make:
        named = naming_table(make, modules, notes=notes)
        _TABLES[make.__name__] = Table(named, sheet, report, whole, short)
        return make

    return enter


@cache
def tables() -> dict[str, Table]:
    """Return every table by name."""
    import_all("cegn_dash.tables")
    return dict(sorted(_TABLES.items(), key=lambda item: item[1].sheet or 0))


def described() -> str:
    """Return a list of every table, with its choices and its summary, for a docstring."""
    lines = []
    for name, entry in sorted(tables().items()):
        choices = ", ".join(f"`{choice}`" for choice in entry.choices.model_fields)
        summary = (inspect.getdoc(entry.make) or "").partition("\n\n")[0].removeprefix("Return ")
        text = f"- `{name}`{f' ({choices})' * bool(choices)}: {summary[:1].upper()}{summary[1:]}"
        lines.append(textwrap.fill(text, 88, subsequent_indent="  "))
    return "\n".join(lines)


def file_tables() -> dict[str, Table]:
    """Return the tables that a run may write, in the order of the workbook."""
    return {name: entry for name, entry in tables().items() if entry.sheet}


def each_table(result: Result) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the files' tables that a result has, with their names, as they are made."""
    return _made(((name, entry.for_file) for name, entry in file_tables().items()), result)


def all_tables(result: Result) -> dict[str, pd.DataFrame]:
    """Return the files' tables that a result has."""
    return dict(each_table(result))


def report_tables(result: Result) -> dict[str, pd.DataFrame]:
    """Return the report's tables that have rows, by heading."""
    shown = {entry.report: entry.for_report for entry in tables().values() if entry.report}
    made = _made(((place[1], shown[place]) for place in sorted(shown)), result)
    return {heading: found for heading, found in made if not found.empty}


def _made(
    makers: Iterable[tuple[str, Callable[[Result], pd.DataFrame]]], result: Result
) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, make in makers:
        with suppress(NothingToShow):
            yield name, make(result)


def for_each(
    make: Callable[[str], pd.DataFrame], names: Sequence[str], option: str
) -> pd.DataFrame:
    """Return one table of the names that an option gave."""
    if not names:
        raise NothingToShow("Nothing was named to test", f"Set `{option}`.")
    parts = [make(name) for name in names]
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
