import os
import socket
import tempfile

import pytest
from hypothesis import settings

from benchmarks.public_data import FOLDER, REMEDY
from tests.providers import providers

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Hide the developer's species, and put a port that refuses in place of every provider.

    It is in the environment before tests are collected, so their processes have it too.
    """
    patch, empty, closed = pytest.MonkeyPatch(), tempfile.TemporaryDirectory(), socket.socket()
    for cleanup in (patch.undo, empty.cleanup, closed.close):
        config.add_cleanup(cleanup)
    closed.bind(("127.0.0.1", 0))
    patch.setenv("CEGN_SPECIES_DIR", empty.name)
    patch.setenv("no_proxy", "127.0.0.1", prepend=",")
    for provider in ("NCBI", "GO", "REACTOME", "MGI"):
        patch.setenv(f"CEGN_{provider}_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")


@pytest.fixture(scope="session")
def require():
    """Skip for lack of something that a developer may not have. CI must have it."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
        return present

    return check


@pytest.fixture(scope="session")
def shared(require):
    """The folder of public data and R's results."""
    require((FOLDER / "data").is_dir(), f"the public data. {REMEDY}")
    return FOLDER


@pytest.fixture
def hosts(monkeypatch, tmp_path):
    """Providers on loopback that offer Arabidopsis, and an empty folder of added species."""
    with providers() as server:
        server.environment["CEGN_SPECIES_DIR"] = str(tmp_path / "species")
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
