"""What callbacks tell the page besides their outputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dash import set_props

from cegn_dash.model.errors import InputError
from cegn_dash.model.spelling import in_words
from cegn_dash.storage.disk import disk_failure
from cegn_dash.storage.schema import new_id
from cegn_dash.web import ids
from cegn_dash.web.components.status import job_bar
from cegn_dash.web.guard import workspace
from cegn_dash.workspace.jobs import Job, launched_before
from cegn_dash.workspace.projects.project import Project


def redraw() -> None:
    """Have the screen drawn again from what is on disk."""
    set_props(ids.REVISION, {"data": new_id()})


def go_to(address: str) -> None:
    """Open another screen."""
    path, mark, search = address.partition("?")
    set_props(ids.URL, {"pathname": path, "search": mark + search})


def launch(project: Project, job: Job) -> None:
    """Have the page start the background callback that does a job."""
    set_props(ids.LAUNCH, {"data": {"project": project.id, "job": job.id, "try": new_id()}})


def show_job(project: Project, job: Job | None) -> None:
    """Put a job's progress, or why it gave no result, above the screen."""
    if job and job.status == "new" and workspace().settings.redis_url:
        step = f"Waiting for a worker: number {launched_before(project, job) + 1} in the queue"
        job = job.model_copy(update={"step": step})
    set_props(ids.JOB, {"children": job_bar(job, editable=project.access != "view")})


@contextmanager
def showing_errors(control: Any = None) -> Iterator[None]:
    """Show bad input under its control, or else as a notification. After success, redraw."""
    try:
        yield
    except (InputError, OSError) as error:
        disk = isinstance(error, OSError)
        message = disk_failure(error) if isinstance(error, OSError) else in_words(str(error))
        if control is None or disk:
            toast = {"action": "show", "id": new_id(), "color": "red", "autoClose": 12000}
            set_props(ids.TOASTS, {"sendNotifications": [toast | {"message": message}]})
            redraw()
        else:
            set_props(control, {"error": message})
    else:
        redraw()
