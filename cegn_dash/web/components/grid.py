"""Sortable tables."""

import re
from collections.abc import Callable, Mapping
from math import inf
from typing import Any, Literal, NamedTuple

import dash_ag_grid as dag
import pandas as pd
from dash import html

from cegn_dash.model.keys import digest
from cegn_dash.modules.colors import color_hex
from cegn_dash.results.result import Result
from cegn_dash.web.components.parts import Node, hint

MOST_ROWS = 3000
_HEADER_HEIGHT, _ROW_HEIGHT = 50, 30
_FORMATS = {"count": ",d", "number": ".2f", "exact": ".3f", "value": ".4~g"}
_FUNCTIONS = {
    "p": "cegnP(params.value)",
    "effect": "d3.format(params.value * params.value < 1e-4 ? '.1e' : '.3~g')(params.value)",
}


class Column(NamedTuple):
    """How a column is headed and written."""

    title: str
    kind: Literal["text", "wide", "module", "count", "number", "exact", "value", "effect", "p"] = (
        "text"
    )
    link: Callable[[dict[Any, Any]], str] | None = None
    """The address that each cell links to, from its row."""
    help: str = ""
    width: int = 0
    """The least width, where the usual one does not suit."""
    written: Callable[[str], str] | None = None
    """What is shown in place of a cell's text."""


def module_column(
    result: Result, title: str = "Module", link: Callable[[dict[Any, Any]], str] | None = None
) -> Column:
    """Return a column of a result's modules, with their names."""
    return Column(title, "module", link, width=200 if result.names else 0, written=result.title)


def grid(
    name: str,
    table: pd.DataFrame,
    columns: Mapping[str, Column],
    *,
    height: int = 420,
    marked: int | None = None,
) -> Node:
    """Show the columns that the table has. The row at position `marked` is pinned on top."""
    # The grid takes new columns before new rows, so a field must never change its meaning.
    shown = [
        (f"c{digest([key, column.kind])[:7]}", key, column)
        for key, column in columns.items()
        if key in table
    ]
    positions = [*range(min(len(table), MOST_ROWS)), *([] if marked is None else [marked])]
    rows = []
    for record in table.iloc[positions].to_dict("records"):
        row = {
            field: column.written(record[key]) if column.written else _shown(record[key])
            for field, key, column in shown
        }
        row |= {f"{field}_href": column.link(record) for field, _, column in shown if column.link}
        row |= {
            f"{field}_hex": color_hex(record[key])
            for field, key, column in shown
            if column.kind == "module"
        }
        rows.append(row)
    pinned = [] if marked is None else [rows.pop()]
    fits = _HEADER_HEIGHT + _ROW_HEIGHT * (len(rows) + len(pinned)) <= height
    table_view = dag.AgGrid(
        id=f"grid-{name}",
        rowData=rows,
        columnDefs=[_definition(field, column) for field, _, column in shown],
        defaultColDef={
            "flex": 1,
            "wrapHeaderText": True,
            "autoHeaderHeight": True,
            "cellDataType": False,
        },
        dashGridOptions={
            "theme": {"function": "cegnGridTheme(themeQuartz)"},
            "suppressFieldDotNotation": True,
            "suppressColumnVirtualisation": len(shown) < 30,
            "suppressContentVisibilityAuto": True,  # Or a table off screen would print blank.
            "enableCellTextSelection": True,
            "ensureDomOrder": True,
            "animateRows": False,
            "pinnedTopRowData": pinned,
            "tooltipShowDelay": 300,
            "rowHeight": _ROW_HEIGHT,
            "domLayout": "autoHeight" if fits else "normal",
        },
        style={"height": None if fits else height},
    )
    cut = [hint(f"The first {MOST_ROWS:,} of {len(table):,} rows. The download has them all.")]
    return html.Div([table_view, *cut * (len(table) > MOST_ROWS)], className="table")


def _shown(value: Any) -> Any:
    """Return a cell as JSON can hold it: blank where it is missing or infinite."""
    return None if pd.isna(value) or value in (inf, -inf) else value


def _definition(field: str, column: Column) -> dict[str, Any]:
    definition: dict[str, Any] = {
        "field": field,
        "headerName": column.title,
        "headerTooltip": column.help or None,
    }
    if column.link or column.kind == "module":
        definition["cellRenderer"] = "Linked"
    if column.kind in ("text", "wide", "module"):
        wide = column.kind == "wide"
        return definition | {
            "filter": True,
            "minWidth": column.width or (180 if wide else 118),
            "flex": 3 if wide else 1.3,
            "tooltipField": field if wide or column.written else None,
        }
    written = _FUNCTIONS.get(column.kind) or f"d3.format('{_FORMATS[column.kind]}')(params.value)"
    formatter = {"function": f"params.value == null ? '' : {written}"}
    return definition | {
        "type": "rightAligned",
        "minWidth": column.width
        or max(
            88 if column.kind == "p" else 66,
            22 + 8 * max(map(len, re.split("[ \xad]", column.title))),
        ),
        "valueFormatter": formatter,
    }
