"""Replicates spread over Celery workers that share the data folder.

No result travels through Redis. Helpers put replicates into the stage store, and the job takes each
from there or, if it is absent, computes it. So a helper that dies costs nothing but time.
"""

import random
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from cegn_dash.model.errors import Cancelled, InputError
from cegn_dash.pipeline.runner import Runner
from cegn_dash.resampling.base import Resampler
from cegn_dash.resampling.run import ResamplingRun, Share, side_by_side
from cegn_dash.settings import Settings
from cegn_dash.workspace import jobs
from cegn_dash.workspace.jobs.resampling_counts import planned
from cegn_dash.workspace.workspace import Workspace

HELPERS = 16
STINT = 20
"""Seconds after which a helper goes to the back of the queue, so that other jobs get a turn."""
_AFTER_JOBS = 9
"""The priority of helping: the lowest on Redis."""


@cache
def celery_app(settings: Settings) -> Any:
    """Return the Celery application of a server."""
    try:
        from celery import Celery
    except ImportError:
        raise InputError(
            'CEGN_REDIS_URL needs Celery. Install it with: pip install "celery[redis]"'
        ) from None
    app = Celery(
        "cegn", broker=settings.redis_url, backend=settings.redis_url, set_as_current=False
    )
    app.conf.update(
        # Together, these two keep a busy worker from reserving a job that an idle one could do.
        worker_prefetch_multiplier=1,
        task_acks_late=True,
        task_ignore_result=True,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )

    @app.task(name="cegn.help", shared=False)  # type: ignore[untyped-decorator]
    def help_job(*request: Any) -> None:
        with suppress(InputError, Cancelled):
            if _help(Workspace(settings), *request):
                app.send_task("cegn.help", request, priority=_AFTER_JOBS)

    return app


def sharer(settings: Settings, project_id: str, job_id: str) -> Share:
    """Return what a job calls to ask other workers for help."""

    def share(resampler: Resampler, numbers: Sequence[int]) -> None:
        request = project_id, job_id, resampler.option, len(numbers)
        for _ in range(min(HELPERS, len(numbers))):
            celery_app(settings).send_task("cegn.help", request, priority=_AFTER_JOBS)

    return share


def _help(workspace: Workspace, project_id: str, job_id: str, option: str, total: int) -> bool:
    """Compute replicates that nobody has or is at. Return whether any are left."""
    project = workspace.project(project_id)

    def wanted() -> jobs.Job:
        job = jobs.current(project, project.read())
        if job is None or job.id != job_id or not job.active:
            raise Cancelled
        return job

    job, store = wanted(), project.store
    assert job.analysis is not None
    result = project.bare_result(job.analysis)
    evidence = ResamplingRun(result, planned(job.setup, result), Runner(store))
    [resampler] = [found for found in evidence.resamplers if found.option == option]
    resampler.set_up()
    deadline = time.monotonic() + STINT
    shuffled = random.sample(range(total), total)  # So that helpers seldom meet at one replicate.
    free = (k for k in shuffled if not store.taken(f"{resampler.key}-{k}"))
    for _ in side_by_side(resampler, resampler.stored, free, workspace.queue.memory // 2):
        wanted()
        if time.monotonic() > deadline:
            return True
    return False
