"""Eigengene networks side by side: Figures 3 and 5 of Langfelder and Horvath (2007)."""

from collections.abc import Sequence
from typing import Annotated, Any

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
from cegn_dash.charts.chart import Chart, Panels, Part, axis, labelled_axis, plain, rule, swatch
from cegn_dash.charts.dendrogram import tree_line
from cegn_dash.charts.heatmap import cells
from cegn_dash.charts.scatter import scatter_by_set
from cegn_dash.charts.theme import ALERT, OUTLINE, PURPLES, color_axis
from cegn_dash.model.arrays import Floats
from cegn_dash.model.options import Names
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.colors import color_hex
from cegn_dash.modules.tree import leaf_order
from cegn_dash.results.result import Result
from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.stats.network_preservation import (
    eigengene_adjacency,
    preservation,
    scaled_connectivity,
)

_LINE_HEIGHT = 9
"""The fewest pixels in which a module's name can be read."""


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


@figure(Section.EIGENGENES, 20, example='result, sets=["Control"], traits=["weight"]')
def eigengene_networks(result: Result, *, sets: Sets = (), traits: Nodes = ()) -> Chart:
    """Draw each set's eigengene network, and its preservation in the other sets."""
    shown = chosen_sets(result, sets)
    return network_grid(networks_of(result, traits), shown).with_legend(
        "On the diagonal: each set's network. Below it: how well each pair is preserved. Above it: "
        "each module's preservation C, with ◇ for what shuffled modules would reach."
        * (len(shown) > 1),
        "In this figure the traits count as nodes, in C and D too." * bool(traits),
    )


def network_grid(networks: EigengeneNetworks, sets: Sequence[str]) -> Chart:
    """Draw adjacencies on the diagonal, preservation below it, and C with D above it."""
    count, nodes = len(sets), len(networks.colors)
    roomy = max(min(340, 60 * nodes + 100), _LINE_HEIGHT * nodes)
    side = {1: roomy, 2: roomy, 3: 270, 4: 200}.get(count, 140)
    grid = Panels(count**2, count, side, (0.11 / count, 46))
    for row, first in enumerate(sets):
        for column, second in enumerate(sets):
            x = _module_axis(networks, side, tickangle=-90, showticklabels=row == count - 1)
            y = _module_axis(networks, side, downward=True, showticklabels=column == 0)
            r, s = networks.correlations[first], networks.correlations[second]
            one, other = (plain(sets[at], side // 9) for at in sorted((row, column)))
            if row == column:
                title = f"<b>{plain(first, side // 7)}</b>"
                traces = [_square(networks, eigengene_adjacency(r))]
            elif row > column:
                title = f"{one}{' ' if count < 4 else '<br>'}and {other}"
                title = f"Preservation: {title}" if count == 2 else title
                traces = [_square(networks, preservation(r, s), coloraxis="coloraxis2")]
            else:
                found, chance = _pair_connectivity(networks, [first, second])
                title = f"<b>D = {found.mean():.2f}</b> (chance {chance.mean():.2f})"
                title = f"{one} and {other}<br>{title}" if count < 4 else title
                traces = _bars(networks, found, chance)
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
    return grid.chart(
        "eigengene-networks",
        "Eigengene networks and their preservation" if count > 1 else "Eigengene network",
        lambda: networks.edges[networks.edges["set"].isin(sets)],
        below=110 if side >= _LINE_HEIGHT * nodes else 30,
        min_width=int(count * side * 0.95) + 200,
        max_width=int(count * side * 1.2) + 200,
        coloraxis=color_axis("Adjacency (1 + r)/2", 0, 1, **bar),
        coloraxis2=_preservation_scale(networks, y=1 - 170 / grid.height, **bar),
    )


@figure(Section.EIGENGENES, 30)
def overall_preservation(result: Result, *, traits: Nodes = ()) -> Chart:
    """Draw the preservation across three or more sets at once (2007, equation 15)."""
    if len(result.sets) < 3:
        raise NothingToShow("This needs three sets", "For two, the eigengene networks show it.")
    networks = networks_of(result, traits)
    side = max(320, _LINE_HEIGHT * len(networks.colors))
    grid = Panels(2, 2, side)
    x = _module_axis(networks, side, tickangle=-90)
    y = _module_axis(networks, side, downward=True)
    grid.add(0, "Preservation", [_square(networks, networks.overall)], x, y)
    found = scaled_connectivity(networks.overall)
    grid.add(
        1,
        f"<b>D = {found.mean():.2f}</b>",
        _bars(networks, found, None),
        x,
        axis("C", range=[0, 1.02]),
    )
    return grid.chart(
        "preservation-in-all-sets",
        "Preservation across all sets",
        lambda: pd.DataFrame(
            networks.overall, pd.Index(networks.colors, name="color"), networks.colors
        ).reset_index(),
        below=110,
        min_width=2 * side + 200,
        max_width=int(2.4 * side) + 200,
        coloraxis=_preservation_scale(networks),
    )


@figure(Section.EIGENGENES, 10)
def meta_modules(result: Result, *, sets: Sets = (), traits: Nodes = ()) -> Chart:
    """Draw the eigengenes' tree in each set and the consensus, with meta-modules bracketed."""
    networks = networks_of(result, traits)
    shown = chosen_sets(result, sets) + [CONSENSUS] * (len(result.sets) > 1)
    nodes = len(networks.colors)
    grid = Panels(len(shown), 3 if nodes <= 22 else 2 if nodes <= 38 else 1, 190, (0.04, 135))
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
            (swatch(networks.colors[k]) for k in order),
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
        below=105,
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
    return scatter_by_set("module-pair", "Each sample's eigengenes", points)


def _module_axis(networks: EigengeneNetworks, pixels: int, **more: Any) -> Part:
    """Label the modules by name and colour or, where names do not fit, by colour alone."""
    names = networks.ordered_colors
    pitch = pixels / len(names)
    if pitch >= _LINE_HEIGHT:
        font = {"size": int(np.clip(pitch - 2, 8, 11))}
        return labelled_axis(map(swatch, names), tickfont=font, fixedrange=True, **more)
    # Ticks just beside the cells leave the cells' own positions free to be named on hover.
    return labelled_axis(
        (swatch(name, text=False) for name in names),
        tickvals=[at + 0.05 for at in range(len(names))],
        labelalias={str(at): plain(name) for at, name in enumerate(names)},
        tickfont={"size": max(4, int(pitch))},
        fixedrange=True,
        **more,
    )


def _preservation_scale(networks: EigengeneNetworks, **bar: Any) -> Part:
    lowest = min(0.8, np.floor(networks.overall.min() * 10) / 10)
    return color_axis("Preservation", lowest, 1, PURPLES, **bar)


def _pair_connectivity(networks: EigengeneNetworks, pair: list[str]) -> tuple[Floats, Floats]:
    """Return each module's C between two sets, and what chance would give."""
    table = networks.preservation
    rows = table[table["set"].isin(pair) & table["other_set"].isin(pair)]
    return rows["connectivity"].to_numpy(float), rows["baseline"].to_numpy(float)


def _square(networks: EigengeneNetworks, values: Floats, **more: str) -> Part:
    names = networks.ordered_colors
    link = {"link": "?module={y}&other={x}", "x": names, "y": names}
    return cells(values[np.ix_(networks.order, networks.order)], None, meta=link, **more)


def _bars(networks: EigengeneNetworks, found: Floats, chance: Floats | None) -> list[Part]:
    names = networks.ordered_colors
    outline = OUTLINE if len(names) < 30 else OUTLINE | {"width": 0.25}
    bars: Part = {
        "type": "bar",
        "y": found[networks.order].tolist(),
        "marker": {"color": [color_hex(name) for name in names], "line": outline},
        "hovertext": [plain(name) for name in names],
        "hovertemplate": "%{hovertext}: C = %{y:.3f}<extra></extra>",
        "meta": {"link": "module?module={i}", "i": names},
    }
    if chance is None:
        return [bars]
    marks = {
        "type": "scatter",
        "mode": "markers",
        "y": chance[networks.order].tolist(),
        "marker": {
            "symbol": "diamond",
            "size": 6 if len(names) < 40 else 4,
            "color": "white",
            "line": {"color": "black", "width": 0.7},
        },
        "hovertemplate": "By chance: %{y:.3f}<extra></extra>",
    }
    return [bars, marks]
