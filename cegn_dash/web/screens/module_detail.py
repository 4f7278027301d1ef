"""The Module screen: one module's genes, hubs, traits and terms."""

from functools import partial
from typing import Literal

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from cegn_dash.cache import memoize
from cegn_dash.catalogue.choices import sets_with_modules_first
from cegn_dash.figures.circle_graphs import hub_graph
from cegn_dash.figures.legends import driven
from cegn_dash.figures.module_heatmap import module_heatmap
from cegn_dash.figures.stability import stability_curve
from cegn_dash.modules.colors import GREY
from cegn_dash.tables import genes_and_modules as tables
from cegn_dash.tables.module_table import suggestions
from cegn_dash.web.components.catalogued import figure_card, table_link
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.notes import notes_card
from cegn_dash.web.components.parts import (
    Node,
    alert,
    card,
    columns,
    empty,
    heading,
    link_button,
    module_label,
    module_tabs,
    row,
    stats,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens import enrichment, gene_significance, motifs

_SHOWN_ANNOTATION = 8
_MEASURES: list[tuple[str, str, Literal["number", "value"]]] = [
    ("kme", "kME", "number"),
    ("kim", "kIM", "value"),
]
_PANELS = {"genes": "Genes and hubs", "traits": "Traits", "function": "Function"}


def render(context: ScreenContext) -> list[Node]:
    """Show one module's genes, hubs and traits."""
    result = context.result
    if not result.colors:
        back = link_button("Try another cut", context.link("modules"), main=True)
        return [
            heading("Module", "What is this module?"),
            empty("There is no module", "Every gene is grey at this cut.", back),
        ]
    color = context.choice("module", result.colors)
    label, genes = result.colors.index(color) + 1, result.membership.genes[color]

    numbers = {"Genes": f"{len(genes):,}"}
    numbers |= {
        f"Variance, {s}": f"{e.variance_explained[label - 1]:.0%}"
        for s, e in list(result.fit.components.items())[:4]
    }
    if "stability" in result.evidence:
        numbers["Stability"] = (
            result.evidence["stability"]["verdict"][label - 1] or "too few bootstraps"
        )
    titles = _PANELS | motifs.tab(context)
    panel = context.choice("panel", list(titles))
    others = {
        "traits": gene_significance.render,
        "function": enrichment.of_module,
        "motifs": motifs.of_module,
    }
    body = others[panel](context, color) if panel in others else _overview(context, color)
    suggested = suggestions(result).get(color, "")
    return [
        heading(
            module_label(color, result.names.get(color, suggested)),
            "What is this module?" + " Its terms suggest this name." * bool(suggested),
            stats(numbers),
            module_tabs(context),
        ),
        _missing(context),
        _gene(context),
        alert(text) if (text := driven(result, color)) else None,
        row(tabs(context, "panel", titles, "What to show")),
        *body,
    ]


def _overview(context: ScreenContext, color: str) -> list[Node]:
    sets = sets_with_modules_first(context.result)
    heatmap = partial(module_heatmap, module=color, set_name=context.choice("set", sets))
    return [
        _genes(context, color),
        columns(notes_card(context, color), figure_card(context, partial(hub_graph, module=color))),
        figure_card(context, heatmap, tools=[tabs(context, "set", sets, "Set")]),
        figure_card(context, partial(stability_curve, module=color), optional=True),
    ]


def _missing(context: ScreenContext) -> Node:
    asked = context.text("module")
    if not asked or asked in context.result.colors or context.text("gene"):
        return None
    why = (
        "Grey is not a module: it holds the genes that belong to none."
        if asked == GREY
        else f"There is no module '{asked}' at this cut."
    )
    return alert(f"{why} This is the largest module instead.", level="info")


def _gene(context: ScreenContext) -> Node:
    """Say where a gene that was searched for stands."""
    result, gene = context.result, context.text("gene")
    if gene not in result.prepared.annotation.index:
        return None
    [title] = result.prepared.titles([gene])
    color = result.assignment.get(gene)
    reasons = [
        gone.reason for gone in result.prepared.dropped if gone.kind == "gene" and gene in gone.ids
    ]
    if color is None:
        place = f"is not in the network ({', '.join(reasons)})"
    elif color == GREY:
        place = "is grey: it is in no module"
    else:
        place = f"is in {result.title(color)}"
    nearest = "; ".join(
        f"{name}: {result.title(module)} ({kme:.2f})"
        for name, (module, kme) in result.membership.nearest(gene).items()
    )
    text = f" {place}. Its highest {result.membership.ranked_by} is in {nearest or 'no module'}."
    return alert(html.Span([html.Strong(title), text]), level="info")


def _genes(context: ScreenContext, color: str) -> Node:
    result = context.result
    prepared, ranked = result.prepared, result.membership.ranked(color).index
    hubs = memoize(("hubs", result.membership, color), lambda: result.membership.hubs_of(color))
    annotation = prepared.annotation.loc[ranked].iloc[:, :_SHOWN_ANNOTATION]
    table = pd.DataFrame({"gene": ranked, "symbol": prepared.symbols.loc[ranked]}, ranked)
    shown = {"gene": Column("Gene")}
    if table["symbol"].any():
        shown["symbol"] = Column("Symbol")
    *sets, combined = hubs
    for measure, title, kind in _MEASURES:
        for at, name in enumerate([combined, *sets]):
            table[f"{measure}{at}"] = hubs[name][measure]
            shown[f"{measure}{at}"] = Column(f"{title}, {name}" if sets else title, kind)
    if "gene_stability" in context.result.evidence:
        table["stays"] = context.result.evidence["gene_stability"].set_index("gene")["stays"]
        shown["stays"] = Column(
            "Stays", "number", help="The share of bootstraps in which it stays with its module"
        )
    for at, name in enumerate(annotation.columns):
        if name != prepared.symbols.name:
            table[f"annotation{at}"], shown[f"annotation{at}"] = annotation[name], Column(name)
    copies = {
        "Copy ids": list(ranked),
        "Copy symbols": list(dict.fromkeys(filter(None, table["symbol"]))),
    }
    tools = [
        dmc.CopyButton(
            label,
            value="\n".join(names),
            copiedChildren="Copied",
            variant="subtle",
            size="compact-xs",
        )
        for label, names in copies.items()
        if names
    ]
    marked = ranked.tolist().index(context.text("gene")) if context.text("gene") in ranked else None
    about = (
        "kME is a gene's correlation with the eigengene; "
        "kIM is its summed adjacency to the module's other genes."
    )
    files = table_link(context, "All modules' genes", tables.hubs)
    return card(
        f"Hub genes of {result.title(color)}",
        grid("genes", table, shown, marked=marked),
        tools=[
            *tools,
            files,
            table_link(context, "kME of every gene", tables.membership),
        ],
        about=about,
    )
