from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from cegn_dash.stats.effects import effects
from cegn_dash.stats.meta_analysis import combine, normal_errors

FIXTURES = Path(__file__).parents[1] / "fixtures" / "designs"
STUDIES, MODELS = (pd.read_csv(FIXTURES / f"{name}.csv") for name in ("studies", "models"))
SEEDS = st.integers(0, 10_000)


def plain(y, x, subjects=None):
    return effects(np.atleast_2d(y), np.asarray(x, float), np.empty((len(x), 0)), subjects)


@pytest.mark.parametrize(
    ("study", "terms", "test"), MODELS.groupby(["study", "terms", "test"]).groups
)
def test_effects_are_those_of_lm_and_lmertest(study, terms, test):
    data = STUDIES[STUDIES["study"] == study]
    data = data.assign(post=data["visit"] == "post")
    data["post:responder"] = data["post"] * data["responder"]
    *others, last = terms.split(" + ")
    covariates = (
        pd.get_dummies(data[others]).to_numpy(float) if others else np.empty((len(data), 0))
    )
    subjects = data["subject"].to_numpy() if test == "mixed" else None
    found = effects(
        data.filter(like="y").loc[:, "y1":].to_numpy().T,
        data[last].to_numpy(float),
        covariates,
        subjects,
    )
    expected = MODELS.query("study == @study and terms == @terms and test == @test")
    if (
        study == "few repeats"
        and test == "mixed"
        and data.groupby("subject")[last].nunique().max() > 1
    ):
        both = MODELS.query("study == @study and terms == @terms")
        expected = both.loc[both.groupby("y")["p"].idxmax()]
    assert found.test.tolist() == expected["test"].tolist()
    for name in ("effect", "error", "freedom", "p"):
        assert_allclose(getattr(found, name), expected[name], rtol=2e-4, err_msg=name)
    assert_allclose(found.columns()["low"], expected["low"], atol=2e-4)


def test_the_combined_effect_is_metafors():
    sets = [
        plain(stats.zscore(rows["y"].to_numpy(), ddof=1), rows["dose"])
        for _, rows in pd.read_csv(FIXTURES / "sets.csv").groupby("set")
    ]
    found = combine(np.array([own.effect for own in sets]), normal_errors(sets))
    ours = [found.effect, found.effect - found.margin, found.effect + found.margin, *found[2:]]
    assert_allclose(np.ravel(ours), pd.read_csv(FIXTURES / "combined.csv").iloc[0])


@given(SEEDS)
def test_without_a_design_r_and_p_are_pearsons_on_each_rows_own_samples(seed):
    rng = np.random.default_rng(seed)
    y, x = rng.uniform(size=(5, 40)), rng.uniform(size=40)
    y[rng.random(y.shape) < 0.1] = x[0] = np.nan
    found = plain(y, x)
    for at, row in enumerate(y):
        known = ~np.isnan(row + x)
        assert_allclose([found.r[at], found.p[at]], stats.pearsonr(row[known], x[known]))
        assert found.n[at] == known.sum()


@given(SEEDS)
def test_complete_pairs_give_the_paired_t_and_a_subjects_trait_the_t_of_their_means(seed):
    rng, subjects = np.random.default_rng(seed), np.repeat(np.arange(16), 2)
    y = 4 * rng.permutation(np.linspace(-1, 1, 16))[subjects] + rng.uniform(size=32)
    paired, means = plain(y, np.arange(32) % 2, subjects), y.reshape(-1, 2).mean(axis=1)
    assert_allclose([*paired.t, *paired.p], stats.ttest_rel(y[1::2], y[::2]), rtol=1e-4)
    assert_allclose(
        plain(y, subjects < 8, subjects).p, stats.ttest_ind(means[:8], means[8:]).pvalue, rtol=1e-4
    )


@given(SEEDS)
def test_units_and_the_order_of_samples_change_no_p(seed):
    rng = np.random.default_rng(seed)
    subjects, order = rng.integers(0, 15, 40), rng.permutation(40)
    y, x, z = (
        rng.uniform(size=(3, 15))[:, subjects] + rng.uniform(size=(3, 40)),
        *rng.uniform(size=(2, 40)),
    )
    one = effects(y, x, z[:, None], subjects)
    other = effects(
        1e3 * y[:, order] + 7, 2e7 + x[order] / 10, np.c_[1e6 - z, z][order], 3 * subjects[order]
    )
    assert_allclose([other.p, other.effect], [one.p, 1e4 * one.effect], rtol=1e-3, atol=1e-5)


def test_what_cannot_be_told_apart_is_not_tested():
    y, halves = np.random.default_rng(0).normal(size=(1, 12)), np.arange(12) // 6
    untestable = [
        plain(y, np.full(12, 0.1)),
        plain(np.full(12, 0.1), halves),
        plain(y, [1, 2, *[np.nan] * 10]),
        plain(y, halves, halves),
        effects(y, halves * 1.0, 3.0 - halves[:, None], None),
    ]
    assert [(np.isnan(found.p[0]), found.test[0]) for found in untestable] == [(True, "")] * 5


def test_subjects_that_are_covariates_too_give_the_paired_t():
    rng, subjects = np.random.default_rng(0), np.repeat(np.arange(10), 2)
    y = rng.uniform(size=(1, 20))
    found = effects(y, np.arange(20.0) % 2, np.eye(10)[subjects], subjects)
    assert_allclose(found.p, stats.ttest_rel(y[0, 1::2], y[0, ::2]).pvalue)


def test_two_samples_that_carry_a_result_get_the_p_of_all_assignments():
    y, x = np.random.default_rng(0).normal(size=40), np.arange(40) < 3
    y[:2] += 9
    sums = np.array([y[list(three)].sum() for three in combinations(range(40), 3)]) - 3 * y.mean()
    exact = np.mean(abs(sums) >= abs(sums[0]))
    found = plain(y, x)
    assert stats.pearsonr(x, y).pvalue < 1e-7 < exact
    assert (found.test[0], found.p[0]) == ("permutation", pytest.approx(exact, abs=0.0015))


def test_a_strong_effect_of_a_rare_trait_has_a_p_below_what_draws_can_show():
    y, x = np.random.default_rng(0).normal(size=100), np.arange(100) < 8
    found = plain(y + 12 * x, x)
    least = 1 / 186_087_894_300  # One of all the ways to choose 8 of 100.
    assert least <= found.p[0] < 1e-7
    assert found.columns()["low"][0] > 0


@given(SEEDS)
def test_sets_of_unlike_size_and_spread_get_welchs_test_and_balanced_ones_students(seed):
    y, x = np.random.default_rng(seed).uniform(size=(3, 60)), np.arange(60) >= 45
    y[:, x] *= 4
    found = effects(y, x * 1.0, np.empty((60, 0)), None, x)
    assert_allclose([found.t, found.p], stats.ttest_ind(y[:, x], y[:, ~x], axis=1, equal_var=False))
    even = effects(y[:, 30:], x[30:] * 1.0, np.empty((30, 0)), None, x[30:])
    assert_allclose(even.t, stats.ttest_ind(y[:, 45:], y[:, 30:45], axis=1).statistic)
