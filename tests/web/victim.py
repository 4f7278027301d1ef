"""Jobs that meet an accident. Each runs in a process of its own."""

import os
import resource
import signal
from contextlib import suppress

from cegn_dash.pipeline import store
from cegn_dash.settings import Settings
from cegn_dash.storage import disk
from cegn_dash.workspace import jobs
from cegn_dash.workspace.workspace import Workspace


def _work(folder, project_id, job_id):
    workspace = Workspace(Settings(data_dir=folder))
    jobs.work(workspace.project(project_id), job_id, workspace.queue)


def killed_in(place, *job):
    """Die with half of a stage on disk, or just before a part of the project is put in place."""
    write, flush = store._write, os.fsync

    def write_half(path, value):
        write(path, value)
        if path.name.startswith(f"{place}-"):
            os.truncate(path, path.stat().st_size // 2)
            os.kill(os.getpid(), signal.SIGKILL)

    def die_at_draft(descriptor):
        project = job[0] / "projects" / job[1]
        if any((project / place).glob(".*.part")):
            os.kill(os.getpid(), signal.SIGKILL)
        flush(descriptor)

    store._write, disk.os.fsync = write_half, die_at_draft
    _work(*job)


def with_room_for(size, *job):
    """The system refuses every write that would take a file past this size."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    with suppress(OSError):
        _work(*job)
