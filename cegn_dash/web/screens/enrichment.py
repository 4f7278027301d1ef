"""The enrichment of all modules on the Modules screen, of one on the Module screen."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
import pandas as pd

from cegn_dash.figures import enrichment as figures
from cegn_dash.model.thresholds import LISTED_P
from cegn_dash.stats.enrichment import FOLDED
from cegn_dash.tables import enrichment as tables
from cegn_dash.web.components.catalogued import figure_card, table_link, table_of
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    empty,
    folded,
    hint,
    link_button,
    notice_list,
    row,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import workspace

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
    FOLDED: Column("Folded under", "wide", help="A better term with much the same shared genes"),
}


def overview(context: ScreenContext) -> list[Node]:
    """Show the top terms of every module, meta-module or top-kME list."""
    result = context.result
    if not result.gene_sets:
        return [no_gene_sets(context)]
    kinds = {"modules": "Modules", "meta": "Meta-modules", "top_kme": "Top genes by kME"}
    kind: Any = context.choice("lists", list(kinds))
    tools = [
        tabs(context, "lists", kinds, "Gene lists"),
        table_link(context, "All terms", figures.TABLES[kind]),
    ]
    sizes = (option(context, name, explain=True) for name in ("min_term_size", "max_term_size"))
    return [
        figure_card(context, partial(figures.enrichment, lists=kind), tools=tools),
        folded("Sizes of terms", form(*sizes)),
        *notice_list(result.enrichment.notices),
        _library(context),
    ]


def of_module(context: ScreenContext, color: str) -> list[Node]:
    """Show one module's terms, and its top genes against a categorical annotation."""
    result = context.result
    if not result.gene_sets:
        return [no_gene_sets(context), _categories(context, color)]
    lists = {
        "module": "The module",
        "top": f"Top {result.parameters.statistics.top_list} by {result.membership.ranked_by}",
    }
    sides = {"over": "Over-represented", "under": "Under-represented"}
    top_only = context.choice("list", list(lists)) == "top"
    terms = partial(tables.module_terms, module=color, top_genes=top_only)
    table = table_of(context, terms)
    under = context.choice("side", list(sides)) == "under"
    folds = {"heads": "Without near-duplicates", "all": "All terms"}
    whole = under or context.choice("terms", list(folds)) == "all"
    if under:
        table = table.drop(columns="bonferroni").assign(p=table["p_under"], fdr=table["fdr_under"])
    tools = [
        tabs(context, "list", lists, "Gene list"),
        tabs(context, "side", sides, "Direction"),
        tabs(context, "terms", folds, "Terms") if not under and table[FOLDED].any() else None,
        table_link(context, "This table", terms),
    ]
    length = top_only and not result.enrichment.category_columns
    return [
        figure_card(context, partial(figures.module_enrichment, module=color), optional=True),
        card(
            f"Enrichment of {result.title(color)}",
            form(option(context, "top_list")) if length else None,
            term_grid("terms", table, whole=whole),
            *notice_list(result.enrichment.notices),
            tools=tools,
            about=figures.TEST,
        ),
        _categories(context, color),
    ]


def term_grid(name: str, table: pd.DataFrame, *, whole: bool = False, **first: Column) -> Node:
    """List the terms with a small p, best first: the heads alone, unless `whole`."""
    rows = table[table["p"] < LISTED_P].sort_values("p", kind="stable")
    if rows.empty:
        return hint("No term stands out.")
    if not whole or not rows[FOLDED].any():
        rows = rows[rows[FOLDED] == ""].drop(columns=FOLDED)
    if table["collection"].nunique() == 1:
        rows = rows.drop(columns="collection")
    return grid(name, rows, first | _COLUMNS, height=480)


def _categories(context: ScreenContext, color: str) -> Node:
    columns = context.result.enrichment.category_columns
    if not columns:
        return None
    column = context.choice("category", columns)
    tested = partial(tables.gene_categories, module=color, column=column)
    table = table_of(context, tested)
    shown = {key: _COLUMNS[key] for key in ("overlap", "term_size", "ratio", "p", "fdr")}
    headings = {"term": Column(column), **shown, "p_under": Column("p, under", "p")}
    return figure_card(
        context,
        partial(figures.gene_categories, module=color, column=column),
        grid("categories", table, headings, height=260),
        form(option(context, "top_list")),
        tools=[
            tabs(context, "category", columns, "Annotation"),
            table_link(context, "This table", tested),
        ],
        about="The table tests the top genes.",
    )


def no_gene_sets(context: ScreenContext) -> Node:
    """Say how to get gene sets."""
    text = (
        "Upload a GMT file (GO, Reactome, MSigDB), a table of genes and terms (eggNOG, BioMart) or "
        "a plain list of genes on the Data screen. The modules stay as they are."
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
        data=offered,
        value=offered[0],
        size="xs",
        w=340,
        allowDeselect=False,
        **{"aria-label": "Collection", "data-field": "collection"},
    )
    return row(choice, button("Add this collection", "add-collection", size="xs"))
