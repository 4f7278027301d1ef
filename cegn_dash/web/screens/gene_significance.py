"""One module's genes against a trait, on the Module screen."""

import numpy as np
import pandas as pd

from cegn_dash.export.tables import ranking_enrichment
from cegn_dash.figures.scatter import scatter_by_set
from cegn_dash.model.errors import InputError
from cegn_dash.prep.cells import as_levels, as_numbers
from cegn_dash.results.result import Result
from cegn_dash.results.sample_design import SampleDesign, can_pair
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import (
    Node,
    card,
    chart_card,
    download_link,
    empty,
    hint,
    in_words,
    link_button,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens.enrichment import term_grid

_MOST_PER_SUBJECT = 12
"""A column with more samples to a value, on average, names groups rather than subjects."""


def pairing(context: ScreenContext) -> Node:
    """Offer the sheet's columns that could name a subject, and say if the chosen one cannot."""
    result, chosen = context.result, context.record.setup.parameters.statistics.pair_by
    sheet = result.prepared.sheet
    fine_enough = sheet.columns[sheet.nunique() * _MOST_PER_SUBJECT >= len(sheet)]
    columns = [name for name in fine_enough if _names_subjects(sheet[name])]
    if not columns and chosen is None:
        return None
    problem = None
    try:
        _ = SampleDesign(result.prepared, result.trait_values, chosen).subjects
    except InputError as error:
        problem = in_words(str(error))
    choices = dict.fromkeys([*columns, chosen] if chosen else columns)
    return option(context, "pair_by", choices=choices, placeholder="Not paired", error=problem)


def _names_subjects(cells: "pd.Series[str]") -> bool:
    """Measurements repeat by chance, but they have fractions."""
    return can_pair(as_levels(cells)) and not (as_numbers(cells) % 1 > 0).any()


def render(context: ScreenContext, color: str) -> list[Node]:
    """Show gene significance against kME, and how the two rank the genes."""
    result, comparisons = context.result, context.result.comparisons
    if not comparisons.traits:
        data = link_button("Data", context.link("data"))
        return [empty("There is no trait to test", "Upload a sample sheet.", data)]
    traits = _closest_first(result, color)
    trait = context.choice("trait", traits)
    table = comparisons.significance(trait)
    measures = {"r": "Correlation", "t": "t statistic"} if "t" in table else {"r": "Correlation"}
    measure = context.choice("measure", list(measures))
    label = f"{_measure_name(table, measure)} for {trait}"
    genes = result.genes_of(color)
    titles = result.prepared.titles(result.prepared.genes[genes])
    sets = {}
    for name, rows in table.groupby("set", sort=False):
        kme = comparisons.kme_beside(str(name), color)
        points = {"kME": kme[genes], label: rows[measure].to_numpy(float)[genes]}
        sets[str(name)] = pd.DataFrame(points, titles)
    tools = [
        tabs(context, "trait", traits, "Trait"),
        tabs(context, "measure", measures, "Measure"),
        download_link("All genes", context.download("gene_significance.csv", gene_trait=trait)),
    ]
    chart = scatter_by_set("gene-significance", "Gene significance against kME", sets, test=False)
    about = (
        "Each point is a gene of the module. "
        "Traits are listed by how closely the module follows them."
    )
    return [chart_card(context, chart, tools=tools, about=about), *_rankings(context, table, color)]


def _closest_first(result: Result, color: str) -> list[str]:
    """List the contrasts between sets, then the traits by their p: the consensus's, if any."""
    p: dict[str, float] = {}
    if result.associations:
        *_, combined = result.associations.values()
        own = np.nan_to_num(combined.p[result.colors.index(color)], nan=1)
        p = dict(zip(result.trait_values.columns, own, strict=True))
    return sorted(result.comparisons.traits, key=lambda name: p.get(name, -1))


def _measure_name(table: pd.DataFrame, measure: str) -> str:
    """Sets may differ in whether enough of their samples pair."""
    paired = table.loc[table[measure].notna(), "paired"]
    if measure == "r" or not paired.any():
        return measure
    return "paired t" if paired.all() else "t (paired in some sets)"


def _rankings(context: ScreenContext, significance: pd.DataFrame, color: str) -> list[Node]:
    overlap = context.result.comparisons.ranking_overlap(significance, color)
    columns = {
        "first": Column("Ranking"),
        "second": Column("Other ranking"),
        "overlap": Column("Shared genes", "count"),
        "expected": Column("By chance", "value"),
        "p": Column("p", "p"),
    }
    controls = form(option(context, "top_list"), pairing(context))
    about = (
        "Top genes by kME for this module and, for a trait of two groups, by t in the direction "
        "in which the module moves."
    )
    if overlap.empty:
        body = hint("There is only one ranking. Choose a trait of two groups to rank by t too.")
    else:
        body = grid("rankings", overlap, columns)
    cards = [card("Do the rankings agree?", controls, body, about=about)]
    if context.result.collections and "t" in significance:
        terms = ranking_enrichment(context.result, significance, color)
        listed = term_grid("ranking-terms", terms, list=Column("Found by", "wide"))
        cards.append(card("What only one ranking finds", listed))
    return cards
