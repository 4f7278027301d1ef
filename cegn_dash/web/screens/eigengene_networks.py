"""The Eigengene networks screen: how the modules relate, and how that differs between sets."""

from functools import partial
from typing import NamedTuple

import pandas as pd

from cegn_dash.catalogue.choices import chosen_sets
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.figures import eigengene_networks as figures
from cegn_dash.figures.circle_graphs import eigengene_graph
from cegn_dash.figures.legends import allowances
from cegn_dash.model.thresholds import SETS_SHOWN
from cegn_dash.tables import eigengene_networks as tables
from cegn_dash.web.components.catalogued import figure_card, table_card, table_link
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, module_column
from cegn_dash.web.components.parts import (
    Node,
    columns,
    dialog,
    empty,
    heading,
    link_button,
    picker,
    row,
    stats,
    tabs,
)
from cegn_dash.web.context import ScreenContext


class _Shown(NamedTuple):
    """The sets on screen, and the traits that stand among the modules."""

    sets: tuple[str, ...]
    traits: tuple[str, ...]


def render(context: ScreenContext) -> list[Node]:
    """Show each set's network of eigengenes, and how well it is preserved in the others."""
    result = context.result
    question = (
        "What differs between sets?" if len(result.sets) > 1 else "How do the modules relate?"
    )
    onward = link_button("Next: Traits", context.link("traits"), main=True)
    try:
        figures.networks_of(result, ())
    except NothingToShow as reason:
        back = link_button("Try another cut", context.link("modules"))
        return [
            heading("Eigengene networks", question, onward),
            empty(reason.cause, reason.remedy, back),
        ]

    varying = result.comparisons.possible_nodes
    shown = _Shown(
        tuple(chosen_sets(result, context.several("sets", result.sets))),
        tuple(context.several("nodes", varying)),
    )
    panels = {"heatmaps": "Heatmaps", "trees": "Trees and meta-modules", "graph": "Graph"}
    panels |= {"pairs": "Pairs that differ"} if len(result.sets) > 1 else {}
    chosen = context.choice("panel", list(panels))
    panel = {"heatmaps": _heatmaps, "trees": _trees, "graph": _graph, "pairs": _pairs}[chosen]
    takes_traits = varying and chosen != "pairs"
    headline = {}
    if len(result.sets) == 2:
        [(_, _, density, chance)] = result.networks.density.itertuples(index=False)
        headline = {"Preservation D": f"{density:.3f}", "D by chance": f"{chance:.3f}"}
    elif len(result.sets) > 2:
        headline = {"D across all sets": f"{result.networks.overall_density:.3f}"}
    return [
        heading("Eigengene networks", question, stats(headline), onward),
        row(
            tabs(context, "panel", panels, "What to show"),
            picker(context, "sets", result.sets, f"Sets shown (up to {SETS_SHOWN})", many=True)
            if len(result.sets) > 2
            else None,
            picker(context, "nodes", varying, "Add traits as nodes", many=True)
            if takes_traits
            else None,
        ),
        *panel(context, shown),
        _scatter(context, shown),
    ]


def _heatmaps(context: ScreenContext, shown: _Shown) -> list[Node]:
    density_columns = {
        "set": Column("Set"),
        "eigengene_density": Column("Density", "exact", help="The mean of (1 + r)/2"),
        "absolute_density": Column("Mean |r|", "exact"),
    }
    pair_columns = {
        "set": Column("Set"),
        "other_set": Column("Other set"),
        "density": Column("D", "exact"),
        "baseline": Column("By chance", "exact"),
    }
    several = len(context.result.sets) > 1
    return [
        figure_card(
            context,
            partial(figures.eigengene_networks, **shown._asdict()),
            about="Click a cell to see that pair's samples.",
        ),
        figure_card(
            context, partial(figures.overall_preservation, traits=shown.traits), optional=True
        ),
        columns(
            table_card(
                context,
                "Density of each network",
                tables.network_density,
                density_columns,
                tools=[table_link(context, "All pairs", tables.eigengene_network)],
            ),
            table_card(
                context,
                "Preservation by pair of sets",
                tables.preservation_density,
                pair_columns,
                tools=[table_link(context, "C of each module", tables.preservation)],
            )
            if several
            else None,
        ),
    ]


def _trees(context: ScreenContext, shown: _Shown) -> list[Node]:
    trees = partial(figures.meta_modules, **shown._asdict())
    return [figure_card(context, trees, form(option(context, "meta_cut_height")))]


def _graph(context: ScreenContext, shown: _Shown) -> list[Node]:
    graph = partial(eigengene_graph, **shown._asdict())
    return [figure_card(context, graph, about="Click a module to open it.")]


def _pairs(context: ScreenContext, shown: _Shown) -> list[Node]:
    def of_shown_sets(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["set"].isin(shown.sets) & table["other_set"].isin(shown.sets)]

    def points(line: dict[str, str]) -> str:
        return context.link(module=line["color"], other=line["other"])

    headings = {
        "color": module_column(context.result, link=points),
        "other": module_column(context.result, "Other module", points),
        "set": Column("Set"),
        "r": Column("r there", "number"),
        "other_set": Column("Other set"),
        "other_r": Column("r there", "number"),
        "difference": Column("Set less other set", "number"),
        "p": Column("p", "p"),
        "fdr": Column("FDR", "p"),
    }
    about = (
        f"The test is on Fisher's z. {allowances(context.result)} The FDR is over all pairs of "
        "modules and of sets. Click a module to see the points."
    )
    title = "Pairs of modules whose relationship differs most"
    return [
        table_card(
            context,
            title,
            tables.pair_differences,
            headings,
            rows=of_shown_sets,
            about=about,
            height=560,
        )
    ]


def _scatter(context: ScreenContext, shown: _Shown) -> Node:
    pair = context.text("module"), context.text("other")
    if (
        not set(pair) <= set(figures.networks_of(context.result, shown.traits).colors)
        or pair[0] == pair[1]
    ):
        return None
    title = " and ".join(map(context.result.title, pair))
    opens = [
        link_button(f"Open {context.result.title(name)}", context.link("module", module=name))
        for name in pair
        if name in context.result.colors
    ]
    return dialog(
        "module other",
        title,
        figure_card(context, partial(figures.module_pair, pair=pair, traits=shown.traits)),
        row(*opens),
        wide=True,
    )
