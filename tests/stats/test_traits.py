import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from cegn_dash.stats.effects import effects
from cegn_dash.stats.p_values import correlation_p, false_discovery_rate
from cegn_dash.stats.traits import Associations, consensus_associations, side_by_side


def associate(eigengenes, traits):
    nothing = np.empty((eigengenes.shape[1], 0))
    return Associations.of(side_by_side([effects(eigengenes, x, nothing, None) for x in traits]))


@given(st.integers(0, 999))
def test_each_trait_is_tested_on_its_own_samples(seed):
    rng = np.random.default_rng(seed)
    eigengenes, traits = rng.normal(size=(3, 25)), rng.normal(size=(3, 25))
    traits[0] += 3 * eigengenes[0]
    traits[1, :9] = traits[2, 3:] = np.nan
    found = associate(eigengenes, traits)
    for i, j in np.ndindex(3, 3):
        known = ~np.isnan(traits[j])
        r, p = stats.pearsonr(eigengenes[i, known], traits[j, known])
        assert_allclose([found.r[i, j], found.n[i, j]], [r, known.sum()], 1e-6)
        assert found.test[i, j] == "permutation" or found.p[i, j] == pytest.approx(p, rel=1e-6)
    assert_allclose(found.fdr.ravel(), stats.false_discovery_control(found.p.ravel()))


def test_a_constant_or_barely_known_trait_is_outside_the_family():
    eigengenes = np.random.default_rng(0).normal(size=(2, 5))
    traits = np.array([[1, 3, 2, 5, 4], [0.1] * 5, [1, 2, *[np.nan] * 3], [np.nan] * 5])
    found = associate(eigengenes, traits)
    assert np.isnan([found.r[:, 1:], found.p[:, 1:], found.fdr[:, 1:]]).all()
    assert found.n[0].tolist() == [5, 5, 2, 0]
    assert_allclose(found.fdr[:, 0], stats.false_discovery_control(found.p[:, 0]))


@pytest.mark.parametrize("n", [3, 10, 135, 2000])
def test_p_values_keep_their_digits_at_both_ends(n):
    r = np.array([0, 1e-4, -0.3, 0.5, -0.999999])
    t = abs(r) * np.sqrt((n - 2) / (1 - r * r))
    assert_allclose(correlation_p(r, np.array(n)), 2 * stats.t.sf(t, n - 2), rtol=1e-6)
    assert correlation_p(np.array([1.0, -1.0]), np.array(n)).tolist() == [0, 0]


@given(st.lists(st.sampled_from([0.0, 0.01, 0.5, 1.0]) | st.floats(0, 1), min_size=1))
def test_the_fdr_is_benjamini_and_hochbergs(p):
    scaled = [(own, own * len(p) / sum(other <= own for other in p)) for own in p]
    expected = [np.nan, *(min(q for other, q in scaled if other >= own) for own in p)]
    assert_allclose(false_discovery_rate(np.array([np.nan, *p])), expected, atol=1e-300)


def test_the_consensus_is_the_weakest_result_where_all_signs_agree():
    def one_set(r, p, n):
        return Associations(
            np.array([r]), np.array([p]), np.array([p]), np.full((1, 4), n), *[None] * 6
        )

    found = consensus_associations(
        [
            one_set([0.6, -0.3, 0.5, 0.4], [0.01, 0.04, 0.001, 0.02], 20),
            one_set([0.4, -0.7, -0.5, np.nan], [0.002, 0.001, 0.001, np.nan], 60),
        ]
    )
    assert_allclose(found.r[0], [0.4, -0.3, np.nan, np.nan])
    assert_allclose(found.p[0], [0.01, 0.04, np.nan, np.nan])
    assert_allclose(found.fdr[0], [0.01 * 3, 0.04 * 3 / 2, np.nan, np.nan])
    assert (found.n == 20).all()
