"""Where a project stands: its steps in the side bar, its job, and whether its result is current."""

from collections.abc import Mapping
from contextlib import suppress

import dash_mantine_components as dmc
from dash import html

from cegn_dash.model.errors import InputError
from cegn_dash.model.progress import duration
from cegn_dash.model.spelling import in_words
from cegn_dash.storage.evidence import shown_evidence
from cegn_dash.storage.schema import Record, Step
from cegn_dash.web.components.parts import Node, alert, button, icon, link_button, row, tool_button
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.jobs import Job
from cegn_dash.workspace.projects.differences import differences, names_of


def state_token(record: Record, job: Job | None) -> str:
    """Return a text that changes whenever a screen should be drawn again."""
    return f"{record.changed.timestamp()} {record.revision} {job and (job.active or job.status)}"


def title_bar(context: ScreenContext, *, shows_result: bool) -> list[Node]:
    """Show the project's name and badges, and the buttons of its history."""
    record = context.record
    setup = record.current.setup if shows_result and record.current else record.setup
    parts = [
        html.Span(record.name, className="name"),
        html.Span("Simulated data", className="badge") if setup.simulated else None,
    ]
    if not context.editable:
        return [*parts, html.Span("Read-only", className="badge")]
    history = html.A("History", href=context.link("history"), className="tool")
    return [*parts, row(_mover("undo", record.history), _mover("redo", record.undone), history)]


def _mover(action: str, steps: list[Step]) -> Node:
    if not steps:
        return tool_button(action.title(), action, disabled=True)
    return tool_button(action.title(), action, title=str(steps[-1]))


def side_bar(context: ScreenContext, titles: Mapping[str, str]) -> Node:
    """List the screens, each marked not run, running, done, out of date or in error."""
    items = []
    for screen, title in titles.items():
        state = _state(context, screen)
        current = {"aria-current": "page"} if screen == context.screen else {}
        label = [icon(state.replace(" ", "-")), title, html.Span(f", {state}", className="unseen")]
        items.append(html.Li(html.A(label, href=context.link(screen), title=state, **current)))  # type: ignore[arg-type]
    return html.Ol(items)


def _state(context: ScreenContext, screen: str) -> str:
    record = context.record
    running = context.job.kind if context.job and context.job.active else None
    if screen in ("data", "quality"):
        return _state_of_input(context, screen)
    if running == "run" or (running, screen) in (("scan", "network"), ("resample", "stability")):
        return "running"
    if record.current is None:
        return "not run"
    if screen == "stability" and not _has_evidence(context):
        return "out of date" if record.evidence and context.editable else "not run"
    return "done" if record.up_to_date or not context.editable else "out of date"


def _state_of_input(context: ScreenContext, screen: str) -> str:
    """Tell whether the files can be read or prepared. A result of them shows that at no cost."""
    if context.record.up_to_date or (context.record.current and not context.editable):
        return "done"
    if not context.record.setup.with_role("matrix"):
        return "not run"
    try:
        context.reader.study()
        context.reader.collections()
    except InputError:
        return "error" if screen == "data" else "not run"
    with suppress(InputError):
        if screen == "data" or context.prepared:
            return "done"
    return "error"


def _has_evidence(context: ScreenContext) -> bool:
    if not context.visitor_cut:
        return bool(shown_evidence(context.record, context.record.recent[-1]))
    with suppress(InputError):
        return bool(context.result.evidence)
    return False


def job_bar(job: Job | None, *, editable: bool) -> Node:
    """Show a job's step and progress, or why it gave no result."""
    if job is None or job.status == "done":
        return None
    if job.active:
        left = f"about {duration(job.seconds_left)} left" if job.seconds_left is not None else ""
        bar = dmc.Progress(
            value=100 * job.share, animated=True, className="bar", **{"aria-label": "Progress"}
        )
        cancel = button("Cancel", "cancel", size="compact-xs") if editable else None
        return html.Div(
            [html.Strong(job.step), bar, html.Span(left, className="muted"), cancel],
            className="job",
        )
    text = {
        "cancelled": "The job was cancelled.",
        "interrupted": "The job stopped before it finished, perhaps for lack of memory or by "
        "a restart. Finished steps are kept.",
    }.get(job.status, f"The job failed. {in_words(job.message)}")
    again = [
        button("Try again", "start", job.kind, size="compact-xs"),
        button("Dismiss", "dismiss", size="compact-xs"),
    ]
    level = "info" if job.status == "cancelled" else "error"
    return alert(text, *(again if editable else []), level=level)


def stale_banner(context: ScreenContext) -> Node:
    """Say so if the result on screen was made with other settings than the present ones."""
    record = context.record
    if context.visitor_cut:
        back = link_button("Back to the saved cut", context.without_visitor_cut())
        return alert("You are trying another cut. The project stays as it is.", back, level="info")
    if record.current is None or not context.editable:
        return None
    if record.up_to_date:
        return _read_otherwise(context) if record.current.migrated else None
    names = names_of(differences(record.current.setup, record.setup)) or "the order of the files"
    busy = context.job is not None and context.job.active and context.job.kind == "run"
    actions = [
        button("Run", "start", "run", variant="filled", size="compact-xs"),
        button("Go back to those settings", "go-back", record.current.result, size="compact-xs"),
    ]
    text = f"Out of date: these results are from before you changed {names}."
    if record.problem:
        text += f" The new settings give no result: {record.problem}"
    return alert(text, *([] if busy else actions))


def _read_otherwise(context: ScreenContext) -> Node:
    """Say so if the files of an earlier release's result now give other samples or genes."""
    then = context.result.prepared
    text = f"Out of date: an earlier release found {then.size} in these files."
    try:
        now = context.prepared
    except InputError as error:
        return alert(f"{text} {error}", link_button("Data", context.link("data")))
    if now.size == then.size:
        return None
    run = button("Run", "start", "run", variant="filled", size="compact-xs")
    return alert(f"{text} They now give {now.size}.", run)


def resampling_elsewhere(context: ScreenContext) -> Node:
    """Say so if what is being resampled is not the analysis on screen."""
    job, shown = context.job, context.record.current
    if not (job and job.active and job.kind == "resample" and job.analysis and shown):
        return None
    keys = job.analysis.evidence_keys
    kinds = [kind for kind, count in job.setup.resampling if count and kind in keys]
    if all(keys[kind] == shown.evidence_keys.get(kind) for kind in kinds):
        return None
    names = names_of(differences(job.analysis.setup, shown.setup)) or "the analysis"
    text = (
        f"The resampling is of the modules from before you changed {names}, and is kept for them."
    )
    back = button("Go back to those modules", "go-back-to-job", size="compact-xs")
    return alert(text, back if context.editable else None, level="info")
