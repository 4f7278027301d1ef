import sys
import threading

import pytest

import cegn_dash
from cegn_dash.commands import preload
from cegn_dash.model.progress import ignore


@pytest.mark.parametrize(
    ("samples", "long", "threads"),
    [((20,), 1e9, []), ((20,), 0, ["preload"]), ((20, 20, 20), 1e9, ["preload"])],
)
def test_scipy_stats_is_loaded_in_a_thread_for_several_sets_or_a_long_run(
    monkeypatch, samples, long, threads
):
    seen, interval = [], sys.getswitchinterval()
    monkeypatch.setattr(
        preload, "import_module", lambda _: seen.append(threading.current_thread().name)
    )
    monkeypatch.setattr(preload, "LONG_RUN_SECONDS", long)
    with preload.preloading(ignore) as progress:
        cegn_dash.run(cegn_dash.simulate(genes=800, samples=samples).sets, progress=progress)
    assert seen == threads
    assert sys.getswitchinterval() == pytest.approx(interval)
