import numpy as np
import pandas as pd
import pytest

from cegn_dash import api
from cegn_dash.tables.module_table import module_table


@pytest.fixture(scope="module")
def strong(run, two):
    return run(two, bootstraps=30)


def test_strong_modules_score_above_09_and_are_called_stable(strong):
    table = strong.evidence["stability"]
    assert len(table) == 3
    assert (table[["h_index", "h_index_jaccard"]] > 0.9).all(axis=None)
    assert module_table(strong)["verdict"].tolist() == ["stable"] * 3


def test_random_sets_stay_at_the_overlap_that_chance_gives(strong):
    table = strong.evidence["stability"]
    size, largest = table["size"], table["size"].max()
    shared = size * largest / 200
    expected = shared / (size + largest - shared)
    np.testing.assert_allclose(table["random_h_index_jaccard"], expected, atol=0.04)
    assert (table["random_h_index"] < 0.5).all()


def test_planted_genes_stay_and_grey_ones_have_no_share(strong, truth):
    stays = strong.evidence["gene_stability"]["stays"]
    assert (stays[truth > 0] > 0.9).all()
    assert stays.isna().tolist() == (strong.labels == 0).tolist()


def test_a_replicate_is_the_analysis_of_the_drawn_samples(run, planted, monkeypatch):
    sets = {name: planted(name, 25, (0.4, 0.8)) for name in "AB"}
    drawn = {name: np.random.default_rng(k).choice(25, 25) for k, name in enumerate(sets)}
    monkeypatch.setattr("cegn_dash.resampling.base.Resampler.draw", lambda *_: drawn)
    result = run(sets, bootstraps=1)
    again = run({n: x.iloc[:, drawn[n]].set_axis(x.columns, axis=1) for n, x in sets.items()})
    theirs = [set(again.membership.genes[color]) for color in again.colors]
    ours = [set(result.membership.genes[color]) for color in result.colors]
    expected = [max(len(q & other) / len(q | other) for other in theirs) for q in ours]
    assert min(expected) < 1
    assert result.evidence["stability_scores"]["jaccard"].tolist() == pytest.approx(expected)


def test_modules_of_noise_are_called_unstable(run, planted):
    result = run(planted("A", 20, lacks=(1, 2, 3)), power=6, bootstraps=20)
    assert set(result.evidence["stability"]["verdict"]) == {"unstable"}


def test_stability_rises_with_sample_size(run, planted):
    result = run(planted("A", 96, (0.4, 0.7)), power=6, size_bootstraps=5)
    mean = result.evidence["stability_by_size"].groupby("samples")["h_index_jaccard"].mean()
    assert mean.index.tolist() == [12, 24, 48, 72, 96]
    assert mean[12] < mean[24] < mean[48] < mean[96]


def test_a_module_is_stable_only_in_the_sets_that_have_it(run, planted, truth):
    sets = {"A": planted("A"), "B": planted("B", lacks=(2,))}
    result = run(sets, exclusive_to=["A"], bootstraps=20, set_bootstraps=5)
    assert set(np.flatnonzero(truth == 2)) <= set(result.membership.genes["turquoise"])
    assert result.evidence["stability"]["verdict"].tolist() == ["stable"]
    alone = result.evidence["stability_by_set"].set_index(["color", "set"])["h_index_jaccard"]
    assert alone["turquoise", "A"] > 0.7
    assert alone["turquoise", "B"] < 0.4


@pytest.mark.parametrize("consensus", ["generalised", "generalised-kme"])
def test_generalised_modules_are_bootstrapped_as_they_were_found(run, two, consensus):
    table = run(two, consensus=consensus, bootstraps=10).evidence["stability"]
    assert (table["h_index_jaccard"][:3] > 0.7).all()


KINDS = [
    {},
    {"correlation": "bicor"},
    {"correlation": "spearman"},
    {"calibration": "full"},
    {"consensus": "generalised"},
    {"consensus": "generalised-kme"},
    {"exclusive_to": ["A"]},
    {"cut": "tree", "cut_height": "auto"},
    {"use_set": ["A"], "finder": "pls"},
    {"use_set": ["A"], "finder": "kmeans", "clusters": 3},
]


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_a_replicate_of_one_sample_has_no_module_and_scores_0(run, planted, monkeypatch, options):
    monkeypatch.setattr(
        "cegn_dash.resampling.base.Resampler.draw",
        lambda _, __, samples: {name: 0 * own for name, own in samples.items()},
    )
    sets = {"A": planted("A"), "B": planted("B", lacks=(2,))}
    scores = run(sets, bootstraps=1, **options).evidence["stability_scores"]
    assert set(scores["similarity"]) == set(scores["jaccard"]) == {0}


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_a_gene_that_becomes_constant_leaves_its_module(run, planted, monkeypatch, options):
    monkeypatch.setattr(
        "cegn_dash.resampling.base.Resampler.draw",
        lambda _, __, samples: {name: own[20:] for name, own in samples.items()},
    )
    sets = {"A": planted("A"), "B": planted("B", lacks=(1,) if "exclusive_to" in options else ())}
    first = sets["A"].iloc[1:70, :20].mean()
    sets["A"].iloc[0] = [*first, *np.zeros(40)]
    result = run(sets, bootstraps=1, **options)
    assert result.evidence["stability"]["h_index"][0] > 0.9
    assert result.evidence["gene_stability"]["stays"][0] != 1


@pytest.mark.parametrize("finder", ["pls", "kmeans"])
def test_the_other_finders_recover_planted_modules_and_feed_every_figure(
    run, planted, truth, finder
):
    result = run(planted("A"), finder=finder, bootstraps=3)
    table = pd.crosstab(truth, result.labels).loc[1:, 1:]
    # PLS leaves a module's weakest genes grey, but neither finder may mix two modules.
    assert (table.max(axis=1) > 0.7 * np.array([70, 55, 40])).all()
    assert ((table > 0).sum() <= 1).all()
    assert {"stability", "stability-against"} < set(api.plots(result))


def test_the_three_finders_are_compared_on_their_own_modules(run, planted):
    result = run(planted("A").iloc[:165], finder_bootstraps=4)
    table = result.evidence["stability_by_finder"]
    assert table["finder"].tolist() == ["wgcna"] * 3 + ["pls"] * 3 + ["kmeans"] * 3
    scores = table.set_index("finder")[["h_index_jaccard", "jaccard_with_result"]]
    assert (scores.loc[["wgcna", "kmeans"]] > 0.9).all(axis=None)
    assert (scores.loc["pls", "jaccard_with_result"] > 0.5).all()
