"""The Traits screen: modules against traits and groups of samples."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
from dash import html

from cegn_dash.figures.groups import eigengene_groups, module_shift
from cegn_dash.figures.traits import module_trait, trait_heatmap
from cegn_dash.prep import traits
from cegn_dash.tables import traits as tables
from cegn_dash.web import ids
from cegn_dash.web.components.catalogued import figure_card, table_card
from cegn_dash.web.components.controls import form
from cegn_dash.web.components.grid import Column
from cegn_dash.web.components.parts import (
    Node,
    card,
    dialog,
    empty,
    heading,
    link_button,
    notice_list,
    picker,
    row,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens.gene_significance import pairing

_TYPES = ("numeric", "binary", "categorical", "ordered", "ignore")
_MOST_CELLS = 6000
"""With more cells than these in all, the heatmap opens on one set."""


def render(context: ScreenContext) -> list[Node]:
    """Show how each module follows each trait."""
    result = context.result
    top = heading(
        "Traits",
        "Which modules matter?",
        link_button("Next: Module", context.link("module"), main=True),
    )
    if not len(result.prepared.sheet.columns):
        upload = link_button("Add a sample sheet", context.link("data"), main=True)
        return [
            top,
            empty(
                "There are no traits yet",
                "Upload a sheet with a row for each sample. The modules stay as they are.",
                upload,
            ),
        ]
    panels = {
        "heatmap": "Heatmap",
        "table": "Table",
        "groups": "Groups of samples",
        "types": "Trait types",
    }
    chosen = context.choice("panel", list(panels))
    if chosen == "types":
        body = _types(context)
    elif not result.colors:
        body = empty(
            "There is no module to test",
            "Try another cut.",
            link_button("Modules", context.link("modules")),
        )
    elif chosen == "groups":
        body = html.Div(_groups(context), className="stack")
    elif not result.comparisons.associations:
        body = empty(
            "No column of the sheet is tested",
            "None looked like a trait.",
            link_button("Choose trait types", context.link(panel="types")),
        )
    else:
        body = _heatmap(context) if chosen == "heatmap" else _table(context)
    notices = [notice for notice in result.notices if notice.code.startswith("trait")]
    return [
        top,
        row(tabs(context, "panel", panels, "What to show")),
        body,
        *notice_list(notices),
        _scatter(context),
    ]


def _heatmap(context: ScreenContext) -> Node:
    result = context.result
    names = list(result.comparisons.associations)
    choices = {name: name for name in names}
    if len(names) > 1:
        together = {"*": "All"}
        small = len(names) * len(result.colors) * result.fit.trait_values.shape[1] <= _MOST_CELLS
        choices = together | choices if small else choices | together
    chosen = context.choice("set", list(choices))
    about = "Click a cell to see its samples."
    tested = list(result.fit.trait_values.columns)
    sets, only = () if chosen == "*" else (chosen,), tuple(context.several("show", tested))
    chart = partial(trait_heatmap, sets=sets, traits=only)
    tools = [
        picker(context, "show", tested, "Traits to show", many=True),
        tabs(context, "set", choices, "Set"),
    ]
    return figure_card(context, chart, tools=tools, about=about)


def _table(context: ScreenContext) -> Node:
    def points(line: dict[str, str]) -> str:
        return context.link(module=line["color"], trait=line["trait"])

    columns = {
        "color": Column(
            "Module", "module", lambda line: context.link("module", module=line["color"])
        ),
        "trait": Column("Trait", "wide", points),
        "set": Column("Set"),
        "r": Column("r", "number"),
        "p": Column("p", "p"),
        "fdr": Column("FDR", "p", help="Among all modules and traits of the set"),
        "n": Column("n", "count"),
    }
    title, about = "Correlation of modules with traits", "Click a trait to see its samples."
    return table_card(
        context, title, tables.traits, columns, rows=tables.surest_first, about=about, height=600
    )


def _groups(context: ScreenContext) -> list[Node]:
    tests, cards = context.result.comparisons, []
    if tests.shifts is not None:
        cards.append(figure_card(context, module_shift, form(pairing(context))))
    if columns := tests.group_columns(traits.MOST_LEVELS):
        chart = partial(eigengene_groups, column=context.choice("groups", columns))
        cards.append(
            figure_card(context, chart, tools=[tabs(context, "groups", columns, "Column")])
        )
    return cards or [
        empty("The sheet has no groups", "No column divides the samples into a few groups.")
    ]


def _types(context: ScreenContext) -> Node:
    sheet = context.result.prepared.sheet
    columns = traits.classify(sheet, context.result.parameters.traits.trait)
    guesses = traits.classify(sheet, {})
    controls = [_type_control(context, *pair) for pair in zip(columns, guesses, strict=True)]
    about = (
        "Categories are tested one against the rest; ordered ones for a trend and step by step. "
        "Edit the levels to order them, lowest first, or keep two to compare just those."
    )
    return card("How each column of the sheet is tested", form(*controls), about=about)


def _type_control(context: ScreenContext, column: traits.Column, guess: traits.Column) -> Node:
    """Show the saved choice, not the result's, so that one that gave no result can be undone."""
    declared = context.record.setup.parameters.traits.trait.get(column.name, "")
    shared: dict[str, Any] = {"size": "xs", "disabled": not context.editable, "error": None}
    kind = dmc.Select(
        id=ids.option("trait", column.name),
        label=column.name,
        data=list(_TYPES),
        value=declared.partition(":")[0] or None,
        placeholder=f"{guess.type}: {guess.reason}" if guess.reason else guess.type,
        **shared,
    )
    order = dmc.TextInput(
        id=ids.option("trait_order", column.name),
        value=" < ".join(column.levels),
        debounce=True,
        mt=4,
        **shared | {"aria-label": f"Order of {column.name}"},
    )
    return html.Div([kind, order if column.levels else None], className="control")


def _scatter(context: ScreenContext) -> Node:
    result, color, trait = context.result, context.text("module"), context.text("trait")
    if color not in result.colors or trait not in result.fit.trait_values:
        return None
    chart = figure_card(context, partial(module_trait, module=color, trait=trait))
    return dialog(
        "module trait",
        f"{color} and {trait}",
        chart,
        row(link_button(f"Open {color}", context.link("module", module=color))),
        wide=True,
    )
