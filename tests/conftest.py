import os

import pytest
from hypothesis import settings

from benchmarks.public_data import FOLDER, REMEDY

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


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
