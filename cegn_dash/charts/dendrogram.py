"""A tree with bands of colour under its leaves, as R's `plotDendroAndColors`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Part, axis, held_range, labelled_axis, packed, plain
from cegn_dash.charts.theme import ALERT, DIVERGING, ink_on
from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.modules.colors import color_hex
from cegn_dash.modules.tree import children, leaf_order

NAMED_LEAVES = 90
"""Leaves are named when no more than these are in view."""
BAND = 22
_BAND_SLOTS = 140
"""About as many letters as fit along a band on a small screen."""


def tree_line(tree: Floats, *, hang: float | None = 0.04) -> Part:
    """Draw a tree as one stepped line that retraces its branches, which is fast at any size.

    Leaves hang a share of the tree's height below their merge, or reach 0 if `hang` is None.
    """
    leaves, pairs = len(tree) + 1, children(tree)
    x = np.argsort(leaf_order(tree)).tolist()
    y = [0.0] * leaves + tree[:, 2].tolist()
    drop = (hang or 0) * (np.ptp(tree[:, 2]) or 0.1) if pairs else 0
    for node, pair in enumerate(pairs, leaves):
        x.append((x[pair[0]] + x[pair[1]]) / 2)
        for child in pair:
            if child < leaves and hang is not None:
                y[child] = y[node] - drop
    points = []
    waiting = [(2 * leaves - 2, -1)]
    while waiting:
        node, parent = waiting.pop()
        points.append((x[node], y[node if parent < 0 else parent]))
        if parent < 0 and node >= leaves:
            first, second = pairs[node - leaves]
            waiting += [(second, node), (second, -1), (first, node), (first, -1)]
    across, up = np.array(points).T
    line = {"width": 0.6 if leaves > 500 else 1.2, "shape": "hv", "simplify": False}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": packed(across),
        "y": packed(up, "f8"),
        "line": line,
        "hoverinfo": "skip",
    }


def cut_line(height: float) -> Part:
    """Return the line of a cut."""
    line = {"color": ALERT, "width": 1.5, "dash": "dash"}
    ends = {"xref": "paper", "x0": 0, "x1": 1}
    return {"type": "line", "yref": "y", "y0": height, "y1": height, "line": line, **ends}


def draggable(chart: Chart, option: str) -> Chart:
    """Return a dendrogram whose cut sets an option when it is dragged.

    The line's ends are out of reach, lest it tilt. They are given in leaves, since Plotly then
    clips the line to the panel.
    """
    left, right = chart.layout["xaxis"]["range"]
    ends = {"xref": "x", "x0": left - 3 * (right - left), "x1": right + 3 * (right - left)}
    lines = [cut | ends | {"line": cut["line"] | {"width": 2.5}} for cut in chart.layout["shapes"]]
    meta = chart.layout["meta"] | {"drags": option}
    return replace(chart, layout=chart.layout | {"shapes": lines, "meta": meta})


def band(values: Array, row: int, label: str, palette: Callable[[str], str] = color_hex) -> Part:
    """Draw one row under the leaves: names in their colours, or numbers from −1 to 1."""
    trace = {
        "type": "heatmap",
        "y0": row,
        "dy": 1,
        "yaxis": "y2",
        "ygap": 2,
        "showscale": False,
        "hoverongaps": False,
    }
    if values.dtype.kind == "f":
        scale = {"zmin": -1, "zmax": 1, "colorscale": DIVERGING}
        return (
            trace
            | scale
            | {"z": packed([values]), "hovertemplate": f"{label}: %{{z:.2f}}<extra></extra>"}
        )
    codes, names = pd.factorize(values)
    steps = [
        [(at + end) / len(names), palette(name)] for at, name in enumerate(names) for end in (0, 1)
    ]
    return trace | {
        "z": packed([codes], "u1" if len(names) < 256 else "u4"),
        "zmin": -0.5,
        "zmax": len(names) - 0.5,
        "colorscale": steps,
        "text": [np.array([plain(name) for name in names], object)[codes].tolist()],
        "hovertemplate": f"{label}: %{{text}}<extra></extra>",
    }


def band_names(
    names: Array, row: int, view: tuple[int, int], palette: Callable[[str], str] = color_hex
) -> list[Part]:
    """Write on a band the name of each stretch that has room for it, despite some stray leaves."""
    first, last = view
    codes, levels = pd.factorize(names[first : last + 1])
    slots = np.array_split(codes, min(_BAND_SLOTS, len(codes)))
    labels, start = [], first
    for code, run in groupby(slots, key=lambda slot: np.bincount(slot).argmax()):
        name, leaves = levels[code], sum(map(len, run))
        if name and len(name) + 1 <= _BAND_SLOTS * leaves / len(codes):
            place = {"x": start + (leaves - 1) / 2, "y": row, "xref": "x", "yref": "y2"}
            font = {"size": 10, "color": ink_on(palette(name))}
            look = {"font": font, "bgcolor": palette(name), "borderpad": 0, "showarrow": False}
            labels.append({"text": plain(name), **place, **look})
        start += leaves
    return labels


def dendrogram(
    name: str,
    title: str,
    tree: Floats,
    leaves: Callable[[Ints], Sequence[str]],
    bands: Mapping[str, Array],
    *,
    height_title: str,
    cut: float | None = None,
    linked: str | None = None,
    view: tuple[int, int] | None = None,
    palette: Callable[[str], str] = color_hex,
    tree_height: int = 300,
    named: int = NAMED_LEAVES,
) -> Chart:
    """Draw a tree over its bands.

    `leaves` names the leaves at given positions of the input. A click on the band `linked` opens a
    module, and `view` is the range of leaves shown.
    """
    order = leaf_order(tree)
    first, last = view or (0, len(order) - 1)
    traces, written = [tree_line(tree)], []
    for row, (label, values) in enumerate(bands.items()):
        link = {"meta": {"link": "module?module={text}"}} if label == linked else {}
        traces.append(band(values[order], row, plain(label), palette) | link)
        if values.dtype.kind != "f":
            written += band_names(values[order], row, (first, last), palette)

    shown = np.arange(first, last + 1) if last - first < named else np.empty(0, int)
    names = [plain(text, 26) for text in leaves(order[shown])]
    below = 20 + 5.5 * max(map(len, names), default=0)
    tall = tree_height + BAND * len(bands)
    low, high = (float(tree[0, 2]), float(tree[-1, 2])) if len(tree) else (0.0, 1.0)
    low, high = min(low, low if cut is None else cut), max(high, cut or 0)
    room = 0.06 * (high - low or 0.1)
    heights = [low - room, high + room]
    ticks = {
        "tickvals": shown.tolist(),
        "ticktext": names,
        "tickangle": -90,
        "tickfont": {"size": 10 if len(names) < 100 else 8},
    }
    layout = {
        "height": tall + 30 + below,
        "margin": {"t": 30, "b": below, "l": 70},
        "xaxis": labelled_axis([], anchor="y2" if bands else "y")
        | ticks
        | held_range(first - 0.5, last + 0.5)
        | {"minallowed": -0.5, "maxallowed": len(order) - 0.5},
        "yaxis": axis(
            height_title,
            domain=[min(1 - (tree_height - 6) / tall, 1), 1],
            range=heights,
            showgrid=False,
        ),
        "yaxis2": labelled_axis(
            (plain(label, 26) for label in bands),
            downward=True,
            domain=[0, max(1 - tree_height / tall, 1e-3)],
            fixedrange=True,
            ticklabelstandoff=6,
            visible=bool(bands),
        ),
        "annotations": written,
        "shapes": [] if cut is None else [cut_line(cut)],
        "editrevision": str(cut),  # A new cut undoes any sideways drag of the line.
        "meta": {"heights": heights},
    }

    def data() -> pd.DataFrame:
        columns = {label: values[order] for label, values in bands.items()}
        return pd.DataFrame({"leaf": list(leaves(order))} | columns)

    crowded = view is None and len(names) > NAMED_LEAVES
    return Chart(name, title, traces, layout, data, 8 * len(names) + 160 if crowded else 0)
