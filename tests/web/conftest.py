import shutil
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from werkzeug.serving import make_server

from benchmarks.client import Client
from cegn_dash.server import create_app
from cegn_dash.settings import Settings
from cegn_dash.storage.schema import Sharing
from cegn_dash.workspace.workspace import Workspace
from tests.web.rig import PASSWORD, new_study, run


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A finished project and three accounts, for tests to copy."""
    workspace = Workspace(Settings(data_dir=tmp_path_factory.mktemp("template")))
    project = run(workspace, new_study(workspace))
    for name in ("ann", "bob", "eve"):
        workspace.accounts.add(name, PASSWORD)
    return SimpleNamespace(workspace=workspace, project=project)


@pytest.fixture
def serve(tmp_path, template):
    """Start the application in this process. It has one finished project, which is ann's."""
    with ExitStack() as stack:

        def start(*, accounts=True, **given):
            settings = Settings(data_dir=tmp_path / "data", **given)
            workspace = Workspace(settings)
            shutil.copytree(template.workspace.store.folder, workspace.store.folder)
            if accounts:
                shutil.copy(template.workspace.accounts.path, workspace.accounts.path)
            record = template.project.read().model_copy(update={"job": None})
            project = workspace.create(record, template.project)
            with project.edit() as record:
                record.sharing = Sharing(owner="ann")
            app = create_app(settings)
            server = make_server("127.0.0.1", 0, app.server, threaded=True)
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            url = f"http://127.0.0.1:{server.port}{settings.prefix}"

            def tab(name=None, headers=None):
                client = Client(url, headers).go(project.id, "modules")
                stack.callback(client.session.close)
                if name:
                    assert client.sign_in(name, PASSWORD).status_code == 302
                return client

            return SimpleNamespace(app=app, workspace=workspace, project=project, tab=tab)

        yield start


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def small_demo(monkeypatch):
    """The demo's example with few replicates."""
    monkeypatch.setattr("cegn_dash.workspace.workspace._DEMO_EVIDENCE", {"bootstraps": 2})
