import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from cegn_dash.stats.t_tests import t_test

HIGH = np.arange(20) >= 9


def gappy(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(5, 20)) + HIGH
    values[np.arange(5), rng.integers(0, 20, 5)] = np.nan
    return values


@given(st.integers(0, 1000))
def test_the_unpaired_test_is_students(seed):
    x = gappy(seed)
    found = t_test(x, ~HIGH, HIGH, None)
    expected = stats.ttest_ind(x[:, HIGH], x[:, ~HIGH], axis=1, nan_policy="omit")
    assert_allclose(found[["t", "p"]].T, expected)
    assert_allclose(found["fdr"], stats.false_discovery_control(expected.pvalue))


def test_pairs_are_matched_by_subject_and_a_subjects_repeats_are_averaged():
    x = gappy(1)
    subjects = pd.Series([*"abcdefgx", "", *"gfedcbaay", "", ""])
    after = np.column_stack([np.nanmean(x[:, [15, 16]], axis=1), x[:, 14:8:-1]])
    expected = stats.ttest_rel(after, x[:, :7], axis=1, nan_policy="omit")
    found = t_test(x, ~HIGH, HIGH, subjects)
    assert found["paired"].all()
    assert_allclose(found[["t", "p"]].T, expected)
    assert_allclose(found["n"], expected.df + 1)


def test_groups_that_share_no_subjects_are_tested_unpaired():
    x = gappy(2)
    found = t_test(x, ~HIGH, HIGH, pd.Series(list("abcdefghijklmnopqrst")))
    pd.testing.assert_frame_equal(found, t_test(x, ~HIGH, HIGH, None))


@pytest.mark.parametrize("row", [np.where(HIGH, 0.7, 0.1), np.where(HIGH, np.nan, np.arange(20))])
def test_a_gene_without_variance_or_without_one_group_gets_no_p(row):
    assert t_test(row[None], ~HIGH, HIGH, None)[["t", "p", "fdr"]].isna().all(axis=None)
