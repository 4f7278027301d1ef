"""One server and one Chromium for all tests. Each test has projects and tabs of its own."""

import io
from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from cegn_dash import api
from cegn_dash.settings import Settings
from cegn_dash.simulation.example import example_files
from cegn_dash.storage.schema import Record
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, history
from cegn_dash.workspace.projects.uploads import add_file
from cegn_dash.workspace.workspace import Workspace
from tests.browser.driver import Server, User, find_chromium
from tests.small_study import three_modules


@pytest.fixture(scope="session")
def context(require):
    """Tabs share a context, so that the scripts are fetched and compiled once."""
    chromium = require(find_chromium(), "Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_context(viewport={"width": 1280, "height": 720}, color_scheme="light")
        browser.close()


@pytest.fixture(scope="session")
def server(context, tmp_path_factory):
    """It runs one job at a time, so a test can hold a job back by taking the place."""
    started = Server(tmp_path_factory.mktemp("server"), CEGN_JOBS="1")
    yield started
    started.stop()


@pytest.fixture(scope="session")
def workspace(server):
    """The server's folder, for setting up what a test is not about."""
    return Workspace(Settings(data_dir=server.folder, jobs=1))


@pytest.fixture
def visit(context, server):
    """Open a tab, at home or on a project's screen. A console error or outside request fails."""
    users = []
    logged = len(server.log.read_text())

    def open_tab(project=None, screen="", *, slow=False):
        address = server.url + (f"p/{project.id}/{screen}" if project else "")
        users.append(User(context, address, slow=slow))
        return users[-1]

    yield open_tab
    for page in context.pages:
        page.evaluate("localStorage.clear()")
        page.close()
    assert [problem for user in users for problem in user.problems] == []
    assert "Traceback" not in server.log.read_text()[logged:]


@pytest.fixture(params=["quick", "slow"])
def replay(request, visit):
    """Like `visit`, but the test runs again with slow typing and delayed replies."""
    return partial(visit, slow=request.param == "slow")


@pytest.fixture
def small(analysed):
    """A finished project with modules of 80, 60 and 40 genes. At 0.7 the last two merge."""
    project = analysed({name: text.encode() for name, text in three_modules().items()}, power=12)
    history.clear(project)
    return project


@pytest.fixture
def release(workspace):
    """Take the queue's only place, so that jobs stay unfinished until this is called."""
    with ExitStack() as held:
        held.enter_context(workspace.queue.turn(0, lambda _: None))
        yield held.close


@pytest.fixture(scope="session")
def finished_example(workspace):
    return workspace.example()


@pytest.fixture
def example(workspace, finished_example):
    """A project of the example with its results, for one test to change."""
    return workspace.create(finished_example.read(), finished_example)


@pytest.fixture
def analysed(workspace):
    """Make a finished project from files' contents by their names."""

    def make(files, **options):
        project = workspace.create(Record(name="A study"))
        for name, content in files.items():
            add_file(project, name, io.BytesIO(content), len(content))
        edits.set_options(project, options)
        jobs.work(project, jobs.submit(project, "run").id, workspace.queue)
        return project

    return make


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Analyse the example through the Python library, apart from the server and its store."""
    study, cache = api.example_study(), tmp_path_factory.mktemp("library")
    return lambda **options: api.run(study, cache_dir=cache, **options)


@pytest.fixture
def example_paths(tmp_path):
    """The example's files on disk, by the stems of their names."""
    for name, content in example_files().items():
        (tmp_path / name).write_bytes(content)
    return {path.stem: path for path in tmp_path.glob("*.csv")}
