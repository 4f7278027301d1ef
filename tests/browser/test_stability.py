"""The Stability screen, from Start to every panel."""

import pandas as pd
import pytest

from cegn_dash import api
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits

OPTIONS = {"power": 12, "min_module_size": 15}


@pytest.fixture(scope="module")
def sets():
    return api.simulate(genes=240, samples=(20, 20), blocks=2, smallest_module=20, absent=0).sets


@pytest.fixture
def project(analysed, sets):
    return analysed({f"{name}.csv": x.to_csv().encode() for name, x in sets.items()}, **OPTIONS)


def resample(workspace, project, **counts):
    edits.set_options(project, counts)
    jobs.work(project, jobs.submit(project, "resample").id, workspace.queue)


def test_start_gives_the_librarys_verdicts(visit, project, sets):
    user = visit(project, "stability")
    user.sees("Start runs 100 bootstraps, 1,000 network resamples, in roughly")
    user.page.get_by_text("Choose what to run").click()
    user.type("Bootstraps", 20)
    user.press("Start")
    user.sees("Shown below: 20 bootstraps")
    user.finish()
    user.sees("Stable: a Jaccard H-index of at least 0.6")
    expected = api.run(sets, bootstraps=20, **OPTIONS).evidence["stability"]
    shown = pd.DataFrame(user.rows("stability")).set_index("Module").loc[expected["color"]]
    assert shown["Verdict"].tolist() == expected["verdict"].tolist()
    h = shown["H, Jaccard"].astype(float).tolist()
    assert h == pytest.approx(expected["h_index_jaccard"].tolist(), abs=0.0051)


def test_every_panel_draws(visit, workspace, project):
    counts = ["bootstraps", "set_bootstraps", "size_bootstraps", "permutations"]
    resample(workspace, project, preservation_permutations=3, **dict.fromkeys(counts, 2))
    user = visit(project, "stability")
    user.tab("Networks")
    assert user.rows("density_test")[0]["Set"] == "Set1"
    charts = {
        "Each set": "stability-by-set",
        "Samples": "stability-by-size",
        "Permutations": "chance-sizes",
        "Preservation": "module-preservation",
        "Bootstrap": "stability-curve",
    }
    for panel, chart in charts.items():
        user.tab(panel)
        assert user.drawn(chart, "data.length") > 0


def test_one_set_compares_the_three_finders(visit, workspace, analysed, sets):
    project = analysed({"one.csv": sets["Set1"].to_csv().encode()}, finder="pls", **OPTIONS)
    resample(workspace, project, bootstraps=0, finder_bootstraps=2)
    labels = visit(project, "stability").drawn("stability-by-finder", "layout.xaxis.ticktext")
    assert [label.split("<br>")[0] for label in labels] == ["WGCNA", "PLS network", "k-means"]
