"""A small study with planted modules, once with plain names and once with awkward ones."""

import io

import pytest

import cegn_dash
from cegn_dash.settings import Settings
from cegn_dash.storage.schema import Record
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.uploads import add_file
from cegn_dash.workspace.workspace import Workspace
from tests.export.studies import awkward_result, tables


@pytest.fixture(scope="session")
def study():
    sets, sheet = tables()
    return cegn_dash.read_study(sets, samples=sheet)


@pytest.fixture(scope="session")
def result(study):
    return cegn_dash.run(study, power=12)


@pytest.fixture(scope="session")
def awkward():
    return awkward_result()


@pytest.fixture(scope="session")
def inputs():
    """The study as the contents of files, by their names."""
    sets, sheet = tables()
    files = {f"{name}.csv": frame.to_csv() for name, frame in sets.items()}
    terms = "first\t\t" + "\t".join(f"G{k}" for k in range(30))
    terms += "\nall\t\t" + "\t".join(f"G{k}" for k in range(0, 130, 2))
    return files | {"sheet.csv": sheet.to_csv(index=False), "terms.gmt": terms}


@pytest.fixture
def analysed(tmp_path, inputs):
    """Make a finished project, and return it with its workspace."""

    def make(**options):
        workspace = Workspace(Settings(data_dir=tmp_path / "data"))
        project = workspace.create(Record(name="A study"))
        for name, text in inputs.items():
            add_file(project, name, io.BytesIO(text.encode()), len(text.encode()))
        edits.set_options(project, options)
        jobs.work(project, jobs.submit(project, "run").id, workspace.queue)
        return workspace, project

    return make
