import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from cegn_dash import run
from cegn_dash.model.errors import InputError

POWERS = {"A": 5, "B": 8.5, "C": 12}


@pytest.fixture(scope="module")
def sheet(sets):
    samples = pd.Index([name for x in sets.values() for name in x], name="sample")
    values = np.random.default_rng(1).normal(size=(len(samples), 3))
    sheet = pd.DataFrame(values, samples, ["weight", "sparse", "not_in_a"])
    sheet.iloc[::2, 1] = np.nan
    sheet.loc[sets["A"].columns, "not_in_a"] = np.nan
    return sheet.sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def result(sets, sheet):
    extra = sets["C"].iloc[:1].set_axis(["only_in_C"])
    return run(
        sets | {"C": pd.concat([extra, sets["C"]])},
        samples=sheet.reset_index(),
        power=POWERS,
        reference_set="A",
        consensus_quantile=0.25,
    )


@pytest.fixture(scope="module")
def toms(sets):
    """The calibrated networks and their consensus, in float64 from the formulas."""
    plain = {}
    for name, x in sets.items():
        a = ((1 + x.T.corr().to_numpy()) / 2) ** POWERS[name] * (1 - np.eye(len(x)))
        k = a.sum(axis=1)
        plain[name] = squareform((a @ a + a) / (np.minimum.outer(k, k) + 1 - a), checks=False)
    log = {s: np.log(np.quantile(t, 0.95, method="median_unbiased")) for s, t in plain.items()}
    calibrated = {name: tom ** (log["A"] / log[name]) for name, tom in plain.items()}
    return calibrated | {"consensus": np.quantile(list(calibrated.values()), 0.25, axis=0)}


@pytest.fixture(scope="module")
def eigengenes(result):
    return result.eigengenes.set_index(["set", "sample"])


def test_the_tree_is_that_of_the_calibrated_consensus(result, toms):
    expected = hierarchy.cophenet(hierarchy.average(1 - toms["consensus"]))
    assert_allclose(hierarchy.cophenet(result.tree), expected, atol=1e-5)


@pytest.mark.parametrize("count", [1, 2, 40, 160])
def test_the_overlap_among_some_genes_is_that_of_the_whole_network(result, toms, count):
    genes = np.random.default_rng(0).permutation(160)[:count]
    found = result.overlap_among(genes)
    for name, tom in toms.items():
        assert_allclose(found[name], squareform(squareform(tom)[np.ix_(genes, genes)]), rtol=1e-4)


def test_traits_meet_eigengenes_by_sample_id(result, eigengenes, sheet):
    rows = result.traits.query("set not in ('consensus', 'combined')")
    assert len(rows) == 3 * 3 * 3
    for row in rows.itertuples():
        pair = pd.concat([eigengenes.loc[row.set][row.color], sheet[row.trait]], axis=1).dropna()
        expected = stats.pearsonr(*pair.to_numpy().T) if len(pair) else (np.nan, np.nan)
        assert_allclose([row.r, row.p, row.n], [*expected, len(pair)])
    for _, family in rows.dropna().groupby("set"):
        assert_allclose(family["fdr"], stats.false_discovery_control(family["p"]))


def test_gene_significance_counts_each_genes_own_pairs(result, sets, sheet):
    found = result.comparisons.significance("sparse").query("set == 'C'").set_index("gene")
    for gene, values in sets["C"].iloc[:30].iterrows():
        pair = pd.concat([values, sheet["sparse"]], axis=1).dropna().to_numpy()
        assert_allclose(
            found.loc[gene, ["r", "p", "n"]].astype(float), [*stats.pearsonr(*pair.T), len(pair)]
        )


def test_kme_uses_unimputed_values_and_covers_genes_outside_the_network(result, sets, eigengenes):
    kme = result.membership.kme.set_index(["set", "gene"]).sort_index()
    for name, x in sets.items():
        gene = x.count(axis=1).idxmin()
        seen = x.loc[gene].dropna()
        expected = stats.pearsonr(seen, eigengenes.loc[name]["blue"][seen.index])
        assert_allclose(kme.loc[(name, gene), ["blue", "p_blue", "n"]], [*expected, len(seen)])
    assert_allclose(kme.loc["C", "only_in_C"], kme.loc["C", "G0"])
    assert "only_in_C" not in kme.loc["consensus"].index


def test_a_trait_as_a_node_is_compared_between_sets_on_its_own_samples(result, eigengenes, sheet):
    table = result.comparisons.as_nodes(result.networks, ["sparse"]).differences
    row = table.query("set == 'B' and other_set == 'C' and color == 'blue' and other == 'sparse'")
    z, variance = [], 0
    for name in "BC":
        pair = pd.concat([eigengenes.loc[name]["blue"], sheet["sparse"]], axis=1).dropna()
        z.append(np.arctanh(pair.corr().iloc[0, 1]))
        variance += 1 / (len(pair) - 3)
    assert row["z"].item() == pytest.approx((z[0] - z[1]) / np.sqrt(variance))


def test_a_trait_that_a_set_lacks_is_not_tested_as_if_uncorrelated_there(result):
    with pytest.raises(InputError, match="does not vary in every set"):
        result.comparisons.as_nodes(result.networks, ["not_in_a"])
