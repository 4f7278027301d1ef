"""Where background callbacks run: in spawned processes, or on Celery workers."""

from typing import Any

import diskcache
import multiprocess
from dash import CeleryManager, DiskcacheManager

from cegn_dash.model.errors import InputError
from cegn_dash.web.guard import open_project
from cegn_dash.workspace import jobs
from cegn_dash.workspace.jobs.cluster import celery_app
from cegn_dash.workspace.workspace import Workspace


class _Guarded:
    """What both of Dash's managers must do otherwise."""

    def call_job_fn(self, key: str, job_fn: Any, args: Any, context: Any) -> Any:
        """Start only a job that waits for it, at the word of someone who may edit."""
        asked = args[0] if isinstance(args[0], dict) else {}
        try:
            project = open_project(str(asked.get("project")))
            project.check_access("edit")
        except InputError:
            return None
        job = jobs.current(project, project.read())
        if job is None or job.id != asked.get("job") or not jobs.awaits_launch(project, job):
            return None
        jobs.mark_launched(project, job)
        # Dash's context holds the request's cookies, which must not reach Redis.
        request = {"project": project.id, "job": job.id}
        return super().call_job_fn(key, job_fn, [request], {})  # type: ignore[misc]

    def job_running(self, job: object) -> bool:
        """Tell Dash not to wait for a job, since the page follows it on disk."""
        return False

    def terminate_job(self, job: object) -> None:
        """Leave a job running when the page starts another. `workspace.jobs.cancel` stops it."""


class _Local(_Guarded, DiskcacheManager):
    pass


class _Remote(_Guarded, CeleryManager):
    pass


def background_manager(workspace: Workspace) -> Any:
    """Return the manager that the settings ask for."""
    if workspace.settings.redis_url:
        return _Remote(celery_app(workspace.settings))  # type: ignore[no-untyped-call]
    multiprocess.set_start_method("spawn", force=True)  # A fork during a matrix product deadlocks.
    return _Local(diskcache.Cache(str(workspace.private_folder("callbacks"))))  # type: ignore[no-untyped-call]
