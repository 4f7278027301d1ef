"""Finished evidence stays until deleted, and only what depends on a change goes out of date."""

import io

import pytest

import cegn_dash
from cegn_dash.resampling.run import TABLES
from cegn_dash.storage.disk import remove
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, history, named_analyses
from cegn_dash.workspace.projects.project import RECENT
from cegn_dash.workspace.projects.transfer import export_project, import_project
from tests.editing import cancel_after, drop, on_screen, undo, work


@pytest.fixture
def resampled(workspace, finished):
    work(workspace, finished, "resample", bootstraps=5, network_resamples=0)
    return finished


def bootstraps(result):
    return result.evidence["stability"]["replicates"].iloc[0], result.parameters.resampling.seed


def test_a_cancelled_run_with_another_seed_leaves_a_saved_analysis_whole(
    workspace, resampled, monkeypatch
):
    named_analyses.save(resampled, resampled.read().current.result, "Kept")
    with monkeypatch.context() as patch:
        cancel_after(patch, resampled, 3)
        work(workspace, resampled, "resample", bootstraps=8, seed=2)
    assert jobs.current(resampled, resampled.read()).status == "cancelled"
    assert bootstraps(on_screen(resampled)) == (5, 1)
    work(workspace, resampled, "resample")
    assert bootstraps(on_screen(resampled)) == (8, 2)
    assert bootstraps(resampled.result(resampled.read().saved[0])) == (5, 1)
    assert [(e.count, e.finished) for e in resampled.read().evidence] == [(5, True), (8, True)]


@pytest.mark.parametrize(("reached", "shown"), [(2, 5), (7, 7)])
def test_extending_an_import_and_cancelling_never_leaves_less(
    workspace, resampled, monkeypatch, reached, shown
):
    archive = io.BytesIO()
    export_project(resampled, archive)
    copy = import_project(workspace, archive, "")
    remove(workspace.store.folder)
    cancel_after(monkeypatch, copy, reached)
    work(workspace, copy, "resample", bootstraps=50)
    assert bootstraps(on_screen(copy)) == (shown, 1)
    assert (5, True) in [(found.count, found.finished) for found in copy.read().evidence]


def test_evidence_outlasts_any_number_of_cuts_and_leads_back_to_its_own(resampled):
    before = on_screen(resampled).evidence["stability"]
    for size in range(10, 12 + RECENT):
        edits.set_options(resampled, {"min_module_size": size})
    history.clear(resampled)
    assert on_screen(resampled).evidence == {}
    named_analyses.show_evidence(resampled, resampled.read().evidence[0].id)
    assert on_screen(resampled).evidence["stability"].equals(before)
    assert resampled.read().setup.parameters.cut.min_module_size == 30


def test_kinds_with_different_seeds_stand_together_also_in_an_archive(
    workspace, resampled, tmp_path
):
    work(workspace, resampled, "resample", bootstraps=0, permutations=2, seed=7)
    export_project(resampled, tmp_path / "a.zip")
    cegn_dash.load(tmp_path / "a.zip").save(tmp_path / "b.zip")
    for result in (on_screen(resampled), cegn_dash.load(tmp_path / "b.zip")):
        assert result.evidence.keys() == {*TABLES["bootstraps"], *TABLES["permutations"]}
        assert (bootstraps(result), result.other_seeds) == ((5, 1), {"permutations": 7})


def test_subjects_set_aside_only_the_evidence_that_draws_samples(workspace, finished):
    rows = [f"{name}_{at},cage{at}" for name in ("left", "right") for at in range(60)]
    drop(finished, {"cages.csv": "\n".join(["sample,cage", *rows])})
    counts = dict.fromkeys(TABLES.keys() - {"finder_bootstraps"}, 2)
    work(workspace, finished, "resample", **counts)
    assert on_screen(finished).evidence.keys() == {name for kind in counts for name in TABLES[kind]}
    edits.set_options(finished, {"pair_by": "cage"})
    of_genes = {*TABLES["permutations"], *TABLES["preservation_permutations"]}
    assert on_screen(finished).evidence.keys() == of_genes
    undo(finished)
    assert "stability" in on_screen(finished).evidence


def test_a_cut_during_resampling_leaves_the_evidence_with_its_own_cut(workspace, finished):
    edits.set_options(finished, {"bootstraps": 3})
    job = jobs.submit(finished, "resample")
    for size in range(10, 12 + RECENT):
        edits.set_options(finished, {"merge_cut_height": 0.7, "min_module_size": size})
    jobs.work(finished, job.id, workspace.queue)
    assert on_screen(finished).evidence == {}
    named_analyses.go_back(finished, job.analysis)
    assert on_screen(finished).evidence["stability"]["size"].tolist() == [80, 60, 40]


def test_deleted_evidence_comes_back_by_undo(resampled):
    named_analyses.forget_evidence(resampled, resampled.read().evidence[0].id)
    assert on_screen(resampled).evidence == {}
    undo(resampled)
    assert bootstraps(on_screen(resampled)) == (5, 1)


def test_evidence_follows_a_renamed_set(workspace, finished):
    counts = dict.fromkeys(TABLES.keys() - {"finder_bootstraps"}, 2)
    work(workspace, finished, "resample", **counts)
    before = on_screen(finished).evidence
    edits.set_reading(finished, finished.read().setup.files[0].id, "set_name", "Sham")
    after = {name: table.to_csv() for name, table in on_screen(finished).evidence.items()}
    assert after == {name: table.to_csv().replace("left", "Sham") for name, table in before.items()}


def test_a_saved_analysis_keeps_each_kind_whatever_its_seed(workspace, resampled):
    work(workspace, resampled, "resample", bootstraps=0, permutations=5, seed=2)
    named_analyses.save(resampled, resampled.read().current.result, "Kept")
    work(workspace, resampled, "resample", permutations=2, seed=1)
    assert on_screen(resampled).parameters.resampling.permutations == 2
    named_analyses.restore(resampled, resampled.read().current.result)
    assert on_screen(resampled).parameters.resampling.permutations == 5


def test_showing_a_run_leaves_a_change_that_waits_for_run(workspace, resampled):
    work(workspace, resampled, "resample", bootstraps=3)
    edits.set_options(resampled, {"power": 7})
    named_analyses.show_evidence(resampled, resampled.read().evidence[0].id)
    assert (bootstraps(on_screen(resampled)), resampled.read().setup.options["power"]) == (
        (5, 1),
        7,
    )
