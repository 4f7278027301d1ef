"""Progress on standard error: bars on a terminal, and a line a step elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from cegn_dash.commands.preload import preloading
from cegn_dash.model.progress import Progress


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Yield a callback that shows each step, and that loads what later steps need meanwhile."""
    with _display() as shown, preloading(shown) as progress:
        yield progress


@contextmanager
def _display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        seen = set()

        def line(label: str, _share: float) -> None:
            if label not in seen:
                seen.add(label)
                click.echo(f"{label} ...", err=True)

        yield line
        return

    from rich import console, progress

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=console.Console(stderr=True),
    )
    tasks: dict[str, progress.TaskID] = {}

    def bar(label: str, share: float) -> None:
        if label not in tasks:
            tasks[label] = bars.add_task(label, total=1)
        bars.update(tasks[label], completed=share)

    with bars:
        yield bar
