"""Nothing of the user's goes without their word."""

import io

import pytest
from playwright.sync_api import expect

from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.project import RECENT
from cegn_dash.workspace.projects.transfer import export_project, import_project
from tests.editing import drop, on_screen, work, write_note
from tests.small_study import three_modules
from tests.web.rig import wait_for

EVERYTHING = "**/*"


def card(user, title):
    return user.page.locator("section.card", has=user.page.get_by_role("heading", name=title))


def texts(project):
    return [(note.name, note.text) for note in on_screen(project).notes]


def test_an_upload_outlasts_going_back_and_opening_and_the_history_says_so(replay, small, tmp_path):
    named_analyses.save(small, small.read().current.result, "First")
    (tmp_path / "third.csv").write_text(three_modules(["third"])["third.csv"])
    user = replay(small, "data")
    user.upload(tmp_path / "third.csv")
    for screen, way in {"Modules": "Go back to those settings", "Analyses": "Open"}.items():
        user.open(screen)
        user.press(way)
        user.open("Data")
        expect(card(user, "Files not in use")).to_contain_text("third.csv")
        user.press("Use again")
        user.sees("third (60 samples)")
    user.follow("History")
    user.sees("Opened “First”")
    user.sees("Files: third.csv → none")


def test_undo_and_redo_move_the_result_and_its_fields(replay, small):
    user = replay(small, "modules")
    user.enter("Merge height", "0.7")
    undo = user.page.get_by_role("button", name="Undo")
    expect(undo).to_have_attribute("title", "Merge height: 0.25 → 0.7")
    for button, modules, height in (("Undo", "3", "0.25"), ("Redo", "2", "0.7")):
        user.press(button)
        expect(user.stat("Modules")).to_have_text(modules)
        expect(user.field("Merge height")).to_have_value(height)


@pytest.mark.parametrize("seed", ["2", "1"], ids=["another seed", "extending an import"])
def test_a_cancelled_run_takes_nothing_from_finished_evidence(replay, workspace, small, seed):
    work(workspace, small, "resample", bootstraps=20, network_resamples=0)
    named_analyses.save(small, small.read().current.result, "Kept")
    archive = io.BytesIO()
    export_project(small, archive)
    project = import_project(workspace, archive, "")
    edits.set_options(project, {"bootstraps": 100_000})
    user = replay(project, "stability")
    user.page.get_by_text("Choose what to run").click()
    user.keys("Seed", seed)
    user.press("Start")
    user.sees("unfinished")
    user.press("Cancel")
    user.sees("The job was cancelled")
    user.open("Analyses")
    user.press("Open")
    user.open("Stability")
    user.sees("Shown below: 20 bootstraps.")


def test_only_evidence_that_depends_on_a_change_goes_out_of_date(replay, workspace, small):
    rows = [f"{name}_{at},cage{at}" for name in ("left", "right") for at in range(60)]
    drop(small, {"cages.csv": "\n".join(["sample,cage", *rows])})
    work(workspace, small, "resample", bootstraps=3, permutations=2, network_resamples=0)
    for size in range(10, 12 + RECENT):
        edits.set_options(small, {"min_module_size": size})
    user = replay(small, "stability")
    user.sees("out of date since Minimum module size: 30 → 21")
    user.press("Go back to its settings")
    user.page.get_by_text("Choose what to run").click()
    user.enter("Seed", "5")
    user.sees("Shown below: 3 bootstraps with seed 1, 2 gene permutations with seed 1.")
    user.open("Data")
    user.choose("Pair samples by", "cage")
    expect(user.field("Pair samples by")).to_have_value("cage")
    user.open("Stability")
    user.sees("Shown below: 2 gene permutations")
    user.sees("out of date since Pair samples by: none → cage")


@pytest.mark.parametrize("leave", ["reload", "back"])
def test_a_note_outlasts_leaving_in_the_middle_of_a_word(replay, small, leave):
    user = replay(small, "modules")
    user.follow("blue")
    user.keys("Notes", "Ask about di")
    user.page.reload() if leave == "reload" else user.page.go_back()
    user.settle()
    if leave == "back":
        user.follow("blue")
    expect(user.field("Notes")).to_have_value("Ask about di")
    user.keys("Notes", "et", anew=False)
    expect(card(user, "Your name and notes").get_by_text("Saved", exact=True)).to_be_visible()
    assert [(n.text, n.other_versions) for n in small.read().notes] == [("Ask about diet", [])]


def test_a_note_outlasts_an_outage(replay, small):
    user = replay(small, "module?module=blue")
    user.page.route(EVERYTHING, lambda route: route.abort())
    user.keys("Notes", "Typed offline")
    user.sees("Not saved yet")
    user.page.unroute(EVERYTHING)
    user.keys("Notes", " and on", anew=False)
    expect(user.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert texts(small) == [("", "Typed offline and on")]
    user.forgive("net::ERR_FAILED")


def test_a_note_stays_with_its_genes_when_another_tab_cuts(replay, small):
    user = replay(small, "module?module=blue")
    user.keys("Notes", "The sixty ")
    edits.set_options(small, {"merge_cut_height": 0.7})
    expect(user.stat("Genes")).to_have_text("80")
    user.page.keyboard.type("genes")
    user.sees("The cut has changed since")
    wait_for(lambda: texts(small) == [("", "The sixty genes")])
    assert len(small.read().notes[0].genes) == 60


def test_two_editors_keep_both_texts(replay, small):
    first, second = replay(small, "module?module=blue"), replay(small, "module?module=blue")
    first.page.route("**/note/*", lambda route: route.abort())
    first.keys("Notes", "From the first")
    second.keys("Notes", "From the second")
    expect(second.page.get_by_text("Saved", exact=True)).to_be_visible()
    first.page.unroute("**/note/*")
    expect(first.page.locator(".version")).to_have_text("From the second")
    second.field("Notes").blur()
    expect(second.field("Notes")).to_have_value("From the first")
    second.press("Delete this version")
    expect(first.page.locator(".version")).to_have_count(0)
    first.forgive("net::ERR_FAILED")


def test_names_outlast_a_merge_and_a_note_without_a_module_can_be_changed(replay, small):
    for color, name in {"blue": "Lipids", "brown": "Cycle"}.items():
        write_note(small, color, name=name)
    edits.set_options(small, {"merge_cut_height": 0.7})
    user = replay(small, "module?module=turquoise")
    user.keys("Name", "Both of them")
    user.open("Modules")
    user.enter("Merge height", "0.25")
    assert [row["Name"] for row in user.rows("modules")] == ["", "Lipids", "Cycle"]
    user.page.get_by_text("Notes without a module (1)").click()
    expect(user.page.locator("details .card")).to_contain_text(
        "Its 100 genes went toLipids (blue) 60Cycle (brown) 40"
    )
    user.keys("Notes", "Too coarse")
    expect(user.page.get_by_text("Saved", exact=True)).to_have_count(2)
    assert ("Both of them", "Too coarse") in texts(small)
    user.press("Delete the note")
    assert texts(small) == [("Lipids", ""), ("Cycle", "")]
