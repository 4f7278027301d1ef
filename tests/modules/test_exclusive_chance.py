"""The permutation test of exclusive modules, against its formula and on studies of known truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import cegn_dash
from benchmarks.null_modules import (
    Design,
    draw,
    exclusive_plan,
    exclusive_power,
    exclusive_rates,
)
from cegn_dash.modules.exclusive_chance import GROUP, Search, chance_excess, chance_p, dealt, excess
from cegn_dash.pipeline.plan import StageInputs
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Scratch

SMALL = Design("small", (12, 14, 16), genes=350)


def mean_r(genes):
    scores = stats.norm.ppf((stats.rankdata(genes, axis=1) - 0.5) / genes.shape[1])
    return np.corrcoef(scores)[np.triu_indices(len(genes), 1)].mean()


@pytest.mark.parametrize("genes", [GROUP, 12])
def test_the_excess_is_the_weakest_named_set_less_the_strongest_other(genes):
    rng = np.random.default_rng(0)
    sets = [s * rng.normal(size=60) + rng.normal(size=(genes, 60)) for s in (3, 2, 0.5, 1)]
    expected = (mean_r(sets[1]) - mean_r(sets[3])) * genes * (genes - 1) / (GROUP * (GROUP - 1))
    assert_allclose(excess(sets[:2], sets[2:]), expected, rtol=1e-5)
    turned = [x * np.resize([1, -1, 1], (genes, 1)) for x in sets]
    assert_allclose(excess(turned[:2], turned[2:], unsigned=True), expected, rtol=1e-5)


def test_p_counts_the_real_sets_and_ties():
    assert chance_p(0.5, np.array([0.1, 0.5, 0.7, 0.2])) == 3 / 5


def test_permutations_move_subjects_whole_and_keep_their_number_in_each_set():
    subject = np.array([7, 7, 1, 2, 3, 3, 7, 1, 4, 4, 5, 1, 6])
    home = np.repeat([0, 1, 2], [6, 5, 2])
    deals = dealt(home, subject, 200, np.random.default_rng(0))
    for deal in deals:
        visits = pd.DataFrame({"who": subject, "home": home, "set": deal}).drop_duplicates()
        assert not visits.duplicated(["who", "home"]).any()
        assert not visits.duplicated(["who", "set"]).any()
        assert np.bincount(visits["set"]).tolist() == [4, 4, 2]
    assert set(deals[:, 0]) == {0, 1}
    assert set(deals[:, 2]) == set(deals[:, 3]) == {0, 1, 2}


@pytest.mark.parametrize(
    "design",
    [
        Design("unbalanced", (10, 30), genes=320),
        Design("paired", (10, 10), paired=True, genes=320),
        Design("repeated", (10, 10), repeats=3, genes=320),
    ],
    ids=lambda design: design.name,
)
def test_the_real_sets_look_like_any_permutation_if_nothing_is_exclusive(design):
    rng, p = np.random.default_rng(0), []
    for _ in range(100):
        (named, other), subjects = draw(design, rng)
        real = Search([named], [other], False)
        search = Search([named], [other], False, subject := np.concatenate(subjects))
        by_chance = [search(deal) for deal in dealt(real.home, subject, 9, rng)]
        p.append(chance_p(real(real.home), np.array(by_chance)))
    # Uniform on 0.1, 0.2, … 1, within three standard errors.
    assert np.mean(p) == pytest.approx(0.55, abs=0.09)
    assert np.mean(np.array(p) <= 0.1) <= 0.19


def test_how_far_a_sample_lies_out_does_not_change_the_excess():
    named, other = np.random.default_rng(0).normal(size=(2, GROUP, 20))
    near, far = named.copy(), named.copy()
    near[:, :2] += 8
    far[:, :2] += 800
    assert excess([far], [other]) == excess([near], [other]) < np.corrcoef(near).mean() / 2


def test_ten_samples_a_set_give_false_modules_only_without_the_test():
    rates = exclusive_rates(Design("few", (10, 10)), 10)
    assert rates["false without the test"] >= 0.8
    assert rates["false"] <= 0.2


def test_a_planted_module_is_found_with_twenty_samples_a_set():
    assert exclusive_power(Design("twenty", (20, 20)), 5)["found"] >= 0.8


@pytest.mark.parametrize(
    ("named", "planted"),
    [
        (["Control"], "Control only"),
        (["Treated"], "Treated only"),
        (["Treated", "Recovery"], "not in Control"),
    ],
)
def test_the_example_has_its_exclusive_modules(named, planted):
    result = cegn_dash.run(cegn_dash.example_study(), exclusive_to=named, power=12)
    truth = result.prepared.annotation["planted_module"].to_numpy() == planted
    found = result.labels > 0
    assert len(result.colors) == 1
    assert (truth & found).sum() / (truth | found).sum() > 0.85


def test_neither_cores_nor_the_scale_or_order_of_genes_matter(monkeypatch):
    rng = np.random.default_rng(0)
    sets, _ = draw(SMALL, rng)
    sets[0][rng.random(sets[0].shape) < 0.05] = np.nan
    sets[1][0], sets[2][1] = 3, np.nan
    monkeypatch.setattr("cegn_dash.parallel.THREADS", 1)
    expected = chance_excess(sets[:1], sets[1:])
    assert np.isfinite(expected).all()
    monkeypatch.setattr("cegn_dash.parallel.THREADS", 3)
    assert_array_equal(chance_excess(sets[:1], sets[1:]), expected)
    other = [(5 + scale * x)[::-1] for scale, x in zip((1, 8, 0.5), sets, strict=True)]
    assert_allclose(chance_excess(other[:1], other[1:]), expected, atol=1e-4)


def test_the_permutations_follow_the_subjects_but_not_the_cut_or_the_order_of_sets():
    design = SMALL._replace(paired=True)
    plan = exclusive_plan(design, *draw(design, np.random.default_rng(0)))
    key = plan.exclusive_chance.key
    recut = replace(plan, parameters=plan.parameters.changed(deep_split=4, min_module_size=10))
    backwards = StageInputs(dict(reversed(plan.inputs.sets.items())))
    reordered = replace(plan, inputs=backwards, subjects=plan.subjects[::-1])
    assert recut.exclusive_chance.key == reordered.exclusive_chance.key == key
    unpaired, runner = replace(plan, subjects=None), Runner(Scratch())
    assert unpaired.tree.key == plan.tree.key
    paired, free = (runner.get(own.exclusive_chance).load() for own in (plan, unpaired))
    assert not np.allclose(paired, free)
