"""What a screen is drawn from: one reading of the project, and the choices in the URL."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, urlencode

from cegn_dash.catalogue.entry import Entry
from cegn_dash.charts.theme import Theme
from cegn_dash.model.study import Prepared
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.pipeline.plan import Scan
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Analysis, Record
from cegn_dash.web.guard import url
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import named_analyses
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.visitor_cuts import CUT_OPTIONS, visitor_result, visitor_setup


def parse_query(search: str | None) -> dict[str, list[str]]:
    """Read the part of a URL after the question mark."""
    return parse_qs((search or "").lstrip("?"), max_num_fields=500)


def typed_number(text: str) -> float | str:
    """Read a number as people type it, 1,000 as a count and 0,9 as a share, or else a word."""
    digits = "".join(text.split())
    thousands = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", digits)
    try:
        number = float(digits.replace(",", "" if thousands else "."))
    except ValueError:
        return text.strip().lower()
    return int(number) if number.is_integer() else number


@dataclass
class ScreenContext:
    """What one screen is drawn from. It holds one result, so no two settings are ever mixed."""

    project: Project
    record: Record
    screen: str
    query: dict[str, list[str]]
    theme: Theme = "light"

    def __post_init__(self) -> None:
        """Give those who may not edit the analysis on screen, with the cut that the URL tries."""
        if not self.editable and self.record.current:
            self.record = self.record.model_copy(
                update={"setup": visitor_setup(self.analysis, self.visitor_cut)}
            )

    @property
    def editable(self) -> bool:
        """Whether the visitor may change the project."""
        return self.project.access != "view"

    @property
    def visitor_cut(self) -> dict[str, str]:
        """The options that a visitor is trying."""
        return {
            name: self.text(name)
            for name in CUT_OPTIONS
            if name in self.query and not self.editable
        }

    @cached_property
    def reader(self) -> Reader:
        """The reader of the files under the present setup."""
        return self.project.reader(self.record.setup)

    @cached_property
    def prepared(self) -> Prepared:
        """The values that the present setup gives, whether or not it has been run."""
        return self.reader.prepared(self.record.setup.parameters)

    @cached_property
    def scan(self) -> Scan | None:
        """The present setup's power scan, if it has been made."""
        return self.project.stored_scan(self.record.setup)

    @cached_property
    def job(self) -> jobs.Job | None:
        """The latest job."""
        return jobs.current(self.project, self.record)

    @cached_property
    def analysis(self) -> Analysis:
        """The analysis on screen. A download names it, so that it matches the page it came from."""
        if "result" in self.query or self.record.current is None:
            return named_analyses.find(self.record, self.text("result"))
        return self.record.current

    @cached_property
    def result(self) -> Result:
        """The result on screen."""
        if self.visitor_cut:
            return visitor_result(self.project, self.record, self.analysis)
        return self.project.result(self.analysis, self.record)

    @cached_property
    def comparable(self) -> dict[str, Analysis]:
        """The saved analyses and the one on screen, by the keys of their results."""
        present = self.analysis.model_copy(update={"name": "Present (not saved)"})
        saved = {analysis.result: analysis for analysis in self.record.saved}
        return saved | {present.result: saved.get(present.result, present)}

    @cached_property
    def compared(self) -> tuple[Analysis, Analysis]:
        """The two `comparable` analyses that the URL chooses, or else the first and the last."""
        first = self.choice("first", list(self.comparable))
        others = [key for key in reversed(self.comparable) if key != first]
        return self.comparable[first], self.comparable[self.choice("second", others or [first])]

    def subjects(self, entry: Entry[Any]) -> list[Any]:
        """Return what a figure or a table of the catalogue is made from."""
        makers: dict[str, Callable[[], Any]] = {
            "result": lambda: self.result,
            "data": lambda: self.prepared,
            "study": self.reader.study,
            "scan": lambda: self.scan or self.result,
            "first": lambda: self.project.result(self.compared[0], self.record),
            "second": lambda: self.project.result(self.compared[1], self.record),
        }
        return [makers[name]() for name in entry.subjects]

    def text(self, name: str) -> str:
        """Return a parameter of the URL, or ""."""
        return self.query.get(name, [""])[0]

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """Return the URL's choice if it is among these, or else the first."""
        return self.text(name) if self.text(name) in choices else choices[0]

    def number(self, name: str, default: float, low: float, high: float) -> float:
        """Return a number from the URL, within limits."""
        try:
            return min(high, max(low, float(typed_number(self.text(name)))))
        except ValueError:
            return default

    def several(self, name: str, choices: Iterable[str]) -> list[str]:
        """Return those of the choices that the URL names."""
        return [choice for choice in choices if choice in self.query.get(name, [])]

    def link(self, screen: str | None = None, **query: Any) -> str:
        """Return the address of another screen, or of this one with some choices changed."""
        kept: dict[str, Any] = self.visitor_cut if screen else self.query
        return self._address(f"p/{self.project.id}/{screen or self.screen}", kept | query)

    def without_visitor_cut(self) -> str:
        """Return the address of this screen with the project's own cut."""
        return self.link(**dict.fromkeys(self.visitor_cut))

    def download(self, name: str, **query: Any) -> str:
        """Return the address of a file made from the result on screen."""
        shown = {"result": self.analysis.result} if self.record.current else {}
        return self._address(f"download/{self.project.id}/{name}", shown | self.visitor_cut | query)

    def csv(self, folder: str, entry: Entry[Any], choices: dict[str, Any]) -> str:
        """Return the address of a figure's or a table's numbers, with some choices."""
        query = {"choices": json.dumps(choices) if choices else None}
        if "first" in entry.subjects:
            query |= {"first": self.compared[0].result, "second": self.compared[1].result}
        return self.download(f"{folder}{entry.name}.csv", **query)

    def export(self, kind: str, **query: Any) -> str:
        """Return the address of one of the exports in web/downloads.py."""
        return self.download(f"export/{kind}", **query)

    @staticmethod
    def _address(path: str, query: dict[str, Any]) -> str:
        search = urlencode({name: value for name, value in query.items() if value}, doseq=True)
        return f"{url(path)}?{search}" if search else url(path)
