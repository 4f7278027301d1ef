"""Enrichment, on the Modules screen for all modules and on the Module screen for one."""

import dash_mantine_components as dmc
import pandas as pd

from cegn_dash.figures.enrichment import category_shares, dot_plot
from cegn_dash.web import ids
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    chart_card,
    download_link,
    empty,
    hint,
    link_button,
    notice_list,
    row,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import workspace

_ABOUT = (
    "Fisher's exact test against all analysed genes. The FDR is over the terms of one collection, "
    "for each list."
)
_COLUMNS = {
    "term": Column("Term", "wide", width=380),
    "overlap": Column("Overlap", "count"),
    "term_size": Column("Of", "count", help="The term's genes among those analysed"),
    "p": Column("p", "p"),
    "fdr": Column("FDR", "p"),
    "bonferroni": Column("Bonferroni", "p"),
    "odds_ratio": Column("Odds ratio", "value", help="Blank where it is infinite"),
    "ratio": Column(
        "Ratio", "value", help="P(in the term | in the list) / P(in the term | not in the list)"
    ),
    "genes": Column("Shared genes", "wide"),
    "collection": Column("Collection"),
}


def overview(context: ScreenContext) -> list[Node]:
    """Show the top terms of every module, meta-module or top-kME list."""
    function = context.result.enrichment
    if not function.collections:
        return [no_gene_sets(context)]
    if not context.result.colors:
        return [empty("There is no module to test", "Try another cut.")]
    kinds = {"modules": "Modules", "meta": "Meta-modules", "top_kme": "Top genes by kME"}
    kind = context.choice("lists", list(kinds))
    table: pd.DataFrame = getattr(function, kind)
    file = "enrichment.csv" if kind == "modules" else f"enrichment_{kind}.csv"
    tools = [
        tabs(context, "lists", kinds, "Gene lists"),
        download_link("All terms", context.download(file)),
    ]
    if (table["fdr"] < 0.05).any():
        chart = dot_plot(
            "enrichment", "The top terms of each list", table, each=3, modules=kind != "meta"
        )
        shown = chart_card(
            context, chart, tools=tools, about=f"{_ABOUT} Larger dots share more genes."
        )
    else:
        shown = card(
            "The top terms of each list", hint("No term reaches an FDR of 0.05."), tools=tools
        )
    return [shown, *notice_list(function.notices), _library(context)]


def of_module(context: ScreenContext, color: str) -> list[Node]:
    """Show one module's terms, and its top genes against a categorical annotation."""
    function = context.result.enrichment
    if not function.collections:
        return [no_gene_sets(context), *_categories(context, color)]
    top = context.result.parameters.statistics.top_list
    lists = {"module": "The module", "top": f"Top {top} by kME"}
    sides = {"over": "Over-represented", "under": "Under-represented"}
    top_only = context.choice("list", list(lists)) == "top"
    genes = function.top_genes(color) if top_only else function.module_genes[color]
    table = function.test({color: genes})
    if context.choice("side", list(sides)) == "under":
        table = table.drop(columns="bonferroni").assign(p=table["p_under"], fdr=table["fdr_under"])
    tools = [tabs(context, "list", lists, "Gene list"), tabs(context, "side", sides, "Direction")]
    return [
        card(
            f"Enrichment of {color}",
            form(option(context, "top_list"))
            if top_only and not function.category_columns
            else None,
            term_grid("terms", table),
            *notice_list(function.notices),
            tools=tools,
            about=_ABOUT,
        ),
        *_categories(context, color),
    ]


def term_grid(name: str, table: pd.DataFrame, **first: Column) -> Node:
    """List the terms with a p under 0.05, best first."""
    rows = table[table["p"] < 0.05].sort_values("p", kind="stable").replace(float("inf"), None)
    if rows.empty:
        return hint("No term has a p under 0.05.")
    if table["collection"].nunique() == 1:
        rows = rows.drop(columns="collection")
    return grid(name, rows, first | _COLUMNS, height=480)


def no_gene_sets(context: ScreenContext) -> Node:
    """Say how to get gene sets."""
    text = (
        "Upload a GMT file (GO, Reactome, MSigDB) or a plain list of genes on the Data screen. "
        "The modules stay as they are."
    )
    return empty(
        "There are no gene sets yet",
        text,
        link_button("Data", context.link("data")),
        _library(context),
    )


def _library(context: ScreenContext) -> Node:
    """Offer the collections that the server's owner has provided."""
    used = {file.name for file in context.record.setup.files}
    offered = [name for name in workspace().gene_set_library() if name not in used]
    if not offered or not context.editable:
        return None
    choice = dmc.Select(
        id=ids.field("collection"),
        data=offered,
        value=offered[0],
        size="xs",
        w=340,
        allowDeselect=False,
        **{"aria-label": "Collection"},
    )
    return row(choice, button("Add this collection", "add-collection", size="xs"))


def _categories(context: ScreenContext, color: str) -> list[Node]:
    result = context.result
    columns = result.enrichment.category_columns
    if not columns:
        return []
    column = context.choice("category", columns)
    table = result.enrichment.by_category(column, [color])
    shown = {key: _COLUMNS[key] for key in ("overlap", "term_size", "ratio", "p", "fdr")}
    tested = grid(
        "categories",
        table.replace(float("inf"), None),
        {"term": Column(column), **shown, "p_under": Column("p, under", "p")},
        height=260,
    )
    chart = category_shares(
        color, result.membership.own(None, color), result.enrichment.categories(column)
    )
    about = (
        "A curve that starts above its right end marks a category that the module's hubs favour. "
        "The table tests the top genes."
    )
    return [
        chart_card(
            context,
            chart,
            tested,
            form(option(context, "top_list")),
            tools=[tabs(context, "category", columns, "Annotation")],
            about=about,
        )
    ]
