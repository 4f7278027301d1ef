"""A project that was stored while `transform` auto did less keeps its values and modules."""

import shutil

import numpy as np
import pandas as pd
import pytest

from cegn_dash.export.methods_text import methods_text
from cegn_dash.storage.folder import ProjectFolder
from cegn_dash.storage.schema import new_id
from cegn_dash.workspace.projects import edits
from tests.web.rig import ROOT, run

FIXTURES = ROOT / "tests" / "fixtures"
PINS = {"TPM": "log2", "LogTPM": "none", "LFQ": "counts"}


@pytest.fixture
def site(serve):
    return serve(accounts=False)


@pytest.fixture
def stored(site):
    project = site.workspace.project(new_id())
    shutil.copytree(FIXTURES / "scales-format-1", project.folder)
    return project


def test_only_what_would_differ_is_pinned(stored):
    record = stored.read()
    assert record.up_to_date
    for setup in (record.setup, *(analysis.setup for analysis in record.analyses)):
        assert (setup.options["transform"], setup.assembly.transcripts) == (PINS, "keep")
    for name in ("project-format-1", "project-format-2", "trial-format-1"):
        assert "transform" not in ProjectFolder(FIXTURES / name).read().setup.options


def test_a_rebuild_and_a_new_cut_keep_values_modules_and_evidence(site, stored):
    before = stored.result(stored.read().current)
    run(site.workspace, stored)
    edits.set_options(stored, {"meta_cut_height": 0.2})
    record = stored.read()
    after = stored.result(record.current)
    assert (record.up_to_date, after.parameters.meta_modules.meta_cut_height) == (True, 0.2)
    for name, values in before.prepared.sets.items():
        np.testing.assert_allclose(after.prepared.sets[name], values, rtol=1e-12)
    tpm = next(file for file in record.files if file.set_name == "TPM")
    uploaded = pd.read_csv(stored.file(tpm.sha256), index_col=0).loc[after.prepared.genes]
    np.testing.assert_allclose(after.prepared.sets["TPM"], np.log2(uploaded + 1))
    assert after.assignment.equals(before.assignment)
    assert set(after.evidence["stability"]["replicates"]) == {2}
    assert "values in TPM were transformed to log2(x + 1)" in methods_text(after)


def test_a_pin_follows_its_set_and_the_quality_screen_can_lift_it(site, stored):
    tpm = next(file for file in stored.read().files if file.set_name == "TPM")
    edits.set_reading(stored, tpm.id, "set_name", "Liver")
    assert stored.read().setup.options["transform"]["Liver"] == "log2"
    tab = site.tab().go(stored.id, "quality")
    assert "log2 in Liver" in tab.draw().text
    tab.choose("transform", "auto")
    assert "transform" not in stored.read().setup.options
    assert "as missing" in tab.draw().text


def test_a_damaged_result_does_not_lock_its_project(stored):
    next(stored.folder.glob("prepared/*/arrays.npz")).write_bytes(b"")
    assert stored.read().name == "Scales"


def test_a_result_is_out_of_date_if_its_files_now_read_otherwise(site, stored):
    assert "Out of date" not in site.tab().go(stored.id, "modules").draw().text
    other = site.workspace.project(new_id())
    shutil.copytree(stored.folder, other.folder)
    path = other.file(other.read().files[0].sha256)
    pd.read_csv(path, index_col=0).iloc[:, :-1].to_csv(path)
    samples = len(other.result(other.read().current).prepared.sheet)
    text = site.tab().go(other.id, "modules").draw().text
    assert f"and {samples} samples in these files" in text
    assert f"and {samples - 1} samples." in text
