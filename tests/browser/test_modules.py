import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cegn_dash.modules.tree import leaf_order
from cegn_dash.simulation.example import MODULES

BANDS = ("", "2")
"""The axes of the bands under a tree. The modules are the second band."""


def expect_modules(user, result):
    expect(user.stat("Grey")).to_have_text(f"{(result.labels == 0).sum():,}")
    expect(user.stat("Modules")).to_have_text(str(len(result.colors)))
    user.settle()
    in_tree_order = result.assignment.iloc[leaf_order(result.tree)].tolist()
    assert user.drawn("gene-tree", "data[2].text[0]") == in_tree_order


def ranges(user):
    return [user.drawn("gene-tree", f"_fullLayout.{letter}axis.range") for letter in "xy"]


def drag_line(user, chart, field, leaf, start, end):
    """Drag a tree's line, and return the height that its field then shows."""
    before = user.field(field).input_value()
    user.drag(user.point(chart, leaf, start), user.point(chart, leaf, end))
    expect(user.field(field)).not_to_have_value(before)
    return float(user.field(field).input_value())


def test_the_example_opens_with_its_planted_modules(visit, library):
    user = visit()
    user.press("Open the example study")
    user.sees("Simulated data")
    expect_modules(user, library())
    sizes = {row["Module"]: int(row["Genes"]) for row in user.rows("modules")}
    genes = pd.read_csv(user.download("Genes and their modules"))
    assert sizes == genes.query("color != 'grey'")["color"].value_counts().to_dict()
    planted = genes[genes["planted_module"].isin(list(MODULES))].groupby("planted_module")["color"]
    assert planted.agg(lambda colors: colors.mode()[0]).nunique() == len(MODULES)
    assert planted.agg(lambda colors: colors.value_counts(normalize=True).max()).min() > 0.9


def test_a_download_right_after_a_typed_cut_matches_the_screen(visit, example, library):
    user = visit(example, "modules")
    before = user.page.get_by_role("link", name="Genes and their modules").get_attribute("href")
    user.type("Cut height", 0.9)
    expected = library(cut_height=0.9)
    expect_modules(user, expected)
    genes = pd.read_csv(user.download("Genes and their modules"))
    assert genes["color"].tolist() == expected.assignment.tolist()
    user.sees("The last change moved")

    earlier = user.page.request.get(user.page.evaluate("a => new URL(a, location).href", before))
    assert earlier.text().count('"grey"') == (library().labels == 0).sum()

    user.type("Minimum module size", 100)
    expect_modules(user, library(cut_height=0.9, min_module_size=100))


def test_an_impossible_cut_is_refused_beside_its_field(visit, example, library):
    user = visit(example, "modules")
    user.type("Cut height", 7)
    user.sees("at most 1")
    expect_modules(user, library())
    user.type("Cut height", 0.9)
    expect(user.page.get_by_text("at most 1")).to_have_count(0)


def test_a_dragged_cut_keeps_the_zoom_which_names_the_genes(visit, example, library):
    user = visit(example, "modules")
    whole = ranges(user)
    user.drag(user.point("gene-tree", 900, 0.7), user.point("gene-tree", 960, 1.01))
    user.is_at(r"zoom=\d+-\d+")
    first, last = map(int, re.search(r"zoom=(\d+)-(\d+)", user.page.url).groups())
    assert (first, last) == pytest.approx((900, 960), abs=4)
    result = library()
    names = result.prepared.genes[leaf_order(result.tree)][first : last + 1].tolist()
    ticks = user.plot("gene-tree").locator(".xtick text")
    expect(ticks).to_have_text(names)

    zoomed = ranges(user)
    assert zoomed[1] != whole[1]
    height = drag_line(user, "gene-tree", "Cut height", 930, 0.995, 0.9)
    assert height == pytest.approx(0.9, abs=0.01)
    expect_modules(user, library(cut_height=height))
    assert ranges(user) == zoomed

    user.type("Cut height", 0.95)
    assert user.drawn("gene-tree", "_fullLayout.shapes[0].y0") == 0.95
    user.follow("Zoom out")
    assert ranges(user) == whole


def test_a_double_click_zooms_out_of_a_bookmarked_zoom(visit, example):
    user = visit(example, "modules?zoom=900-960&panel=overlap")
    user.page.mouse.dblclick(*user.point("gene-tree", 930, 0.8), delay=20)
    user.is_at(r"modules\?panel=overlap$")
    for chart in ("gene-tree", "topological-overlap"):
        assert user.drawn(chart, "_fullLayout.xaxis.range") == pytest.approx([0, 1799], abs=3)


def test_a_dragged_merge_line_merges(visit, example, library):
    user = visit(example, "modules?panel=merging")
    height = drag_line(user, "merge-tree", "Merge height", 3.5, 0.25, 0.7)
    expected = library(merge_cut_height=height)
    assert len(expected.colors) < len(library().colors)
    expect_modules(user, expected)


def test_a_band_opens_its_module_and_back_and_bookmarks_work(visit, example, library):
    result = library()
    leaves = np.flatnonzero(result.assignment.iloc[leaf_order(result.tree)] == "brown")
    user = visit(example, "modules")
    expect(user.plot("gene-tree").get_by_text("brown", exact=True).last).to_be_visible()
    user.click_point("gene-tree", int(np.median(leaves)), 1, BANDS)
    user.is_at(r"/module\?module=brown$")
    expect(user.stat("Genes")).to_have_text(str(len(leaves)))

    user.choose("Module", re.compile(r"^red$|\(red\)$"))
    user.is_at("module=red$")
    user.reload()
    expect(user.page.locator("h1")).to_contain_text("red")
    user.page.go_back()
    expect(user.page.locator("h1")).to_contain_text("brown")
    user.page.go_back()
    expect(user.page.locator("h1")).to_have_text("Modules")
    user.page.go_forward()
    expect(user.page.locator("h1")).to_contain_text("brown")


def test_names_and_notes_follow_their_genes(visit, example, library):
    result, merged = library(), library(merge_cut_height=0.7)
    genes = result.assignment.index[result.assignment == "blue"]
    [new_color] = merged.assignment[genes].unique()
    assert new_color != "blue"

    user = visit(example, "module?module=blue")
    user.type("Name", "Lipids")
    user.type("Notes", "Ask about diet")
    user.open("Modules")
    user.type("Merge height", 0.7)
    expect_modules(user, merged)
    assert [row["Module"] for row in user.rows("modules") if row["Name"]] == [new_color]
    user.follow(new_color)
    expect(user.field("Notes")).to_have_value("Ask about diet")
    user.choose("Module", re.compile(r"^blue$|\(blue\)$"))
    expect(user.field("Notes")).to_have_value("")


def test_the_search_finds_a_gene_in_its_module(visit, example, library):
    assignment = library().assignment
    gene = assignment.index[assignment == "green"][-1]
    user = visit(example, "quality")
    user.field("Find a gene").press_sequentially(gene.lower())
    user.page.get_by_role("option", name=f"{gene} · green").click()
    user.is_at("module=green")
    user.sees(f"{gene} is in green")
    expect(user.page.locator(".ag-row-pinned", has_text=gene)).to_be_visible()
    expect(user.field("Find a gene")).to_have_value("")


def test_no_module_is_explained_on_every_screen(visit, example):
    user = visit(example, "modules")
    user.type("Minimum module size", 1500)
    user.sees("No module at this cut")
    for screen, text in {
        "Eigengene networks": "this cut gives none",
        "Traits": "There is no module to test",
        "Module": "Every gene is grey",
    }.items():
        user.open(screen)
        user.sees(text)
