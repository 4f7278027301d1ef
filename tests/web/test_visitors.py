import io
import re

import numpy as np
import pandas as pd
import pytest

from cegn_dash.model.errors import InputError
from cegn_dash.model.progress import ignore
from cegn_dash.pipeline.store import Store
from cegn_dash.storage.disk import remove
from cegn_dash.web.navigation import SCREENS
from cegn_dash.workspace.access import sharing
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.workspace import DEMO_ID
from tests.web.rig import PLANTED, contents, run

MERGED = ["blue"] * 80 + ["turquoise"] * 100


@pytest.fixture
def bob(site):
    sharing.set_member(site.project, "bob", "view")
    return site.tab("bob")


def tried(tab, project, query):
    answer = tab.request("GET", f"download/{project.id}/modules.csv?{query}")
    return pd.read_csv(io.StringIO(answer.text))["color"].tolist() if answer.ok else answer.text


def crowd_out(workspace):
    """Evict everything that may be evicted."""
    Store(workspace.store.folder.parent, cap=1).get("other", lambda: np.zeros(9), ignore)
    return sorted(path.name.split("-")[0] for path in workspace.store.folder.glob("*.npy"))


def test_a_visitors_cut_is_theirs_alone_and_every_link_keeps_it(site, bob):
    before = contents(site.project)
    moved = bob.choose("merge_cut_height", 0.7).json()["sideUpdate"]["choice"]["data"]
    assert (moved["name"], moved["value"]) == ("merge_cut_height", "0.7")
    for screen in SCREENS:
        text = bob.go(site.project.id, screen, "?merge_cut_height=0.7").draw().json()
        links = re.findall(rf"/(?:p|download)/{site.project.id}/[^'\"\\]*", str(text))
        lost = {link for link in links if "merge_cut_height=0.7" not in link}
        assert lost <= {f"/p/{site.project.id}/{screen}"}  # The way back to the saved cut.
    found = bob.call("gene-search.value", {"text": "SecretGene179"}).json()["sideUpdate"]["url"][
        "search"
    ]
    assert found.startswith("?merge_cut_height=0.7&module=turquoise")
    assert tried(bob, site.project, "merge_cut_height=0.7") == MERGED
    assert tried(bob, site.project, "") == PLANTED
    assert contents(site.project) == before


def test_a_visitor_cannot_start_heavy_work(site, bob):
    assert "10 or more" in tried(bob, site.project, "min_module_size=2")
    assert "10 or more" in bob.choose("min_module_size", 2).text
    assert "Back to the saved cut" in bob.go(site.project.id, "modules", "?cut=x").draw().text
    assert tried(bob, site.project, "power=1&top_genes=50") == PLANTED
    remove(site.workspace.store.folder)
    assert "cannot be tried" in tried(bob, site.project, "deep_split=1")
    assert bob.go(site.project.id, "network").draw().ok
    assert site.project.read().job is None
    assert list(site.workspace.store.folder.glob("*.npy")) == []


def test_a_published_project_can_be_recut_after_any_eviction(site, bob):
    project = site.project
    edits.set_options(project, {"cut": "static", "set_modules": True})
    first = run(site.workspace, project).read().current.result
    sharing.set_published(project, wanted=True)
    assert crowd_out(site.workspace).count("tree") == 3
    assert tried(bob, project, "cut=hybrid&merge_cut_height=0.7") == MERGED

    edits.set_options(project, {"power": 10, "set_modules": None})
    run(site.workspace, project)
    named_analyses.restore(project, first)
    edits.set_options(project, {"power": 10, "set_modules": None})
    kept = crowd_out(site.workspace)
    assert (kept.count("tree"), kept.count("consensus"), kept.count("tom")) == (1, 1, 0)
    assert tried(bob, project, "cut=hybrid&merge_cut_height=0.7") == MERGED

    sharing.set_published(project, wanted=False)
    assert crowd_out(site.workspace) == ["other.npy"]
    with pytest.raises(InputError, match="Rebuild"):
        sharing.set_published(project, wanted=True)


def test_the_demo_shows_the_example_and_what_is_published(serve, small_demo):
    site = serve(accounts=False, demo=True)
    tab = site.tab()
    tab.pathname = "/"
    home = tab.draw().text
    assert (DEMO_ID in home, "Secret" in home, "New project" in home) == (True, False, False)
    assert tab.request("GET", f"download/{DEMO_ID}/stability.csv").ok
    assert tab.request("PUT", f"upload/{DEMO_ID}", data=b"a").status_code == 403
    sharing.set_published(site.project, wanted=True)
    assert "Secret study" in tab.draw().text


def test_a_result_that_is_out_of_date_says_why_no_new_one_came(site):
    ann = site.tab("ann")
    ann.press("exclude", "Nobody")
    assert re.search("give no result: .*Nobody", ann.draw().text)
    ann.press("restore", site.project.read().current.result)
    assert "give no result" not in ann.draw().text
