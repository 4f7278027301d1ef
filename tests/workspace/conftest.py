import io

import pytest

from cegn_dash.settings import Settings
from cegn_dash.storage.schema import Record
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.uploads import add_file
from cegn_dash.workspace.workspace import Workspace
from tests.small_study import three_modules


@pytest.fixture(scope="session")
def files():
    return three_modules()


@pytest.fixture
def workspace(tmp_path):
    return Workspace(Settings(data_dir=tmp_path))


@pytest.fixture
def project(workspace):
    return workspace.create(Record(name="A study"))


@pytest.fixture
def upload(project):
    """Add a text file to the project, and return all of its files."""

    def add(name, text):
        add_file(project, name, io.BytesIO(text.encode()), len(text.encode()))
        return project.read().setup.files

    return add


@pytest.fixture
def ready(project, upload, files):
    """A project that can be run."""
    for name, text in files.items():
        upload(name, text)
    edits.set_options(project, {"power": 12})
    return project


@pytest.fixture
def finished(ready, workspace):
    jobs.work(ready, jobs.submit(ready, "run").id, workspace.queue)
    return ready


@pytest.fixture
def shown(project):
    """Return the result that is on screen."""
    return lambda: project.result(project.read().current)
