"""The function that a Dash background callback runs: one job, in a process of its own."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from cegn_dash.model.errors import InputError
from cegn_dash.model.progress import ignore
from cegn_dash.settings import Settings
from cegn_dash.workspace import jobs
from cegn_dash.workspace.jobs.cluster import sharer
from cegn_dash.workspace.log import start_log
from cegn_dash.workspace.workspace import Workspace

_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Windows has no nice values.


def background_work(settings: Settings) -> Callable[[dict[str, str]], None]:
    """Return the callback. It holds plain values only, as it must be pickled."""
    values = settings.model_dump(mode="json")

    def work(request: dict[str, str]) -> None:
        _work(values, request["project"], request["job"])

    return work


def _work(values: dict[str, Any], project_id: str, job_id: str) -> None:
    start_log()
    settings = Settings(**values)
    workspace = Workspace(settings)
    if not workspace.single_user:  # Other users' pages come before this job.
        with suppress(psutil.AccessDenied):
            psutil.Process().nice(_LOW_PRIORITY)
    share = sharer(settings, project_id, job_id) if settings.redis_url else ignore
    with suppress(InputError):
        jobs.work(workspace.project(project_id), job_id, workspace.queue, share)
