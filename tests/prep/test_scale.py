import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cegn_dash.prep.scale import recognise
from cegn_dash.prep.transforms import size_factors
from cegn_dash.prep.unexpressed import expressed

FORMS = [
    ("counts", lambda x: x.round()),
    ("counts", lambda x: np.where(x % 1 < 0.5, x.round(), x.round(3))),
    ("linear", lambda x: x / x.sum(axis=0) * 1e6),
    ("linear", lambda x: x.round(1)),
    ("log", lambda x: np.log2(x + 1)),
    ("log", lambda x: np.log10(x / x.mean())),
    ("wide", lambda x: x.round() - 300),
]


@pytest.mark.parametrize(("scale", "form"), FORMS)
def test_scales_are_recognised(logs, scale, form):
    values = form(np.exp2(logs.to_numpy()))
    values[0, 0] = np.nan
    assert recognise(values) == scale


def test_size_factors_are_medians_of_ratios(counts):
    x = counts.to_numpy(copy=True)
    x[0, 3], x[1, 5] = 0, np.nan
    ratios = np.log(x[2:]) - np.log(x[2:]).mean(axis=1, keepdims=True)
    np.testing.assert_allclose(size_factors(x), np.exp(np.median(ratios, axis=0)))


@given(st.lists(st.floats(0.01, 100), min_size=2, max_size=8))
def test_size_factors_recover_planted_depths(depths):
    expected = depths / np.exp(np.log(depths).mean())
    np.testing.assert_allclose(size_factors(np.outer(np.arange(1, 20), depths)), expected)


def test_size_factors_when_every_gene_has_a_zero():
    np.testing.assert_allclose(size_factors(50 * (1 - np.eye(12))), 1)


def test_filter_needs_ten_counts_in_a_tenth_of_the_samples():
    x = np.full((2, 30), 9.0)
    x[0, :3] = x[1, :2] = 10
    assert expressed(x).tolist() == [True, False]


def test_size_factor_of_a_sample_without_counts_is_missing():
    found = size_factors(np.outer(np.arange(1, 21), [1, 0, 4]))
    np.testing.assert_allclose(found, [0.5, np.nan, 2])
