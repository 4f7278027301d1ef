"""In an unsigned network, a gene that opposes its module ranks as one that follows it."""

import numpy as np
import pandas as pd
import pytest

import cegn_dash as cegn
from cegn_dash.figures.enrichment import gene_categories
from cegn_dash.results.gene_rankings import Ranking
from cegn_dash.simulation.genes import genes_around

PLANTED = np.repeat([1, 2, 0], [60, 45, 95])
OPPOSED = np.arange(0, 60, 4)
"""A quarter of the first module, with its best hub."""
FIRST = set(range(60))


def analysed(network_type):
    rng = np.random.default_rng(3)
    genes, sets, sheets = [f"G{k}" for k in range(len(PLANTED))], {}, []
    strength = np.where(PLANTED, 0.85, 0)
    strength[0] = 0.99
    for name in "AB":
        seeds, treated = rng.normal(size=(3, 80)), np.resize([0, 1], 80)
        seeds[1] = 0.5 * seeds[1] + 1.7 * (treated - 0.5)
        values = genes_around(rng, seeds[PLANTED], strength)
        values[OPPOSED] *= -1
        sets[name] = pd.DataFrame(8 + values, genes, [f"{name}{k}" for k in range(80)])
        sheets.append(pd.DataFrame({"sample": sets[name].columns, "treated": treated}))
        sets[name].insert(0, "side", np.where(np.isin(range(200), OPPOSED), "against", "other"))
    return cegn.run(
        sets,
        samples=pd.concat(sheets),
        gene_sets={"opposed": [genes[k] for k in OPPOSED], "all": genes},
        network_type=network_type,
        power=6 if network_type == "unsigned" else 12,
        top_list=60,
        gene_trait="treated",
    )


@pytest.fixture(scope="module")
def unsigned():
    return analysed("unsigned")


def test_the_top_genes_are_the_planted_module_of_both_signs(unsigned):
    for name in (None, "A", "B"):
        top = unsigned.membership.top(name, "turquoise", 60)
        assert (top[0], set(top)) == (0, FIRST)


def test_terms_and_categories_of_the_top_genes_count_the_opposed(unsigned):
    terms = unsigned.enrichment.top_kme.set_index(["color", "term"])["overlap"]
    categories = unsigned.enrichment.by_category("side").set_index(["color", "term"])["overlap"]
    assert terms["turquoise", "opposed"] == categories["turquoise", "against"] == len(OPPOSED)
    shares = gene_categories(unsigned, column="side").data().query("top >= 60")
    np.testing.assert_allclose(shares["against"], len(OPPOSED) / shares["top"])


def test_the_ranking_by_t_finds_the_same_genes(unsigned):
    tests = unsigned.comparisons
    lists = tests.rankings(tests.significance("treated"), "turquoise")
    assert set(lists[Ranking("t", "A")]) == set(lists[Ranking("kME", "A")]) == FIRST
    assert "both in absolute value (Mason" in cegn.methods_text(unsigned)


def test_an_opposed_hub_is_nearest_to_its_own_module(unsigned):
    own = ("turquoise", pytest.approx(-0.99, abs=0.02))
    assert unsigned.membership.nearest("G0") == {"A": own, "B": own}
    assert unsigned.membership.nearest("absent") == {}


def test_a_signed_network_ranks_the_opposed_last():
    signed = analysed("signed")
    color, tests = signed.assignment["G1"], signed.comparisons
    assert set(signed.membership.top(None, color)[-len(OPPOSED) :]) == set(OPPOSED)
    by_t = tests.rankings(tests.significance("treated"), color)[Ranking("t", "A")]
    assert not set(by_t) & set(OPPOSED)
    assert signed.membership.nearest("G0")["A"][0] != color
    assert "absolute" not in cegn.methods_text(signed)
