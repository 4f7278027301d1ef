"""What a network will take, and whether this machine has it."""

import shutil
from collections.abc import Sequence
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import psutil

from cegn_dash.model.errors import InputError
from cegn_dash.network.tom import PANEL
from cegn_dash.parallel import THREADS
from cegn_dash.pipeline.runner import Runner, Task
from cegn_dash.pipeline.store import Store

_FLOPS_A_THREAD = 100e9
"""A middling core's float32 rate. Real ones differ by a factor of two either way."""


class Needs(NamedTuple):
    """Bytes of memory and of disk, and a rough number of seconds."""

    memory: int
    disk: int
    seconds: float


def needs(genes: int, sets: int, *, ranked: bool = False) -> Needs:
    """Return what a network of this size takes.

    Memory holds one adjacency and a few panels; the disk, a triangle a set and the consensus.
    Matching all quantiles (`ranked`) adds a sorted and a calibrated triangle for each set.
    """
    return Needs(
        4 * genes * (genes + 4 * PANEL) + (400 << 20),
        2 * genes * genes * (3 * sets + 2 if ranked else sets + (sets > 1)),
        2 + sets * stage_seconds("tom", genes) + stage_seconds("tree", genes),
    )


def stage_seconds(stage: str, genes: int) -> float:
    """Guess a stage's time. The TOM is cubic in the genes, and the rest at most quadratic."""
    if stage == "tom":
        return (genes**3 / _FLOPS_A_THREAD + 1e-8 * genes**2) / THREADS
    return (5e-9 if stage == "tree" else 1e-9) * genes**2


def get_ready(runner: Runner, tasks: Sequence[Task], genes: int, sets: int) -> None:
    """Announce the work that these tasks need, and refuse it at once if it cannot fit."""
    missing = runner.missing(*tasks)
    runner.expect({task.label: stage_seconds(task.stage.name, genes) for task in missing})
    names = {task.stage.name for task in missing}
    if isinstance(runner.store, Store) and not runner.quick_only and names & {"scan", "tom", "pls"}:
        check_fits(genes, sets, runner.store.folder, ranked="ranked" in names)


def usable_memory() -> int:
    """Return the memory that is free, within a container's limit if there is one."""
    limit = Path("/sys/fs/cgroup/memory.max")
    text = limit.read_text().strip() if limit.exists() else ""
    free: int = psutil.virtual_memory().available
    return min(free, int(text)) if text.isdecimal() else free


def check_fits(genes: int, sets: int, folder: Path, *, ranked: bool = False) -> None:
    """Refuse a network that would run out of memory or disk, and say how many genes would fit."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    memory, disk = usable_memory(), shutil.disk_usage(existing).free
    need = needs(genes, sets, ranked=ranked)
    if need.memory <= memory and need.disk <= disk:
        return
    by_memory = isqrt(max(0, memory - needs(0, sets).memory) // 4 + 4 * PANEL**2) - 2 * PANEL
    by_disk = isqrt(disk // needs(1, sets, ranked=ranked).disk)
    what, wanted, free = (
        ("memory", need.memory, memory) if by_memory < by_disk else ("disk space", need.disk, disk)
    )
    raise InputError(
        f"A network of {genes:,} genes needs {wanted / 2**30:.1f} GB of {what}, but "
        f"{free / 2**30:.1f} GB is free. About {min(by_memory, by_disk) // 100 * 100:,} genes "
        "would fit: set `top_genes`, or use a larger machine."
    )
