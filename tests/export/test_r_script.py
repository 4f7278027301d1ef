import shutil
import subprocess

import pandas as pd
import pytest

import cegn_dash
from cegn_dash.export.r_script import write_r_script


@pytest.fixture
def rscript(require, tmp_path, monkeypatch):
    """WGCNA collects garbage after every step, which would take most of a small run's time."""
    profile = tmp_path / "profile.R"
    profile.write_text(
        'unlockBinding("gc", baseenv())\nassign("gc", function(...) diag(6), baseenv())\n'
    )
    monkeypatch.setenv("R_PROFILE_USER", str(profile))
    program = require(shutil.which("Rscript"), "R with WGCNA")

    def call(*arguments):
        done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    return call


def test_r_finds_the_same_modules_whatever_the_names(awkward, rscript, tmp_path):
    write_r_script(awkward, tmp_path / "a folder")
    printed = rscript(tmp_path / "a folder" / "repeat.R")
    assert "R found 3 modules and cegn-dash 3.\nDiffering genes: 0 of 140\n" in printed


def test_r_repeats_single_steps_and_counts_the_genes_that_differ(study, rscript, tmp_path):
    options = {"correlation": "spearman", "power": {"A": 10, "B": 12.5}, "reference_set": "B"}
    write_r_script(cegn_dash.run(study, cut="static", cut_height=0.95, **options), tmp_path)
    modules = pd.read_csv(tmp_path / "modules.csv")
    modules.loc[:1, "module"] = [0, 2]
    modules.to_csv(tmp_path / "modules.csv", index=False)
    assert "Differing genes: 2 of 140\n" in rscript(tmp_path / "repeat.R")


@pytest.mark.parametrize(
    ("options", "lacking"),
    [
        ({"exclusive_to": "A"}, "exclusive modules"),
        ({"consensus": "generalised"}, "generalised consensus"),
        ({"use_set": "A", "finder": "kmeans", "clusters": 3}, "k-means modules"),
    ],
)
def test_the_script_says_what_r_lacks(study, options, lacking, rscript, tmp_path):
    write_r_script(cegn_dash.run(study, power=12, **options), tmp_path)
    assert f"has no {lacking}, so" in rscript(tmp_path / "repeat.R")
