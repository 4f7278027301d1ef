"""A real Redis and two Celery workers."""

import shutil
from contextlib import ExitStack

from cegn_dash.pipeline.runner import Runner
from cegn_dash.resampling.run import ResamplingRun
from cegn_dash.settings import Settings
from cegn_dash.workspace import jobs
from cegn_dash.workspace.jobs.cluster import celery_app
from cegn_dash.workspace.jobs.resampling_counts import planned
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.workspace import Workspace
from tests.editing import on_screen
from tests.web.rig import CEGN, free_port, job_of, kill, run, running, wait_for

COUNT = 60


def evidence(project):
    return {name: table.to_csv() for name, table in on_screen(project).evidence.items()}


def replicates_key(project):
    record = project.read()
    result = project.result(record.current)
    [experiment] = ResamplingRun(
        result, planned(record.setup, result), Runner(project.store)
    ).resamplers
    return experiment.key


def test_replicates_spread_over_workers_equal_one_machines(serve, require, tmp_path, monkeypatch):
    port = free_port()
    redis = require(shutil.which("redis-server"), "redis-server")
    url = f"redis://127.0.0.1:{port}/0"
    with ExitStack() as stack:
        command = [redis, "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", tmp_path]
        stack.enter_context(running(command, tmp_path / "redis.log", port))
        site = serve(accounts=False, redis_url=url)
        broker = celery_app(site.workspace.settings)
        stack.callback(broker.close)
        project, store, tab = site.project, site.workspace.store, site.tab()

        # With no worker yet, jobs show their places. One that Redis loses is handed out again.
        other = site.tab().go(site.workspace.duplicate(project, "").id, "modules")
        other.start("rebuild")
        tab.start("rebuild")
        assert "number 2 in the queue" in tab.draw().text
        other.press("cancel")
        assert "number 1 in the queue" in tab.draw().text
        assert broker.control.purge() == 2
        with monkeypatch.context() as later:
            later.setattr(jobs.state, "RELAUNCH_SECONDS", -1)
            later.setattr("callbacks.jobs._PATIENCE", -1)
            again = tab.call("poll.n_intervals", 1).json()["sideUpdate"]["launch"]["data"]
            tab.call("launch.data", again)

        settings = {"CEGN_REDIS_URL": url, "CEGN_DATA_DIR": site.workspace.folder}
        logs = [tmp_path / f"worker{at}.log" for at in range(2)]
        workers = {
            log: stack.enter_context(running([*CEGN, "worker"], log, **settings)) for log in logs
        }
        wait_for(lambda: job_of(project).status == "done")
        wait_for(lambda: all("ready." in log.read_text() for log in logs))

        alone = Workspace(Settings(data_dir=tmp_path / "alone"))
        for option, dies in (("permutations", False), ("bootstraps", True)):
            counts = {"bootstraps": 0, "permutations": 0, "network_resamples": 0, option: COUNT}
            edits.set_options(project, counts)
            copy = alone.create(project.read(), project)
            key = replicates_key(project)
            earlier = {log: len(log.read_text()) for log in logs}

            def stored(key=key):
                return len(list(store.folder.glob(f"{key}-*.npy")))

            # The job stalls at its first replicate, so only the other worker gets much further.
            with store._lock(f"{key}-0"):
                tab.start("resample")
                wait_for(lambda: stored() >= COUNT // 2)
                [helper] = [log for log in logs if "cegn.help" in log.read_text()[earlier[log] :]]
                if dies:
                    kill(workers[helper])
                    assert stored() < COUNT
            wait_for(lambda: not job_of(project).active)
            assert job_of(project).status == "done"
            assert evidence(project) == evidence(run(alone, copy, "resample"))
            # The helpers that are left over end at once.
            wait_for(lambda dies=dies: dies or broker.control.purge() == 0)
    assert all("Traceback" not in log.read_text() for log in logs)
