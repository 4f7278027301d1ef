"""Starting jobs, and following them on disk."""

import time

from dash import Dash, Input, Output, State, set_props

from cegn_dash.model.errors import InputError
from cegn_dash.settings import Settings
from cegn_dash.web import ids
from cegn_dash.web.components.status import state_token
from cegn_dash.web.guard import locate, open_project
from cegn_dash.workspace import jobs
from cegn_dash.workspace.jobs.background import background_work

from .feedback import launch, show_job

_PATIENCE = 3
"""Seconds in which the page that submitted a job launches it, unless that request is lost."""


def register(app: Dash, settings: Settings) -> None:
    """Add the background callback that does a job, and the poll that follows it on disk."""
    app.callback(
        Output(ids.FINISHED, "data"),
        Input(ids.LAUNCH, "data"),
        background=True,
        interval=3000,
        prevent_initial_call=True,
    )(background_work(settings))
    # Dash would hold back anything downstream of the background callback until it returns.
    app.callback(
        Input(ids.POLL, "n_intervals"),
        State(ids.URL, "pathname"),
        State(ids.SEEN, "data"),
        State(ids.REVISION, "data"),
        prevent_initial_call=True,
    )(follow)


def follow(_polls: int | None, pathname: str, seen: str, asked: str) -> None:
    """Show a job's progress, and redraw if the project changed in another tab or process."""
    project_id, _ = locate(pathname)
    if project_id is None:
        return
    try:
        project = open_project(project_id)
    except InputError:
        if asked != "gone":
            set_props(ids.REVISION, {"data": "gone"})
        return
    record = project.read()
    job = jobs.current(project, record)
    if job and job.active:
        overdue = time.time() - job.created > _PATIENCE and jobs.awaits_launch(project, job)
        if overdue and project.access != "view":
            launch(project, job)
        show_job(project, job)
    if (token := state_token(record, job)) not in (seen, asked):
        set_props(ids.REVISION, {"data": token})
