"""Eigengene networks side by side: Figures 3 and 5 of Langfelder and Horvath (2007)."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import (
    Sets,
    chosen_sets,
    one_of,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.catalogue.naming import PAIR
from cegn_dash.charts.chart import Chart, Panels, Part, axis, labelled_axis, plain, rule
from cegn_dash.charts.dendrogram import tree_line
from cegn_dash.charts.module_labels import (
    UNNAMED,
    ModuleNames,
    module_label,
    room_for_names,
    swatches,
)
from cegn_dash.charts.scatter import scatter_by_set
from cegn_dash.charts.theme import ALERT, color_axis
from cegn_dash.figures.network_numbers import grid_numbers, overall_numbers, pair_connectivity
from cegn_dash.figures.network_parts import (
    LINE_HEIGHT,
    connectivity_bars,
    module_axis,
    node_cells,
    preservation_scale,
)
from cegn_dash.model.options import Names
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.tree import leaf_order
from cegn_dash.results.result import Result
from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.stats.network_preservation import (
    eigengene_adjacency,
    preservation,
    scaled_connectivity,
)

Nodes = Annotated[Names, Field(description="Traits that join the modules as further nodes.")]


def networks_of(result: Result, traits: Sequence[str]) -> EigengeneNetworks:
    """Return a result's eigengene networks, with some traits as nodes."""
    if len(result.colors) < 2:
        found = "one" if result.colors else "none"
        raise NothingToShow(
            "There is no network to show",
            f"A network of eigengenes needs two modules, and this cut gives {found}.",
        )
    return result.comparisons.as_nodes(result.networks, traits)


@figure(Section.EIGENGENES, 20, example='result, sets=["Control"], traits=["weight"]', modules=PAIR)
def eigengene_networks(result: Result, *, sets: Sets = (), traits: Nodes = ()) -> Chart:
    """Draw each set's eigengene network, and its preservation in the other sets."""
    shown = chosen_sets(result, sets)
    return network_grid(networks_of(result, traits), shown, result.names).with_legend(
        "On the diagonal: each set's network. Below it: how well each pair is preserved. Above it: "
        "each module's preservation C, with ◇ for what shuffled modules would reach."
        * (len(shown) > 1),
        "In this figure the traits count as nodes, in C and D too." * bool(traits),
    )


def network_grid(
    networks: EigengeneNetworks, sets: Sequence[str], names: ModuleNames = UNNAMED
) -> Chart:
    """Draw adjacencies on the diagonal, preservation below it, and C with D above it."""
    count, nodes = len(sets), len(networks.colors)
    roomy = max(min(340, 60 * nodes + 100), LINE_HEIGHT * nodes)
    side = {1: roomy, 2: roomy, 3: 270, 4: 200}.get(count, 140)
    grid = Panels(count**2, count, side, (0.11 / count, 46))
    for row, first in enumerate(sets):
        for column, second in enumerate(sets):
            x = module_axis(networks, names, side, tickangle=-90, showticklabels=row == count - 1)
            y = module_axis(networks, names, side, downward=True, showticklabels=column == 0)
            r, s = networks.correlations[first], networks.correlations[second]
            one, other = (plain(sets[at], side // 9) for at in sorted((row, column)))
            if row == column:
                title = f"<b>{plain(first, side // 7)}</b>"
                traces = [node_cells(networks, eigengene_adjacency(r))]
            elif row > column:
                title = f"{one}{' ' if count < 4 else '<br>'}and {other}"
                title = f"Preservation: {title}" if count == 2 else title
                traces = [node_cells(networks, preservation(r, s), coloraxis="coloraxis2")]
            else:
                found, chance = pair_connectivity(networks, [first, second])
                title = f"<b>D = {found.mean():.2f}</b> (chance {chance.mean():.2f})"
                title = f"{one} and {other}<br>{title}" if count < 4 else title
                traces = connectivity_bars(networks, names, found, chance)
                # With more sets the gaps are too narrow for numbers, which go to the far side.
                y = axis(
                    range=[0, 1.02],
                    side="left" if count == 2 else "right",
                    showticklabels=column == count - 1,
                    tickfont={"size": 10},
                    fixedrange=True,
                )
            grid.add(row * count + column, title, traces, x, y)
    for heading in grid.layout["annotations"]:
        heading["font"] = {"size": 12 if count < 5 else 10}
    bar: Part = {"len": 150, "xpad": 14 if count > 2 else 4}
    worded = side >= LINE_HEIGHT * nodes
    room = room_for_names(networks.colors, names) * worded
    return grid.chart(
        "eigengene-networks",
        "Eigengene networks and their preservation" if count > 1 else "Eigengene network",
        lambda: grid_numbers(networks, sets),
        below=110 + room if worded else 30,
        barmode="overlay",
        min_width=int(count * side * 0.95) + 200 + room,
        max_width=int(count * side * 1.2) + 200 + room,
        coloraxis=color_axis("Adjacency (1 + r)/2", 0, 1, **bar),
        coloraxis2=preservation_scale(networks, y=1 - 170 / grid.height, **bar),
    )


@figure(Section.EIGENGENES, 30, modules=PAIR)
def overall_preservation(result: Result, *, traits: Nodes = ()) -> Chart:
    """Draw the preservation across three or more sets at once (2007, equation 15)."""
    if len(result.sets) < 3:
        raise NothingToShow("This needs three sets", "For two, the eigengene networks show it.")
    networks, names = networks_of(result, traits), result.names
    room = room_for_names(networks.colors, names)
    side = max(320, LINE_HEIGHT * len(networks.colors))
    grid = Panels(2, 2, side)
    x = module_axis(networks, names, side, tickangle=-90)
    y = module_axis(networks, names, side, downward=True)
    grid.add(0, "Preservation", [node_cells(networks, networks.overall)], x, y)
    found = scaled_connectivity(networks.overall)
    grid.add(
        1,
        f"<b>D = {found.mean():.2f}</b>",
        connectivity_bars(networks, names, found, None),
        x,
        axis("C", range=[0, 1.02]),
    )
    return grid.chart(
        "preservation-in-all-sets",
        "Preservation across all sets",
        lambda: overall_numbers(networks),
        below=110 + room,
        barmode="overlay",
        min_width=2 * side + 200 + room,
        max_width=int(2.4 * side) + 200 + room,
        coloraxis=preservation_scale(networks),
    )


@figure(Section.EIGENGENES, 10)
def meta_modules(result: Result, *, sets: Sets = (), traits: Nodes = ()) -> Chart:
    """Draw the eigengenes' tree in each set and the consensus, with meta-modules bracketed."""
    networks = networks_of(result, traits)
    shown = chosen_sets(result, sets) + [CONSENSUS] * (len(result.sets) > 1)
    nodes, room = len(networks.colors), room_for_names(networks.colors, result.names)
    grid = Panels(
        len(shown), 3 if nodes <= 22 else 2 if nodes <= 38 else 1, 190, (0.04, 135 + room)
    )
    top = max(networks.meta_cut_height, *(networks.trees[name][-1, 2] for name in shown)) * 1.05
    for at, name in enumerate(shown):
        order = leaf_order(networks.trees[name])
        meta = networks.meta_modules[name][order]
        brackets = [
            {
                "type": "scatter",
                "mode": "lines+markers+text",
                "x": [float(ends[0]) - 0.35, float(ends.mean()), float(ends[-1]) + 0.35],
                "y": [-0.03 * top] * 3,
                "text": ["", f"M{number}", ""],
                "textposition": "bottom center",
                "marker": {"size": 4, "opacity": 0},  # It sets the text off from the line.
                "textfont": {"size": 9},
                "line": {"width": 3},
                "hoverinfo": "skip",
            }
            for number in range(1, meta.max() + 1)
            for ends in [np.flatnonzero(meta == number)]
        ]
        x = labelled_axis(
            swatches((networks.colors[k] for k in order), result.names),
            tickangle=-90,
            tickfont={"size": 10},
            fixedrange=True,
        )
        y = axis(
            "(1 − r)/2" * (at % grid.columns == 0),
            range=[-0.15 * top, top],
            showgrid=False,
            fixedrange=True,
            showticklabels=at % grid.columns == 0,
        )
        on = grid.add(
            at,
            f"<b>{plain(name)}</b>",
            [tree_line(networks.trees[name], hang=None), *brackets],
            x,
            y,
        )
        grid.layout["shapes"].append(
            rule(networks.meta_cut_height, on=on, line={"color": ALERT, "dash": "dash", "width": 1})
        )
    return grid.chart(
        "meta-modules",
        "Eigengene trees and meta-modules",
        lambda: pd.DataFrame(
            {"color": networks.colors} | {name: networks.meta_modules[name] for name in shown}
        ),
        below=105 + room,
        min_width=11 * nodes * grid.columns + 90,
        max_width=max(300, 40 * nodes) * grid.columns + 90,
    ).with_legend(
        "Modules that join below the dashed line form a meta-module: M1, M2 and so on, numbered "
        "within each tree."
    )


Pair = Annotated[
    tuple[str, str] | None,
    Field(description="Two modules or traits; by default, the two largest modules."),
]


@figure(example='result, pair=("turquoise", "blue")')
def module_pair(result: Result, *, pair: Pair = None, traits: Nodes = ()) -> Chart:
    """Draw two modules' eigengenes against each other in each set."""
    networks = networks_of(result, traits)
    names = [one_of(name, networks.colors, "pair", "a node") for name in pair or result.colors[:2]]
    rows = [networks.colors.index(name) for name in names]
    points = {
        name: pd.DataFrame(values[rows].T, result.prepared.sets[name].columns, names)
        for name, values in networks.eigengenes.items()
    }
    titles = {name: module_label(name, result.names, 18) for name in names}
    return scatter_by_set("module-pair", "Each sample's eigengenes", points, titles=titles)
