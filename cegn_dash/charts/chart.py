"""A chart, defined once for the screen, the report and files.

Figures are plain dictionaries in Plotly's schema: building them through Plotly's classes would take
longer than the analysis of a small study.
"""

import base64
import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cegn_dash.model.errors import abridged

Part = dict[str, Any]
LETTER = 6.5
"""The pixels across a letter of a label, on average."""


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure and the numbers that it shows.

    A trace's `meta` says what a click means: a `link` to follow or an `option` to set, in which
    {x}, {y} and {i} stand for entries of its lists of those names, and {text} for the point's text.
    The layout's `meta` names the option that a line `drags`, the number of leaves that the URL
    `zooms` among, and the `heights` to return to on zooming out.
    """

    name: str
    """A name that is unique on its screen, and fit for a file."""
    title: str
    traces: list[Part]
    layout: Part
    data: Callable[[], pd.DataFrame]
    min_width: int = 0
    """The fewest pixels across. In less room the chart scrolls sideways."""
    max_width: int | None = None
    """The most pixels across, which keeps a few cells from being stretched over a wide screen."""
    legend: str = ""
    """What its marks mean, on screen and in the report."""

    def with_legend(self, *sentences: str) -> "Chart":
        """Return the chart with a legend."""
        return replace(self, legend=" ".join(filter(None, sentences)))


def plain(text: object, most: int = 40) -> str:
    """Shorten a user's text and keep Plotly from reading tags, entities or templates in it."""
    short = abridged(str(text), most)
    return html.escape(short, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def packed(values: ArrayLike, dtype: str = "f4") -> Part:
    """Encode numbers as a typed array, which is smaller and faster than JSON's."""
    array = np.ascontiguousarray(values, dtype)
    shape = ",".join(map(str, array.shape))
    return {"dtype": dtype, "bdata": base64.b64encode(array.tobytes()).decode(), "shape": shape}


def axis(title: str = "", **more: Any) -> Part:
    """Return an axis of numbers."""
    return {"title": {"text": title}, **more}


def labelled_axis(labels: Iterable[str], *, downward: bool = False, **more: Any) -> Part:
    """Return an axis whose positions 0, 1, … carry labels, which are never taken for numbers."""
    texts = list(labels)
    return {
        "tickvals": list(range(len(texts))),
        "ticktext": texts,
        "range": [len(texts) - 0.5, -0.5] if downward else [-0.5, len(texts) - 0.5],
        "showgrid": False,
        "showline": False,
        "ticks": "",
        # Plotly would hide a slanted label that passes the figure's edge, not widen the margin.
        "ticklabeloverflow": "allow",
        **more,
    }


def held_range(start: float, end: float) -> Part:
    """Return a range that replaces the user's zoom when it changes. Plotly would mix their ends."""
    return {"range": [start, end], "uirevision": f"{start} {end}"}


def caption(text: str, x: float, y: float, **more: Any) -> Part:
    """Return a heading above a panel, placed in shares of the figure."""
    place = {
        "x": x,
        "y": y,
        "xref": "paper",
        "yref": "paper",
        "xanchor": "center",
        "yanchor": "bottom",
    }
    return {"text": text, "showarrow": False, **place, **more}


def rule(value: float, *, upright: bool = False, on: str = "", **more: Any) -> Part:
    """Return a dashed line across a panel."""
    along, across = ("x", "y") if upright else ("y", "x")
    return {
        "type": "line",
        f"{along}ref": f"{along}{on}",
        f"{across}ref": f"{across}{on} domain",
        f"{along}0": value,
        f"{along}1": value,
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"dash": "dash", "width": 1},
        **more,
    }


class Panels:
    """A grid of panels, each with axes of its own."""

    def __init__(
        self, count: int, columns: int, height: int, gap: tuple[float, int] = (0.07, 70)
    ) -> None:
        """Take a panel's height, and the gaps as a share of the width and in pixels."""
        self.columns = min(columns, count)
        self.rows = -(-count // self.columns)
        self.height = self.rows * height + (self.rows - 1) * gap[1]
        self._gap = gap[0], gap[1] / self.height
        self.layout: Part = {"annotations": [], "shapes": []}
        self.traces: list[Part] = []

    def add(self, at: int, title: str, traces: Iterable[Part], x: Part, y: Part) -> str:
        """Fill a panel, counted along the rows. Return the ending of its axes' names."""
        row, column = divmod(at, self.columns)
        width = (1 + self._gap[0]) / self.columns - self._gap[0]
        tall = (1 + self._gap[1]) / self.rows - self._gap[1]
        left, top = column * (width + self._gap[0]), 1 - row * (tall + self._gap[1])
        on = str(at + 1) if at else ""
        self.layout[f"xaxis{on}"] = {
            "domain": [left, min(left + width, 1)],
            "anchor": f"y{on}",
            **x,
        }
        self.layout[f"yaxis{on}"] = {"domain": [max(top - tall, 0), top], "anchor": f"x{on}", **y}
        self.traces += [trace | {"xaxis": f"x{on}", "yaxis": f"y{on}"} for trace in traces]
        if title:
            self.layout["annotations"].append(caption(title, left + width / 2, top))
        return on

    def width_for(self, headings: Iterable[str], least: int) -> int:
        """Return the pixels in which panels of some `least` width keep their headings apart."""
        return int(max([least, *(LETTER * len(text) + 30 for text in headings)])) * self.columns

    def chart(
        self,
        name: str,
        title: str,
        data: Callable[[], pd.DataFrame],
        *,
        min_width: int = 0,
        max_width: int | None = None,
        below: int = 50,
        **layout: Any,
    ) -> Chart:
        """Finish the figure, with so many pixels below the panels for their labels."""
        frame = {"height": self.height + 40 + below, "margin": {"t": 40, "b": below}}
        whole = self.layout | frame | layout
        return Chart(name, title, self.traces, whole, data, min_width, max_width)
