"""Running R's WGCNA and `cegn` as whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

R_REFERENCE = ["Rscript", str(Path(__file__).with_name("r_reference.R"))]
CEGN_RUN = [sys.executable, "-m", "cegn_dash", "run"]


class Cost(NamedTuple):
    """Wall time, and peak resident memory in GB."""

    seconds: float
    gigabytes: float


def measure(command: list, **environment: str) -> Cost:
    """Run a command to its end. Raise with its messages if it fails."""
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | environment
    ) as process:
        messages = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(messages)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 2**20)


def differing_genes(ours: Path, theirs: Path, column: str = "module") -> int:
    """Count the genes whose labels differ between two result folders."""
    first, second = (pd.read_csv(d / "modules.csv", index_col="gene") for d in (ours, theirs))
    return int((first[column].reindex(second.index, fill_value=0) != second[column]).sum())
