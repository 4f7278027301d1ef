import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cegn_dash.simulation.example import SAMPLES


@pytest.fixture
def color_of(library):
    """The colour of each planted module."""
    genes = library().modules
    return genes.groupby("planted_module")["color"].agg(lambda colors: colors.mode()[0])


def position(result, color):
    return list(result.networks.order).index(result.colors.index(color))


def test_a_cell_shows_the_pair_that_was_planted_to_differ(visit, example, library, color_of):
    result, a, b = library(), color_of["A"], color_of["B"]
    user = visit(example, "networks")
    expect(user.stat("D across all sets")).to_have_text(f"{result.networks.overall_density:.3f}")
    densities = [f"{density:.3f}" for density in result.networks.density["density"]]
    assert [row["D"] for row in user.rows("preservation_density")] == densities

    for _ in range(2):  # The same cell must open again after it was closed.
        user.click_point("eigengene-networks", position(result, a), position(result, b), ("5", "5"))
        for _, samples in result.eigengenes.groupby("set"):
            r = np.corrcoef(samples[a], samples[b])[0, 1]
            expect(user.page.get_by_role("dialog")).to_contain_text(f"r = {r:.2f}")
        user.press("Close")
        user.is_at("/networks$")

    user.tab("Pairs that differ")
    top = user.rows("pair_differences")[0]
    assert {top["Module"], top["Other module"]} == {a, b}
    assert {top["Set"], top["Other set"]} == {"Control", "Treated"}


def test_sets_and_traits_are_chosen_as_panels_and_nodes(visit, example, library):
    user = visit(example, "networks?panel=graph")
    user.choose("Add traits as nodes", "weight")
    expect(user.plot("eigengene-graph").get_by_text("weight")).to_have_count(3)
    user.choose("Sets shown (up to 8)", "Treated")
    expect(user.plot("eigengene-graph").get_by_text("weight")).to_have_count(1)

    user.tab("Trees and meta-modules")
    user.type("Meta-module height", 1)
    assert pd.read_csv(user.download("CSV"))["Treated"].tolist() == [1] * (
        len(library().colors) + 1
    )


def test_a_trait_cell_shows_its_samples(visit, example, library, color_of):
    result, color = library(), color_of["A"]
    user = visit(example, "traits?set=Control")
    column = list(result.design.trait_values).index("weight")
    user.click_point("module-traits", column, position(result, color))
    dialog = user.page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"{color} and weight")
    points = pd.read_csv(user.download("CSV", within=dialog))
    assert points["set"].value_counts().to_dict() == SAMPLES
    for _, samples in points.groupby("set"):
        r = samples["weight"].corr(samples[f"{color} eigengene (SD)"])
        assert r == pytest.approx(0.7, abs=0.15)
        expect(dialog).to_contain_text(f"r = {r:.2f}")
    user.follow(f"Open {color}")
    expect(user.page.locator("h1")).to_contain_text(color)


def test_a_trait_can_be_left_out_or_have_its_levels_turned(visit, example, library):
    user = visit(example, "traits?panel=types")
    user.choose("glucose", "ignore")
    user.type("Order of responder", "yes < no")
    user.tab("Effects")
    table = pd.read_csv(user.download("This table"))
    expected = library(trait={"glucose": "ignore", "responder": "binary:yes<no"}).traits
    assert "glucose" not in set(table["trait"])
    assert table["trait"].tolist() == expected["trait"].tolist()
    np.testing.assert_allclose(table["r"], expected["r"], atol=1e-5)
    best = expected.loc[expected["p"].idxmin()]
    top = user.rows("traits")[0]
    assert (top["Module"], top["Trait"], top["Set"]) == (best["color"], best["trait"], best["set"])
