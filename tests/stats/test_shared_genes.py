import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from cegn_dash.stats.shared_genes import hypergeometric_tails, moved_genes, shared_genes

SHARES = st.sampled_from([0, 0.001, 0.02, 0.3, 0.5, 0.9, 1])


@pytest.mark.parametrize("total", [1, 7, 300, 20_000])
@given(SHARES, SHARES)
def test_both_tails_are_scipys_for_any_overlap(total, first, second):
    a, b = round(first * total), round(second * total)
    low, high = max(0, a + b - total), min(a, b)
    near = a * b // total + np.arange(-2, 3)
    x = np.clip([*np.linspace(low, high, 8).astype(int), *near], low, high)
    upper, lower = hypergeometric_tails(x, a, b, total)
    assert_allclose(upper, stats.hypergeom.sf(x - 1, total, a, b), rtol=1e-8, atol=1e-290)
    assert_allclose(lower, stats.hypergeom.cdf(x, total, a, b), rtol=1e-8, atol=1e-290)


def test_modules_are_compared_by_gene_id_and_grey_is_counted_but_not_tested():
    rng = np.random.default_rng(0)
    first = pd.Series(rng.choice(["grey", "blue", "red", "tan"], 120)).rename("G{}".format)
    second = first.where(rng.random(120) < 0.5, rng.choice(["grey", "blue"], 120))
    second = pd.concat([second.iloc[:19:-1], pd.Series({"other": "blue"})])
    table = shared_genes(first, second)
    a, b = first.iloc[20:], second[first.index[20:]]
    assert len(table) == 16
    for row in table.itertuples():
        counts = pd.crosstab(a == row.first, b == row.second).to_numpy()
        p = stats.fisher_exact(counts, alternative="greater").pvalue
        assert row.overlap == counts[1, 1]
        assert_allclose(row.p, np.nan if "grey" in (row.first, row.second) else p)
    tested = table.dropna()
    assert_allclose(tested["fdr"], stats.false_discovery_control(tested["p"]))


@pytest.mark.parametrize(
    ("after", "moved"), [("bbbbaaa..", 0), ("aaaaaaa..", 3), ("aaa.bbb.b", 2), (".........", 7)]
)
def test_a_new_colour_alone_moves_no_gene(after, moved):
    first, second = (pd.Series(list(text)).replace(".", "grey") for text in ("aaaabbb..", after))
    assert moved_genes(shared_genes(first, second)) == moved
