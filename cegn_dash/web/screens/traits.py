"""The Traits screen: modules against traits and groups of samples."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
from dash import html

from cegn_dash.figures.change import module_change
from cegn_dash.figures.groups import eigengene_groups, module_groups
from cegn_dash.figures.survival import survival_curves
from cegn_dash.figures.traits import module_trait, trait_heatmap
from cegn_dash.prep import traits
from cegn_dash.tables.traits import missing_values
from cegn_dash.web import ids
from cegn_dash.web.components.catalogued import figure_card, table_link
from cegn_dash.web.components.controls import form
from cegn_dash.web.components.inputs import Field
from cegn_dash.web.components.missing_values import missing_card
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
from cegn_dash.web.screens import effects
from cegn_dash.web.screens.design import design_card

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
        "table": "Effects",
        "change": "Change" * (len(result.sets) > 1),
        "survival": "Survival" * bool(result.design.outcomes),
        "groups": "Groups",
        "design": "Design",
        "types": "Trait types",
    }
    panels = {key: title for key, title in panels.items() if title}
    chosen = context.choice("panel", list(panels))
    shown = ("trait", "few-samples", "design", "survival-") * (chosen != "design")
    notices = [notice for notice in result.notices if notice.code.startswith(shown)]
    return [
        top,
        row(tabs(context, "panel", panels, "What to show", most=7)),
        html.Div(_panel(context, chosen), className="stack"),
        *notice_list(notices),
        _samples(context, chosen),
    ]


def _panel(context: ScreenContext, chosen: str) -> list[Node]:
    result = context.result
    if chosen == "design":
        return [design_card(context, context.prepared)]
    if chosen == "types":
        download = table_link(context, "Every column", missing_values)
        return [_types(context), missing_card(result.design, tools=(download,))]
    if not result.colors:
        back = link_button("Modules", context.link("modules"))
        return [empty("There is no module to test", "Try another cut.", back)]
    if chosen in ("heatmap", "table") and not result.comparisons.associations:
        types = link_button("Choose trait types", context.link(panel="types"))
        return [empty("No column of the sheet is tested", "None looked like a trait.", types)]
    others = {
        "table": effects.of_traits,
        "change": effects.of_sets,
        "survival": effects.on_survival,
    }
    return (
        [_heatmap(context)]
        if chosen == "heatmap"
        else (others | {"groups": _groups})[chosen](context)
    )


def _heatmap(context: ScreenContext) -> Node:
    result = context.result
    names = list(result.comparisons.associations)
    choices = {name: name for name in names}
    if len(names) > 1:
        together = {"*": "All"}
        small = len(names) * len(result.colors) * result.design.trait_values.shape[1] <= _MOST_CELLS
        choices = together | choices if small else choices | together
    chosen = context.choice("set", list(choices))
    about = "Click a cell to see its samples."
    tested = list(result.design.trait_values.columns)
    sets, only = () if chosen == "*" else (chosen,), tuple(context.several("show", tested))
    chart = partial(trait_heatmap, sets=sets, traits=only)
    tools = [
        picker(context, "show", tested, "Traits to show", many=True),
        tabs(context, "set", choices, "Set"),
    ]
    return figure_card(context, chart, tools=tools, about=about)


def _groups(context: ScreenContext) -> list[Node]:
    if not (columns := context.result.design.group_columns(traits.MOST_LEVELS)):
        return [
            empty("The sheet has no groups", "No column divides the samples into a few groups.")
        ]
    chart = partial(eigengene_groups, column=context.choice("groups", columns))
    tools = [tabs(context, "groups", columns, "Column")]
    return [figure_card(context, chart, tools=tools, about="Click a cell to see its samples.")]


def _types(context: ScreenContext) -> Node:
    design = context.result.design
    columns, guesses = design.columns, traits.classify(design.sheet, {}, design.reserved)
    controls = [_type_control(context, *pair) for pair in zip(columns, guesses, strict=True)]
    about = (
        "Categories are tested one against the rest; ordered ones for a trend and step by step. "
        "Edit the levels to order them, lowest first, keep two to compare just those, or merge "
        "them as in SD+PD < CR+PR."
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
    order = Field(
        id=ids.option("trait_order", column.name),
        saved=" < ".join(column.levels),
        unseen_label=f"Order of {column.name}",
        disabled=not context.editable,
        error=None,
        style={"marginTop": 4},
    )
    return html.Div([kind, order if column.levels else None], className="control")


def _samples(context: ScreenContext, panel: str) -> Node:
    """Open the samples behind the cell, point or row that was clicked."""
    result, color, trait = context.result, context.text("module"), context.text("trait")
    design = result.design
    if color not in result.colors:
        return None
    tested, across = trait in design.trait_values, panel == "change" and design.set_contrasts
    if panel == "survival":
        trait = context.choice("outcome", list(design.outcomes))
        chart = partial(survival_curves, module=color, outcome=trait)
    elif across and (not trait or (tested and design.level_names(trait))):
        chart = partial(module_change, module=color, trait=trait or None)
    elif panel == "groups" and (columns := design.group_columns(traits.MOST_LEVELS)):
        trait = context.choice("groups", columns)
        chart = partial(module_groups, module=color, column=trait)
    elif tested:
        chart = partial(module_trait, module=color, trait=trait)
    else:
        return None
    title = result.title(color)
    kept = {"panel": "traits", "trait": trait} if trait in design.traits else {}
    return dialog(
        "module trait",
        f"{title} and {trait}" if trait else title,
        figure_card(context, chart),
        row(link_button(f"Open {title}", context.link("module", module=color, **kept))),
        wide=True,
    )
