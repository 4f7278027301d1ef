from dataclasses import replace

import numpy as np
import pytest

from cegn_dash.catalogue.tables import all_tables
from cegn_dash.pipeline import stages
from cegn_dash.pipeline.runner import Runner
from cegn_dash.resampling.bootstrap import Bootstrap
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, named_analyses


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"power": "auto", "top_genes": 150, "exclude_sample": ["left_3"]},
        {"use_set": ["left"]},
        {"min_module_size": 500},
        {"exclusive_to": ["left"]},
    ],
    ids=["usual", "scanned and filtered", "one set", "no module", "exclusive"],
)
def test_a_result_comes_back_as_it_was_saved(ready, options):
    edits.set_options(ready, options)
    record = ready.read()
    result = ready.reader(record.setup).result(record.setup.parameters, Runner(ready.store))
    loaded = ready.result(ready.add(record, record.setup, result))
    assert (loaded.parameters, loaded.notices) == (result.parameters, result.notices)
    np.testing.assert_array_equal(loaded.tree, result.tree)
    before, after = ({k: t.to_csv() for k, t in all_tables(r).items()} for r in (result, loaded))
    assert after == before


@pytest.fixture
def work(workspace, finished):
    def do(kind):
        jobs.work(finished, jobs.submit(finished, kind).id, workspace.queue)
        assert jobs.current(finished, finished.read()).status == "done"

    edits.set_options(finished, {"bootstraps": 2, "network_resamples": 0})
    do("resample")
    return do


def test_rebuilding_changes_nothing_if_the_code_is_the_same(finished, work, shown):
    before = finished.read().current
    work("run")
    assert [analysis.result for analysis in finished.read().recent] == [before.result]
    assert "stability" in shown().evidence


def test_a_new_version_of_a_stage_gives_its_modules_on_rebuild(finished, work, shown, monkeypatch):
    named_analyses.save(finished, finished.read().current.result, "Before")
    all_in_one = replace(
        stages.MERGE, version=2, compute=lambda _, labels, *__: labels.load().clip(0, 1)
    )
    monkeypatch.setattr(stages, "MERGE", all_in_one)
    work("run")
    assert (shown().colors, shown().evidence) == (["turquoise"], {})

    edits.set_options(finished, {"min_module_size": 31})
    edits.set_options(finished, {"min_module_size": 30})
    assert shown().colors == ["turquoise"]
    saved = finished.result(finished.read().saved[0])
    assert (len(saved.colors), "stability" in saved.evidence) == (3, True)


def test_a_change_in_what_no_stage_computes_shows_on_rebuild(finished, work, shown, monkeypatch):
    monkeypatch.setattr("cegn_dash.prep.quality.OUTLIER_Z", 9)
    work("run")
    assert shown().sample_quality["outlier"].all()
    assert "stability" in shown().evidence


def test_a_new_version_of_a_resampler_sets_its_evidence_aside(work, shown, monkeypatch):
    monkeypatch.setattr(Bootstrap, "version", Bootstrap.version + 1)
    work("run")
    assert shown().evidence == {}


def test_evidence_stays_when_the_sheet_goes_and_leaves_with_another_cut(finished, work, shown):
    edits.remove_file(finished, finished.read().setup.with_role("sheet")[0].id)
    assert (shown().traits.empty, "stability" in shown().evidence) == (True, True)
    edits.set_options(finished, {"deep_split": 3})
    assert shown().evidence == {}


def test_going_back_to_an_earlier_cut_uses_the_present_stages(finished, work, shown, monkeypatch):
    before = finished.read().current.result
    named_analyses.save(finished, before, "Before")
    edits.set_options(finished, {"merge_cut_height": 0.2})
    all_in_one = replace(
        stages.MERGE, version=2, compute=lambda _, labels, *__: labels.load().clip(0, 1)
    )
    monkeypatch.setattr(stages, "MERGE", all_in_one)
    work("run")
    edits.set_options(finished, {"merge_cut_height": None})
    assert (finished.read().up_to_date, shown().colors) == (True, ["turquoise"])

    named_analyses.restore(finished, before)
    edits.refresh(finished)
    assert (len(shown().colors), "stability" in shown().evidence) == (3, True)


@pytest.mark.parametrize("emptied", [False, True], ids=["stages kept", "stages gone"])
def test_going_back_to_an_earlier_cut_gives_its_result_and_evidence(finished, work, shown, emptied):
    before = finished.read().current.result
    edits.set_options(finished, {"deep_split": 3})
    for path in list(finished.store.folder.rglob("*.npy")) * emptied:
        path.unlink()
    edits.set_options(finished, {"deep_split": None})
    assert (finished.read().current.result, "stability" in shown().evidence) == (before, True)
