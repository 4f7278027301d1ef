"""A redraw leaves alone what the user is doing."""

import threading
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits
from tests.editing import on_screen
from tests.small_study import three_modules


@pytest.fixture
def restless(small):
    """A project that another process keeps changing, so that its screens are drawn every second."""
    stop = threading.Event()

    def touch():
        while not stop.wait(0.9):
            with small.edit():
                pass

    toucher = threading.Thread(target=touch)
    toucher.start()
    yield small
    stop.set()
    toucher.join()


def steps(project):
    return [str(step) for step in project.read().history]


def test_a_number_applies_whole_and_once(replay, restless):
    user = replay(restless, "modules")
    user.keys("Cut height", "0.975")
    expect(user.page.get_by_role("button", name="Undo")).to_be_enabled()
    expect(user.field("Cut height")).to_be_focused()
    expect(user.field("Cut height")).to_have_value("0.975")
    assert steps(restless) == ["Cut height: 0.995 → 0.975"]


def test_digits_may_follow_a_number_that_has_applied_itself(replay, small):
    user = replay(small, "modules")
    user.keys("Cut height", "0.90")
    expect(user.page.get_by_role("button", name="Undo")).to_be_enabled()
    user.page.keyboard.type("5\n")
    user.settle()
    assert on_screen(small).fit.cut_height == 0.905
    user.enter("Cut height", "0,8")
    expect(user.field("Cut height")).to_have_value("0.8")


def test_start_just_after_typing_runs_what_was_typed(replay, restless, release):
    user = replay(restless, "stability")
    user.page.get_by_text("Choose what to run").click()
    user.keys("Bootstraps", "50")
    user.page.get_by_role("button", name="Start").click()
    user.sees("Start runs 50 bootstraps")
    user.sees("in the queue")
    assert jobs.current(restless, restless.read()).setup.resampling.bootstraps == 50
    jobs.cancel(restless)


def test_run_just_after_typing_uses_it_and_never_the_value_before_a_bad_one(replay, small):
    user = replay(small, "network")
    user.finish()
    before = small.read().job
    user.keys("Power β", "0")
    user.press("Rebuild")
    user.sees("Nothing was started")
    assert small.read().job == before
    user.keys("Power β", "7")
    user.page.get_by_role("button", name="Rebuild").click()
    user.sees("Next: Modules")
    user.finish()
    user.open("Modules")
    expect(user.stat("β")).to_have_text("7")


def test_a_download_just_after_typing_the_least_overlap_has_that_overlap(replay, small):
    user = replay(small, "export")
    user.enter("Strongest edges", "5000")
    user.keys("Least overlap", "0.15")
    archive = zipfile.ZipFile(user.download("The network of turquoise"))
    weights = pd.read_csv(archive.open("turquoise-edges.csv"))["weight"]
    expect(user.field("Least overlap")).to_have_value("0.15")
    assert 0.15 <= weights.min() < 0.151


def test_retyping_one_sets_power_leaves_the_others(replay, small):
    edits.set_options(small, {"power": {"left": 6, "right": 8}})
    user = replay(small, "network")
    user.finish()
    user.page.get_by_text("Advanced options").click()
    user.enter("β for left", "")
    user.enter("β for left", "10")
    assert small.read().setup.options["power"] == {"left": 10, "right": 8}
    expect(user.field("β for right")).to_have_value("8")


def test_a_name_that_waits_for_its_button_outlasts_redraws(replay, restless):
    user = replay(restless, "analyses")
    user.keys("Name of the analysis", "A name that takes long to type")
    user.page.keyboard.press("Enter")
    expect(user.page.locator(".list strong")).to_have_text("A name that takes long to type")


def test_enter_opens_the_gene_that_was_typed_and_no_other(replay, analysed):
    files = three_modules()
    for gene, symbol in {"A1": "Ctso", "A2": "Ctss2", "B80": "Ctss"}.items():
        files = {name: text.replace(f"\n{gene},", f"\n{symbol},") for name, text in files.items()}
    user = replay(
        analysed({name: text.encode() for name, text in files.items()}, power=12), "traits"
    )
    user.field("Find a gene").click()
    user.page.keyboard.type("Ctss\n", delay=150 * user.slow)
    user.sees("Ctss is in blue")
    expect(user.field("Find a gene")).to_have_value("")
    for absent in ("Cts", "Xist"):
        user.enter("Find a gene", absent)
        user.sees(f"No gene is called “{absent}”.")
        user.is_at("gene=Ctss$")


def test_undo_just_after_typing_takes_back_that_and_no_more(replay, small):
    edits.set_options(small, {"merge_cut_height": 0.7})
    user = replay(small, "modules")
    user.keys("Cut height", "0.9")
    user.press("Undo")
    expect(user.field("Cut height")).to_have_value("0.995")
    assert steps(small) == ["Merge height: 0.25 → 0.7"]


def test_the_old_value_can_be_typed_again_before_the_reply(visit, small):
    user = visit(small, "modules", slow=True)
    for text in ("0.7", "0.25"):
        user.field("Merge height").fill(text)
        user.page.keyboard.press("Enter")
    user.settle()
    assert steps(small) == ["Merge height: 0.25 → 0.7", "Merge height: 0.7 → 0.25"]


def test_nothing_starts_if_the_value_before_it_was_lost(visit, small):
    user, job = visit(small, "stability"), small.read().job
    user.page.get_by_text("Choose what to run").click()
    user.page.route(
        "**/_dash-update-component*",
        lambda route: (
            route.abort() if '"text":"3"' in route.request.post_data else route.continue_()
        ),
    )
    user.keys("Bootstraps", "3")
    user.press("Start")
    user.sees("Nothing was started")
    assert small.read().job == job
    user.forgive("net::ERR_FAILED")
