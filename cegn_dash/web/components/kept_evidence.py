"""The list of all evidence that a project keeps."""

from dash import html

from cegn_dash.storage.evidence import is_current, shown_evidence
from cegn_dash.storage.schema import Evidence
from cegn_dash.web.components.parts import Node, card, hint, row, tool_button
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.projects.differences import differences
from cegn_dash.workspace.projects.history import evidence_title


def kept_evidence(context: ScreenContext) -> Node:
    """Offer to show or delete each run of each kind, whichever modules it is of."""
    record = context.record
    if not (context.editable and record.evidence):
        return None
    shown = list(shown_evidence(record, context.analysis).values())
    latest_first = sorted(record.evidence, key=lambda found: found.made, reverse=True)
    lines = [_line(context, found, shown=found in shown) for found in latest_first]
    about = "Each run stays until you delete it, whatever you change or cancel."
    return card("All evidence of this project", html.Ul(lines, className="list"), about=about)


def _line(context: ScreenContext, found: Evidence, *, shown: bool) -> Node:
    facts, here = [f"{found.made:%d %b %Y, %H:%M} UTC"], is_current(found, context.analysis)
    facts += ["unfinished"] * (not found.finished) + ["on screen"] * shown
    if not here:
        changes = differences(found.analysis.setup, context.analysis.setup)
        facts.append(f"out of date since {'; '.join(map(str, changes)) or 'a rebuild'}")
    label = "Show" if here else "Go back to its settings"
    tools = row(
        None if shown and here else tool_button(label, "show-evidence", found.id),
        tool_button("Delete", "forget-evidence", found.id),
    )
    return html.Li([html.Div([html.Strong(evidence_title(found)), hint(" · ".join(facts))]), tools])
