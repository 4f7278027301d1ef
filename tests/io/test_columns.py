"""Columns that are no samples, and traits that are no genes."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cegn_dash import InputError, api
from cegn_dash.io.families import chosen_columns, pattern_for

NAMES = [f"{group}_{at}" for group in ("T1", "T2") for at in range(1, 7)]


def simulated(seed=0, names=NAMES, genes=200):
    rng = np.random.default_rng(seed)
    mean = rng.lognormal(5, 1.5, (genes, 1)) * rng.lognormal(0, 0.3, (genes, len(names)))
    ids = pd.Index([f"ENSG{at:011}" for at in range(genes)], name="gene")
    return pd.DataFrame(rng.poisson(mean * rng.uniform(0.5, 2, len(names))), ids, names)


def samples_of(table, **options):
    return list(api.read_study(table, **options).matrices["all"])


def sheet_of(names):
    return pd.DataFrame({"sample": names, "kind": "x"})


def lengths(counts):
    return np.random.default_rng(9).uniform(0.5, 8, (len(counts), 1))


MEASURES = {
    "per million": lambda c: (c / c.sum() * 1e6).round(2),
    "per kilobase": lambda c: (c / lengths(c)).round(3),
    "scaled and rounded": lambda c: (c / c.sum() * c.sum().mean()).round(),
    "logarithms": lambda c: np.log2(c + 1).round(3),
    "z-scores": lambda c: np.log(c + 1).T.pipe(lambda x: (x - x.mean()) / x.std()).T,
    "detection": lambda c: pd.DataFrame(
        np.random.default_rng(3).random(c.shape), c.index, c.columns
    ),
    "peptides": lambda c: (np.log(c + 1) / 2).round(),
}


@pytest.mark.parametrize("naming", ["{}_x", "other.{}", "{}.1", "Second value {}"])
@pytest.mark.parametrize("measure", MEASURES)
def test_a_second_measure_is_a_question_that_a_sheet_or_an_offer_answers(measure, naming):
    counts = simulated()
    second = MEASURES[measure](counts).rename(columns=naming.format)
    table = counts.join(second)
    with pytest.raises(InputError, match="more than one measure") as asked:
        samples_of(table)
    offers = re.findall(r"'([^']+)' \((\d+)\)", str(asked.value))
    taken = [samples_of(table, sample_columns=text) for text, _ in offers]
    assert (taken, [count for _, count in offers]) == ([NAMES, list(second)], ["12", "12"])
    assert samples_of(table, samples=sheet_of(NAMES)) == NAMES
    assert samples_of(table, samples=sheet_of(NAMES[:-1])) == NAMES


def test_a_copy_under_unrelated_names_is_a_question():
    counts = simulated()
    copy = MEASURES["scaled and rounded"](counts).set_axis([f"GSM{at}" for at in range(12)], axis=1)
    with pytest.raises(InputError, match="more than one measure"):
        samples_of(counts.join(copy))


@given(st.integers(0, 999), st.integers(3, 12), st.sampled_from(["Pt{0}_{1}", "{1}.{0}", "{1}{0}"]))
def test_two_visits_or_tissues_of_the_same_subjects_are_all_samples(seed, subjects, naming):
    names = [naming.format(at, visit) for visit in ("Pre", "On") for at in range(subjects)]
    own = np.random.default_rng(seed).lognormal(0, 0.5, (200, subjects))
    counts = (simulated(seed, names) * np.tile(own, 2)).round()
    assert samples_of(counts) == names


@pytest.mark.parametrize("names", [("T1", "T2"), ("T1_avg", "T2_avg"), ("T1_all", "T2_all")])
def test_group_means_whose_names_start_alike_are_no_samples(names):
    counts = simulated()
    means = counts.T.groupby(np.repeat(names, 6)).mean().T.round(1)
    with pytest.raises(InputError, match=f"'{names[0]}', '{names[1]}' could be"):
        samples_of(counts.join(means))
    assert samples_of(counts.join(means), samples=sheet_of(NAMES)) == NAMES


def test_a_question_does_not_ask_for_the_sheet_that_was_given():
    counts = simulated()
    table = counts.add_suffix("_count").join(MEASURES["per million"](counts).add_suffix("_cpm"))
    with pytest.raises(InputError, match="more than one") as asked:
        samples_of(table, samples=sheet_of(NAMES))
    assert "sheet" not in str(asked.value)


@given(
    st.lists(st.text("aB1 ,._*[(+=", min_size=1, max_size=5), min_size=2, max_size=8, unique=True),
    st.data(),
)
def test_a_pattern_chooses_its_family_and_nothing_else(header, data):
    family = data.draw(st.lists(st.sampled_from(header), min_size=2, unique=True))
    chosen = chosen_columns("file", header, [pattern_for(family, header)])
    assert {header[at] for at in chosen} == set(family)


SYMBOLS = {
    "Ensembl": "ENSG{:011}".format,
    "human": lambda at: f"{'ABCDEFG'[at % 7]}{'KLMNP'[at % 5]}X{at}",
    "mouse": lambda at: f"{'ABCDEFG'[at % 7]}{'klmnp'[at % 5]}{'ab'[: at % 3]}{at}",
}


@pytest.mark.parametrize("first", [True, False], ids=["before the genes", "after them"])
@pytest.mark.parametrize("symbols", SYMBOLS)
def test_with_genes_in_columns_a_numeric_trait_is_no_gene(symbols, first):
    genes = [*map(SYMBOLS[symbols], range(198)), "mt-Nd1", "ERCC-00002"]
    logs, rng = np.log2(simulated() + 1).set_axis(genes).T, np.random.default_rng(1)
    traits = {
        "glucose": rng.normal(6, 1, 12),
        "Cholesterol": rng.normal(6, 1, 12),
        "CD4": rng.normal(700, 50, 12),
        "PHQ9": rng.integers(0, 12, 12),
    }
    parts = [logs, pd.DataFrame(traits, logs.index)][:: -1 if first else 1]
    study = api.read_study(pd.concat(parts, axis=1).rename_axis("sample"))
    assert (list(study.matrices["all"].index), list(study.sheets["all"])) == (genes, list(traits))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Label", ["ctrl", "drug"] * 6),
        ("", ["a", "b"] * 6),
        ("Group", [0, 1] * 6),
        ("responder", [0, 1] * 6),
    ],
)
def test_a_row_of_groups_under_the_header_is_a_trait(read, name, cells):
    values = (simulated() / 7).round(2)
    lines = values.to_csv().splitlines()
    matrix = read("\n".join([lines[0], ",".join(map(str, [name, *cells])), *lines[1:]]))
    np.testing.assert_array_equal(matrix.values, values)
    assert matrix.sheet.cells[name or "group"].tolist() == list(map(str, cells))


def test_a_word_for_nothing_is_a_gene_unless_it_repeats(read):
    counts = simulated()
    ids = ["nan", "None", "null", "null", *counts.index[4:]]
    matrix = read(counts.set_axis(pd.Index(ids, name="gene")).to_csv())
    assert list(matrix.values.index) == [name for name in ids if name != "null"]


GROUPS = [f"{group}_{at}" for group in ("WT", "KO") for at in range(1, 9)]


def offered(table, **options):
    with pytest.raises(InputError, match="unclear which columns") as asked:
        samples_of(table, **options)
    offers = re.findall(r"'([^']+)' \(\d+\)", str(asked.value))
    return [samples_of(table, sample_columns=text) for text in offers]


def blurred(values, noise):
    return values * np.random.default_rng(5).lognormal(0, noise, values.shape)


@pytest.mark.parametrize("noise", [0.1, 0.8])
def test_errors_beside_signals_named_as_averages_are_a_question(noise):
    signal = simulated(names=GROUPS) + 0.5
    parts = [signal.add_suffix(".AVG_Signal"), blurred(signal / 20, noise).add_suffix(".STDERR")]
    offers = offered(pd.concat(parts, axis=1))
    assert all(list(part) in offers[:2] for part in parts)


@pytest.mark.parametrize("sheet", [None, sheet_of(GROUPS)], ids=["alone", "with bare ids"])
@pytest.mark.parametrize(
    ("first", "second", "factor"),
    [("Area {}", "Scaled area {}", 1), ("Molar {}", "Area {}", 15), ("{}_molar", "{}_area", 15)],
)
def test_a_loose_copy_is_a_question_if_its_names_or_its_level_say_so(first, second, factor, sheet):
    values = simulated(names=GROUPS) + 0.5
    copy = blurred(values * factor, 0.15)
    parts = [values.rename(columns=first.format), copy.rename(columns=second.format)]
    assert offered(pd.concat(parts, axis=1), samples=sheet) == list(map(list, parts))


def test_visits_that_agree_as_well_as_a_loose_copy_are_all_samples():
    values = simulated(names=GROUPS) + 0.5
    table = values.add_suffix("_pre").join(blurred(values, 0.15).add_suffix("_post"))
    assert samples_of(table) == list(table)


def test_a_measure_is_offered_whole_beside_its_two_bounds():
    values = simulated(names=GROUPS) + 0.5
    factors = {"_value": 1, "_conf_lo": 0.7, "_conf_hi": 1.3}
    parts = [(values * factor).add_suffix(end) for end, factor in factors.items()]
    assert offered(pd.concat(parts, axis=1)) == list(map(list, parts))


def interleaved(label):
    values = simulated(names=GROUPS) + 0.5
    other = MEASURES["detection"](values).set_axis([f"{label}.{at}" for at in range(16)], axis=1)
    return values.join(other)[[name for pair in zip(values, other, strict=True) for name in pair]]


def test_numbered_p_values_between_the_samples_are_annotation():
    assert samples_of(interleaved("Detection.Pval")) == GROUPS


def test_groups_of_one_kind_are_offered_together():
    table = interleaved("Call")
    assert offered(table) == [GROUPS, list(table)[1::2]]


@pytest.mark.parametrize("summary", ["std", "sem", "var", "max", "min"])
@pytest.mark.parametrize(
    ("name", "columns"),
    [("WT_x", GROUPS[:8]), ("x of KO", GROUPS[8:]), ("X", GROUPS), ("T2_x", NAMES[6:])],
)
def test_a_spread_or_extreme_of_samples_is_no_sample(summary, name, columns):
    names = NAMES if name == "T2_x" else GROUPS
    values = simulated(names=names) / 70
    table = values.assign(**{name: values[columns].agg(summary, axis=1)}).round(3)
    assert offered(table)[0] == names
    assert samples_of(table, samples=sheet_of(names)) == names


def test_a_column_named_like_no_other_is_a_sample_unless_a_sheet_omits_it():
    table = simulated(names=[*GROUPS, "Max"])
    assert samples_of(table) == [*GROUPS, "Max"]
    assert samples_of(table, samples=sheet_of(GROUPS)) == GROUPS
    assert samples_of(table, samples=sheet_of(GROUPS[:8])) == GROUPS


def test_a_sheet_may_omit_one_of_samples_that_are_all_named_differently():
    names = ["Anna", "Bert", "Carl", "Dora", "Emil", "Fay", "Max", "Min"]
    assert samples_of(simulated(names=names), samples=sheet_of(names[:-1])) == names


def test_measures_whose_names_start_alike_are_offered_by_measure():
    counts = simulated(names=[str(at) for at in range(1, 13)])
    parts = [
        (counts * 1.1).add_prefix("Signal corrected "),
        counts.add_prefix("Signal "),
        MEASURES["peptides"](counts).add_prefix("Signal count "),
    ]
    assert sorted(offered(pd.concat(parts, axis=1))) == sorted(map(list, parts))
