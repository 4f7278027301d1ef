"""Enrichment on the mouse liver data, and paired tests on the melanoma data."""

import pytest

import cegn_dash


def test_the_liver_has_modules_for_mitosis_immunity_and_sterols(shared):
    data = shared / "data"
    result = cegn_dash.run(
        {sex: data / "mouse-liver" / f"Liver{sex}3600.csv" for sex in ("Female", "Male")},
        gene_sets=data / "gene-sets" / "GO_BP_mouse_symbols_by_orthology.gmt",
        max_term_size=500,
        exclude_sample="F2_221",
    )
    table = result.enrichment.modules.sort_values("p").drop_duplicates("term").set_index("term")
    best = table.loc[
        [
            "mitotic cell cycle (GO:0000278)",
            "immune response (GO:0006955)",
            "sterol biosynthetic process (GO:0016126)",
        ]
    ]
    assert best["color"].is_unique
    assert (best["p"] < 1e-14).all()


@pytest.fixture(scope="module")
def melanoma(shared):
    folder = shared / "data" / "melanoma"
    sheets = [folder / "samples.csv", folder / "events.csv"]
    return cegn_dash.read_study(folder / "counts.csv.gz", samples=sheets, split_by="visit")


def test_mlanas_module_falls_more_in_responders_as_lmertest_finds(melanoma):
    response = {"BOR": "binary:SD+PD<CR+PR"}
    result = cegn_dash.run(melanoma, top_genes=4000, trait=response, network_resamples=499)
    table = result.comparisons.differences.set_index(["set", "baseline_set", "color", "trait"])
    found = table.loc["On", "Pre", result.assignment["2315"], "BOR: CR+PR vs SD+PD"]
    assert (round(found["effect"], 2), f"{found['p']:.1e}") == (-1.08, "1.7e-04")
    assert not result.traits["trait"].str.contains("OS|PFS").any()
    assert set(result.evidence["network_test"]["replicates"]) == {499}


def test_lcks_module_predicts_survival_before_treatment_as_coxph_finds(melanoma):
    result = cegn_dash.run(melanoma, top_genes=4000, adjust_for="Cohort")
    table = result.comparisons.survival.set_index(["set", "color", "trait"])
    found = table.loc["Pre", result.assignment["3932"], "OS"]
    assert (round(found["hazard_ratio"], 2), round(found["p"], 3)) == (0.66, 0.024)
