"""Every CSV file that a screen links to comes from the catalogue, without drawing the screen."""

import io
import json
import re
from collections import Counter
from itertools import product

import pandas as pd
import pytest

from cegn_dash.catalogue.figures import figures
from cegn_dash.web import navigation
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.uploads import add_file
from tests.web.rig import run

PANELS = {
    "quality": [""],
    "network": [""],
    "modules": ["table", "merging", "overlap", "others", "function"],
    "networks": ["heatmaps&module=blue&other=brown", "trees", "graph", "pairs"],
    "traits": [
        "heatmap&module=blue&trait=SecretWeight",
        "table",
        "change",
        "survival",
        "groups",
        "groups&module=blue",
    ],
    "module": ["genes", "traits", "function"],
    "stability": ["bootstrap", "sets", "size", "permutations", "preservation", "networks"],
    "analyses": [""],
}


@pytest.fixture
def site(serve):
    return serve(accounts=False)


def test_every_link_to_numbers_gives_them(site, monkeypatch):
    project, samples = site.project, product(("SecretLeft", "SecretRight"), range(60))
    files = {
        "terms.gmt": "\t".join(["first", "", *(f"SecretGene{at}" for at in range(40))]),
        "sexes.csv": "sample,sex,OS_days,OS_event\n"
        + "".join(f"{s}_{at},{'fm'[at % 2]},{7 * at % 61},{at % 3 % 2}\n" for s, at in samples),
    }
    for name, text in files.items():
        add_file(project, name, io.BytesIO(text.encode()), len(text))
    named_analyses.save(project, project.read().current.result, "Plain")
    kinds = "bootstraps set_bootstraps size_bootstraps permutations preservation_permutations"
    edits.set_options(
        project, dict.fromkeys(kinds.split(), 2) | {"set_modules": True, "power": None}
    )
    for kind in ("run", "resample"):
        run(site.workspace, project, kind)

    tab, links = site.tab(), set()
    for screen, panels in PANELS.items():
        for panel in panels:
            drawn = json.dumps(tab.go(project.id, screen, f"?panel={panel}").draw().json())
            named = Counter(re.findall(r'"id": ("[^"]*"|\{[^}]*\})', drawn))
            assert max(named.values(), default=1) == 1, f"Two components share an id: {named}"
            links.update(re.findall(r'"/(download/[^"]+\.csv[^"]*)"', drawn))
    monkeypatch.delattr(navigation, "render")
    for link in links:
        answer = tab.request("GET", link)
        assert answer.status_code == 200, (link, answer.text)
        assert len(pd.read_csv(io.BytesIO(answer.content)).columns) > 1, link
    elsewhere = {"gene_categories", "module_shift", "overall_preservation", "stability_by_finder"}
    elsewhere |= {"module_change", "survival_curves", "motifs"}
    assert set(re.findall(r"figure/(\w+)", " ".join(links))) == figures().keys() - elsewhere


def test_a_figures_numbers_follow_its_choices(site):
    choices = json.dumps({"module": "blue", "set_name": "SecretRight"})
    answer = site.tab().request(
        "GET", f"download/{site.project.id}/figure/module_heatmap.csv?choices={choices}"
    )
    table = pd.read_csv(io.BytesIO(answer.content), index_col=0)
    assert set(table.index) == {"eigengene", *(f"SecretGene{at}" for at in range(80, 140))}
    assert table.columns.str.startswith("SecretRight").all()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("figure/nothing.csv", 404),
        ("figure/stability.csv", 404),
        ("enrichment.csv", 404),
        ("figure/gene_tree.csv?choices=[", 400),
        ('figure/gene_tree.csv?choices={"zoom": "far"}', 400),
        ('figure/gene_tree.csv?choices={"tree": "other"}', 400),
        ('modules.csv?choices={"result": 1}', 400),
    ],
)
def test_a_link_to_nothing_is_refused(site, path, status):
    assert site.tab().request("GET", f"download/{site.project.id}/{path}").status_code == status
