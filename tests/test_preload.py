import sys
import threading

import pytest

import cegn_dash
from cegn_dash.commands import preload
from cegn_dash.model.progress import ignore


@pytest.mark.parametrize(("samples", "threads"), [((20,), []), ((20, 20, 20), ["preload"])])
def test_scipy_stats_is_loaded_in_a_thread_if_sets_will_be_compared(monkeypatch, samples, threads):
    seen, interval = [], sys.getswitchinterval()
    monkeypatch.setattr(
        preload, "import_module", lambda _: seen.append(threading.current_thread().name)
    )
    with preload.preloading(ignore) as progress:
        cegn_dash.run(cegn_dash.simulate(genes=800, samples=samples).sets, progress=progress)
    assert seen == threads
    assert sys.getswitchinterval() == pytest.approx(interval)
