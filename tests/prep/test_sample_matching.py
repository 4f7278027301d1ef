"""Samples and the rows of sheets. Each row's `dose` is its position, so a wrong pair shows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cegn_dash.model.study import Matrix, Sheet
from cegn_dash.prep.sample_ids import UnmatchedSheet, describe_samples
from cegn_dash.prep.subjects import subject_column

IDS = [f"S{k}" for k in range(1, 13)]
PATIENTS = [f"TCGA-ZZ-{9000 + k}" for k in range(6)]


def table(name="sheet", **columns):
    return Sheet(name, pd.DataFrame(columns).astype(str).astype(object))


def dosed(ids):
    return table(id=ids, dose=[f"{k}.5" for k in range(len(ids))])


def describe(samples, *sheets, matched=()):
    matrix = Matrix("m", pd.DataFrame(np.zeros((1, len(samples))), columns=samples), None, "gene")
    described, notices = describe_samples({"m": matrix}, sheets, matched)
    return described["m"], {notice.code: str(notice) for notice in notices}


def rows(described):
    return [int(float(cell)) if cell else None for cell in described["dose"]]


def subjects(described):
    return subject_column(pd.concat({"m": described}, names=["set", "sample"]), None)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["", "LFQ intensity ", "norm.", "/run/2024/", "C:\\data\\x_"]),
    st.sampled_from(["", "_sorted", "_count", ".AVG_Signal", "/Aligned.out.bam", " (raw)"]),
    st.permutations(range(12)),
)
def test_shared_affixes_are_taken_off(prefix, suffix, order):
    assert rows(describe([f"{prefix}{IDS[k]}{suffix}" for k in order], dosed(IDS))[0]) == order


@pytest.mark.parametrize("form", ["{}0", "{}_2", "{}_2_count", "{}A"])
def test_a_longer_name_is_another_sample(form):
    with pytest.raises(UnmatchedSheet):
        describe([form.format(name) for name in IDS[1:]], dosed(IDS))


def test_another_cohort_does_not_take_the_rows_of_the_first():
    cohorts = {"a": IDS, "b": [f"replication_{name}" for name in IDS]}
    matrices = {
        key: Matrix(key, pd.DataFrame(columns=ids), None, "") for key, ids in cohorts.items()
    }
    described, _ = describe_samples(matrices, [dosed(IDS), dosed(cohorts["b"][:0:-1])])
    assert (list(described["b"]), rows(described["b"])) == (["dose"], [None, *range(10, -1, -1)])


def test_a_bare_number_does_not_meet_row_numbers():
    with pytest.raises(UnmatchedSheet):
        describe([f"liver_{k}" for k in range(1, 13)], dosed(list(range(1, 13))))


@pytest.mark.parametrize("sign", "-.")
def test_samples_share_their_patients_row_and_have_it_as_subject(sign):
    samples = [f"{p}-{kind}-11R".replace("-", sign) for p in PATIENTS for kind in ("01A", "11B")]
    described, _ = describe(samples, dosed(PATIENTS))
    assert rows(described) == [k // 2 for k in range(12)]
    assert subjects(described).tolist() == np.repeat(PATIENTS, 2).tolist()


def test_a_normal_sample_does_not_get_the_row_of_its_patients_tumour():
    samples = [f"{p}-{kind}-11R" for p in PATIENTS for kind in ("01A", "11A")]
    sheet = table(patient=PATIENTS, sample=[f"{p}-01" for p in PATIENTS], dose=range(6))
    assert rows(describe(samples, sheet)[0]) == [k // 2 if k % 2 == 0 else None for k in range(12)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_patient_sheet_is_joined_through_a_sample_sheet(order):
    samples = table("samples", sample=IDS, patient_id=[f"P{k % 6}" for k in range(12)])
    patients = table("patients", Patient=[f"P{k}" for k in range(6)], dose=range(6))
    described, _ = describe(IDS, *[samples, patients][::order])
    assert rows(described) == [k % 6 for k in range(12)]
    assert subjects(described).name == "patient_id"


def test_sheets_are_not_joined_by_row_numbers_or_traits():
    first = table(row=range(12), sample=IDS, sex=list("FM") * 6)
    with pytest.raises(UnmatchedSheet):
        describe(IDS, first, table(row=range(12), name=list("abcdefghijkl"), sex=list("FM") * 6))


def test_rows_of_one_id_keep_what_they_agree_on():
    ages = [*range(12), *["'--"] * 12]
    sheet = table(id=IDS * 2, dose=ages[::-1][:12] + ages[:12], drug=["a"] * 12 + ["b"] * 12)
    described, notices = describe(IDS, sheet)
    assert (list(described), rows(described)) == (["dose"], list(range(12)))
    assert "'drug'" in notices["sheet-columns-differ"]


def test_one_id_with_two_values_has_none():
    described, notices = describe(IDS, dosed([*IDS, "S1"]))
    assert rows(described) == [None, *range(1, 12)]
    assert "'S1'" in notices["sheet-rows-differ"]


def test_proposals_wait_for_the_users_word():
    sheet = table(row=range(1, 13), id=[f"Sample {k:02}" for k in range(12, 0, -1)], dose=range(12))
    with pytest.raises(UnmatchedSheet, match=r"'S1=Sample 01'.*`match_sample`") as error:
        describe(IDS, sheet)
    assert error.value.proposals == [f"S{k}=Sample {k:02}" for k in range(1, 13)]
    described, notices = describe(IDS, sheet, matched=error.value.proposals[:1])
    assert rows(described) == [11, *[None] * 11]
    assert "'S2=Sample 02'" in notices["samples-not-in-sheet"]
    assert rows(describe(IDS, sheet, matched=error.value.proposals)[0]) == list(range(11, -1, -1))


def test_a_patient_is_proposed_for_each_of_its_samples():
    samples = [f"Pt{k}_{visit}" for k in range(1, 12) for visit in ("Pre", "On")]
    sheet = dosed([f"Pt{k}" for k in range(1, 12)])
    with pytest.raises(UnmatchedSheet) as error:
        describe(samples, sheet)
    described, _ = describe(samples, sheet, matched=error.value.proposals)
    assert rows(described) == [k // 2 for k in range(22)]
    assert subjects(described).nunique() == 11


def test_the_users_pairs_outrank_the_rules():
    described, notices = describe(IDS, dosed(IDS), matched=["S1=S2", "S2=S1", "S3="])
    assert rows(described) == [1, 0, None, *range(3, 12)]
    assert list(notices) == ["sheet-matched"]


@pytest.mark.parametrize("text", ["S99=S1", "S1=S99"])
def test_a_pair_without_effect_is_pointed_out(text):
    assert text in describe(IDS, dosed(IDS), matched=[text])[1]["sample-pairs-idle"]
