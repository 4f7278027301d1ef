"""Servers on loopback, and a small study to put on them."""

import io
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from cegn_dash.storage.schema import Record, Sharing
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.uploads import add_file
from tests.small_study import three_modules

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "correct horse"
CEGN = [sys.executable, "-m", "cegn_dash"]
PLANTED = ["turquoise"] * 80 + ["blue"] * 60 + ["brown"] * 40
"""The modules of the study. At a merge height of 0.7 the last two become one."""


def study_files():
    """Every name in them starts with "Secret", so that a test can see where they get to."""
    files = three_modules(
        ("SecretLeft", "SecretRight"), "SecretGene{at}", "SecretSheet", "SecretWeight"
    )
    return {name: text.encode() for name, text in files.items()}


def new_study(workspace, owner=""):
    project = workspace.create(Record(name="Secret study", sharing=Sharing(owner=owner)))
    for name, content in study_files().items():
        add_file(project, name, io.BytesIO(content), len(content))
    edits.set_options(project, {"power": 12})
    return project


def run(workspace, project, kind="run"):
    jobs.work(project, jobs.submit(project, kind).id, workspace.queue)
    return project


def job_of(project):
    return jobs.current(project, project.read())


def modules(project):
    return project.result(project.read().current).assignment.tolist()


def contents(project):
    """Return every file of a project, to show that nothing in it changed."""
    paths = (path for path in project.folder.rglob("*") if path.suffix != ".lock")
    return {path: path.read_bytes() for path in paths if path.is_file()}


def wait_for(condition, patience=180):
    deadline = time.monotonic() + patience
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def kill(process):
    """Kill a process that a test started, and its children, as a power cut would."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def running(command, log, port=None, **environment):
    """Run a program with its output in a file. If it has a port, wait until it listens."""

    def listens():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with log.open("a") as output:
        settings = os.environ | {name: str(value) for name, value in environment.items()}
        process = subprocess.Popen(
            [*map(str, command)], stdout=output, stderr=output, env=settings, cwd=ROOT
        )
    try:
        if port:
            wait_for(listens)
        yield process
    finally:
        kill(process)
