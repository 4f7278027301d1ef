"""The import of `scipy.stats` in a thread, while a run builds its gene tree.

False discovery rates need it, and it takes an eighth of a small run. The tree releases the GIL and
uses one core, so from 10,000 genes on it hides all of that time.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Thread
from time import monotonic

from cegn_dash.model.progress import Progress

LONG_RUN_SECONDS = 5


@contextmanager
def preloading(progress: Progress) -> Iterator[Progress]:
    """Yield `progress`, which now also starts the import with the gene tree.

    Two sets are always compared with an FDR. One set may need none, so its run must be a long one.
    """
    loader = Thread(target=_load, name="preload")
    networks: set[str] = set()
    long_from = monotonic() + LONG_RUN_SECONDS

    def finish() -> None:
        if loader.is_alive():
            loader.join()

    def report(label: str, share: float) -> None:
        progress(label, share)
        if label.startswith("Building the network"):
            networks.add(label)
        if not label.startswith("Clustering"):
            finish()  # Two threads that import parts of SciPy at once can deadlock.
        elif (len(networks) > 1 or monotonic() >= long_from) and loader.ident is None:
            loader.start()

    try:
        yield report
    finally:
        finish()


def _load() -> None:
    # Otherwise the tree's threads wait 5 ms for the GIL after every piece that they copy.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(2e-4)
    try:
        import_module("scipy.stats")
    finally:
        sys.setswitchinterval(usual)
