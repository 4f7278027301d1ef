"""The Python interface, on the example study and its planted truth."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cegn_dash
from cegn_dash.simulation.example import A_WITH_B, MODULES, PARTIAL, example_tables


@pytest.fixture(scope="module")
def analyse(tmp_path_factory):
    study, folder = cegn_dash.example_study(), tmp_path_factory.mktemp("stages")
    return lambda **options: cegn_dash.run(study, cache_dir=folder, **options)


@pytest.fixture(scope="module")
def result(analyse):
    return analyse()


@pytest.fixture(scope="module")
def color(result):
    return planted_by_color(result).idxmax(axis=1)


@pytest.fixture
def small():
    frame = example_tables()[0]["Control"]
    return frame[frame["planted_module"].isin(["G", "H"])].drop(columns="planted_module")


def planted_by_color(result):
    return pd.crosstab(result.modules["planted_module"], result.modules["color"])


def recovered(result):
    """Name, for each module, the planted one that it holds nearly whole, if there is just one."""
    counts = planted_by_color(result)
    held = counts.div(counts.sum(axis=1), axis=0)[result.colors] > 0.95
    return sorted("+".join(held.index[held[color]]) for color in result.colors)


def test_the_consensus_holds_the_shared_modules_and_no_others(result):
    assert recovered(result) == sorted(MODULES)
    outside = result.modules[~result.modules["planted_module"].isin(MODULES)]
    assert (outside["color"] == "grey").mean() > 0.95


@pytest.mark.parametrize("names", [["Control"], ["Treated"], ["Treated", "Recovery"]], ids=str)
def test_fewer_sets_show_the_modules_that_only_they_have(analyse, result, names):
    own = {module for module, (_, where) in PARTIAL.items() if where >= set(names)}
    # In Control, A and B are planted so close that the default height may rightly merge them.
    found = analyse(use_set=names, power=result.powers, merge_cut_height=0.15)
    assert recovered(found) == sorted(own | set(MODULES))


def test_the_pair_whose_relationship_changes_ranks_first(result, color):
    top = result.networks.differences.iloc[0]
    assert {top["color"], top["other"]} == {color["A"], color["B"]}
    assert (top["set"], top["other_set"]) == ("Control", "Treated")
    for name, rows in result.eigengenes.groupby("set"):
        assert rows[color["A"]].corr(rows[color["B"]]) == pytest.approx(A_WITH_B[name], abs=0.2)


def test_planted_traits_are_found_where_they_were_planted(result, color):
    sure = result.traits.query("fdr < 0.01")
    found = set(zip(sure["set"], sure["color"], sure["trait"], np.sign(sure["r"]), strict=True))
    assert ("consensus", color["A"], "weight", 1) in found
    assert ("consensus", color["C"], "glucose", -1) in found
    sets = {row[0] for row in found if row[1:] == (color["G"], "inflammation", 1)}
    assert sets == {"Treated", "combined"}
    pooled = sure.query("set == 'combined'").set_index(["color", "trait"])["heterogeneity_p"]
    assert pooled[color["G"], "inflammation"] < 0.001 < pooled[color["A"], "weight"]
    assert not sure["trait"].str.contains("age|sex").any()
    best = sure[sure["trait"].str.contains("responder")].query("set == 'consensus'")
    assert best.loc[best["r"].idxmax(), "color"] == color["F"]


def test_correlated_modules_form_a_meta_module(result, color):
    meta = result.module_stats.groupby("color")["consensus_meta_module"].first()
    assert meta[color["C"]] == meta[color["D"]] == meta[color["E"]] > 0
    assert meta[color["H"]] != meta[color["C"]]


def test_a_result_compared_with_itself_overlaps_only_on_the_diagonal(result):
    table = cegn_dash.compare(result, result).query("overlap > 0")
    assert table["first"].equals(table["second"])
    assert table["overlap"].sum() == len(result.modules)


def test_a_frame_and_its_file_give_one_result_and_the_frame_is_untouched(small, tmp_path):
    small.iloc[3, 4] = np.nan
    before = small.copy()
    small.to_csv(tmp_path / "data.csv")
    one, other = cegn_dash.run(small, power=12), cegn_dash.run(tmp_path / "data.csv", power=12)
    assert len(one.colors) == 2
    assert_frame_equal(one.modules, other.modules)
    assert_frame_equal(one.eigengenes, other.eigengenes)
    assert_frame_equal(small, before)


@pytest.mark.parametrize("from_file", [True, False])
def test_writing_never_replaces_the_sample_sheet(small, tmp_path, from_file):
    sheet = tmp_path / "traits.csv"
    pd.DataFrame({"sample": small.columns, "weight": small.iloc[0]}).to_csv(sheet, index=False)
    small.to_csv(tmp_path / "data.csv")
    before = sheet.read_bytes()
    result = cegn_dash.run(tmp_path / "data.csv" if from_file else small, samples=sheet, power=12)
    with pytest.raises(cegn_dash.InputError, match=r"traits\.csv"):
        cegn_dash.write(result, tmp_path)
    assert sheet.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "named"),
    [({"powr": 6}, "power"), ({"reference_set": "other"}, "other"), ({"power": {"x": 6}}, "all")],
)
def test_a_wrong_option_is_named(small, options, named):
    with pytest.raises(cegn_dash.InputError, match=named):
        cegn_dash.run(small, **options)


def test_every_public_name_can_be_imported_from_the_package():
    assert all(getattr(cegn_dash, name).__doc__ for name in cegn_dash.__all__)
