import numpy as np
import pytest

from benchmarks.null_calibration import TwoSets, network_rates, null_eigengenes
from cegn_dash.stats.network_uncertainty import difference_intervals, permutation_p
from cegn_dash.stats.subject_draws import unrelated


def rng(seed=0):
    return np.random.default_rng(seed)


def correlated(r, samples, seed):
    """Four modules, of which only the first two are correlated."""
    x = rng(seed).normal(size=(4, samples))
    x[1] = r * x[0] + np.sqrt(1 - r * r) * x[1]
    return x


@pytest.mark.parametrize(
    "design",
    [
        TwoSets("unpaired", (20, 40)),
        TwoSets("paired", (30, 30), 30),
        TwoSets("partly", (30, 40), 20),
        TwoSets("repeated", (25, 25), 10, repeats=(1, 3)),
    ],
    ids=lambda design: design.name,
)
def test_true_nulls_are_rejected_and_covered_at_the_nominal_rates(design):
    rates = network_rates(design, studies=120, resamples=199)
    assert rates["D, p ≤ 0.05"] < 0.1
    assert 0.025 < rates["C, p ≤ 0.05"] < 0.075
    assert 0.93 < rates["coverage"] < 0.97


def test_few_pairs_do_not_make_p_too_small():
    draws, pairs = rng(), (np.arange(8), np.arange(8))
    studies = (null_eigengenes(TwoSets("", (8, 8), 8), draws) for _ in range(300))
    p = np.array([permutation_p(*both, pairs, 19, draws) for both in studies])
    assert (p <= 0.05).mean() <= 0.05


def test_a_planted_difference_is_found_in_its_modules_alone():
    p = permutation_p(
        correlated(0.8, 80, 1), correlated(-0.8, 80, 2), unrelated([80, 80]), 199, rng()
    )
    assert p[[0, 1, -1]].tolist() == [1 / 200] * 3
    assert (p[[2, 3]] > 0.05).all()


def test_identical_networks_have_a_p_of_1():
    x = correlated(0.5, 20, 1)
    assert (permutation_p(x, 3 * x + 5, (np.arange(20),) * 2, 50, rng()) == 1).all()


def test_an_interval_is_as_wide_as_theory_says():
    first, second = correlated(0.6, 1000, 1), correlated(0, 1000, 2)
    low, high = difference_intervals(first, second, unrelated([1000] * 2), 1000, rng())[:, 0]
    assert low < 0.6 < high
    error = np.sqrt(((1 - 0.6**2) ** 2 + 1) / 1000)
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.12)


def test_subjects_are_drawn_whole_wherever_their_samples_stand():
    x, order = correlated(0.5, 30, 1), rng().permutation(30)
    limits = difference_intervals(x, x[:, order], (np.arange(30), order), 100, rng())
    assert abs(limits).max() < 1e-6


def test_too_few_bootstraps_give_no_interval():
    x = correlated(0.5, 30, 1)
    assert np.isnan(difference_intervals(x, x, unrelated([30, 30]), 99, rng())).all()
