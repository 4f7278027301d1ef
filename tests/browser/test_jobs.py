"""Whatever happens to a job, a request or the server, the page tells the truth."""

import itertools

import pytest
from playwright.sync_api import expect

from cegn_dash.workspace.projects import edits

_POWERS = itertools.count(7.25)
CALLBACKS = "**/_dash-update-component*"


@pytest.fixture
def power(example):
    """Give the example a power whose network is in no store yet."""
    chosen = next(_POWERS)
    edits.set_options(example, {"power": chosen})
    return str(chosen)


@pytest.fixture
def waiting(visit, example, power, release):
    """A user whose run has a live worker."""
    user = visit(example, "modules")
    user.sees("Out of date: these results are from before you changed Power β.")
    user.press("Run")
    user.sees("number 1 in the queue")
    return user


def test_a_job_outlasts_a_reload_and_the_closing_of_its_tab(
    visit, example, waiting, power, release
):
    waiting.reload()
    waiting.sees("number 1 in the queue")
    expect(waiting.page.locator("nav")).to_contain_text("Modules, running")
    waiting.page.close()
    release()
    user = visit(example, "modules")
    expect(user.stat("β")).to_have_text(power)
    expect(user.page.locator("nav")).to_contain_text("Modules, done")


def test_a_cancelled_job_leaves_the_earlier_result(waiting, example, release, workspace):
    before = example.read().current
    waiting.press("Cancel")
    waiting.sees("The job was cancelled.")
    release()
    with workspace.queue.turn(0, lambda _: None):  # Its worker is ahead, so it has ended by now.
        assert example.read().current == before
    waiting.press("Dismiss")
    waiting.press("Go back to those settings")
    expect(waiting.page.locator("nav")).to_contain_text("Modules, done")


def test_a_killed_worker_is_reported_and_can_be_tried_again(waiting, power, release, server):
    for worker in server.workers():
        worker.kill()
    waiting.sees("The job stopped before it finished")
    release()
    waiting.press("Try again")
    expect(waiting.stat("β")).to_have_text(power)


def test_a_job_starts_and_shows_although_requests_are_dropped(visit, example, power):
    user = visit(example, "modules")
    dropped = []

    def drop_first_launch(route):
        if '"changedPropIds":["launch.' in route.request.post_data and not dropped:
            dropped.append(route.request)
            route.abort()
        else:
            route.continue_()

    user.page.route(CALLBACKS, drop_first_launch)
    user.press("Run")
    expect(user.stat("β")).to_have_text(power)
    assert dropped
    user.forgive("net::ERR_FAILED")


def test_a_change_that_never_arrived_does_not_stay_on_screen(visit, example):
    user = visit(example, "modules")
    user.page.route(CALLBACKS, lambda route: route.abort())
    with user.page.expect_request(lambda request: '"text":"0.9"' in (request.post_data or "")):
        user.field("Cut height").fill("0.9")
    expect(user.page.locator("html[data-offline]:not([data-busy])")).to_have_count(1)
    user.page.unroute(CALLBACKS)
    expect(user.field("Cut height")).to_have_value("0.995")
    expect(user.page.locator("html[data-offline]")).to_have_count(0)
    user.forgive("net::ERR_FAILED")


def test_a_restart_keeps_the_project_and_reports_its_job(waiting, power, release, server):
    modules = waiting.rows("modules")
    server.restart()
    waiting.sees("The job stopped before it finished")
    waiting.reload()
    assert waiting.rows("modules") == modules
    release()
    waiting.press("Try again")
    expect(waiting.stat("β")).to_have_text(power)
    waiting.forgive("net::ERR_(CONNECTION|EMPTY_RESPONSE)")
