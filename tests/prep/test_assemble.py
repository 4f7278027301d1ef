import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cegn_dash import InputError, api
from cegn_dash.model.ids import match_ids


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Sample 01", "sample01"),
        ("X1.a", "1-a"),
        ("CD4._1", "CD4+_1"),
        ("/map/HBR_1.sorted.bam", "HBR_1"),
        ("ENSG01.7", "ENSG01"),
    ],
)
def test_other_spellings_match(ours, theirs):
    assert match_ids([ours, "p"], ["q", theirs]) == {ours: theirs}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(["007"], ["7"]), (["CD4+_1"], ["CD4-_1"]), (["a.1"], ["a-1", "a_1"]), (["1.1"], ["11"])],
)
def test_doubtful_spellings_do_not(ours, theirs):
    assert match_ids(ours, theirs) == {}


IDS = st.lists(st.text("aAX1.- ", min_size=1, max_size=3))


@given(IDS, IDS)
def test_matches_are_one_to_one_and_exact_first(ours, theirs):
    matches = match_ids(ours, theirs)
    assert len(set(matches.values())) == len(matches)
    assert all(matches[name] == name for name in set(ours) & set(theirs))


def test_sheet_is_matched_by_id_and_the_rest_is_listed(logs, sheet):
    sheet["id"] = [*sheet["id"].str.lower()[:-1], "stranger"]
    study = api.read_study(logs, samples=sheet[["visit", "id"]][::-1], split_by="VISIT")
    assert study.sets["On"].ids == ["S1", "S3", "S5", "S7", "S9"]
    assert "'stranger'" in str(study.notices)
    assert study.dropped[0].ids == ("S11",)


def test_row_numbers_do_not_outvote_numeric_ids(logs):
    logs.columns = range(1, 13)
    sheet = pd.DataFrame({"row": range(1, 13), "mouse": range(13, 1, -1), "diet": list("ab") * 6})
    with pytest.raises(InputError, match="`samples_id_column`"):
        api.read_study(logs, samples=sheet)
    study = api.read_study(logs, samples=sheet, samples_id_column="mouse")
    assert study.sheets["all"].loc["12", "diet"] == "b"


def test_sheets_that_do_not_fit_are_refused(logs, sheet):
    with pytest.raises(InputError, match="holds the ids of the samples"):
        api.read_study(logs, samples=sheet.assign(id=list("abcdefghijkl")))


def test_sheets_fill_each_others_gaps(logs, sheet):
    study = api.read_study(logs, samples=[sheet[:6], sheet[6:]])
    assert study.sheets["all"]["visit"].tolist() == sheet["visit"].tolist()


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("first", [1, 2]),
        ("highest-mean", [8, 7]),
        ("highest-variance", [0, 9]),
        ("mean", [3, 6]),
        ("sum", [9, 18]),
    ],
)
def test_repeated_genes(rule, expected):
    frame = pd.DataFrame([[1, 2], [5, 5], [8, 7], [0, 9]], list("abaa"), ["S1", "S2"])
    values = api.read_study(frame, repeated_genes=rule).matrices["all"]
    assert values.to_numpy().tolist() == [expected, [5, 5]]


def test_genes_match_by_id_across_case_and_order(logs):
    sets = api.prepare({"a": logs, "b": logs.rename(index=str.upper)[:9:-1]}).sets
    np.testing.assert_array_equal(sets["b"], logs[10:])


@pytest.mark.parametrize("order", [["old", "new"], ["new", "old"]])
def test_gene_map_joins_platforms_and_places_no_doubtful_gene(logs, order):
    # Both kinds of id are numbers, so an unmapped one would meet a different gene.
    first, second = logs.set_axis(range(100, 160)), logs.set_axis(range(150, 210))
    pairs = pd.DataFrame({"old": [*range(102, 160), 103], "new": [*range(152, 210), 152]})
    sets = api.prepare({"a": first, "b": second}, gene_map=pairs[order][::-1]).sets
    assert list(sets["b"].index) == list(map(str, range(103, 160)))
    np.testing.assert_array_equal(sets["a"], sets["b"])


def test_gene_map_of_symbols_that_differ_mostly_in_case(logs):
    human = logs.rename(index=str.upper).rename(index={"GENE0": "GENE1", "GENE1": "GENE0"})
    pairs = pd.DataFrame({"mouse": logs.index, "human": human.index})
    sets = api.prepare({"mouse": logs, "human": human}, gene_map=pairs).sets
    np.testing.assert_array_equal(sets["human"], logs)


def test_sets_join_through_an_annotation_column(logs):
    probes = logs.assign(symbol=logs.index).add_suffix("_at", axis=0)
    sets = api.prepare({"a": logs, "b": probes}, id_column={"b": "symbol"}).sets
    np.testing.assert_array_equal(sets["b"], logs)
