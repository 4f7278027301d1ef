"""Heatmaps with named rows and columns."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Panels, Part, labelled_axis, packed, plain
from cegn_dash.charts.module_labels import UNNAMED, ModuleNames, room_for_names, swatches
from cegn_dash.charts.theme import BLANK
from cegn_dash.model.arrays import Array, Floats


def cells(values: Floats, hover: Array | None = None, **more: object) -> Part:
    """Return a heatmap on the shared colour axis. `hover` holds each cell's text."""
    tip = {"hovertext": hover.tolist()} if hover is not None else {}
    template = "%{hovertext}" if tip else "%{y} × %{x}: %{z:.2f}"
    return {
        "type": "heatmap",
        "z": packed(values),
        "coloraxis": "coloraxis",
        "hoverongaps": False,
        "hovertemplate": f"{template}<extra></extra>",
        **tip,
        **more,
    }


def written(template: str, *arrays: Array) -> Array:
    """Format the cells of several arrays of one shape."""
    texts = [
        template.format(*cell) for cell in zip(*(a.ravel().tolist() for a in arrays), strict=True)
    ]
    return np.array(texts, object).reshape(arrays[0].shape)


def table_heatmap(
    name: str,
    title: str,
    panels: Mapping[str, Part],
    rows: Sequence[str],
    columns: Sequence[str],
    color_axis: Part,
    data: Callable[[], pd.DataFrame],
    *,
    row_names: ModuleNames = UNNAMED,
    column_names: ModuleNames | None = None,
    titles: tuple[str, str] = ("", ""),
) -> Chart:
    """Draw modules against anything, one panel a set: side by side if narrow, else stacked.

    With `column_names`, be they empty, the columns are modules too.
    """
    across = max(1, min(len(panels), 22 // max(len(columns), 3)))
    labels, longest = [plain(label, 32) for label in columns], max(map(len, columns))
    if column_names is not None:
        labels, longest = swatches(columns, column_names), longest + 3
    slanted = 0.71 * room_for_names(columns, column_names or UNNAMED)
    below = int(30 + 4.6 * min(32, longest) + slanted) + (20 if titles[0] else 0)
    left = max(room_for_names(rows, row_names), int(slanted))
    row_height = 22 if len(rows) < 30 else 15
    cell_width = 30 if len(columns) <= 40 else 18
    grid = Panels(len(panels), across, max(30, len(rows) * row_height), (0.02, below + 30))
    cell_look = {"xgap": 1, "ygap": 1, "textfont": {"size": 10 if len(columns) <= 22 else 9}}
    for at, (heading, trace) in enumerate(panels.items()):
        first = at % grid.columns == 0
        x = labelled_axis(labels, tickangle=-45, title={"text": plain(titles[0])}, fixedrange=True)
        y = labelled_axis(
            swatches(rows, row_names),
            downward=True,
            showticklabels=first,
            fixedrange=True,
            title={"text": plain(titles[1]) if first else ""},
        )
        bold = f"<b>{plain(heading, 40 if across == 1 else 18)}</b>" if heading else ""
        grid.add(at, bold, [trace | cell_look], x, y)
    bar_length = int(np.clip(grid.height + 20, 90, 180))
    return grid.chart(
        name,
        title,
        data,
        below=max(below, bar_length - grid.height),
        min_width=220 + left + max(cell_width * len(columns), 90) * grid.columns,
        max_width=240 + left + max(64 * len(columns), 130) * grid.columns,
        coloraxis=color_axis | {"colorbar": color_axis["colorbar"] | {"len": bar_length}},
        plot_bgcolor=BLANK,
    )
