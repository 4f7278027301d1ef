"""The History screen: what each step changed, with undo and redo."""

from dash import html

from cegn_dash.storage.schema import Step
from cegn_dash.web.components.parts import Node, button, card, dialog, empty, heading, hint, row
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.projects.history import STEPS


def render(context: ScreenContext) -> list[Node]:
    """List the steps, latest first, beginning with those that are undone."""
    context.project.check_access("edit")
    record, top = context.record, heading("History", "What did I change?")
    lines = [_line(step, undone=True) for step in record.undone]
    lines += [_line(step, undone=False) for step in reversed(record.history)]
    if not lines:
        return [top, empty("Nothing has been changed yet", "Each change will be listed here.")]
    about = (
        f"The last {STEPS} steps can be undone. That discards nothing: an upload waits on the Data "
        "screen, and evidence on the Stability screen."
    )
    clear = html.A("Clear the history", href=context.link(clear="history"), className="tool")
    return [
        top,
        card("Steps", html.Ul(lines, className="list"), tools=[clear], about=about),
        _confirm() if context.text("clear") else None,
    ]


def _line(step: Step, *, undone: bool) -> Node:
    when = f"{step.made:%d %b %Y, %H:%M} UTC" + " · undone" * undone
    text = html.Div([*(html.P(str(change)) for change in step.changes), hint(when)])
    label, action = ("Redo up to here", "redo") if undone else ("Undo back to here", "undo")
    move = button(label, action, step.id, variant="subtle", size="compact-xs", flex="none")
    return html.Li([text, move], className="muted" if undone else "")


def _confirm() -> Node:
    text = html.P(
        "No step can be undone afterwards. What you removed or deleted leaves the server's disk, "
        "unless an analysis that is kept needs it."
    )
    confirm = button("Clear for good", "clear-history", variant="filled", color="red.9")
    return dialog("clear", "Clear the history?", text, row(confirm))
