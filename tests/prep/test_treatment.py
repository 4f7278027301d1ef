"""TPM, fractional counts and intensities, against formulas and planted truth."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cegn_dash
from cegn_dash import InputError, api
from cegn_dash.prep.scale import recognise
from cegn_dash.prep.transforms import size_factors_with_gaps

REPORTED = Path(__file__).parents[1] / "fixtures" / "reported"
pytestmark = pytest.mark.filterwarnings("ignore::cegn_dash.AnalysisWarning")


def framed(values):
    return pd.DataFrame(values).add_prefix("gene", axis=0).add_prefix("S")


def reads(seed=0, depth=1.0, samples=20):
    """1,000 genes, of which the last 300 have a stray read now and then."""
    rng = np.random.default_rng(seed)
    means = np.r_[rng.lognormal(6.5, 1, 700) * depth, rng.uniform(0.02, 0.6, 300)][:, None]
    noise = rng.lognormal(0, 0.3, (1000, samples)) * rng.lognormal(0, 0.3, samples)
    return rng.poisson(means * noise).astype(float)


def cpm(counts):
    """As if these were a twentieth of the genes."""
    return counts / counts.sum(axis=0) * 5e4


def intensities(seed=0, level=1e7):
    rng = np.random.default_rng(seed)
    logs = rng.normal(0, 1.2, (300, 1)) + rng.normal(0, 0.3, (300, 20))
    return np.where(logs + rng.normal(size=logs.shape) < -2, 0, level * np.exp(logs))


def codes(prepared):
    return {notice.code: notice for notice in prepared.notices}


@pytest.mark.parametrize(
    ("file", "genes", "said"),
    [
        ("tpm-unexpressed/tpm.csv", 300, "900 genes in all (below 1 in over nine tenths"),
        ("scaled-counts-not-normalised/scaled.tsv", 600, "values were divided by median-of-ratios"),
        ("lfq-zeros/lfq.tsv", 300, "Zeros were treated as missing values. Intensities were"),
    ],
)
def test_planted_modules_are_found_with_no_option(file, genes, said):
    result = cegn_dash.run(REPORTED / file)
    planted = result.labels[:150].reshape(3, 50)
    assert (len(result.labels), len(result.colors)) == (genes, 3)
    assert sorted(map(set, planted.tolist()), key=min) == [{1}, {2}, {3}]
    assert said in cegn_dash.methods_text(result)


SEQUENCED = {
    "CPM": cpm,
    "FPKM": lambda x: (cpm(x) / np.tile(np.linspace(0.5, 3, 10), 100)[:, None]).round(3),
    "scaled counts": lambda x: x * np.random.default_rng(0).lognormal(0, 0.05, x.shape),
    "proportions": lambda x: x / x.sum(axis=0),
    "log2(CPM + 1)": lambda x: np.log2(cpm(x) + 1),
    "log10(CPM + 1)": lambda x: np.log10(cpm(x) + 1),
    "log2(CPM + 0.001)": lambda x: np.log2(cpm(x) + 0.001),
    "voom": lambda x: np.log2(cpm(x + 0.5)),
    "log2(counts + 8)": lambda x: np.log2(x + 8),
}


@pytest.mark.parametrize("form", SEQUENCED)
def test_genes_with_stray_reads_are_left_out_in_any_unit(form):
    values = framed(SEQUENCED[form](reads()))
    prepared = api.prepare(values)
    assert set(prepared.genes) <= set(values.index[:700])
    assert len(prepared.genes) > 690
    assert "`min_expression`" in codes(prepared)["unexpressed"].remedy
    assert (recognise(values.to_numpy()) == "log") == ("log" in form or form == "voom")
    assert len(api.prepare(values, min_expression="off").genes) > 900


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x - x.mean(axis=1, keepdims=True),
        lambda x: (x - x.mean(axis=1, keepdims=True)).clip(-0.5, 0.5),
        lambda x: x.round(1),
        lambda x: x.clip(6.5),
    ],
    ids=["ratios", "clipped ratios", "array", "array with a floor"],
)
def test_ratios_and_arrays_are_not_touched(form):
    background = np.random.default_rng(1).lognormal(4.5, 0.4, (1000, 20))
    values = framed(form(np.log2(reads() + background)))
    prepared = api.prepare(values)
    assert {gone.reason for gone in prepared.dropped} <= {"constant"}
    np.testing.assert_array_equal(prepared.sets["all"], values.loc[prepared.genes])


def test_the_transforms_that_were_asked_for_do_no_more_than_they_say():
    values = framed(cpm(reads()) + np.eye(1000, 20)[np.arange(1000) % 20] * 0.01)
    values = values.rename({"gene0": "CON__P02769"})
    np.testing.assert_array_equal(api.prepare(values, transform="none").sets["all"], values)
    found = api.prepare({"a": values, "b": values}, transform=["a=log2", "b=none"]).sets
    np.testing.assert_allclose(found["a"], np.log2(values + 1))
    np.testing.assert_array_equal(found["b"], values)
    with pytest.raises(InputError, match="`transform` names 'c'"):
        api.prepare(values, transform="c=none")


def test_logged_counts_are_prepared_as_the_counts_are():
    counts = framed(reads())
    expected = api.prepare(counts).sets["all"]
    for transform in ("auto", "log-linear"):
        found = api.prepare(np.log2(counts + 1), transform=transform).sets["all"]
        pd.testing.assert_frame_equal(found, expected)


def test_a_level_can_be_chosen():
    values = framed(cpm(reads()))
    expected = values.index[(values >= 50).sum(axis=1) >= 2]
    assert list(api.prepare(values, min_expression=50).genes) == list(expected)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("depth", [0.1, 1, 30, 300])
@pytest.mark.parametrize("samples", [4, 30])
def test_counts_of_any_depth_are_not_intensities(seed, depth, samples):
    counts = reads(seed, depth, samples)
    failed = counts[:700].copy()
    failed[:, 0] = failed[:, 0] > np.quantile(failed[:, 0], 0.9)
    for values in (counts, counts[:700], failed, np.where(counts == 0, np.nan, counts)):
        assert recognise(values) == "counts"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("level", [3e4, 1e6, 1e9])
def test_intensities_are_recognised_however_they_were_saved(seed, level):
    values = intensities(seed, level)
    for saved in (values, values.round(), np.where(values == 0, np.nan, values.round())):
        assert recognise(saved) == "intensities"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("samples", [4, 30])
def test_scaled_counts_keep_their_zeros_however_much_a_read_is_worth(seed, samples):
    counts = reads(seed, samples=samples)
    lengths = np.random.default_rng(seed).integers(500, 9000, (1000, 1))
    assert (
        recognise((counts * 1e9 / lengths / np.quantile(counts, 0.75, axis=0)).round(4)) == "linear"
    )


def test_loading_is_taken_out_of_intensities_with_gaps():
    rng = np.random.default_rng(2)
    true, loads = rng.lognormal(16, 1, (200, 1)), np.geomspace(0.25, 4, 20)
    values = np.where(rng.random((200, 20)) < 0.2, 0, true * loads)
    factors = size_factors_with_gaps(values)
    np.testing.assert_allclose(factors / factors[0], loads / loads[0], rtol=1e-3)


@pytest.mark.parametrize("form", [lambda x: x, lambda x: np.log2(x + 1)])
def test_zeros_of_intensities_are_missing_unless_asked(form):
    values = framed(form(intensities()))
    prepared = api.prepare(values)
    found = prepared.sets["all"]
    np.testing.assert_array_equal(found.isna(), values.loc[found.index] == 0)
    assert "`zeros`" in codes(prepared)["zeros-missing"].remedy
    found = api.prepare(values, zeros="measured").sets["all"]
    np.testing.assert_array_equal(found == 0, values.loc[found.index] == 0)


def test_zeros_can_be_missing_in_any_values(logs):
    logs.iloc[0, 0] = 0
    assert api.prepare(logs).sets["all"].iloc[0, 0] == 0
    assert np.isnan(api.prepare(logs, zeros="missing").sets["all"].iloc[0, 0])


def test_contaminants_and_decoys_are_left_out_but_genes_of_like_names_stay():
    contaminants = ["CON__P02769", "contam_sp|P00761|TRYP", "sp|Cont_P00761|TRYP", "cRAP-P02768"]
    decoys = ["REV__Q9Y6K9", "DECOY_P12345", "rev_sp|P12345|AATM", "REV__CON__P02769"]
    genes = ["REV1", "CONT1", "REV3L", "Cont_12", "CON_1", "REV_HV1H2", "CRAP", "P1;CON__P02533"]
    values = framed(intensities())
    values.index = [*contaminants, *decoys, *genes, *values.index[16:]]
    values["Potential.contaminant"] = np.where(values.index == "gene20", "+", "")
    values["Only identified by site"] = np.where(values.index == "gene21", "+", "")
    values["Reverse"] = ["+", "-", "-"] * 100
    reasons = {gone.reason: set(gone.ids) for gone in api.prepare(values).dropped}
    reasons.pop("too many missing values")
    assert reasons == {
        "contaminant": {*contaminants, "gene20"},
        "decoy": {*decoys},
        "only identified by a modified site": {"gene21"},
    }
    kept = api.prepare(values, contaminants="keep")
    assert [gone.reason for gone in kept.dropped] == ["too many missing values"]


def test_reporter_intensities_lose_their_marked_rows(shared):
    path = shared / "data" / "wild" / "proteinGroups.txt"
    prepared = api.prepare(path, sample_columns="Reporter intensity corrected [0-9]*")
    table = pd.read_csv(path, sep="\t", index_col=0)
    flags = table[["Reverse", "Potential contaminant", "Only identified by site"]] == "+"
    marked = {
        gene for gone in prepared.dropped if "missing" not in gone.reason for gene in gone.ids
    }
    assert marked == set(table.index[flags.any(axis=1)])
    assert "are intensities" in codes(prepared)["transform"].message
