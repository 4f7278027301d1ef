"""The Design panel and the effects that follow it, on the simulated trial."""

import pytest
from playwright.sync_api import expect

from cegn_dash.simulation.trial import trial_tables


@pytest.fixture
def trial(analysed):
    matrix, sheet = trial_tables()
    sheet["waited"], sheet["fate"] = sheet["OS_months"], sheet["OS_event"].map({0: "a", 1: "b"})
    files = {"genes.csv": matrix.to_csv().encode(), "sheet.csv": sheet.to_csv(index=False).encode()}
    return analysed(files, split_by="visit", power=12)


def test_the_order_of_the_sets_turns_a_contrast_round_without_a_run(visit, trial):
    user = visit(trial, "traits?panel=change")
    before = user.rows("trait_differences")[0]
    assert [before[key] for key in ("Module", "Trait", "Set", "Less that in")] == [
        "turquoise", "responder: yes vs no", "On", "Pre",
    ]  # fmt: skip
    user.page.locator("#grid-trait_differences").get_by_text("responder").first.click()
    expect(user.plot("module-change")).to_be_visible()
    user.sees("Lines join a subject's samples")
    user.page.keyboard.press("Escape")
    user.settle()

    user.tab("Design")
    expect(user.field("Pair samples by")).to_have_attribute("placeholder", "patient (recognised)")
    user.choose("Baseline set", "On")
    user.tab("Change")
    after = user.rows("trait_differences")[0]
    assert (after["Set"], "−" + after["Difference"]) == ("Pre", before["Difference"])
    expect(user.page.get_by_text("Out of date:")).to_have_count(0)


def test_a_covariate_and_an_outcome_are_added_on_the_data_screen(visit, trial):
    user = visit(trial, "data")
    user.choose("Adjust for", "site")
    user.choose("Add a survival time", "waited")
    user.choose("Survival waited: the event", "fate is b")
    user = visit(trial, "traits?panel=survival")
    user.sees("Cox's model is adjusted for 'site'")
    first, second = user.rows("survival")[:2]
    assert {first["Outcome"], second["Outcome"]} == {"OS", "waited"}
    assert (first["Module"], first["Hazard ratio"]) == ("brown", second["Hazard ratio"])
    user.page.locator("#grid-survival").get_by_text("waited").first.click()
    expect(user.plot("survival-curves")).to_be_visible()
    user.sees("Number at risk")
