"""What a screen is drawn from: one reading of the project, and the choices in the URL."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, urlencode

from cegn_dash.cache import memoize
from cegn_dash.figures.chart import Chart
from cegn_dash.figures.theme import Theme
from cegn_dash.pipeline.plan import StageInputs
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Analysis, Note, Record
from cegn_dash.web.guard import url
from cegn_dash.workspace import jobs
from cegn_dash.workspace.desk import Desk
from cegn_dash.workspace.projects import named_analyses, notes
from cegn_dash.workspace.projects.project import Project, prepared_bytes
from cegn_dash.workspace.projects.visitor_cuts import CUT_OPTIONS, visitor_result, visitor_setup


def parse_query(search: str | None) -> dict[str, list[str]]:
    """Read the part of a URL after the question mark."""
    return parse_qs((search or "").lstrip("?"), max_num_fields=500)


@dataclass
class ScreenContext:
    """Everything on a screen comes from one result, so no two settings are ever mixed."""

    project: Project
    record: Record
    screen: str
    query: dict[str, list[str]]
    theme: Theme = "light"
    charts: dict[str, Chart] = field(default_factory=dict)
    """The charts that were drawn, for downloading their data."""

    def __post_init__(self) -> None:
        """Those who may not edit see the analysis on screen, with the cut that the URL tries."""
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
    def desk(self) -> Desk:
        """The files under the present setup."""
        return Desk(self.project, self.record.setup)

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
            return visitor_result(self.project, self.analysis, self.record.setup)
        return self.project.result(self.analysis)

    @property
    def inputs(self) -> StageInputs:
        """The result's values as the stages take them."""
        prepared = self.result.prepared
        return memoize(
            ("inputs", prepared),
            lambda: StageInputs.of(prepared),
            lambda _: prepared_bytes(prepared),
        )

    @cached_property
    def notes(self) -> dict[str, Note]:
        """The user's notes, by the colour that their genes now have."""
        return notes.placed(self.record.notes, self.result)

    def text(self, name: str) -> str:
        """Return a parameter of the URL, or ""."""
        return self.query.get(name, [""])[0]

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """Return the URL's choice if it is among these, or else the first."""
        return self.text(name) if self.text(name) in choices else choices[0]

    def number(self, name: str, default: float, low: float, high: float) -> float:
        """Return a number from the URL, within limits."""
        try:
            return min(high, max(low, float(self.text(name))))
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

    def export(self, kind: str, **query: Any) -> str:
        """Return the address of one of the exports in web/downloads.py."""
        return self.download(f"export/{kind}", **query)

    @staticmethod
    def _address(path: str, query: dict[str, Any]) -> str:
        search = urlencode({name: value for name, value in query.items() if value}, doseq=True)
        return f"{url(path)}?{search}" if search else url(path)
