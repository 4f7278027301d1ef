import numpy as np
import pandas as pd
import pytest

from cegn_dash import InputError, api


def normalised(counts):
    logs = np.log(counts)
    return np.log2(counts / np.exp(logs.sub(logs.mean(axis=1), axis=0).median()) + 1)


def losses(prepared):
    return {gone.ids: gone.reason for gone in prepared.dropped}


def test_counts_are_filtered_scaled_and_logged(counts):
    counts.loc["gene0"] = range(-2, 10)
    prepared = api.prepare(counts.abs())
    np.testing.assert_allclose(prepared.sets["all"], normalised(counts[1:]))
    assert "fewer than 10 counts" in losses(prepared)[("gene0",)]


def test_linear_values_are_scaled_and_logged_and_logs_kept(logs):
    np.testing.assert_allclose(api.prepare(2**logs).sets["all"], normalised(2**logs))
    np.testing.assert_array_equal(api.prepare(logs).sets["all"], logs)


@pytest.mark.parametrize("value", [0, np.nan])
def test_failed_library_is_left_out_and_changes_nothing(counts, value):
    prepared = api.prepare(counts.assign(S12=value))
    np.testing.assert_allclose(prepared.sets["all"], normalised(counts))
    assert losses(prepared) == {("S12",): "no counts"}


def test_excluded_sample_changes_nothing(counts):
    prepared = api.prepare(counts, exclude_sample="s3")
    np.testing.assert_allclose(prepared.sets["all"], normalised(counts.drop(columns="S3")))


def test_split_matrix_is_normalised_whole(counts, sheet):
    prepared = api.prepare(counts, samples=sheet, split_by="visit", use_set="On")
    np.testing.assert_allclose(prepared.sets["On"], normalised(counts).iloc[:, 1::2])


def test_lost_decimal_point_is_pointed_out(logs):
    logs = pd.concat([logs.add_suffix(letter, axis=0) for letter in "abcd"])
    logs.loc["gene5b", "S2"] = 9347
    assert "'gene5b' has 9347 in 'S2'" in str(api.prepare(logs).notices)


def test_wide_values_with_negatives_stay_with_a_warning(counts):
    prepared = api.prepare(counts - 300)
    np.testing.assert_array_equal(prepared.sets["all"], counts - 300)
    assert "wide-values" in [notice.code for notice in prepared.notices]


def test_top_genes_are_the_most_variable(logs):
    logs.iloc[10:15, ::2] += 4
    prepared = api.prepare(logs, top_genes=5)
    assert list(prepared.genes) == list(logs.index[10:15])
    assert len(prepared.others["all"]) == 55


def test_vst_evens_out_variance_and_depth():
    pytest.importorskip("pydeseq2")
    rng = np.random.default_rng(1)
    means = np.geomspace(10, 5000, 120)[:, None] * np.tile([1, 3], 8)
    values = rng.negative_binomial(50, 50 / (50 + means))
    counts = pd.DataFrame(values).add_prefix("gene", axis=0).add_prefix("S")
    counts.loc["silent"] = 0
    found = api.prepare(counts.assign(S16=0), transform="vst").sets["all"]
    spread = found.std(axis=1)
    assert spread[:20].mean() == pytest.approx(spread[-20:].mean(), rel=0.25)
    assert found[-20:].mean().tolist() == pytest.approx([np.log2(means[-20:]).mean()] * 16, abs=0.2)


def test_causes_of_refusal(logs):
    with pytest.raises(InputError, match="too few samples: 3"):
        api.prepare(logs.iloc[:, :3])
    with pytest.raises(InputError, match="no genes in common"):
        api.prepare({"a": logs, "b": logs.add_prefix("other", axis=0)})
    with pytest.raises(InputError, match="negative values"):
        api.prepare(-logs, transform="log2")
    with pytest.raises(InputError, match="`exclude_sample` names 'S99'"):
        api.prepare(logs, exclude_sample="S99")


def test_melanoma_splits_by_visit(shared):
    folder = shared / "data" / "melanoma"
    prepared = api.prepare(
        folder / "counts.csv.gz", samples=folder / "samples.csv", split_by="visit"
    )
    assert {name: frame.shape[1] for name, frame in prepared.sets.items()} == {"Pre": 51, "On": 58}
    assert "raw counts" in str(prepared.notices)


def test_a_sample_can_be_excluded_from_one_of_the_sets_that_have_it(logs):
    prepared = api.prepare({"Liver": logs, "Fat": logs}, exclude_sample=["liver=S2", "S3"])
    left = {name: set(logs) - set(frame) for name, frame in prepared.sets.items()}
    assert left == {"Liver": {"S2", "S3"}, "Fat": {"S3"}}
