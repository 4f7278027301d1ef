"""One module's genes against a trait, on the Module screen."""

from functools import partial
from typing import Any

from cegn_dash.figures.gene_significance import gene_significance
from cegn_dash.tables import traits as tables
from cegn_dash.tables.enrichment import enrichment_rankings
from cegn_dash.web.components.catalogued import figure_card, table_link, table_of
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import Node, card, empty, hint, link_button, tabs
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens.enrichment import term_grid


def render(context: ScreenContext, color: str) -> list[Node]:
    """Show gene significance against kME, and how the two rank the genes."""
    result, comparisons = context.result, context.result.comparisons
    if not result.design.traits:
        data = link_button("Data", context.link("data"))
        return [empty("There is no trait to test", "Upload a sample sheet.", data)]
    traits = comparisons.closest_traits(color)
    trait = context.choice("trait", traits)
    two_groups = comparisons.has_two_groups(trait)
    measures = {"r": "Correlation"} | ({"t": "t statistic"} if two_groups else {})
    measure: Any = context.choice("measure", list(measures))
    tools = [
        tabs(context, "trait", traits, "Trait"),
        tabs(context, "measure", measures, "Measure"),
        table_link(context, "All genes", partial(tables.gene_significance, trait=trait)),
    ]
    chart = partial(gene_significance, module=color, trait=trait, measure=measure)
    about = "Traits are listed by how closely the module follows them."
    cards = [
        figure_card(context, chart, tools=tools, about=about),
        _rankings(context, trait, color),
    ]
    if result.gene_sets and two_groups:
        terms = partial(enrichment_rankings, trait=trait, module=color)
        listed = term_grid(
            "ranking-terms", table_of(context, terms), list=Column("Found by", "wide")
        )
        files = [table_link(context, "This table", terms)]
        cards.append(card("What only one ranking finds", listed, tools=files))
    return cards


def _rankings(context: ScreenContext, trait: str, color: str) -> Node:
    table = partial(tables.ranking_overlap, trait=trait, module=color)
    shared = table_of(context, table)
    columns = {
        "first": Column("Ranking"),
        "second": Column("Other ranking"),
        "overlap": Column("Shared genes", "count"),
        "expected": Column("By chance", "value"),
        "p": Column("p", "p"),
    }
    controls = form(option(context, "top_list"))
    by_kme = context.result.membership.ranked_by
    by_t = "t in the direction in which the module moves" if by_kme == "kME" else "|t|"
    about = f"Top genes by {by_kme} for this module and, for a trait of two groups, by {by_t}."
    if shared.empty:
        body = hint("There is only one ranking. Choose a trait of two groups to rank by t too.")
    else:
        body = grid("rankings", shared, columns)
    return card(
        "Do the rankings agree?",
        controls,
        body,
        tools=[table_link(context, "This table", table)],
        about=about,
    )
