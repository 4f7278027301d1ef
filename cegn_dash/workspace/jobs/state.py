"""The state of a project's job, which is on disk rather than in any process.

A worker holds its job's lock for as long as it lives, so a job that claims to be running while its
lock is free has been killed.
"""

import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from cegn_dash.storage.disk import remove, write_text
from cegn_dash.storage.schema import UNFINISHED, Analysis, Key, Record, Setup, new_id
from cegn_dash.workspace.projects.project import Project

Kind = Literal["scan", "run", "resample"]
Status = Literal["new", "waiting", "running", "done", "failed", "cancelled", "interrupted"]
RELAUNCH_SECONDS = 15
"""After this long, a job that no worker has taken is handed out again. Only one can take it."""


class Job(BaseModel):
    """What to compute, and how far it has come."""

    id: Key = Field(default_factory=new_id)
    kind: Kind
    setup: Setup
    analysis: Analysis | None = None
    """The analysis to resample."""
    created: float = Field(default_factory=time.time)
    status: Status = "new"
    step: str = "Starting"
    share: float = 0
    seconds_left: float | None = None
    message: str = ""

    @property
    def active(self) -> bool:
        """Whether it is still to finish."""
        return self.status in UNFINISHED


def submit(project: Project, kind: Kind, *, unless_busy: bool = False) -> Job:
    """Record a job for a worker to `work` on. It replaces the project's earlier job."""
    with project.edit() as record:
        earlier = current(project, record)
        same = earlier and (earlier.kind, earlier.setup) == (kind, record.setup)
        if earlier and earlier.active and (same or unless_busy):
            return earlier
        for path in (project.folder / "jobs").glob("[!.]*"):
            with suppress(PermissionError):  # Windows keeps a lock that is held.
                remove(path)
        if kind == "resample":  # What it finds takes the place of any evidence that was chosen.
            counts, chosen = record.setup.resampling.model_dump(), record.setup.evidence
            record.setup.evidence = {own: key for own, key in chosen.items() if not counts.get(own)}
        job = Job(kind=kind, setup=record.setup, analysis=record.current)
        save_job(project, job)
        record.job = job.id
    return job


def current(project: Project, record: Record) -> Job | None:
    """Return the project's latest job as it really stands."""
    job = load_job(project, record.job) if record.job else None
    if job is None or not job.active:
        return job
    if job_file(project, job.id, "cancel").exists():
        return job.model_copy(update={"status": "cancelled"})
    if job.status == "new":
        return job
    try:
        with FileLock(job_file(project, job.id, "lock"), blocking=False):
            job = load_job(project, job.id)  # It may have finished since it was read.
    except Timeout:
        return job
    return job.model_copy(update={"status": "interrupted"}) if job and job.active else job


def awaits_launch(project: Project, job: Job) -> bool:
    """Tell whether a job has yet to be handed to a worker, or seems lost on the way to one."""
    try:
        launched = job_file(project, job.id, "launch").stat().st_mtime
    except FileNotFoundError:
        launched = 0
    return job.status == "new" and time.time() - launched > RELAUNCH_SECONDS


def mark_launched(project: Project, job: Job) -> None:
    """Note that a job is on its way to a worker."""
    write_text(job_file(project, job.id, "launch"), repr(job.created))


def launched_before(project: Project, job: Job) -> int:
    """Count the earlier jobs, of any project, that no worker has taken yet."""
    count = 0
    for path in project.folder.parent.glob("[!.]*/jobs/*.launch"):
        with suppress(FileNotFoundError):
            count += float(path.read_text()) < job.created
    return count


def cancel(project: Project) -> None:
    """Ask the latest job to stop. It does so at its next report, and shows no result."""
    project.check_access("edit")
    with project.locked() as record:
        if record.job:
            job_file(project, record.job, "cancel").touch()
            remove(job_file(project, record.job, "launch"))


def dismiss(project: Project) -> None:
    """Forget a job that has ended."""
    with project.edit() as record:
        if (job := current(project, record)) and not job.active:
            record.job = None


def job_file(project: Project, job_id: str, ending: str) -> Path:
    """Return the path of a job's state, lock or marker."""
    return project.folder / "jobs" / f"{job_id}.{ending}"


def load_job(project: Project, job_id: str) -> Job | None:
    """Return a job as it was last written, or None if it has been replaced."""
    try:
        return Job.model_validate_json(job_file(project, job_id, "json").read_bytes())
    except FileNotFoundError:
        return None


def save_job(project: Project, job: Job) -> None:
    """Write a job's state."""
    write_text(job_file(project, job.id, "json"), job.model_dump_json())
