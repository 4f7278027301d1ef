"""Robust correlations, the hard threshold and other calibrations, against R. See make.R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import cegn_dash
from cegn_dash.model.parameters import Parameters
from cegn_dash.network import full_quantile
from cegn_dash.network.adjacency import adjacency
from cegn_dash.network.correlation import correlation
from cegn_dash.network.generalised import compressed_consensus
from cegn_dash.network.r_sample import sampled_positions
from cegn_dash.pipeline.plan import Plan, StageInputs
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Store
from cegn_dash.stats.shared_genes import shared_genes

FIXTURES = Path(__file__).parents[1] / "fixtures" / "methods"


def from_r(name):
    return pd.read_csv(FIXTURES / f"{name}.csv")


def values(name):
    return from_r(f"set-{name}").set_index("gene").to_numpy()


def pairs(square):
    return square[np.triu_indices(len(square), 1)]


def similarity(folder, names, **options):
    inputs = StageInputs({name: values(name) for name in names})
    plan = Plan(inputs, Parameters.of(options), dict.fromkeys(names, 8.0))
    with Store(folder).leased() as store:
        return Runner(store).get(plan.similarity).load()


@pytest.mark.parametrize("method", ["bicor", "spearman"])
def test_robust_correlations_are_rs_with_gaps_ties_outliers_and_a_mad_of_zero(method):
    x, expected = values("a"), from_r("pairs")[method]
    assert (stats.median_abs_deviation(x, axis=1, nan_policy="omit") == 0).sum() == 2
    assert_allclose(pairs(correlation(x, x, method)), expected, atol=1e-6)
    in_float32 = adjacency(x, "signed", 1, method=method)
    assert_allclose(pairs(in_float32), (1 + expected) / 2, atol=1e-6)


@given(st.integers(0, 1000), st.integers(4, 15))
def test_spearman_is_scipys_on_the_samples_that_a_pair_shares(seed, samples):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 4, (4, samples)).astype(float)
    x[rng.random(x.shape) < 0.25] = np.nan
    for (i, j), r in np.ndenumerate(correlation(x, x, "spearman")):
        a, b = x[[i, j]][:, ~np.isnan(x[i] + x[j])]
        defined = len(set(a)) > 1 and len(set(b)) > 1
        assert_allclose(r, stats.spearmanr(a, b)[0] if defined else np.nan, atol=1e-12)


def test_the_overlap_of_an_unweighted_network_is_rs(tmp_path):
    found = similarity(tmp_path, "a", network_type="unsigned", hard_threshold=0.45)
    assert_allclose(found, from_r("pairs")["hard_tom"], atol=1e-6)


def test_a_signed_hard_threshold_links_no_opposites():
    r = pd.DataFrame(values("a").T).corr().to_numpy()
    assert (r < -0.45).any()
    assert (pairs(adjacency(values("a"), "signed", 1, threshold=0.45)) == pairs(r >= 0.45)).all()


@pytest.mark.parametrize("quantile", [0, 0.5])
def test_the_full_quantile_consensus_is_rs(tmp_path, quantile):
    found = similarity(tmp_path, "abc", calibration="full", consensus_quantile=quantile)
    assert_allclose(found, from_r("pairs")[f"full_quantile_{quantile}"], rtol=1e-4)


def test_a_result_redraws_the_full_quantile_consensus():
    files = {name: FIXTURES / f"set-{name}.csv" for name in "abc"}
    result = cegn_dash.run(files, calibration="full", power=8, transform="none")
    found = result.overlap_among(np.arange(len(result.labels)))["consensus"]
    assert_allclose(found, from_r("pairs")["full_quantile_0"], rtol=1e-3)


@given(st.lists(st.sampled_from([0, 1e-20, 0.1, 0.1000001, 0.5, 1]), min_size=1, max_size=30))
def test_tied_overlaps_take_the_target_at_their_average_rank(overlaps):
    tom, target = np.float32(overlaps), np.arange(len(overlaps), dtype=np.float32) ** 2
    found = full_quantile.calibrated(tom, full_quantile.in_rank_order(tom), target)
    expected = np.interp(stats.rankdata(tom) - 1, np.arange(len(tom)), target)
    assert_allclose(np.concatenate(list(found.pieces)), expected)


@pytest.mark.parametrize("genes", [300, 5000])
def test_the_sampled_pairs_are_those_that_r_draws(genes):
    expected = from_r("sample").query("genes == @genes")
    drawn = sampled_positions(genes * (genes - 1) // 2) + 1
    assert drawn[expected["draw"] - 1].tolist() == expected["position"].tolist()


def test_the_overlap_table_is_rs():
    colors = from_r("colors").set_index("gene")
    expected = from_r("overlapTable").set_index(["first", "second"])
    found = shared_genes(colors["one"], colors["other"]).set_index(["first", "second"])
    assert found["overlap"].to_dict() == expected["overlap"].to_dict()
    tested = found["p"].dropna()
    assert len(tested) >= 4
    assert_allclose(tested, expected["p"][tested.index], rtol=1e-7)


def test_the_generalised_consensus_follows_equations_33_to_37():
    rng = np.random.default_rng(0)
    labels, eigengenes = rng.integers(0, 4, (2, 300)), rng.normal(size=(2, 3, 10))
    compressed = [
        (1 + np.corrcoef(e)[np.ix_(own - 1, own - 1)]) / 2 * np.outer(own > 0, own > 0)
        for own, e in zip(labels, eigengenes, strict=True)
    ]
    found = np.concatenate(list(compressed_consensus(labels, eigengenes, 0).pieces))
    assert_allclose(found, pairs(np.minimum(*compressed)), atol=1e-6)
