from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits


def status(project):
    return jobs.current(project, project.read()).status


def work(project, meanwhile=lambda: None):
    """Do a run, during which something else happens."""

    @contextmanager
    def turn(_memory, _waiting):
        meanwhile()
        yield

    jobs.work(project, jobs.submit(project, "run").id, SimpleNamespace(turn=turn))


def test_a_job_is_active_while_its_worker_lives_and_then_done(ready):
    seen = []
    work(ready, lambda: seen.append(status(ready)))
    assert [*seen, status(ready)] == ["waiting", "done"]
    assert ready.read().up_to_date


def test_pressing_run_twice_makes_one_job(ready):
    assert jobs.submit(ready, "run").id == jobs.submit(ready, "run").id


def test_a_cancelled_job_shows_no_result(ready):
    work(ready, lambda: jobs.cancel(ready))
    assert (status(ready), ready.read().current) == ("cancelled", None)
    jobs.dismiss(ready)
    assert jobs.current(ready, ready.read()) is None


def test_a_replaced_job_shows_no_result(ready):
    work(ready, lambda: jobs.submit(ready, "scan"))
    assert (status(ready), ready.read().current) == ("new", None)


def test_a_job_whose_worker_died_is_interrupted(ready):
    def die():
        raise SystemExit

    with pytest.raises(SystemExit):
        work(ready, die)
    assert status(ready) == "interrupted"


def test_a_failed_job_names_the_cause(project):
    work(project)
    job = jobs.current(project, project.read())
    assert job.status == "failed"
    assert "no expression matrix" in job.message


def test_a_cut_changed_during_a_run_applies_after_it(ready, shown):
    work(ready, lambda: edits.set_options(ready, {"merge_cut_height": 0.7}))
    assert ready.read().up_to_date
    assert len(shown().colors) == 2


def test_a_power_changed_during_a_run_leaves_its_result_out_of_date(ready, shown):
    work(ready, lambda: edits.set_options(ready, {"power": 6}))
    assert not ready.read().up_to_date
    assert shown().powers["left"] == 12


def test_a_project_deleted_during_a_run_leaves_nothing(ready, workspace):
    work(ready, lambda: workspace.delete(ready))
    assert list((workspace.folder / "projects").iterdir()) == []


def test_a_file_removed_during_a_run_stays_for_its_result(ready):
    [sheet] = ready.read().setup.with_role("sheet")
    work(ready, lambda: edits.remove_file(ready, sheet.id))
    assert ready.file(sheet.sha256).exists()


def test_the_scan_that_starts_by_itself_does_not_replace_a_run(ready):
    job = jobs.submit(ready, "run")
    assert jobs.submit(ready, "scan", unless_busy=True) == job
