"""The other kinds of modules, gene sets and paired tests, as a user reaches them."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cegn_dash.simulation.genes import genes_around
from cegn_dash.workspace.projects import edits

PLANTED = pd.Series(np.repeat([0, 1, 2, 3], [60, 70, 50, 40])).rename("G{}".format)
BLUE = PLANTED.index[PLANTED == 2]


@pytest.fixture
def visits(analysed):
    """Patients at two visits. Module 2 rises, and module 3 exists only afterwards."""
    rng = np.random.default_rng(0)
    seeds = rng.normal(size=(4, 80))
    seeds[2, 40:] = 0.9 * seeds[2, :40] + 0.4 * seeds[2, 40:] + 0.7
    before, after = (
        genes_around(rng, part[PLANTED], 0.85 * PLANTED.isin(present).to_numpy())
        for part, present in ((seeds[:, :40], [1, 2]), (seeds[:, 40:], [1, 2, 3]))
    )
    samples = [f"S{k}" for k in range(80)]
    values = pd.DataFrame(np.hstack([before, after]), PLANTED.index, samples)
    sheet = {"visit": np.repeat(["Before", "Later"], 40), "patient": [*range(40)] * 2}
    files = {
        "values.csv": values.to_csv(index_label="gene").encode(),
        "sheet.csv": pd.DataFrame(sheet, samples).to_csv(index_label="sample").encode(),
    }
    return analysed(files, split_by="visit", power=12, top_list=50)


def test_exclusive_modules_are_chosen_on_the_network_screen(visit, visits):
    user = visit(visits, "network")
    user.page.get_by_text("Other kinds of modules").click()
    user.choose("Exclusive to", "Later")
    user.run()
    expect(user.stat("Exclusive to")).to_have_text("Later")
    [module] = user.rows("modules")
    assert 40 <= int(module["Genes"]) <= 46


def test_a_list_an_assignment_and_the_servers_collection_apply_at_once(
    visit, visits, server, tmp_path, request
):
    offered = server.folder / "gene-sets" / "pathways.gmt"
    offered.parent.mkdir(exist_ok=True)
    offered.write_text("\t".join(["GO:0001", "<b>rising</b> genes", *BLUE[:30]]))
    request.addfinalizer(offered.unlink)
    (tmp_path / "bound.txt").write_text("\n".join(BLUE))
    PLANTED.rename("module").to_csv(tmp_path / "earlier.csv", index_label="gene")

    user = visit(visits, "data")
    user.upload(tmp_path / "bound.txt", tmp_path / "earlier.csv")
    user.open("Modules")
    user.tab("Other modules")
    user.sees("earlier")
    expect(user.plot("module-overlap")).to_be_visible()
    user.tab("Function")
    user.press("Add this collection")
    user.sees("'pathways' has 30 ids, of which 30 are among the 220 analysed genes")
    user = visit(visits, "module?module=blue&panel=function")
    assert [row["Term"] for row in user.rows("terms")] == ["bound"]  # The other folds under it.
    user.tab("All terms")
    overlaps = {row["Term"]: row["Overlap"] for row in user.rows("terms")}
    assert overlaps == {"bound": "50", "<b>rising</b> genes (GO:0001)": "30"}


def test_a_pairing_that_fails_says_why_and_can_be_changed_where_it_stands(visit, visits):
    edits.set_options(visits, {"pair_by": "donor"})
    user = visit(visits, "traits?panel=design")
    user.sees("names 'donor', which is not a column")
    user.choose("Pair samples by", "patient")
    user.sees("The 80 samples are from 40 subjects")
    expect(user.page.get_by_text("Out of date:")).to_have_count(0)

    user = visit(visits, "module?module=blue&panel=traits&measure=t")
    user.sees("paired t for visit: Later vs Before")
    shared = {(r["Ranking"], r["Other ranking"]): r["Shared genes"] for r in user.rows("rankings")}
    assert int(shared["kME in Later", "t in all sets"]) >= 45
