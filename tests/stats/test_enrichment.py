import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from cegn_dash.model.gene_sets import Collection
from cegn_dash.stats.enrichment import Matched, enrichment

GENES = np.array([f"G{k}" for k in range(120)], object)


def matched(sets, name="sets"):
    return Matched(Collection.of(name, sets), pd.DataFrame(index=GENES))


@given(st.integers(0, 1000))
def test_every_number_follows_from_the_two_by_two_table(seed):
    rng = np.random.default_rng(seed)
    sets = {f"T{k}": [*rng.choice(GENES, rng.integers(20, 60)), "unmeasured"] for k in range(3)}
    chosen = rng.choice(120, 30, replace=False)
    table = matched(sets).test({"blue": chosen})
    for row in table.itertuples():
        term, listed = set(sets[row.term]) & set(GENES), set(GENES[chosen])
        a, b, c = len(term & listed), len(listed - term), len(term - listed)
        counts = [[a, b], [c, 120 - a - b - c]]
        odds, p = stats.fisher_exact(counts, alternative="greater")
        under = stats.fisher_exact(counts, alternative="less").pvalue
        assert (row.overlap, row.term_size, row.background) == (a, a + c, 120)
        assert_allclose([row.odds_ratio, row.p, row.p_under], [odds, p, under])
        assert_allclose([row.ratio, row.bonferroni], [(a / 30) / (c / 90), min(1, 3 * p)])
        assert set(row.genes.split(", ")) - {""} == term & listed
    assert_allclose(table["fdr"], stats.false_discovery_control(table["p"]))
    assert_allclose(table["fdr_under"], stats.false_discovery_control(table["p_under"]))


def test_terms_that_are_not_listed_still_count_in_the_fdr():
    rng = np.random.default_rng(0)
    sets = {f"T{k}": list(rng.choice(GENES, 20, replace=False)) for k in range(300)}
    overlaps = np.array([len(set(genes) & set(GENES[:40])) for genes in sets.values()])
    p = stats.hypergeom.sf(overlaps - 1, 120, 20, 40)
    expected = pd.Series(stats.false_discovery_control(p), list(sets))
    table = matched(sets).test({"blue": np.arange(40)})
    assert (p < 0.05).sum() <= len(table) < 100
    assert_allclose(table["fdr"], expected[table["term"]])
    assert (table["genes"].str.count("G") == table["overlap"]).all()


def test_the_best_column_is_used_and_a_gene_with_several_probes_counts_once():
    symbols = ["Actb", "Actb", "Alb /// Alb2", "NA", "Ttr", "", "Fos"]
    annotation = pd.DataFrame({"chr": "1", "symbol": symbols}, [f"p{k}" for k in range(7)])
    found = Matched(Collection.of("list", {"list": ["ACTB", "ALB", "NA", "p6"]}), annotation)
    [row] = found.test({"blue": np.arange(4)}).itertuples()
    assert (row.overlap, row.term_size, row.list_size, row.background) == (2, 2, 2, 4)
    assert "3 ids, of which 2 are among the 4 analysed genes, matched by 'symbol'" in str(
        found.notice
    )


@pytest.mark.parametrize("sets", [{"T": ["other", "species"]}, {"T": []}, {}])
def test_a_collection_that_matches_nothing_gives_a_warning_and_no_rows(sets):
    assert matched(sets).notice.level == "warning"
    assert enrichment([matched(sets)], {"blue": np.arange(9)}).empty
