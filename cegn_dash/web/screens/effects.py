"""The Traits screen's panels of effects: of traits, of sets, and on survival."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from cegn_dash.catalogue.choices import tested_trait
from cegn_dash.figures.change import module_shift, trait_differences
from cegn_dash.figures.survival import hazard_ratios
from cegn_dash.figures.traits import trait_effects
from cegn_dash.tables import traits as tables
from cegn_dash.tables.genes_and_modules import pooled_scores
from cegn_dash.web.components.catalogued import figure_card, table_card, table_link
from cegn_dash.web.components.grid import Column, module_column
from cegn_dash.web.components.parts import Node, tabs
from cegn_dash.web.context import ScreenContext

_TESTED = {
    "low": Column("95% from", "effect", width=84),
    "high": Column("to", "effect", width=84),
    "p": Column("p", "p"),
    "fdr": Column("FDR", "p", help="Among all modules and traits of the set or pair of sets"),
    "n": Column("n", "count"),
    "test": Column("Test", width=140),
}


def of_traits(context: ScreenContext) -> list[Node]:
    """Show each trait's effect on each module."""
    result = context.result
    names = [tested_trait(result, None, None), *result.traits.dropna(subset="p")["trait"]]
    names = list(dict.fromkeys(names))
    chart = partial(trait_effects, trait=context.choice("forest", names))
    columns = {
        "trait": _trait(context),
        "set": _set(context),
        "r": Column("r", "number"),
        "effect": Column(
            "Effect", "effect", help="In SD of the eigengene, for a unit of the trait", width=84
        ),
        **_TESTED,
    }
    if not result.traits["heterogeneity_p"].isna().all():
        columns["heterogeneity_p"] = Column("Sets differ, p", "p", help="Cochran's Q")
    return [
        _table(context, "Effects of traits on modules", tables.traits, columns, "a trait"),
        figure_card(context, chart, tools=[tabs(context, "forest", names, "Trait")]),
    ]


def of_sets(context: ScreenContext) -> list[Node]:
    """Show how modules shift between the sets, and how their links to traits differ."""
    tests, cards, about = context.result.comparisons, [], "Click a cell to see its samples."
    if not tests.differences.empty:
        columns = {
            "trait": _trait(context),
            **_sets(context),
            "effect": Column("Difference", "effect", width=96),
        }
        title = "Links that differ between the sets"
        cards.append(_table(context, title, tables.trait_differences, columns | _TESTED, "a trait"))
    cards.append(figure_card(context, trait_differences, about=about))
    if tests.shifts is not None:
        shown = _set(context)._replace(
            link=lambda line: context.link(module=line["color"], trait=None)
        )
        columns = (
            _sets(context) | {"set": shown, "difference": Column("Shift, SD", "number")} | _TESTED
        )
        scores = table_link(context, "Pooled scores", pooled_scores)
        cards += [
            _table(
                context, "Shifts between the sets", tables.module_shift, columns, "a set", scores
            ),
            figure_card(context, module_shift, about=about),
        ]
    return cards


def on_survival(context: ScreenContext) -> list[Node]:
    """Show each module's hazard ratio."""

    def curves(line: dict[str, str]) -> str:
        return context.link(module=line["color"], outcome=line["trait"])

    names = list(context.result.design.outcomes)
    chart = partial(hazard_ratios, outcome=context.choice("outcome", names))
    check = "Small means that the hazard ratio changes with time, so that one number misleads"
    columns = {
        "trait": Column("Outcome", link=curves),
        "set": _set(context),
        "hazard_ratio": Column("Hazard ratio", "number", help="For one SD of the eigengene"),
        **_TESTED,
        "low": Column("95% from", "number"),
        "high": Column("to", "number"),
        "events": Column("Events", "count"),
        "proportional_p": Column("Proportional hazards, p", "p", help=check),
    }
    tools, about = [tabs(context, "outcome", names, "Outcome")], "Click a point to see its curves."
    return [
        figure_card(context, chart, tools=tools, about=about),
        _table(context, "Cox models", tables.survival, columns, "an outcome"),
    ]


def _set(context: ScreenContext, title: str = "Set") -> Column:
    longest = max(map(len, context.result.sets))
    return Column(title, width=min(max(24 + 8 * longest, 88), 240))


def _sets(context: ScreenContext) -> dict[str, Column]:
    return {"set": _set(context), "baseline_set": _set(context, "Less that in")}


def _trait(context: ScreenContext) -> Column:
    return Column(
        "Trait", "wide", lambda line: context.link(module=line["color"], trait=line["trait"])
    )


def _table(
    context: ScreenContext,
    title: str,
    table: Callable[..., pd.DataFrame],
    columns: dict[str, Column],
    clicked: str,
    *tools: Node,
) -> Node:
    module = module_column(
        context.result, link=lambda line: context.link("module", module=line["color"])
    )
    columns, about = {"color": module} | columns, f"Click {clicked} to see its samples."
    rows = tables.surest_first
    return table_card(context, title, table, columns, rows=rows, tools=tools, about=about)
