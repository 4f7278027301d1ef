"""The import of `scipy.stats` in a thread, while a run builds its networks.

False discovery rates need it, and it takes an eighth of a small run. The stages from the network to
the tree release the GIL and leave a core partly idle, which hides about half of that time.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Thread

from cegn_dash.model.progress import Progress

_NETWORK = "Building the network"
_WITHOUT_IMPORTS = (_NETWORK, "Calibrating", "Combining the networks", "Clustering")


@contextmanager
def preloading(progress: Progress) -> Iterator[Progress]:
    """Yield `progress`, which now also starts the import when a second network is begun.

    Two sets are always compared with an FDR, whereas one set may need none.
    """
    loader = Thread(target=_load, name="preload")
    networks: set[str] = set()

    def finish() -> None:
        if loader.is_alive():
            loader.join()

    def report(label: str, share: float) -> None:
        progress(label, share)
        if label.startswith(_NETWORK) and label not in networks:
            networks.add(label)
            if len(networks) == 2:
                loader.start()
        elif not label.startswith(_WITHOUT_IMPORTS):
            finish()  # Two threads that import parts of SciPy at once can deadlock.

    try:
        yield report
    finally:
        finish()


def _load() -> None:
    # Otherwise each tile's thread waits 5 ms for the GIL after every kernel.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(2e-4)
    try:
        import_module("scipy.stats")
    finally:
        sys.setswitchinterval(usual)
