import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cegn_dash.stats.survival import FEWEST_EVENTS, cox, kaplan_meier

CASES = json.loads((Path(__file__).parents[1] / "fixtures/survival/cases.json").read_text())
seeds = st.integers(0, 2**32 - 1)


def study(seed, n=40, modules=3):
    rng = np.random.default_rng(seed)
    time, event = np.ceil(10 * rng.exponential(size=n)), rng.random(n) < 0.7
    return rng.normal(size=(modules, n)), time, event, rng.normal(size=(n, 2))


def unadjusted(scores, time, event):
    return cox(np.array(scores, float), time, event, np.empty((len(time), 0)))


def assert_same(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-8, equal_nan=False)


@pytest.mark.parametrize("name", CASES)
def test_estimates_and_tests_equal_rs(name):
    case = CASES[name]
    found = cox(*(np.array(case[key]) for key in ("scores", "time", "event", "covariates")))
    for field, expected in case["hazards"].items():
        np.testing.assert_allclose(getattr(found, field), expected, rtol=1e-6, err_msg=field)


@pytest.mark.parametrize("name", CASES)
def test_the_curve_equals_survfits(name):
    case = CASES[name]
    curve = kaplan_meier(np.array(case["time"]), np.array(case["event"]))
    pd.testing.assert_frame_equal(curve, pd.DataFrame(case["curve"]), check_dtype=False, rtol=1e-9)


def test_nobody_gives_an_empty_curve():
    assert kaplan_meier(np.empty(0), np.empty(0, bool)).shape == (0, 5)


@given(seeds)
def test_only_the_order_of_times_and_the_span_of_covariates_matter(seed):
    scores, time, event, covariates = study(seed)
    order = np.random.default_rng(seed).permutation(len(time))
    mixed = covariates @ [[1e6, 1e-4], [0, 1e-4]] + 5
    moved = cox(scores[:, order], np.log(time)[order], event[order], mixed[order])
    assert_same(moved, cox(scores, time, event, covariates))


@given(seeds, st.sampled_from([-1e-6, -1, 1e6]))
def test_the_ratio_follows_the_scores_unit(seed, unit):
    scores, *rest = study(seed)
    ratio, error, *tests = cox((scores + 100) * unit, *rest)
    assert_same([ratio * unit, error * abs(unit), *tests], cox(scores, *rest))


@given(seeds)
def test_a_level_without_events_is_as_good_as_absent(seed):
    scores, time, event, covariates = study(seed, 60)
    level = np.arange(60) < 10
    event &= ~level
    whole = cox(scores, time, event, np.c_[covariates, level])
    rest = cox(scores[:, ~level], time[~level], event[~level], covariates[~level])
    assert_same(whole[:3], rest[:3])


@given(seeds, st.integers(FEWEST_EVENTS, 300))
def test_a_module_without_an_estimate_is_nan_and_spoils_no_other(seed, n):
    rng = np.random.default_rng(seed)
    time, event = rng.exponential(size=n), np.ones(n, bool)
    fair = np.argsort(np.argsort(time)) % 2
    found = np.array(
        unadjusted([fair, time, -time, time == time.min(), 0.1 + 0 * time], time, event)
    )
    assert np.isnan(found[:, 1:]).all()
    assert_same(found[:, :1], unadjusted([fair], time, event))


def test_a_module_that_the_covariates_explain_is_nan():
    _, time, event, covariates = study(1)
    assert np.isnan(cox((covariates @ [1, 2])[None], time, event, covariates)).all()


@pytest.mark.parametrize("events", [0, FEWEST_EVENTS - 1, FEWEST_EVENTS])
def test_too_few_events_give_nan(events):
    scores, time, _, _ = study(1)
    found = unadjusted(scores, time, np.arange(len(time)) < events)
    assert (np.isnan(found) == (events < FEWEST_EVENTS)).all()


def test_events_at_one_time_give_a_ratio_but_no_test_of_its_change():
    scores, _, event, _ = study(1)
    found = unadjusted(scores, np.where(event, 1.0, 2.0), event)
    assert np.isfinite(found.p).all()
    assert np.isnan(found.proportional_p).all()


def test_a_large_study_gives_the_planted_ratio():
    rng = np.random.default_rng(1)
    scores, time, event, covariates = study(1, 20_000, 20)
    time = rng.exponential(size=len(time)) / np.exp(0.5 * scores[-1] + covariates[:, 0])
    found = cox(scores, time, event, covariates)
    assert (abs(found.log_ratio - np.r_[np.zeros(19), 0.5]) < 4 * found.error).all()


def test_a_ratio_that_turns_round_is_not_proportional():
    rng = np.random.default_rng(1)
    score = rng.normal(size=300)
    early, late = rng.exponential(size=(2, 300)) / np.exp([score, -score])
    time = np.where(early < 0.5, early, 0.5 + late)
    assert unadjusted([score], time, np.ones(300, bool)).proportional_p < 1e-6


@pytest.mark.parametrize("kind", ["normal", "confounded", "skewed"])
@pytest.mark.parametrize("censoring", [0.25, 2.3])
@pytest.mark.parametrize("n", [10, 20, 50, 200])
def test_without_an_effect_few_p_are_small(n, censoring, kind):
    rng, confounded = np.random.default_rng(n), kind == "confounded"
    found = []
    while len(found) < 120:
        z, scores = rng.normal(size=n) * confounded, rng.normal(size=(50, n))
        death, leaving = rng.exponential(size=(2, n)) / [np.exp(0.7 * z), np.full(n, censoring)]
        if (event := death < leaving).sum() >= FEWEST_EVENTS:
            scores = np.exp(scores) if kind == "skewed" else scores + z
            covariates = z[:, None] if confounded else np.empty((n, 0))
            found.append(cox(scores, np.minimum(death, leaving), event, covariates))
    _, _, p, proportional_p = np.hstack(found)
    # Both are large-sample tests, as R's are, so only many events pin their rates down.
    low, high = (0.03, 0.07) if n == 200 and kind != "skewed" else (0, 0.09)
    for values in (p, proportional_p):
        assert low <= (values[~np.isnan(values)] < 0.05).mean() <= high
