"""The adding of a species for the dashboard, in a process of its own that reports in a file."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Literal

import psutil
from pydantic import BaseModel

from cegn_dash.annotation.adding import add_species
from cegn_dash.annotation.organisms import organism_named
from cegn_dash.model.errors import InputError
from cegn_dash.storage.disk import disk_failure, remove, write_text

if TYPE_CHECKING:
    from cegn_dash.workspace.workspace import Workspace

_STARTING = Lock()


class SpeciesJob(BaseModel):
    """The species that is being added, and its present step or its outcome."""

    name: str
    pid: int
    born: float
    """When its process began, as a later one may get the same id."""
    status: Literal["running", "done", "failed"] = "running"
    text: str = "Starting"
    share: float = 0


def start(workspace: "Workspace", name: str) -> None:
    """Begin to add a species. It goes on whatever becomes of the page or the server."""
    name, path = organism_named(name).name, _file(workspace)
    with _STARTING:
        if (job := current(workspace)) and job.status == "running":
            raise InputError(f"{job.name} is being added. Wait for it to finish.")
        command = [sys.executable, "-m", __name__, str(path)]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        try:
            born = psutil.Process(process.pid).create_time()
            write_text(path, SpeciesJob(name=name, pid=process.pid, born=born).model_dump_json())
        finally:  # Closing its input lets it begin.
            Thread(target=process.communicate, daemon=True).start()


def current(workspace: "Workspace") -> SpeciesJob | None:
    """Return the latest job as it really stands."""
    job = _load(_file(workspace))
    if job is None or job.status != "running" or _lives(job):
        return job
    job = _load(_file(workspace))  # It may have finished since it was read.
    stopped = {"status": "failed", "text": "It stopped before it finished. Try again."}
    return job.model_copy(update=stopped) if job and job.status == "running" else job


def dismiss(workspace: "Workspace") -> None:
    """Forget a job that has ended."""
    if (job := current(workspace)) and job.status != "running":
        remove(_file(workspace))


def _file(workspace: "Workspace") -> Path:
    return workspace.folder / "cache" / "species-job.json"


def _load(path: Path) -> SpeciesJob | None:
    with suppress(FileNotFoundError, ValueError):
        return SpeciesJob.model_validate_json(path.read_bytes())
    return None


def _lives(job: SpeciesJob) -> bool:
    with suppress(psutil.Error):
        process = psutil.Process(job.pid)
        return abs(process.create_time() - job.born) < 5 and process.status() != "zombie"
    return False


def _work(path: Path) -> None:
    job = SpeciesJob.model_validate_json(path.read_bytes())

    def report(step: str, share: float) -> None:
        if step != job.text or share - job.share > 0.02:
            job.text, job.share = step, share
            write_text(path, job.model_dump_json())

    try:
        job.status, job.text = "done", add_species(job.name, progress=report)
    except InputError as error:
        job.status, job.text = "failed", str(error)
    except OSError as error:
        job.status, job.text = "failed", disk_failure(error)
    write_text(path, job.model_dump_json())


if __name__ == "__main__":
    sys.stdin.read()
    _work(Path(sys.argv[1]))
