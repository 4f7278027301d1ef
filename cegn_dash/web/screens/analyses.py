"""The Analyses screen: saved analyses, and the comparison of any two."""

from functools import partial

import dash_mantine_components as dmc
from dash import html

from cegn_dash.figures.shared_genes import compare_modules, compare_on_tree
from cegn_dash.model.errors import counted
from cegn_dash.stats.shared_genes import moved_genes, shared_genes
from cegn_dash.storage.schema import Analysis
from cegn_dash.web import ids
from cegn_dash.web.components.catalogued import figure_card
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    dialog,
    empty,
    heading,
    hint,
    row,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.projects.edits import OPTIONS
from cegn_dash.workspace.projects.named_analyses import differences


def render(context: ScreenContext) -> list[Node]:
    """Keep analyses under names, and compare any two."""
    saved = {analysis.result: analysis for analysis in context.record.saved}
    unsaved = context.analysis.result not in saved
    name = dmc.TextInput(
        id=ids.field("new-name"),
        placeholder="A name, such as “β 6, unsigned”",
        size="xs",
        w=280,
        **{"aria-label": "Name of the analysis"},
    )
    save = row(
        name,
        button(
            "Save the present analysis",
            "save",
            context.analysis.result,
            variant="filled",
            size="xs",
        ),
    )
    listed = html.Ul([_entry(context, analysis) for analysis in saved.values()], className="list")
    about = "A saved analysis keeps its results, settings and files, whatever you change later."
    return [
        heading("Analyses", "How do my settings compare?"),
        card(
            "Saved analyses",
            listed if saved else None,
            save if unsaved and context.editable else None,
            about=about,
        ),
        *_comparison(context),
        *(_rename(saved[key]) for key in context.several("rename", saved)),
        *(_delete(saved[key]) for key in context.several("delete", saved)),
    ]


def _entry(context: ScreenContext, analysis: Analysis) -> Node:
    on_screen = analysis.result == context.analysis.result
    facts = f"Made {analysis.made:%d %b %Y, %H:%M} UTC" + " · on screen" * on_screen
    tools = row(
        None
        if on_screen
        else button("Open", "restore", analysis.result, variant="subtle", size="compact-xs"),
        html.A("Rename", href=context.link(rename=analysis.result), className="tool"),
        html.A("Delete", href=context.link(delete=analysis.result), className="tool"),
    )
    return html.Li(
        [html.Div([html.Strong(analysis.name), hint(facts)]), tools if context.editable else None]
    )


def _comparison(context: ScreenContext) -> list[Node]:
    if len(context.comparable) < 2:
        return [
            empty(
                "Nothing to compare yet", "Save this analysis, then change a setting and come back."
            )
        ]
    names = {key: analysis.name for key, analysis in context.comparable.items()}
    first, second = context.compared
    others = {key: name for key, name in reversed(names.items()) if key != first.result}
    one, two = context.project.result(first), context.project.result(second)

    lines = [
        (OPTIONS[name].title if name in OPTIONS else "Files that differ", *map(_value, values))
        for name, values in differences(first.setup, second.setup).items()
    ]
    lines.append(("Modules", str(len(one.colors)), str(len(two.colors))))
    head = html.Tr([html.Th(text) for text in ("Setting", first.name, second.name)])
    settings = html.Table(
        [html.Thead(head), html.Tbody([html.Tr([*map(html.Td, line)]) for line in lines])],
        className="plain",
    )
    pickers = [
        tabs(context, "first", names, "First analysis"),
        html.Span("against"),
        tabs(context, "second", others, "Second analysis") or html.Strong(second.name),
    ]
    shared = len(one.prepared.genes.intersection(two.prepared.genes))
    if not shared:
        return [card("What differs", settings, tools=pickers, about="They have no gene in common.")]
    moved, titles = (
        moved_genes(shared_genes(one.assignment, two.assignment)),
        (first.name, second.name),
    )
    about = f"Of the {counted(shared, 'gene')} that both have, {moved:,} are in different modules."
    return [
        card("What differs", settings, tools=pickers, about=about),
        figure_card(context, partial(compare_on_tree, names=titles)),
        figure_card(context, partial(compare_modules, names=titles)),
    ]


def _value(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} = {item}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _rename(analysis: Analysis) -> Node:
    name = dmc.TextInput(
        id=ids.field("name"), label="Name", value=analysis.name, **{"data-autofocus": True}
    )
    return dialog(
        "rename",
        "Rename the analysis",
        name,
        row(button("Rename", "rename-analysis", analysis.result, variant="filled")),
    )


def _delete(analysis: Analysis) -> Node:
    text = html.P(f"“{analysis.name}” will no longer be kept.")
    return dialog(
        "delete",
        "Delete the analysis?",
        text,
        row(button("Delete for good", "forget", analysis.result, variant="filled", color="red.9")),
    )
