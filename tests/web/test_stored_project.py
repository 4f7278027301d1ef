"""Every release must open the projects that earlier ones stored. Never regenerate them."""

import hashlib
import shutil

import numpy as np
import pandas as pd
import pytest

from cegn_dash.catalogue.tables import all_tables
from cegn_dash.export.methods_text import methods_text
from cegn_dash.results.notes import placed
from cegn_dash.storage.schema import FORMAT, new_id
from cegn_dash.web.navigation import SCREENS
from cegn_dash.workspace.projects import edits, named_analyses
from tests.editing import cancel_after, on_screen, work
from tests.web.rig import ROOT, modules, run

THREE = ["turquoise"] * 24 + ["blue"] * 18 + ["brown"] * 12
TWO = ["blue"] * 24 + ["turquoise"] * 30


@pytest.fixture
def site(serve):
    return serve(accounts=False)


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, site):
    project = site.workspace.project(new_id())
    shutil.copytree(ROOT / f"tests/fixtures/project-format-{request.param}", project.folder)
    return project


def test_a_stored_project_opens_whole(stored):
    record = stored.read()
    assert (record.name, record.up_to_date, modules(stored)) == ("Stored study", True, TWO)
    assert (record.sharing.owner, record.sharing.members) == ("owner", {"viewer": "view"})
    files = {file.name: stored.file(file.sha256) for file in record.setup.files}
    assert list(files) == ["left.csv", "right.csv", "sheet.csv", "terms.gmt"]
    assert all(hashlib.sha256(p.read_bytes()).hexdigest() == p.name for p in files.values())
    [(color, note)] = placed(record.notes, stored.result(record.current).assignment).items()
    assert (color, note.name, note.text) == ("blue", "A", "Follows weight.")

    [saved] = record.saved
    result = stored.result(saved)
    assert (saved.name, result.assignment.tolist()) == ("Three modules", THREE)
    assert result.powers == {"left": 12, "right": 12}
    uploaded = pd.read_csv(files["left.csv"], index_col=0)
    np.testing.assert_allclose(result.prepared.sets["left"], uploaded)
    weight = pd.read_csv(files["sheet.csv"])["weight"]
    assert np.corrcoef(result.fit.components["left"].values[0], weight[:24])[0, 1] > 0.95
    tables = all_tables(result)
    assert tables["stability"]["replicates"].tolist() == [4, 4, 4]
    best = tables["enrichment"].sort_values("p").groupby("color")["term"].first()
    assert best.to_dict() == {"turquoise": "like A", "blue": "like B", "brown": "like C"}


def test_a_stored_project_shows_every_screen_and_runs_to_the_same_modules(site, stored):
    named_analyses.restore(stored, stored.read().saved[0].result)
    tab = site.tab()
    for screen in SCREENS:
        answer = tab.go(stored.id, screen).draw()
        assert (answer.status_code, "This cannot be" in answer.text) == (200, False), screen
    tab.choose("min_module_size", 11)
    run(site.workspace, stored)
    assert (stored.read().up_to_date, modules(stored)) == (True, THREE)


def test_stored_evidence_outlasts_a_rebuild_and_changes_that_leave_its_modules(site, stored):
    named_analyses.restore(stored, stored.read().saved[0].result)
    run(site.workspace, stored)
    for length in range(10, 23):  # Until the stored results have left the recent ones.
        edits.set_options(stored, {"top_list": length})
    named_analyses.forget(stored, stored.read().saved[0].result)
    edits.set_options(stored, {"meta_cut_height": 0.2})
    result = stored.result(stored.read().current)
    assert result.evidence["stability"]["replicates"].tolist() == [4, 4, 4]
    edits.set_options(stored, {"merge_cut_height": 0.7})
    assert stored.result(stored.read().current).evidence == {}


def test_a_trial_of_format_1_keeps_its_modules_and_has_its_statistics_corrected(site):
    """The release stored part of the example trial, with Pearson's r for its survival times."""
    project = site.workspace.project(new_id())
    shutil.copytree(ROOT / "tests/fixtures/trial-format-1", project.folder)
    analysis = project.read().current
    result, stored = project.result(analysis), project.folder / "results" / analysis.result
    assert (result.sets, project.read().up_to_date) == (["On", "Pre"], True)
    assert result.labels.tolist() == np.load(stored / "arrays.npz")["labels"].tolist()
    assert "OS_months" in (stored / "facts.json").read_text("utf-8")
    assert not result.traits["trait"].str.startswith("OS").any()
    assert set(result.comparisons.survival["trait"]) == {"OS"}
    assert set(result.comparisons.shifts["test"]) == {"mixed"}
    assert "design-evidence" in {notice.code for notice in result.notices}
    assert "resampled together" not in methods_text(result)

    run(site.workspace, project)
    rebuilt = project.result(project.read().current)
    assert rebuilt.sets == ["Pre", "On"]
    assert rebuilt.assignment.equals(result.assignment)
    assert "resampling single samples" in site.tab().go(project.id, "stability").draw().text
    run(site.workspace, project, "resample")
    assert "resampled together" in methods_text(project.result(project.read().current))


def test_intervals_wait_for_a_new_covariate_while_the_other_evidence_stays(site, stored):
    named_analyses.restore(stored, stored.read().saved[0].result)
    run(site.workspace, stored)
    edits.set_options(stored, {"adjust_for": ["weight"]})
    evidence = stored.result(stored.read().current).evidence
    assert ("stability" in evidence, "pair_intervals" in evidence) == (True, False)
    assert "Press Start" in site.tab().go(stored.id, "stability", "?panel=networks").draw().text
    edits.set_options(stored, {"adjust_for": None})
    assert "pair_intervals" in stored.result(stored.read().current).evidence


def test_stored_evidence_outlasts_a_cancelled_run_and_is_listed_by_kind(site, stored, monkeypatch):
    named_analyses.restore(stored, stored.read().saved[0].result)
    cancel_after(monkeypatch, stored, 2)
    work(site.workspace, stored, "resample", bootstraps=9, network_resamples=0, seed=2)
    kept = [(found.kind, found.count, found.finished) for found in stored.read().evidence]
    assert sorted(kept) == [
        ("bootstraps", 2, False),
        ("bootstraps", 4, True),
        ("network_resamples", 20, True),
    ]
    assert on_screen(stored).evidence["stability"]["replicates"].tolist() == [4, 4, 4]
