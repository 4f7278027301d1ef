"""The axes, cells, bars and links that the figures of eigengene networks share."""

from typing import Any

import numpy as np

from cegn_dash.charts.chart import Part, labelled_axis
from cegn_dash.charts.heatmap import cells
from cegn_dash.charts.module_labels import WHOLE, ModuleNames, module_label, square, swatches
from cegn_dash.charts.theme import OUTLINE, PURPLES, color_axis
from cegn_dash.model.arrays import Floats
from cegn_dash.modules.colors import color_hex
from cegn_dash.stats.eigengene_networks import EigengeneNetworks

LINE_HEIGHT = 9
"""The fewest pixels in which a module's label can be read."""


def node_kinds(networks: EigengeneNetworks) -> list[tuple[list[int], Part]]:
    """Return the places of the modules in `ordered_colors` and of any traits, with their links."""
    nodes, traits = networks.ordered_colors, networks.traits
    links = {
        "module?module={i}": {at: node for at, node in enumerate(nodes) if node not in traits},
        "traits?show={i}": {at: traits[node] for at, node in enumerate(nodes) if node in traits},
    }
    return [(list(own), {"link": link, "i": [*own.values()]}) for link, own in links.items() if own]


def module_axis(networks: EigengeneNetworks, names: ModuleNames, pixels: int, **more: Any) -> Part:
    """Label the modules in words and by a square or, where words do not fit, by that alone."""
    nodes = networks.ordered_colors
    pitch = pixels / len(nodes)
    if pitch >= LINE_HEIGHT:
        font = {"size": int(np.clip(pitch - 2, 8, 11))}
        return labelled_axis(swatches(nodes, names), tickfont=font, fixedrange=True, **more)
    # Ticks just beside the cells leave the cells' own positions free to be named on hover.
    return labelled_axis(
        map(square, nodes),
        tickvals=[at + 0.05 for at in range(len(nodes))],
        labelalias={str(at): module_label(node, names) for at, node in enumerate(nodes)},
        tickfont={"size": max(4, int(pitch))},
        fixedrange=True,
        **more,
    )


def preservation_scale(networks: EigengeneNetworks, **bar: Any) -> Part:
    """Return the colour scale of preservation."""
    lowest = min(0.8, np.floor(networks.overall.min() * 10) / 10)
    return color_axis("Preservation", lowest, 1, PURPLES, **bar)


def node_cells(networks: EigengeneNetworks, values: Floats, **more: str) -> Part:
    """Return a heatmap of nodes × nodes, in which a click chooses a pair."""
    nodes = networks.ordered_colors
    link = {"link": "?module={y}&other={x}", "x": nodes, "y": nodes}
    return cells(values[np.ix_(networks.order, networks.order)], None, meta=link, **more)


def connectivity_bars(
    networks: EigengeneNetworks, names: ModuleNames, found: Floats, chance: Floats | None
) -> list[Part]:
    """Return a bar for each node's C, and marks for chance. The layout must overlay its bars."""
    nodes = networks.ordered_colors
    outline = OUTLINE if len(nodes) < 30 else OUTLINE | {"width": 0.25}
    bars: list[Part] = [
        {
            "type": "bar",
            "x": places,
            "y": found[networks.order[places]].tolist(),
            "width": 0.8,
            "marker": {"color": [color_hex(nodes[at]) for at in places], "line": outline},
            "hovertext": [module_label(nodes[at], names, WHOLE) for at in places],
            "hovertemplate": "%{hovertext}: C = %{y:.3f}<extra></extra>",
            "meta": link,
        }
        for places, link in node_kinds(networks)
    ]
    if chance is None:
        return bars
    marks = {
        "type": "scatter",
        "mode": "markers",
        "y": chance[networks.order].tolist(),
        "marker": {
            "symbol": "diamond",
            "size": 6 if len(nodes) < 40 else 4,
            "color": "white",
            "line": {"color": "black", "width": 0.7},
        },
        "hovertemplate": "By chance: %{y:.3f}<extra></extra>",
    }
    return [*bars, marks]
