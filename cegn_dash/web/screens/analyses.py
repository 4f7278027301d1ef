"""The Analyses screen: saved analyses, and the comparison of any two."""

from functools import partial

from dash import html

from cegn_dash.figures.shared_genes import compare_modules, compare_on_tree
from cegn_dash.model.errors import counted
from cegn_dash.results.result import Result
from cegn_dash.stats.shared_genes import moved_genes, shared_genes
from cegn_dash.storage.evidence import shown_evidence
from cegn_dash.storage.schema import Analysis
from cegn_dash.web.components.catalogued import figure_card
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    dialog,
    empty,
    heading,
    held_field,
    hint,
    row,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.projects.differences import OPTIONS, as_text, differences


def render(context: ScreenContext) -> list[Node]:
    """Keep analyses under names, and compare any two."""
    saved = {analysis.result: analysis for analysis in context.record.saved}
    unsaved = context.analysis.result not in saved
    name = held_field(
        "new-name",
        "Name of the analysis",
        placeholder="A name, such as “β 6, unsigned”",
        style={"width": 280},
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
    record, shown = context.record, context.analysis
    on_screen = analysis.result == shown.result and (record.up_to_date or not context.editable)
    on_screen &= shown_evidence(record, analysis) == shown_evidence(record, shown)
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
    one, two = (context.project.bare_result(analysis) for analysis in (first, second))

    beta = str(OPTIONS["power"].title)
    changes = [change for change in differences(first.setup, second.setup) if change.what != beta]
    lines = [(change.what, change.before or "none", change.after or "none") for change in changes]
    if _power(one) != _power(two):
        lines.append((beta, _power(one), _power(two)))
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


def _power(result: Result) -> str:
    """Write the β that was used, which can differ although both were automatic."""
    powers = set(result.powers.values())
    text = as_text(powers.pop() if len(powers) == 1 else result.powers)
    if result.parameters.network.hard_threshold is not None:
        return "none"
    return f"{text} (automatic)" if result.parameters.network.power == "auto" else text


def _rename(analysis: Analysis) -> Node:
    name = held_field("name", "Name", analysis.name, in_dialog=True)
    return dialog(
        "rename",
        "Rename the analysis",
        name,
        row(button("Rename", "rename-analysis", analysis.result, variant="filled")),
    )


def _delete(analysis: Analysis) -> Node:
    text = html.P(f"“{analysis.name}” will no longer be kept. Its evidence stays.")
    return dialog(
        "delete",
        "Delete the analysis?",
        text,
        row(
            button(
                "Delete the analysis", "forget", analysis.result, variant="filled", color="red.9"
            )
        ),
    )
