import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from benchmarks.null_modules import biased_collection, enrichment_rates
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
    known = set(GENES) & set().union(*sets.values())
    for row in table.itertuples():
        term, listed = set(sets[row.term]) & known, set(GENES[chosen]) & known
        a, b, c = len(term & listed), len(listed - term), len(term - listed)
        counts = [[a, b], [c, len(known) - a - b - c]]
        odds, p = stats.fisher_exact(counts, alternative="greater")
        under = stats.fisher_exact(counts, alternative="less").pvalue
        assert (row.overlap, row.term_size, row.background) == (a, a + c, len(known))
        assert_allclose([row.odds_ratio, row.p, row.p_under], [odds, p, under])
        assert_allclose(
            [row.ratio, row.bonferroni], [(a / (a + b)) / (c / (len(known) - a - b)), min(1, 3 * p)]
        )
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


def test_entrez_ids_of_another_species_are_not_matched_with_chromosomes():
    annotation = pd.DataFrame({"chromosome": [str(k % 10) for k in range(120)]}, GENES)
    found = Matched(Collection.of("human", {"T": list("12345"), "U": list("6789")}), annotation)
    assert (found.notice.code, len(found.terms)) == ("gene-sets-unmatched", 0)


@pytest.mark.parametrize("sets", [{"T": ["other", "species"]}, {"T": []}, {}])
def test_a_collection_that_matches_nothing_gives_a_warning_and_no_rows(sets):
    assert matched(sets).notice.level == "warning"
    assert enrichment([matched(sets)], {"blue": np.arange(9)}).empty


@pytest.mark.parametrize(("terms", "background", "listed"), [(1, 120, 40), (10, 55, 25)])
def test_the_background_is_the_annotated_genes_but_for_a_single_list(terms, background, listed):
    sets = {f"T{k}": list(GENES[5 * k : 5 * k + 10]) for k in range(terms)}
    found, module = matched(sets), np.r_[0:25, 100:115]
    table = found.test({"blue": module}).set_index("term").loc[list(sets)]
    overlaps = np.array([10, 10, 10, 10, 5, 0, 0, 0, 0, 0])[:terms]
    p = stats.hypergeom.sf(overlaps - 1, background, 10, listed)
    assert set(zip(table["background"], table["list_size"], strict=True)) == {(background, listed)}
    assert_allclose(table["p"], p)
    assert_allclose(table["p_under"], stats.hypergeom.cdf(overlaps, background, 10, listed))
    assert_allclose(found.annotatability(module), -np.log10(p).sum())
    assert ("against those 55" in str(found.notice)) == (terms == 10)


def test_a_module_of_two_marker_lists_in_files_of_their_own_is_enriched_in_both():
    lists = [matched({"T": list(GENES[:15])}, "T"), matched({"B": list(GENES[15:30])}, "B")]
    table = enrichment(lists, {"blue": np.arange(30)})
    assert_allclose(table["p"], stats.hypergeom.sf(14, 120, 15, 30))


def test_a_module_that_the_collection_does_not_know_is_neither_rich_nor_poor_in_a_term():
    found = matched({f"T{k}": list(GENES[k : k + 30]) for k in range(10)})
    table = found.test({"blue": np.arange(60, 120)})
    assert_allclose(table[["p", "p_under"]], np.ones((10, 2)))
    assert found.annotatability(np.arange(60, 120)) == 0


def test_knowing_module_genes_better_than_grey_ones_is_no_enrichment(monkeypatch):
    case = biased_collection(100)
    assert enrichment_rates(*case, 40)["modules with an FDR hit"] <= 0.07
    monkeypatch.setattr("cegn_dash.stats.enrichment.FEWEST_TERMS", np.inf)
    assert enrichment_rates(*case, 5)["modules with an FDR hit"] > 0.5
