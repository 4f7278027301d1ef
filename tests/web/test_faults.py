"""After each accident no upload or saved result is lost, no partial result is shown, and a rerun
gives the planted modules.
"""

import multiprocessing
import os
import re
import signal
import socket
import subprocess
from contextlib import closing

import psutil
import pytest

from benchmarks.client import Client
from cegn_dash.settings import Settings
from cegn_dash.storage.disk import remove
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.workspace import Workspace
from tests.web import victim
from tests.web.rig import (
    CEGN,
    PLANTED,
    ROOT,
    free_port,
    job_of,
    kill,
    modules,
    run,
    running,
    study_files,
    wait_for,
)

STAGES = ("scan", "tom", "level", "calibration", "consensus", "tree", "cut", "prune", "merge")


@pytest.fixture
def workspace(tmp_path):
    return Workspace(Settings(data_dir=tmp_path / "data", jobs=1))


@pytest.fixture
def project(workspace, template):
    """A saved analysis, and settings that need every stage anew."""
    project = workspace.create(template.project.read(), template.project)
    named_analyses.save(project, project.read().current.result, "Kept")
    edits.set_options(project, {"power": None, "exclude_sample": ["SecretLeft_0"]})
    return project


def meet(accident, detail, workspace, project):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([victim.__name__])
    job = workspace.folder, project.id, jobs.submit(project, "run").id
    worker = processes.Process(target=accident, args=(detail, *job))
    worker.start()
    worker.join()
    return worker.exitcode


def assert_nothing_lost(project):
    record = project.read()
    kept = {file.name: project.file(file.sha256).read_bytes() for file in record.setup.files}
    assert kept == study_files()
    assert project.result(record.saved[0]).assignment.tolist() == PLANTED
    assert (record.current.result, record.up_to_date) == (record.saved[0].result, False)


def assert_rerun_works(workspace, project):
    run(workspace, project)
    assert (job_of(project).status, project.read().up_to_date) == ("done", True)
    assert modules(project) == PLANTED


@pytest.mark.parametrize("place", [*STAGES, "prepared", "results", "."])
def test_a_worker_may_be_killed_anywhere(workspace, project, place):
    assert meet(victim.killed_in, place, workspace, project) == -signal.SIGKILL
    assert job_of(project).status == "interrupted"
    assert_nothing_lost(project)
    assert_rerun_works(workspace, project)


@pytest.mark.parametrize("room", [5_000, 50_000, 100_000], ids=["scan", "network", "result"])
def test_the_disk_may_fill_during_a_job(workspace, project, room):
    assert meet(victim.with_room_for, room, workspace, project) == 0
    assert "disk failed" in job_of(project).message
    assert list(workspace.folder.rglob("*.part")) == []
    assert_nothing_lost(project)
    assert_rerun_works(workspace, project)


@pytest.mark.parametrize("damage", [remove, lambda path: os.truncate(path, 130)])
def test_any_cached_stage_may_be_deleted_or_truncated(workspace, project, damage):
    run(workspace, project)
    for at, stage in enumerate([*STAGES, "*"]):
        for path in workspace.store.folder.glob(f"{stage}-*.npy"):
            damage(path)
        edits.set_options(project, {"min_module_size": 10 + at})
        assert modules(project) == PLANTED
        assert_rerun_works(workspace, project)


def test_the_documented_backup_restores_everything(workspace, project, tmp_path):
    page = (ROOT / "docs/deployment.md").read_text()
    backup, restore = re.findall(r"^.*tar -C .*$", page, re.M)
    secret = workspace.secret()

    def shell(command):
        own = command.replace("/srv/cegn", str(workspace.folder))
        subprocess.run(own, shell=True, cwd=tmp_path, check=True)

    shell(backup)
    remove(workspace.folder)
    shell(restore)
    restored = Workspace(workspace.settings)
    assert restored.secret() == secret
    assert_nothing_lost(project)
    assert_rerun_works(restored, project)


def test_a_job_keeps_its_stages_in_a_store_that_is_too_small(tmp_path, project):
    tight = Workspace(Settings(data_dir=tmp_path / "data", cache_gb=1e-5))
    assert_rerun_works(tight, tight.project(project.id))
    assert sum(path.stat().st_size for path in tight.store.folder.glob("*.npy")) <= tight.store.cap


def test_the_server_may_be_killed_during_an_upload_and_a_job(workspace, project, tmp_path):
    port, log = free_port(), tmp_path / "server.log"
    command = [*CEGN, "serve", "--port", port, "--data-dir", workspace.folder]
    upload = f"upload/{project.id}?name=more.csv"
    with running(command, log, port, CEGN_JOBS=1) as server, workspace.queue.turn(0, pytest.fail):
        tab = Client(f"http://127.0.0.1:{port}/").go(project.id, "modules")
        tab.start("run")
        wait_for(lambda: "number 1 in the queue" in job_of(project).step)
        assert "number 1 in the queue" in tab.call("poll.n_intervals", 1).text
        with socket.create_connection(("127.0.0.1", port)) as line:
            head = f"PUT /{upload} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n"
            line.sendall(f"{head}sample,age\n".encode())
            kill(server)
        tab.session.close()

    with running(command, log, port) as server, closing(tab.session):
        assert "stopped before it finished" in tab.draw().text
        assert_nothing_lost(project)
        tab.start("run")
        wait_for(lambda: not job_of(project).active)
        assert (project.read().up_to_date, modules(project)) == (True, PLANTED)

        before = project.read()
        psutil.Process(server.pid).rlimit(psutil.RLIMIT_FSIZE, (1000, 1000))  # As on a full disk.
        assert tab.request("PUT", upload, data=b"sample,age\n" * 999).status_code == 507
        assert "disk failed" in tab.choose("deep_split", 1).text
        assert "Secret" in tab.draw().text
        assert project.read() == before
