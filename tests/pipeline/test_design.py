"""One design behind every test: planted truth in the simulated trial, and true nulls."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import cegn_dash as cegn
from benchmarks.null_designs import STUDIES, null_rates
from cegn_dash.model.errors import InputError
from cegn_dash.prep.set_order import set_order
from cegn_dash.simulation.trial import trial_tables
from cegn_dash.stats.few_samples import driving_samples
from cegn_dash.stats.subject_draws import draw_subjects

MATRIX, SHEET = trial_tables()
RESPONSE = "responder: yes vs no"


def run(sheet=SHEET, matrix=MATRIX, **options):
    return cegn.run(matrix, samples=sheet, **{"split_by": "visit", "power": 12} | options)


@pytest.fixture(scope="module")
def trial():
    return run()


def hits(table, *columns):
    return table.loc[table["fdr"] < 0.01, list(columns)].to_numpy().tolist()


def test_each_question_finds_what_was_planted_and_nothing_else(trial):
    assert [trial.assignment[f"SIM{k:04}"] for k in (1, 161, 291, 391)] == trial.colors[:4]
    a, b, c, d = trial.colors[:4]
    tests = trial.comparisons
    assert hits(tests.differences, "color", "trait") == [[a, RESPONSE]]
    assert hits(tests.shifts, "color", "set") == [[a, "On"], [b, "On"]]
    assert hits(tests.survival, "set", "color") == [["Pre", c], ["On", c]]
    assert (tests.survival.query("color == @c")["high"] < 1).all()
    assert cegn.table(trial, "module_table").set_index("color")["top_trait"][d].startswith("site")
    assert set(trial.traits.dropna(subset="p")["trait"]) == {RESPONSE, "site: south vs north"}


def test_a_difference_is_the_t_test_of_each_patients_change_in_the_pooled_scores(trial):
    scores = cegn.table(trial, "pooled_scores").merge(SHEET, on="sample")
    wide = scores.pivot(index=["responder", "patient"], columns="set", values="turquoise")
    change = wide["On"] - wide["Pre"]
    expected = stats.ttest_ind(change["yes"], change["no"])
    found = trial.comparisons.differences.set_index(["color", "trait"]).loc["turquoise", RESPONSE]
    assert_allclose(
        found[["low", "high", "p"]].astype(float),
        [*expected.confidence_interval(), expected.pvalue],
        rtol=1e-3,
    )


def test_a_change_of_design_reuses_every_stage_and_the_order_turns_contrasts_round(tmp_path):
    first = run(cache_dir=tmp_path)
    second = run(cache_dir=tmp_path, use_set=["On", "Pre"])
    third = run(cache_dir=tmp_path, pair_by="none", adjust_for="site", survival={"OS": "none"})
    assert (first.sets, second.sets) == (["Pre", "On"], ["On", "Pre"])
    assert first.fit.tasks == second.fit.tasks == third.fit.tasks
    assert "tom" in first.fit.seconds
    assert {*second.fit.seconds, *third.fit.seconds} <= {"prepare", "eigengenes"}
    shifts = [result.comparisons.shifts for result in (first, second)]
    assert_allclose(shifts[0]["difference"], -shifts[1]["difference"], rtol=1e-5)
    assert third.comparisons.survival.empty
    assert set(third.comparisons.shifts["test"]) == {"linear"}


@pytest.mark.parametrize(
    "ordered",
    [
        "Pre On Post",
        "control drug",
        "WT KO",
        "day0 day2 day10",
        "6h 1d 2wk",
        "baseline week4 week12",
        "low medium high",
        "Pre-placebo Post-placebo",
        "Ctrl_0h Ctrl_6h Ctrl_24h",
        "Baseline Week4 Week12 EOT",
        "D-7 D0 D14",
        "day-7 day-14",
    ],
)
def test_sets_on_a_known_scale_follow_it(ordered):
    assert set_order(ordered.split()[::-1]) == ordered.split()


def test_other_sets_follow_the_sheet_not_the_matrix_or_the_alphabet():
    sheet = SHEET.assign(visit=SHEET["visit"].map({"Pre": "liver", "On": "muscle"}))
    assert run(sheet[::-1]).sets == ["muscle", "liver"]


@pytest.mark.parametrize(
    "name",
    [
        "Patient ID",
        "donor",
        "SUBJECT_ID",
        "mouse no",
        "who",
        "bcr_patient_barcode",
        "Factor Value[individual]",
        "Patient_ID_anon",
        "MRN",
    ],
)
def test_subjects_are_recognised_by_their_columns_name_or_their_own(name):
    names = SHEET["patient"].str.replace("P", "Pt" if name == "who" else "")
    result = run(SHEET.drop(columns="patient").assign(**{name: names}))
    assert result.design.subjects.max() + 1 == 48


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("stage", "pT1 pT2 pT3 pT4"),
        ("mouse", "WT KO Het"),
        ("PT", "11 12 13 14 15 16 17 18"),
        ("age of patient", "31 42 53 64 75 36"),
    ],
)
def test_groups_and_measurements_are_not_taken_for_subjects(name, values):
    sheet = SHEET[["sample", "visit"]].assign(**{name: np.resize(values.split(), len(SHEET))})
    assert run(sheet).design.subjects is None


def test_cohorts_that_each_count_their_patients_from_1_are_not_paired():
    sex = np.random.default_rng(0).choice(["f", "m"], len(SHEET))
    assert run(SHEET.assign(sex=sex)).design.subjects is None
    assert run(SHEET.assign(sex=np.repeat(sex[::2], 2))).design.sets_share_subjects


def test_a_column_that_repeats_as_subjects_do_under_another_name_gets_a_warning():
    sheet = SHEET.rename(columns={"patient": "origin"})
    with pytest.warns(cegn.AnalysisWarning, match="'origin' repeat as subjects do"):
        run(sheet)
    assert "design-unpaired" not in {n.code for n in run(sheet, pair_by="none").notices}


def test_a_covariate_that_a_set_lacks_is_refused_and_one_that_is_the_set_is_named():
    later = SHEET["visit"] == "On"
    with pytest.raises(InputError, match=r"leaves 0 samples of 'On'.*'rin'"):
        run(SHEET.assign(rin=(SHEET.index / 7).where(~later)), adjust_for="rin")
    with pytest.warns(cegn.AnalysisWarning, match="coincide with 'visit: On vs Pre'"):
        result = run(SHEET.assign(day=later * 28), adjust_for="day")
    assert "Shifts between" not in cegn.methods_text(result)


def test_genes_are_tested_in_the_direction_that_is_named_and_never_against_a_censored_time():
    result = run(gene_trait=["visit: Pre vs On", "visit: On vs Pre", "OS_months"])
    t = cegn.table(result, "gene_significance").pivot(index="gene", columns="trait", values="t")
    assert_allclose(t["visit: Pre vs On"], -t["visit: On vs Pre"], rtol=1e-5)
    assert len(t.columns) == 2
    assert "design-gene-trait" in {notice.code for notice in result.notices}


def two_sets(seeds, loadings, rng, offsets=0, **columns):
    """Run modules of 40 genes in sets a and b of 60 samples each."""
    later = np.arange(120) >= 60
    values = np.repeat(seeds, 40, axis=0) * loadings + rng.normal(0, 0.4, (40 * len(seeds), 120))
    matrix = pd.DataFrame(values + offsets * later).add_prefix("g", axis=0).add_prefix("s", axis=1)
    sheet = pd.DataFrame({"sample": matrix.columns, "visit": np.where(later, "b", "a"), **columns})
    return lambda **options: run(sheet, matrix, transform="none", **options)


def row(table, result, query="trait == 'dose'"):
    return table[table["color"] == result.assignment["g0"]].query(query).iloc[0]


def test_a_covariate_that_acts_in_one_set_is_no_difference_in_a_trait_or_a_pair():
    rng = np.random.default_rng(0)
    age, seeds = rng.normal(size=120), rng.normal(size=(2, 120))
    seeds[:, 60:] += 1.3 * age[60:]
    analyse = two_sets(seeds, 1, rng, age=age, dose=age + rng.normal(size=120))
    plain, result = analyse(network_resamples=199), analyse(adjust_for="age", network_resamples=199)
    assert row(plain.comparisons.differences, plain)["p"] < 0.01
    assert row(result.comparisons.differences, result)["p"] > 0.05
    [before], [after] = (r.evidence["pair_intervals"].itertuples() for r in (plain, result))
    assert before.high < 0
    assert after.low < 0 < after.high
    assert after.difference == pytest.approx(result.networks.differences["difference"][0])


def test_an_unsigned_module_whose_eigengenes_oppose_each_other_still_combines():
    turned = 0
    for seed in range(6):
        rng = np.random.default_rng(seed)
        seeds = rng.normal(size=(2, 120))
        analyse = two_sets(
            seeds, np.resize([1, -1], (80, 1)), rng, dose=seeds[0] + rng.normal(size=120)
        )
        result = analyse(network_type="unsigned")
        a, b, both = (
            row(result.traits, result, f"trait == 'dose' and set == '{name}'")
            for name in ("a", "b", "combined")
        )
        turned += a["r"] * b["r"] < 0
        assert both["p"] < 1e-10
        assert row(result.comparisons.differences, result)["p"] > 0.01
    assert turned


def test_a_link_in_one_tissue_is_found_although_every_gene_has_its_own_level_there():
    rng = np.random.default_rng(0)
    dose, seeds = rng.normal(size=120), rng.normal(size=(2, 120))
    seeds[0, 60:] = 0.9 * dose[60:] + 0.4 * seeds[0, 60:]
    result = two_sets(seeds, 1, rng, rng.normal(0, 6, (80, 1)), dose=dose)()
    found = row(result.comparisons.differences, result)
    assert found["effect"] > 0.4
    assert found["p"] < 1e-4


def test_a_sample_without_a_covariate_leaves_the_tests_but_not_the_network(trial):
    sheet = SHEET.assign(site=SHEET["site"].mask(SHEET.index < 4))
    result = run(sheet, adjust_for="site")
    assert result.assignment.equals(trial.assignment)
    assert set(result.traits.query("set == 'Pre'")["n"]) == {46}
    assert set(run(sheet).traits.query("set == 'Pre' and trait == @RESPONSE")["n"]) == {48}


def test_merged_levels_are_one_group_and_the_others_are_missing(trial):
    turns = np.arange(len(SHEET)) // 2 % 2
    best = np.where(
        SHEET["responder"] == "yes", np.array(["CR", "PR"])[turns], np.array(["SD", "PD"])[turns]
    )
    sheet = SHEET.assign(
        BOR=np.where(SHEET.index < 2, "NE", best),
        responder=SHEET["responder"].mask(SHEET.index < 2),
    )
    table = run(sheet, trait={"BOR": "binary:sd+pd < cr + pr"}).traits.set_index("trait")
    merged, plain = table.loc["BOR: CR+PR vs SD+PD"], table.loc[RESPONSE]
    assert_allclose(merged[["effect", "p", "n"]], plain[["effect", "p", "n"]])


def test_removing_subjects_is_refused_with_a_pointer_to_pairing():
    with pytest.raises(InputError, match=r"copy each set's modules.*`pair_by`"):
        run(remove="patient")
    assert run(remove="site").design.covariate_names == ["site"]


def test_sets_of_other_subjects_combine_to_more_power_than_their_largest_p():
    rng, found = np.random.default_rng(0), []
    for _ in range(8):
        seeds = rng.normal(size=(2, 160))
        matrix = pd.DataFrame(np.repeat(seeds, 30, axis=0) + rng.normal(0, 0.4, (60, 160)))
        matrix = matrix.add_prefix("g", axis=0).add_prefix("s", axis=1)
        sheet = pd.DataFrame({"sample": matrix.columns, "visit": np.repeat(list("abcd"), 40)})
        sheet["dose"] = 0.3 * seeds[0] + 0.91**0.5 * rng.normal(size=160)
        result = run(sheet, matrix, transform="none")
        table = result.traits.query("trait == 'dose'")
        rows = table[table["color"] == result.assignment["g0"]].set_index("set")
        found.append(rows.loc[["combined", "consensus"], "p"] < 0.05)
    combined, consensus = np.sum(found, axis=0)
    assert combined >= 7
    assert consensus <= 2


def test_a_module_that_two_samples_drive_is_marked_with_their_names(trial):
    matrix = MATRIX.copy()
    matrix.loc[matrix["planted_module"] == "E", ["P03_On", "P07_On"]] += 9
    result = run(matrix=matrix)
    marks = cegn.table(result, "module_table").set_index("color")["driven_by"]
    [(color, text)] = marks[marks != ""].items()
    assert color == result.assignment["SIM0471"]
    assert set(text.removesuffix(" (On)").split(", ")) == {"P03_On", "P07_On"}
    assert "driven_by" not in cegn.table(trial, "module_table")


@pytest.mark.parametrize("samples", [6, 10, 20, 60])
def test_normal_scores_are_hardly_ever_called_driven(samples):
    scores = np.random.default_rng(0).normal(size=(1000, samples))
    assert np.mean([len(driving_samples(row)) > 0 for row in scores]) < 0.04


@given(st.integers(0, 999), st.sampled_from([None, 0.6]))
def test_a_draw_takes_all_of_a_subjects_samples_equally_often(seed, share):
    rng = np.random.default_rng(seed)
    subjects = [rng.integers(0, 15, 25), rng.integers(5, 20, 30)]
    drawn = draw_subjects(rng, subjects, share)
    times = [np.bincount(at, minlength=len(own)) for at, own in zip(drawn, subjects, strict=True)]
    assert (pd.Series(np.hstack(times)).groupby(np.hstack(subjects)).nunique() == 1).all()


def test_the_report_draws_the_samples_behind_the_surest_findings(trial):
    drawn = cegn.plots(trial)
    assert {"module-trait", "trait-effects", "hazard-ratios-1-OS"} < drawn.keys()
    assert drawn["survival-curves-1-OS"].layout.title.text == "OS by brown"
    assert drawn["module-change"].layout.title.text == "Change of blue between the sets"
    assert "turquoise" in drawn["module-change-by-trait"].layout.title.text


def test_the_methods_name_only_the_tests_that_ran(trial):
    text, bare = cegn.methods_text(trial), run(SHEET[["sample", "visit", "site"]])
    assert all(words in text for words in ("Satterthwaite", "set × trait", "OS by Cox"))
    text = cegn.methods_text(bare)
    assert "inverse-variance" in text
    assert not any(words in text for words in ("random intercept", "Cox", "adjusted", "resampled"))


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.name)
def test_true_nulls_are_rejected_at_about_the_nominal_rate(study):
    rates = null_rates(study, studies=12)
    assert 0.025 < rates["trait"] < 0.08
    assert max(rates.get(kind, 0) for kind in ("combined", "difference", "group", "survival")) < 0.1
    assert max(rates.get(kind, 0) for kind in ("outcome", "shift", "gene", "module pair")) < 0.13
