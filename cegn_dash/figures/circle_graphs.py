"""Small networks as nodes on a circle."""

import html
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.catalogue.choices import (
    Module,
    Sets,
    chosen_module,
    chosen_sets,
)
from cegn_dash.catalogue.figures import Section, each_module, figure
from cegn_dash.charts.chart import Chart, Panels, Part, packed, plain
from cegn_dash.charts.module_labels import UNNAMED, WHOLE, ModuleNames, module_label
from cegn_dash.charts.theme import MUTED, OUTLINE
from cegn_dash.figures.eigengene_networks import Nodes, networks_of
from cegn_dash.figures.network_parts import node_kinds
from cegn_dash.model.arrays import Floats
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.colors import color_hex
from cegn_dash.network.triangle import as_square
from cegn_dash.results.result import Result
from cegn_dash.stats.eigengene_networks import EigengeneNetworks

HUBS = 25
LEAST_CORRELATION = 0.4
_LINK_WIDTHS = (0.7, 1.1, 1.7, 2.5)
_POSITIVE, _NEGATIVE = "#e0453a", "#3b8fd0"
"""The links' colours: lighter than a heatmap's, so that thin lines show on a dark ground too."""


class _Nodes(NamedTuple):
    """Some nodes of a circle that a click treats alike."""

    places: list[int]
    color: str | list[str]
    link: Part


@figure(Section.EIGENGENES, 40, modules=["node", "other"])
def eigengene_graph(result: Result, *, sets: Sets = (), traits: Nodes = ()) -> Chart:
    """Draw the modules of each set on a circle, linked where their eigengenes correlate."""
    chart = correlation_circles(
        networks_of(result, traits), chosen_sets(result, sets), result.names
    )
    return chart.with_legend("Red is positive, blue negative and thicker stronger.")


def correlation_circles(
    networks: EigengeneNetworks, sets: Sequence[str], names: ModuleNames = UNNAMED
) -> Chart:
    """Link the nodes whose eigengenes correlate: red for positive, blue for negative."""
    order, labels = networks.order, networks.ordered_colors
    weights = {}
    for name in sets:
        r = networks.correlations[name][np.ix_(order, order)]
        weights[name] = np.where(abs(r) >= LEAST_CORRELATION, r, 0)
    nodes = [
        _Nodes(places, [color_hex(labels[at]) for at in places], link)
        for places, link in node_kinds(networks)
    ]
    title = f"Modules whose eigengenes correlate by {LEAST_CORRELATION} or more"
    return _circles("eigengene-graph", title, labels, weights, nodes, _POSITIVE, names)


@figure(Section.EACH_MODULE, 20, each_module, example='result, module="blue"')
def hub_graph(result: Result, *, module: Module = None) -> Chart:
    """Draw a module's top hubs on a circle, linked by their strongest topological overlaps."""
    color = chosen_module(result, module)
    name = CONSENSUS if len(result.sets) > 1 else result.sets[0]
    top = result.membership.ranked(color)[:HUBS]
    triangle = result.gene_networks.tom_among(result.prepared.genes.get_indexer(top.index))[name]
    least = np.sort(triangle)[-3 * len(top) :][0]
    weights = as_square(np.where(triangle >= least, triangle, 0), 0)
    symbols = [result.prepared.symbols[gene] or gene for gene in top.index]
    link = {"link": "?gene={i}", "i": list(top.index)}
    nodes = [_Nodes(list(range(len(top))), color_hex(color), link)]
    title = f"The top {len(top)} hubs of {result.title(color)} and their strongest links ({name})"
    return _circles("hub-graph", title, symbols, {"": weights}, nodes, MUTED)


def _circles(
    name: str,
    title: str,
    labels: Sequence[str],
    weights: Mapping[str, Floats],
    nodes: Sequence[_Nodes],
    positive: str,
    names: ModuleNames = UNNAMED,
) -> Chart:
    """Draw one circle for each matrix of weights, with one scale of thickness for all."""
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(labels)) / len(labels)
    i, j = np.triu_indices(len(labels), 1)
    strengths = abs(np.concatenate([matrix[i, j] for matrix in weights.values()]))
    weakest = strengths[strengths > 0].min(initial=strengths.max())
    grades = np.linspace(weakest, strengths.max(), len(_LINK_WIDTHS), endpoint=False)
    texts = [
        module_label(label, names, 18) if label in names else plain(label, 18) for label in labels
    ]
    few = len(labels) < 40
    points = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": np.cos(angles[places]).tolist(),
            "y": np.sin(angles[places]).tolist(),
            "hovertext": [module_label(labels[at], names, WHOLE) for at in places],
            "hoverinfo": "text",
            "marker": {"color": color, "size": 13 if few else 10, "line": OUTLINE},
            "meta": link,
        }
        for places, color, link in nodes
    ]
    radius = 115 if few else 2.2 * len(labels) + 15
    side = int(2 * (radius + 16 + 6 * max(len(html.unescape(text)) for text in texts)))
    reach = side / 2 / radius
    hidden = {"visible": False, "fixedrange": True, "range": [-reach, reach]}
    across = 3 if side <= 400 and len(weights) != 4 else 1 if names and side > 500 else 2
    grid = Panels(len(weights), across, side, (0.01, 40))
    squeezed = 1 if names else 0.9 if len(weights) == 1 else 0.8
    for at, (heading, matrix) in enumerate(weights.items()):
        links = _links(angles, matrix, grades, positive)
        square = {"scaleanchor": f"x{at + 1}" if at else "x"}
        bold = f"<b>{plain(heading)}</b>" if heading else ""
        on = grid.add(at, bold, [*links, *points], hidden, hidden | square)
        grid.layout["annotations"] += [
            _spoke(text, angle, on) for text, angle in zip(texts, angles.tolist(), strict=True)
        ]

    def data() -> pd.DataFrame:
        ends = np.array(labels, object)
        tables = [
            pd.DataFrame({"set": key, "node": ends[i], "other": ends[j], "weight": w[i, j]})
            for key, w in weights.items()
        ]
        return pd.concat(tables).query("weight != 0")

    return grid.chart(
        name,
        title,
        data,
        min_width=int(squeezed * side * grid.columns),
        margin={"l": 0, "r": 0, "t": 30 if any(weights) else 0, "b": 0},
        height=grid.height + (30 if any(weights) else 0),
    )


def _links(angles: Floats, weights: Floats, grades: Floats, positive: str) -> list[Part]:
    """Return one trace for each sign and thickness. `grades` are the least weight of each."""
    i, j = np.triu_indices(len(angles), 1)
    signed_grades = np.digitize(abs(weights[i, j]), grades) * np.sign(weights[i, j]).astype(int)
    traces = []
    for grade in sorted(set(signed_grades.tolist()) - {0}, key=abs):
        chosen = signed_grades == grade
        gaps = np.full(chosen.sum(), np.nan)
        path = np.column_stack([angles[i[chosen]], angles[j[chosen]], gaps]).ravel()
        color = positive if grade > 0 else _NEGATIVE
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": packed(np.cos(path)),
                "y": packed(np.sin(path)),
                "line": {"color": color, "width": _LINK_WIDTHS[abs(grade) - 1]},
                "opacity": 0.8,
                "hoverinfo": "skip",
            }
        )
    return traces


def _spoke(text: str, angle: float, on: str) -> Part:
    """Return a label that points away from the centre and is never upside down."""
    x, y = math.cos(angle), math.sin(angle)
    right, up = (1 if x >= 0 else -1), (1 if y >= 0 else -1)
    gap, half_height = 9, 7
    # Plotly anchors a corner of the box around the turned text, not the middle of the text's end.
    return {
        "text": text,
        "x": x,
        "y": y,
        "xref": f"x{on}",
        "yref": f"y{on}",
        "xanchor": "left" if right > 0 else "right",
        "yanchor": "bottom" if up > 0 else "top",
        "xshift": gap * x - right * half_height * abs(y),
        "yshift": gap * y - up * half_height * abs(x),
        "textangle": -math.degrees(math.atan2(right * y, right * x)),
        "borderpad": 0,
        "font": {"size": 10},
        "showarrow": False,
    }
