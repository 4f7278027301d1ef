"""Exclusive and generalised modules, other signs and tests of genes, on planted modules."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose
from scipy import stats

import cegn_dash
from cegn_dash.catalogue.tables import all_tables
from cegn_dash.cli import main
from cegn_dash.model.errors import InputError
from cegn_dash.simulation.genes import genes_around

PLANTED = pd.Series(np.repeat([0, 1, 2, 3, 4], [120, 80, 60, 50, 40])).rename("G{}".format)


def matrix(name, seeds, rng, scale=(1, 1, 1, 1)):
    """Plant four modules on their seeds, each at a share of its full strength."""
    strength = rng.uniform(0.7, 0.95, len(PLANTED)) * np.array([0, *scale])[PLANTED]
    samples = [f"{name}{k}" for k in range(seeds.shape[1])]
    return pd.DataFrame(genes_around(rng, seeds[PLANTED], strength), PLANTED.index, samples)


def study(seed, **sets):
    rng = np.random.default_rng(seed)
    return {
        name: matrix(name, rng.normal(size=(5, samples)), rng, scale)
        for name, (samples, scale) in sets.items()
    }


def found(modules, least=0.75):
    """Return the planted module that each module equals, by its Jaccard index, or 0."""
    counts = pd.crosstab(modules, PLANTED)
    jaccard = counts / (
        np.add.outer(counts.sum(axis=1).to_numpy(), counts.sum().to_numpy()) - counts
    )
    best = jaccard.drop(index="grey", errors="ignore")
    return sorted(row.idxmax() if row.max() >= least else 0 for _, row in best.iterrows())


@pytest.mark.parametrize("seed", [0, 2, 5])
@pytest.mark.parametrize(("kind", "power"), [("signed", 12), ("unsigned", 6)])
def test_exclusive_modules_are_recovered_and_a_weakened_shared_one_is_not(seed, kind, power):
    sets = study(seed, A=(50, (1, 1, 1, 0)), B=(50, (1, 0.8, 0, 1)))
    for name, own in (("A", 3), ("B", 4)):
        result = cegn_dash.run(sets, exclusive_to=name, network_type=kind, power=power)
        assert found(result.assignment, least=0.95) == [own]


@pytest.mark.parametrize("seed", range(3))
def test_sets_that_share_every_module_have_no_exclusive_one(seed):
    sets = study(seed, A=(25, (1, 1, 1, 1)), B=(100, (1, 1, 1, 1)))
    assert [cegn_dash.run(sets, exclusive_to=name, power=12).colors for name in sets] == [[], []]


def test_the_meta_z_of_an_exclusive_module_comes_from_the_sets_that_have_it():
    sets = study(0, A=(50, (1, 1, 1, 1)), B=(50, (1, 1, 1, 0)))
    kme = cegn_dash.run(sets, exclusive_to="A", power=12).membership.kme.set_index("set")
    expected = np.arctanh(kme.loc["A", "turquoise"]) * np.sqrt(48)
    assert_allclose(kme.loc["consensus", "z_turquoise"], expected)


@pytest.fixture(scope="module")
def uneven():
    return study(1, Small=(20, (1, 1, 1, 1)), Large=(200, (1, 1, 1, 0)))


@pytest.mark.parametrize("mode", ["generalised", "generalised-kme"])
def test_the_generalised_consensus_recovers_modules_from_20_and_200_samples(uneven, mode):
    assert found(cegn_dash.run(uneven, consensus=mode).assignment) == [1, 2, 3]


def test_a_set_enters_the_generalised_consensus_with_its_own_settings(uneven):
    settings = ["Large=min_module_size=55", "Large=network_type=unsigned,power=5"]
    result = cegn_dash.run(uneven, consensus="generalised", power=14, set_settings=settings)
    assert found(result.fit.partitions["Large"]) == found(result.assignment) == [1, 2]
    assert result.powers == {"Small": 14, "Large": 5}
    hubs = result.membership.hubs.query("set == 'Large' and color == 'blue'")
    r = np.corrcoef(uneven["Large"].loc[hubs["gene"]])
    assert_allclose(hubs["kim"], (abs(r) ** 5).sum(axis=1) - 1, rtol=1e-4)


@pytest.mark.parametrize("mode", ["generalised", "generalised-kme"])
@pytest.mark.parametrize("kept", [[1, 3], []])
def test_an_assignment_named_after_a_set_stands_for_its_modules(uneven, mode, kept):
    given = PLANTED.where(PLANTED.isin(kept), 0).rename_axis("gene").reset_index(name="module")
    result = cegn_dash.run(uneven, consensus=mode, power=14, assignment={"Large": given})
    # By kME every gene gets one of the given modules, so the small set may add its others.
    assert set(found(result.assignment)) >= set(kept)
    if mode == "generalised" or not kept:
        assert found(result.assignment) == kept
    assert "Large" in set(all_tables(result)["overlap"]["set"])


@pytest.mark.parametrize(("kind", "power"), [("signed", 12), ("unsigned", 6)])
def test_a_signed_network_separates_opposite_modules_that_an_unsigned_one_joins(kind, power):
    rng = np.random.default_rng(0)
    seeds = rng.normal(size=(5, 60))
    seeds[2] = -seeds[1]
    result = cegn_dash.run(matrix("s", seeds, rng), network_type=kind, power=power, both_signs=True)
    bands = result.fit.partitions.assign(**{f"{kind} network": result.assignment})
    assert found(bands["signed network"]) == [1, 2, 3, 4]
    joined = bands["unsigned network"][PLANTED.isin([1, 2])]
    assert set(joined) == {"turquoise"}


@pytest.fixture(scope="module")
def visits():
    """Thirty patients before and after a treatment that raises module 2 and lowers module 3."""
    rng = np.random.default_rng(3)
    seeds = 0.9 * np.tile(rng.normal(size=(5, 30)), 2) + 0.4 * rng.normal(size=(5, 60))
    seeds[2:4, 30:] += [[0.6], [-0.6]]
    values = matrix("s", seeds, rng)
    sheet = pd.DataFrame(
        {
            "sample": values.columns,
            "visit": np.repeat(["1st", "2nd"], 30),
            "patient": [f"P{k}" for k in range(30)] * 2,
            "organ": ["liver", "brain", "gut"] * 20,
            "sex": ["f", "m"] * 30,
        }
    )
    mark = np.where(PLANTED == 2, "K4", rng.choice(["K4", "K27", "NA"], len(PLANTED)))
    return values, sheet.sample(frac=1, random_state=0), values.assign(mark=mark)


def run_visits(visits, **options):
    _, sheet, annotated = visits
    return cegn_dash.run(annotated, samples=sheet, split_by="visit", **{"power": 12} | options)


@pytest.fixture(scope="module")
def paired(visits):
    markers = {"markers": PLANTED.index[PLANTED == 2], "noise": PLANTED.index[PLANTED == 0]}
    return run_visits(visits, pair_by="patient", top_list=50, gene_sets=markers)


def test_gene_significance_is_the_paired_t_or_where_pairs_are_unlike_the_unpaired(visits, paired):
    x, table = visits[0].to_numpy(), paired.comparisons.significance("visit")
    both = x[:, 30:], x[:, :30]
    alike = stats.pearsonr(*both, axis=1).statistic > 0
    expected = np.where(alike, stats.ttest_rel(*both, axis=1), stats.ttest_ind(*both, axis=1))
    assert_allclose(table[["t", "t_p"]].T, expected, rtol=1e-3)
    assert table["p"].equals(table["t_p"])
    alone = run_visits(visits, pair_by="none").comparisons.significance("visit")
    expected = stats.pearsonr(x, np.repeat([0.0, 1.0], 30), axis=1)
    assert_allclose(alone[["r", "p"]].T, expected, atol=1e-12)


def test_a_shift_is_the_paired_t_of_the_pooled_first_component(visits, paired):
    shifts = paired.comparisons.shifts.set_index("color")
    z = stats.zscore(visits[0][paired.assignment == "blue"], axis=1)
    component = np.linalg.svd(z)[2][0]
    score = stats.zscore(component * np.sign(component @ np.mean(z, axis=0)), ddof=1)
    expected = [(score[30:] - score[:30]).mean(), *stats.ttest_rel(score[30:], score[:30])]
    assert_allclose(shifts.loc["blue", ["difference", "t", "p"]].astype(float), expected, rtol=1e-5)
    assert np.sign(shifts["t"][shifts["p"] < 1e-3]).to_dict() == {"blue": 1, "brown": -1}


def test_each_group_is_tested_against_the_other_samples_of_its_set(paired):
    eigengenes = paired.eigengenes.set_index(["set", "sample"])
    table = paired.comparisons.across_groups("organ")
    assert len(table) == 2 * 3 * 4
    for row in table.itertuples():
        scores = eigengenes.loc[row.set, row.color]
        inside = paired.prepared.sheet.loc[row.set, "organ"] == row.group
        t, p = stats.ttest_ind(scores[inside], scores[~inside])
        assert_allclose([np.sign(row.r), row.p], [np.sign(t), p])


@pytest.mark.parametrize(("color", "direction"), [("blue", 1), ("brown", -1)])
def test_rankings_by_t_follow_the_direction_of_the_module(paired, color, direction):
    significance = paired.comparisons.significance("visit")
    by_t = set((direction * significance["t"]).nlargest(50).index)
    eigengene = paired.eigengenes.query("set == '1st'").set_index("sample")[color]
    kme = paired.prepared.sets["1st"].corrwith(eigengene, axis=1).reset_index(drop=True)
    by_kme = set(kme.nlargest(50).index)
    overlap = paired.comparisons.ranking_overlap(significance, color).set_index(["first", "second"])
    row, shared = overlap.loc["kME in 1st", "t in all sets"], len(by_t & by_kme)
    p = stats.hypergeom.sf(shared - 1, len(PLANTED), 50, 50)
    assert_allclose([row["overlap"], row["p"]], [shared, p])
    only = paired.comparisons.found_by_one(significance, color)
    assert (set(only["only kME in 1st"]), set(only["only t in 1st"])) == (
        by_kme - by_t,
        by_t - by_kme,
    )


def test_top_genes_are_tested_against_the_genes_whose_category_is_known(visits, paired):
    mark = visits[2]["mark"]
    row = paired.enrichment.by_category("mark", ["blue"]).iloc[0]
    known, marked = (mark != "NA").sum(), (mark == "K4").sum()
    assert (row["term"], row["overlap"], row["background"]) == ("K4", 50, known)
    assert_allclose(row["p"], stats.hypergeom.sf(49, known, marked, 50))


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_genes_outside_the_network_get_a_kme_and_its_p(visits, method):
    result = cegn_dash.run(visits[0], top_genes=300, power=12, correlation=method)
    gene = visits[0].index.difference(result.prepared.genes)[0]
    row = result.membership.kme.set_index("gene").loc[gene]
    test = stats.pearsonr if method == "pearson" else stats.spearmanr
    expected = test(visits[0].loc[gene], result.eigengenes["blue"])
    assert_allclose([row["blue"], row["p_blue"]], expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gene_trait": "height"}, "`gene_trait` names 'height'"),
        ({"group_by": "height"}, "`group_by` names 'height'"),
        ({"group_by": "visit"}, "`group_by`"),
        ({"gene_category": "height"}, "`gene_category` names 'height'"),
        ({"pair_by": "height"}, "`pair_by` names 'height'"),
        ({"pair_by": "sex"}, "`pair_by` needs at least 3 subjects"),
        ({"adjust_for": "height"}, "`adjust_for` names 'height'"),
        ({"adjust_for": "visit", "survival": {"OS": "time,event"}}, "`survival` names 'time'"),
        ({"finder_bootstraps": 9}, "`finder_bootstraps` takes one set"),
        ({"use_set": "1st", "permutations": 9}, "`permutations` needs"),
        ({"exclusive_to": "1st", "permutations": 9}, "`permutations` needs"),
        ({"use_set": "1st", "set_bootstraps": 9}, "`set_bootstraps` needs several"),
        ({"use_set": "1st", "network_resamples": 9}, "`network_resamples` needs several"),
        ({"use_set": "1st", "preservation_permutations": 9}, "needs several"),
        ({"use_set": "1st", "finder": "pls", "both_signs": True}, "`both_signs` needs"),
        ({"finder": "pls"}, "takes one set"),
        ({"exclusive_to": ["1st", "2nd"]}, "names every set"),
        ({"exclusive_to": "1st", "consensus": "generalised"}, "generalised consensus needs"),
        ({"reference_set": "3rd"}, "`reference_set` names '3rd'"),
        ({"set_settings": "3rd=pam=off"}, "`set_settings` names '3rd'"),
        ({"set_settings": "1st=network_type=unsigned"}, "need a number as their power"),
        ({"set_settings": {"1st": 3}}, "`set_settings` should be"),
    ],
)
def test_an_unfit_option_is_refused_before_any_network_is_built(visits, options, message):
    steps = set()
    with pytest.raises(InputError, match=message):
        run_visits(visits, power="auto", progress=lambda step, _: steps.add(step), **options)
    assert steps <= {"Reading and preparing"}


def test_a_reference_set_that_is_not_in_use_does_not_stop_a_single_set(visits):
    assert (
        run_visits(visits, use_set="1st", reference_set="2nd").gene_networks.reference_set == "1st"
    )


def test_the_command_writes_each_methods_table(visits, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    visits[2].to_csv("values.csv", index_label="gene")
    visits[1].to_csv("sheet.csv", index=False)
    PLANTED.rename("module").to_csv("old.csv", index_label="gene")
    (tmp_path / "bound.txt").write_text("\n".join(PLANTED.index[PLANTED == 2]))
    arguments = (
        "run --expression values.csv --samples sheet.csv --split-by visit --out out --power 12 "
        "--correlation bicor --pair-by patient --gene-trait visit --gene-trait sex --top-list 50 "
        "--group-by organ --gene-category mark --gene-sets bound.txt --assignment old=old.csv "
        "--set-modules --both-signs --meta-cut-height 0.9"
    )
    outcome = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    names = (
        "enrichment enrichment_meta enrichment_top_kme enrichment_rankings gene_significance "
        "ranking_overlap eigengene_groups gene_categories module_shift overlap set_modules"
    )
    tables = {name: pd.read_csv(f"out/{name}.csv") for name in names.split()}
    assert all(map(len, tables.values()))
    assert set(tables["overlap"]["set"]) == {"1st", "2nd", "unsigned network", "old"}
    best = tables["enrichment"].sort_values("p").iloc[0]
    assert (best["color"], best["term"], best["overlap"]) == ("blue", "bound", 60)
