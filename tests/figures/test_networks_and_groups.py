"""The numbers and links of the figures of eigengene networks and of groups."""

import numpy as np
import pytest

import cegn_dash as cegn
from cegn_dash.figures.circle_graphs import eigengene_graph
from cegn_dash.figures.eigengene_networks import eigengene_networks, overall_preservation
from cegn_dash.figures.groups import eigengene_groups, module_groups
from tests.export.studies import tables

NODES = ["turquoise", "blue", "brown", "blue (2)"]
"""The last is a trait that is named as a module is."""
PAIRS = np.triu_indices(4, 1)


@pytest.fixture(scope="module")
def result():
    sets, sheet = tables()
    sets |= {"B": sets["B"].iloc[:, :19], "C": sets["B"].iloc[:, 19:]}
    sheet["level"] = np.where(sheet["weight"] > 0, "high", "low")
    return cegn.run(sets, samples=sheet.rename(columns={"weight": "blue"}), power=12)


def adjacency(result, name):
    eigengenes = result.eigengenes.query("set == @name")[NODES[:3]].to_numpy().T
    return (1 + np.corrcoef([*eigengenes, result.design.trait_values.loc[name]["blue"]])) / 2


def check_preservation(table, adjacencies):
    kept = 1 - np.ptp(adjacencies, axis=0)
    c = (kept.sum(axis=0) - 1) / 3
    for measure, wanted in {"preservation": kept[PAIRS], "C": c, "D": c.mean()}.items():
        np.testing.assert_allclose(table["value"][table["measure"] == measure], wanted, atol=1e-5)
    assert table.query("measure == 'C'")["color"].tolist() == NODES


def test_the_grids_numbers_are_all_that_it_draws(result):
    chart = eigengene_networks(result, sets=("C", "A"), traits=("blue",))
    table, own = chart.data(), adjacency(result, "A")
    found = table.query("measure == 'adjacency' and set == 'A'")["value"]
    np.testing.assert_allclose(found, own[PAIRS], atol=1e-5)
    check_preservation(table, [own, adjacency(result, "C")])
    [marks] = [trace for trace in chart.traces if trace["type"] == "scatter"]
    assert sorted(table.query("measure == 'C by chance'")["value"]) == sorted(marks["y"])
    assert set(table["set"]) == {"A", "C"}


def test_the_numbers_of_all_sets_have_c_and_d(result):
    table = overall_preservation(result, traits=("blue",)).data()
    check_preservation(table, [adjacency(result, name) for name in "ABC"])


@pytest.mark.parametrize("draw", [eigengene_networks, overall_preservation, eigengene_graph])
def test_a_trait_among_the_modules_links_to_the_traits(result, draw):
    links = set()
    for trace in draw(result, traits=("blue",)).traces:
        if targets := trace.get("meta", {}).get("i"):
            pairs = zip(trace["hovertext"], targets, strict=True)
            links |= {(label, trace["meta"]["link"].format(i=i)) for label, i in pairs}
    modules = {(color, f"module?module={color}") for color in NODES[:3]}
    assert links == modules | {("blue (2)", "traits?show=blue")}


def test_a_cell_of_the_groups_leads_to_that_modules_samples(result):
    assert eigengene_groups(result, column="level").traces[0]["meta"]["link"] == "?module={y}"
    table = module_groups(result, module="blue", column="level").data()
    assert table.groupby("panel").size().to_dict() == {"A": 32, "B": 18, "C": 18}
    means = table.pivot_table("value", "panel", "group")
    # The halves of a normal variable lie 2 √(2/π) = 1.6 standard deviations apart.
    np.testing.assert_allclose(means["high"] - means["low"], 1.6, atol=0.3)
