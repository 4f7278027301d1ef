import io

import numpy as np
import pandas as pd
import pytest

from cegn_dash.settings import Settings
from cegn_dash.simulation.genes import genes_around
from cegn_dash.storage.schema import Record
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.uploads import add_file
from cegn_dash.workspace.workspace import Workspace


@pytest.fixture(scope="session")
def files():
    """Two sets with modules of 80, 60 and 40 genes, of which the last two correlate by 0.6."""
    rng = np.random.default_rng(1)
    planted = np.repeat([0, 1, 2], [80, 60, 40])
    genes = pd.Index([f"{'ABC'[module]}{at}" for at, module in enumerate(planted)], name="gene")
    tables, sheets = {}, []
    for name in ("left", "right"):
        seeds = rng.normal(size=(3, 60))
        seeds[2] = 0.6 * seeds[1] + 0.8 * seeds[2]
        values = 8 + genes_around(rng, seeds[planted], rng.uniform(0.8, 0.95, len(genes)))
        samples = [f"{name}_{at}" for at in range(60)]
        tables[f"{name}.csv"] = pd.DataFrame(values.round(3), genes, samples).to_csv()
        sheets.append(pd.DataFrame({"sample": samples, "weight": seeds[0].round(2)}))
    return tables | {"sheet.csv": pd.concat(sheets).to_csv(index=False)}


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
