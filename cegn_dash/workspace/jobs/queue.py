"""The queue for costly work: jobs start in order, as many at once as fit in memory.

Each job holds a locked ticket, so one that is killed gives up its place by itself.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout


@dataclass(frozen=True)
class Queue:
    """A folder of tickets, the bytes of memory that jobs may share, and how many may run."""

    folder: Path
    memory: int
    slots: int

    @contextmanager
    def turn(self, memory: int, waiting: Callable[[int], None]) -> Iterator[None]:
        """Wait until a job of this size may run, reporting its place among those that wait."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "queue.lock"):
            ticket = self.folder / f"{time.time_ns():020}-{memory}.ticket"
            lock = FileLock(ticket)
            lock.acquire()
        try:
            while place := self._place(ticket):
                waiting(place)
                time.sleep(0.25)
            yield
        finally:
            lock.release()
            ticket.unlink(missing_ok=True)

    def _place(self, own: Path) -> int:
        """Return 0 if the job may run. The first job always may, whatever its size."""
        with FileLock(self.folder / "queue.lock"):
            ahead = [t for t in sorted(self.folder.glob("*.ticket")) if t < own and _held(t)]
        running = used = 0
        for ticket in [*ahead, own]:
            used += int(ticket.stem.split("-")[1])
            if running and (used > self.memory or running >= self.slots):
                break
            running += 1
        return len(ahead) + 1 - running


def _held(ticket: Path) -> bool:
    try:
        FileLock(ticket).acquire(blocking=False).lock.release()
    except Timeout:
        return True
    ticket.unlink(missing_ok=True)
    return False
