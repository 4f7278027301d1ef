"""Eigengene networks: what differs between sets?"""

import pandas as pd

from cegn_dash.figures.circle_graphs import eigengene_graph
from cegn_dash.figures.eigengene_networks import meta_trees, network_grid, overall_preservation
from cegn_dash.figures.scatter import scatter_by_set
from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import (
    Node,
    card,
    chart_card,
    columns,
    dialog,
    download_link,
    empty,
    heading,
    link_button,
    picker,
    row,
    stats,
    tabs,
)
from cegn_dash.web.context import ScreenContext

MOST_SETS = 8


def render(context: ScreenContext) -> list[Node]:
    """Show each set's network of eigengenes, and how well it is preserved in the others."""
    result = context.result
    question = (
        "What differs between sets?" if len(result.sets) > 1 else "How do the modules relate?"
    )
    onward = link_button("Next: Traits", context.link("traits"), main=True)
    if len(result.colors) < 2:
        found = "one" if result.colors else "none"
        text = f"A network of eigengenes needs two modules, and this cut gives {found}."
        back = link_button("Try another cut", context.link("modules"))
        return [
            heading("Eigengene networks", question, onward),
            empty("There is no network to show", text, back),
        ]

    values = result.trait_values
    varying = values.columns[(values.groupby(level="set").nunique() > 1).all()].tolist()
    networks = result.networks_with(context.several("nodes", varying))
    sets = (context.several("sets", result.sets) or result.sets)[:MOST_SETS]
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
            picker(context, "sets", result.sets, f"Sets shown (up to {MOST_SETS})", many=True)
            if len(result.sets) > 2
            else None,
            picker(context, "nodes", varying, "Add traits as nodes", many=True)
            if takes_traits
            else None,
        ),
        *panel(context, networks, sets),
        _scatter(context, networks),
    ]


def _heatmaps(context: ScreenContext, networks: EigengeneNetworks, sets: list[str]) -> list[Node]:
    about = "Click a cell to see that pair's samples."
    if len(sets) > 1:
        about = (
            "On the diagonal: each set's network. Below it: how well each pair is preserved. "
            "Above it: each module's preservation C, with ◇ for what shuffled modules would reach. "
            f"{about}"
        )
    if networks is not context.result.networks:
        about += " In this figure the traits count as nodes, in C and D too."
    own = context.result.networks
    densities = pd.DataFrame(own.densities).T.rename_axis("set").reset_index()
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
    return [
        chart_card(context, network_grid(networks, sets), about=about),
        chart_card(context, overall_preservation(networks))
        if len(context.result.sets) > 2
        else None,
        columns(
            card(
                "Density of each network",
                grid("densities", densities, density_columns),
                tools=[download_link("All pairs", context.download("eigengene_network.csv"))],
            ),
            card(
                "Preservation by pair of sets",
                grid("preservation", own.density, pair_columns),
                tools=[download_link("C of each module", context.download("preservation.csv"))],
            )
            if len(own.density)
            else None,
        ),
    ]


def _trees(context: ScreenContext, networks: EigengeneNetworks, sets: list[str]) -> list[Node]:
    about = (
        "Modules that join below the dashed line form a meta-module: M1, M2 and so on, numbered "
        "within each tree."
    )
    return [
        chart_card(
            context,
            meta_trees(networks, sets),
            form(option(context, "meta_cut_height")),
            about=about,
        )
    ]


def _graph(context: ScreenContext, networks: EigengeneNetworks, sets: list[str]) -> list[Node]:
    about = "Red is positive, blue negative and thicker stronger. Click a module to open it."
    return [chart_card(context, eigengene_graph(networks, sets), about=about)]


def _pairs(context: ScreenContext, _networks: EigengeneNetworks, sets: list[str]) -> list[Node]:
    table = context.result.networks.differences
    table = table[table["set"].isin(sets) & table["other_set"].isin(sets)]

    def points(line: dict[str, str]) -> str:
        return context.link(module=line["color"], other=line["other"])

    shown = {
        "color": Column("Module", "module", points),
        "other": Column("Other module", "module", points),
        "set": Column("Set"),
        "r": Column("r there", "number"),
        "other_set": Column("Other set"),
        "other_r": Column("r there", "number"),
        "difference": Column("Difference", "number"),
        "p": Column("p", "p"),
        "fdr": Column("FDR", "p"),
    }
    about = (
        "Fisher's test of two correlations, which takes the sets as independent samples. The FDR "
        "is over all pairs of modules and of sets. Click a module to see the points."
    )
    tools = [download_link("This table", context.download("pair_differences.csv"))]
    return [
        card(
            "Pairs of modules whose relationship differs most",
            grid("pairs", table, shown, height=560),
            about=about,
            tools=tools,
        )
    ]


def _scatter(context: ScreenContext, networks: EigengeneNetworks) -> Node:
    pair = [context.text("module"), context.text("other")]
    if not set(pair) <= set(networks.colors) or pair[0] == pair[1]:
        return None
    rows = [networks.colors.index(name) for name in pair]
    sets = {
        name: pd.DataFrame(values[rows].T, context.result.prepared.sets[name].columns, pair)
        for name, values in networks.eigengenes.items()
    }
    title = f"{pair[0]} and {pair[1]}"
    opens = [
        link_button(f"Open {name}", context.link("module", module=name))
        for name in pair
        if name in context.result.colors
    ]
    return dialog(
        "module other",
        title,
        chart_card(context, scatter_by_set("module-pair", "Each sample's eigengenes", sets)),
        row(*opens),
        wide=True,
    )
