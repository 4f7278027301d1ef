"""The catalogue's figures and tables on a screen, each with its downloads.

A figure or table is given as its function, or as a `partial` of it with choices.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from dash import dcc, html

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import figures
from cegn_dash.catalogue.tables import tables
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.dendrogram import draggable
from cegn_dash.charts.theme import themed
from cegn_dash.storage.schema import new_id
from cegn_dash.web import ids
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import Node, card, download_link, empty, icon
from cegn_dash.web.context import ScreenContext


def figure_card(
    context: ScreenContext,
    figure: Callable[..., Chart],
    *more: Node,
    tools: Sequence[Node] = (),
    about: str = "",
    drags: str = "",
    optional: bool = False,
) -> Node:
    """Show a figure, or else why it cannot be drawn, unless it is `optional`.

    `about` follows its legend, and dragging its cut sets the option `drags`.
    """
    name, choices = _unpacked(figure)
    entry = figures()[name]
    try:
        chart = figure(*context.subjects(entry))
    except NothingToShow as reason:
        return None if optional else empty(reason.cause, reason.remedy, *tools)
    chart = draggable(chart, drags) if drags else chart
    saves: list[Any] = [{"data-save": kind, "data-name": chart.name} for kind in ("svg", "png")]
    files = [html.Button(save["data-save"].upper(), className="tool", **save) for save in saves]
    numbers = html.A(
        "CSV", href=context.csv("figure/", entry, choices), download="", className="tool"
    )
    downloads = html.Span([icon("download"), *files, numbers], className="tools")
    text = f"{chart.legend} {about}".strip()
    return card(
        chart.title,
        _graph(context, chart),
        *more,
        tools=[*tools, downloads],
        about=text,
        key=chart.name,
    )


def table_card(
    context: ScreenContext,
    title: str,
    table: Callable[..., pd.DataFrame],
    columns: Mapping[str, Column],
    *more: Node,
    rows: Callable[[pd.DataFrame], pd.DataFrame] = lambda whole: whole,
    tools: Sequence[Node] = (),
    about: str = "",
    height: int = 420,
) -> Node:
    """Show some columns and `rows` of a table."""
    whole = table_of(context, table)
    view = grid(_unpacked(table)[0], rows(whole), columns, height=height)
    return card(
        title, view, *more, tools=[*tools, table_link(context, "This table", table)], about=about
    )


def table_of(context: ScreenContext, table: Callable[..., pd.DataFrame]) -> pd.DataFrame:
    """Return a table of what is on screen."""
    return table(*context.subjects(tables()[_unpacked(table)[0]]))


def table_link(context: ScreenContext, label: str, table: Callable[..., pd.DataFrame]) -> Node:
    """Return a link to a table's CSV file."""
    name, choices = _unpacked(table)
    return download_link(label, context.csv("", tables()[name], choices))


def _unpacked(make: Callable[..., object]) -> tuple[str, dict[str, Any]]:
    return (make.func.__name__, make.keywords) if isinstance(make, partial) else (make.__name__, {})


def _graph(context: ScreenContext, chart: Chart) -> Node:
    drawn = themed(chart, context.theme)
    meta = chart.layout.get("meta", {})
    # A zoom outlasts a redraw. Unless the chart can be cut, it ends when something else is chosen.
    steered = meta.get("drags") or meta.get("zooms")
    drawn["layout"]["uirevision"] = chart.name if steered else context.link()
    if meta.get("drags"):  # A dragged line goes back to the cut of the modules under it.
        drawn["layout"]["editrevision"] = new_id()
    config: Any = {
        "displaylogo": False,
        "showSendToCloud": False,
        "showTips": False,
        "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]],
        "edits": {"shapePosition": bool(meta.get("drags"))},
    }
    size = {
        "height": chart.layout["height"],
        "minWidth": chart.min_width,
        "maxWidth": chart.max_width,
    }
    graph = dcc.Graph(
        id=ids.graph(chart.name), figure=drawn, config=config, responsive=True, style=size
    )
    label: Any = {"aria-label": chart.title, "data-chart": chart.name}
    frame = html.Div(graph, className="chart", role="group", tabIndex=0, **label)
    # The style sheet shows the cue only while the card is narrower than the chart.
    cue = html.P("Scroll sideways to see the rest →", style={"--needed": f"{chart.min_width}px"})
    return html.Div([html.Div(cue, className="scroll-cue"), frame])
