"""The permutation test, module preservation, and the tests of eigengene networks."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.null_calibration import unrelated_sets
from cegn_dash import api
from cegn_dash.resampling.gene_permutation import GenePermutation
from cegn_dash.stats.module_preservation import STATISTICS, summary


def test_shared_modules_beat_every_permutation(run, two):
    evidence = run(two, permutations=19).evidence
    assert evidence["permutation_test"].set_index("height")["p"][0.9] == 1 / 20
    assert evidence["size_test"]["p"][0] == 1 / 20


def test_the_observed_counts_are_those_of_the_constant_cut(run, two):
    table = run(two, permutations=1).evidence["permutation_test"].set_index("height")
    for height in (0.8, 0.9, 0.99):
        cut = run(two, cut="static", cut_height=height, prune=False)
        assert table["observed"][height] == (cut.labels > 0).sum()


@pytest.mark.parametrize("calibration", ["quantile", "full"])
def test_a_permutation_is_the_analysis_of_shuffled_genes(run, two, monkeypatch, calibration):
    monkeypatch.setattr(GenePermutation, "rng", lambda *_: np.random.default_rng(0))
    options = {"calibration": calibration, "min_module_size": 8}
    evidence = run(two, permutations=1, **options).evidence
    shuffled = two["B"].iloc[np.random.default_rng(0).permutation(200)].set_axis(two["B"].index)
    expected = run(two | {"B": shuffled}, permutations=1, **options).evidence
    counts = expected["permutation_test"]["observed"]
    assert evidence["permutation_test"]["null_median"].tolist() == counts.tolist()
    assert set(evidence["chance_sizes"]["size"]) == set(expected["size_test"]["size"])


def test_unrelated_sets_give_no_evidence_of_shared_or_preserved_modules(run):
    sets = unrelated_sets(np.random.default_rng(0))
    evidence = run(sets, min_module_size=10, permutations=19, preservation_permutations=20).evidence
    assert evidence["size_test"]["p"].min() > 0.05
    assert evidence["module_preservation"]["z_summary"].abs().max() < 2


def test_a_module_is_preserved_only_where_it_was_planted(run, planted):
    sets = {"A": planted("A"), "B": planted("B", lacks=(2,))}
    result = run(sets, preservation_permutations=20)
    table = result.evidence["module_preservation"].query("reference == 'A'").set_index("color")
    assert (table["z_summary"][["turquoise", "brown"]] > 5).all()
    assert table["z_summary"]["blue"] < 2
    assert table["median_rank"].idxmax() == "blue"
    assert table["like"][["turquoise", "brown"]].tolist() == ["turquoise", "blue"]


def test_given_modules_are_tested_under_their_own_names(run, two, truth):
    names = np.array(["grey", "ribosome", "immune", "lipid"])[truth]
    given = pd.DataFrame({"gene": two["A"].index, "module": names})
    result = run(two, assignment={"A": given}, preservation_permutations=2)
    table = result.evidence["module_preservation"].query("reference == 'A'")
    sizes = dict(zip(table["color"], table["size"], strict=True))
    assert sizes == {"ribosome": 70, "immune": 55, "lipid": 40}


def test_z_and_the_median_rank_are_those_worked_by_hand():
    observed = np.array([[1, 2, 3, 10, 4, 5, 9], [0, 0, 0, 0, 5, 6, 10]], float)
    null = np.array([np.full((2, 7), value) for value in (-2.0, 0.0, 2.0)])
    first = summary(observed, null).iloc[0]
    assert first[["z_density", "z_connectivity", "z_summary"]].tolist() == [1.25, 2.5, 1.875]
    assert summary(observed, null)["median_rank"].tolist() == [1, 2]


def test_the_network_tables_name_the_modules_and_sets_that_differ(run, planted, truth):
    sets = {name: planted(name, 80) for name in "ABC"}
    sets["C"].loc[truth == 3] += sets["C"][truth == 2].mean()
    evidence = run(sets, merge_cut_height=0.1, network_resamples=200).evidence
    intervals = evidence["pair_intervals"].set_index(["set", "other_set", "color", "other"])
    assert intervals["high"]["A", "C", "blue", "brown"] < -0.3
    assert intervals["difference"].between(intervals["low"], intervals["high"]).all()
    p = evidence["network_test"].set_index(["set", "other_set", "color"])["p"]
    assert p["A", "C", "all modules"] < 0.01 < p["A", "B", "all modules"]


def test_the_pairing_column_finds_a_subjects_samples_in_any_order(run, two):
    order = np.random.default_rng(0).permutation(60)
    sets = {"A": two["A"], "B": two["A"].iloc[:, order].set_axis(two["B"].columns, axis=1)}
    sheet = pd.DataFrame(
        {
            "sample": [*sets["A"].columns, *sets["B"].columns],
            "mouse": [f"m{k}" for k in [*range(60), *order]],
        }
    )
    result = run(sets, samples=sheet, pair_by="mouse", network_resamples=100)
    table = result.evidence["pair_intervals"]
    assert (table["paired_samples"] == 60).all()
    assert table[["low", "high"]].abs().max(axis=None) < 1e-6


@pytest.fixture(scope="module")
def liver(shared, tmp_path_factory):
    folder, stages = shared / "data" / "mouse-liver", tmp_path_factory.mktemp("stages")
    study = api.read_study({sex: folder / f"Liver{sex}3600.csv" for sex in ("Female", "Male")})
    options = {"network_type": "unsigned", "power": 6, "exclude_sample": ["F2_221"], "prune": False}
    return lambda **more: api.run(study, cache_dir=stages, **options, **more).evidence


def test_preservation_on_liver_is_rs(liver, shared):
    found = liver(pam="any", cut_height="auto", preservation_permutations=60)
    ours = found["module_preservation"].query("reference == 'Female'").set_index("color")
    path = shared / "reference" / "liver-female" / "preservation_in_male.csv"
    theirs = pd.read_csv(path, index_col="color").drop(["grey", "gold"], errors="ignore")
    theirs.columns = theirs.columns.str.removesuffix(".pres")
    assert sorted(ours.index) == sorted(theirs.index)
    columns = ["size", *STATISTICS]
    np.testing.assert_allclose(ours.loc[theirs.index, columns], theirs[columns], atol=1e-4)
    z = ours["z_summary"]
    assert z.corr(theirs["z_summary"]) > 0.97
    assert z["lightgreen"] == pytest.approx(2, abs=1)
    assert z["grey60"] == pytest.approx(4, abs=1.5)
    assert z.drop(["lightgreen", "grey60"]).min() > 8


def test_no_permutation_of_liver_comes_near_its_consensus_modules(liver):
    table = liver(cut="static", min_module_size=40, permutations=4)["permutation_test"]
    table = table[table["height"].between(0.9, 0.99)]
    assert table["p"].tolist() == [1 / 5] * 10
    assert (table["observed"] > 1.3 * table["null_high"]).all()
