"""The limits that docs/deployment.md states."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from cegn_dash.web.attempts import Attempt
from tests.web.rig import ROOT


def fail(folder, name="ann", address="192.0.2.1"):
    return Attempt(folder, name, address).count()


def test_an_address_has_30_attempts(tmp_path):
    assert [fail(tmp_path, name=f"user{k}") for k in range(31)] == [True] * 30 + [False]


def test_a_name_has_50_attempts(tmp_path):
    assert [fail(tmp_path, address=f"192.0.2.{k}") for k in range(51)] == [True] * 50 + [False]


def test_one_address_cannot_lock_a_name_for_the_others(tmp_path):
    assert sum(fail(tmp_path) for _ in range(60)) == 5
    assert fail(tmp_path, address="192.0.2.2")


def test_a_success_is_not_counted_and_clears_no_failure(tmp_path):
    assert all(fail(tmp_path) for _ in range(4))
    for _ in range(60):
        attempt = Attempt(tmp_path, "ann", "192.0.2.1")
        assert attempt.count()
        attempt.forgive()
    assert [fail(tmp_path), fail(tmp_path)] == [True, False]


def test_guesses_at_once_gain_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(fail, [tmp_path] * 40)) == 5


def test_processes_share_the_counts(tmp_path):
    script = (
        "import sys; from cegn_dash.web.attempts import Attempt; "
        "Attempt(sys.argv[1], 'ann', '192.0.2.1').count()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, check=True)
    assert sum(fail(tmp_path) for _ in range(5)) == 4


def test_the_count_ends_15_minutes_after_the_first_failure(tmp_path, monkeypatch):
    start = time.time()

    def allowed_at(minute):
        monkeypatch.setattr(time, "time", lambda: start + 60 * minute)
        return sum(fail(tmp_path) for _ in range(6))

    assert [allowed_at(minute) for minute in (0, 14.9, 15.1)] == [5, 0, 5]


def test_a_success_that_outlasts_the_count_earns_no_extra_attempt(tmp_path, monkeypatch):
    attempt, later = Attempt(tmp_path, "ann", "192.0.2.1"), time.time() + 16 * 60
    attempt.count()
    monkeypatch.setattr(time, "time", lambda: later)
    attempt.forgive()
    assert sum(fail(tmp_path) for _ in range(6)) == 5
