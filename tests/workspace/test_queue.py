from contextlib import ExitStack

import pytest

from cegn_dash.model.errors import Cancelled
from cegn_dash.workspace.jobs.queue import Queue


def place(queue, memory):
    """Return 0 if a job of this size would start at once, or else its place in the queue."""
    places = [0]

    def give_up(found):
        places.append(found)
        raise Cancelled

    try:
        with queue.turn(memory, give_up):
            return 0
    except Cancelled:
        return places[-1]


@pytest.mark.parametrize(
    ("running", "memory", "expected"),
    [([], 99, 0), ([6], 4, 0), ([6], 5, 1), ([1, 1], 1, 1)],
    ids=["alone", "fits beside", "too large beside", "no free slot"],
)
def test_a_job_starts_if_it_fits(tmp_path, running, memory, expected):
    queue = Queue(tmp_path, memory=10, slots=2)
    with ExitStack() as turns:
        for size in running:
            turns.enter_context(queue.turn(size, pytest.fail))
        assert place(queue, memory) == expected
    assert place(queue, memory) == 0


def test_a_small_job_does_not_overtake_a_large_one(tmp_path):
    queue, places = Queue(tmp_path, memory=10, slots=3), []
    with ExitStack() as running:
        running.enter_context(queue.turn(6, pytest.fail))

        def while_waiting(own):
            places.extend([own, place(queue, 1)])
            running.close()

        with queue.turn(6, while_waiting):
            assert places == [1, 2]


def test_the_ticket_of_a_killed_job_holds_nobody_up(tmp_path):
    (tmp_path / f"{0:020}-10.ticket").touch()
    assert place(Queue(tmp_path, memory=10, slots=1), 10) == 0
