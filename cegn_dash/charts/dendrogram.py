"""A tree with bands of colour under its leaves, as R's `plotDendroAndColors`."""

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Part, axis, held_range, labelled_axis, packed, plain
from cegn_dash.charts.module_labels import UNNAMED, WHOLE, ModuleNames, module_label
from cegn_dash.charts.theme import ALERT, DIVERGING, ink_on
from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.modules.colors import color_hex
from cegn_dash.modules.tree import children, leaf_order

NAMED_LEAVES = 90
"""Leaves are named when no more than these are in view."""
BAND = 22
_BAND_SLOTS = 140
"""About as many letters as fit along a band on a small screen."""
_BAND_LETTER = 5.6
"""The pixels of a letter on a band."""
_FEWEST_LETTERS = 6
"""A module's name is left off a band that has room for fewer of its letters."""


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


def band(
    values: Array,
    row: int,
    label: str,
    palette: Callable[[str], str] = color_hex,
    names: ModuleNames = UNNAMED,
) -> Part:
    """Draw one row under the leaves: levels in their colours, or numbers from −1 to 1.

    A cell's `text` is its level, which a link can use. Modules' `names` show on hover.
    """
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
    codes, levels = pd.factorize(values)
    steps = [
        [(at + end) / len(levels), palette(level)]
        for at, level in enumerate(levels)
        for end in (0, 1)
    ]
    texts = {"text": [plain(level) for level in levels]}
    if names:
        texts["hovertext"] = [module_label(level, names, WHOLE) for level in levels]
    return trace | {
        "z": packed([codes], "u1" if len(levels) < 256 else "u4"),
        "zmin": -0.5,
        "zmax": len(levels) - 0.5,
        "colorscale": steps,
        **{key: [np.array(own, object)[codes].tolist()] for key, own in texts.items()},
        "hovertemplate": f"{label}: %{{{'hovertext' if names else 'text'}}}<extra></extra>",
    }


def band_names(
    values: Array,
    row: int,
    view: tuple[int, int],
    palette: Callable[[str], str] = color_hex,
    names: ModuleNames = UNNAMED,
) -> list[Part]:
    """Write on a band the name of each stretch that has room for it, despite some stray leaves."""
    first, last = view
    codes, levels = pd.factorize(values[first : last + 1])
    slots = np.array_split(codes, min(_BAND_SLOTS, len(codes)))
    labels, start = [], first
    for code, run in groupby(slots, key=lambda slot: np.bincount(slot).argmax()):
        level, leaves = levels[code], sum(map(len, run))
        spare = int(_BAND_SLOTS * leaves / len(codes)) - len(level) - 1
        if level and spare >= 0:
            place = {"x": start + (leaves - 1) / 2, "y": row, "xref": "x", "yref": "y2"}
            font = {"size": 10, "color": ink_on(palette(level))}
            look = {"font": font, "bgcolor": palette(level), "borderpad": 0, "showarrow": False}
            labels.append({"text": _within(level, names, spare), **place, **look})
        start += leaves
    return labels


def _within(level: str, names: ModuleNames, spare: int) -> str:
    """Return a level with as much of its name as fits into some `spare` letters."""
    letters = spare - len(" ()")
    fits = level in names and letters >= min(len(names[level]), _FEWEST_LETTERS)
    return module_label(level, names, letters) if fits else plain(level)


def band_width(labels: Sequence[Part], view: tuple[int, int]) -> int:
    """Return the fewest pixels along which one band's `band_names` keep clear of each other."""
    first, last = view
    spans = [(label["x"], len(html.unescape(label["text"])) + 1) for label in labels]
    spans = [(first - 0.5, 0), *spans, (last + 0.5, 0)]
    densest = max(
        (one + other) / 2 / (right - left) for (left, one), (right, other) in pairwise(spans)
    )
    return int(_BAND_LETTER * densest * (last - first + 1))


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
    band_modules: Mapping[str, ModuleNames] | None = None,
    view: tuple[int, int] | None = None,
    palette: Callable[[str], str] = color_hex,
    tree_height: int = 300,
    named: int = NAMED_LEAVES,
) -> Chart:
    """Draw a tree over its bands.

    `leaves` names the leaves at given positions of the input. A click on the band `linked` opens a
    module, and `view` is the range of leaves shown. `band_modules` has the names of the modules
    of some bands.
    """
    order = leaf_order(tree)
    first, last = view or (0, len(order) - 1)
    traces, written, widths = [tree_line(tree)], [], [0]
    for row, (label, values) in enumerate(bands.items()):
        link = {"meta": {"link": "module?module={text}"}} if label == linked else {}
        own = (band_modules or {}).get(label, UNNAMED)
        traces.append(band(values[order], row, plain(label), palette, own) | link)
        if values.dtype.kind != "f":
            labels = band_names(values[order], row, (first, last), palette, own)
            written += labels
            widths.append(band_width(labels, (first, last)))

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

    widths.append(len(names) * (8 if len(names) >= 100 else 9))
    margins = 30 + max(60, 7 * min(26, max(map(len, bands), default=0)))
    return Chart(name, title, traces, layout, data, max(widths) + margins)
