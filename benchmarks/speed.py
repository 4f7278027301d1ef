"""Time cegn beside R's WGCNA and PyWGCNA, as whole processes on the same cores.

    python -m benchmarks.speed                   # every job but the two largest
    python -m benchmarks.speed 5000 liver        # some jobs
    python -m benchmarks.speed 50000 sets --plot docs/images/speed.png

R needs Debian's r-cran-wgcna, r-cran-jsonlite and libopenblas0-pthread. PyWGCNA is installed into
an environment of its own. Compiled kernels are cached, as after a first run; results never are.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info

from benchmarks.benchmark_data import benchmark_sets
from benchmarks.peers import CEGN_RUN, R_REFERENCE, Cost, differing_genes, measure
from benchmarks.public_data import LIVER, available
from cegn_dash.network.tom import PANEL

HERE = Path(__file__).parent
OUR_SCAN = """
import pathlib, sys, time, cegn_dash
study = cegn_dash.read_study(sys.argv[1])
started = time.perf_counter()
cegn_dash.scan_powers(study)
pathlib.Path(sys.argv[2]).write_text(str(time.perf_counter() - started))
"""
R_SCAN = """
suppressMessages(library(WGCNA)); allowWGCNAThreads(parallel::detectCores())
x <- t(as.matrix(read.csv(commandArgs(TRUE)[1], row.names = 1)))
seconds <- system.time(pickSoftThreshold(x, networkType = "signed"))[["elapsed"]]
cat(seconds, file = commandArgs(TRUE)[2])
"""


def report(
    job: str, ours: Cost, peer: str = "", theirs: Cost | None = None, **more: object
) -> dict:
    """Print one job's outcome, and return it."""
    row = {"job": job, "seconds": round(ours.seconds, 2), "GB": round(ours.gigabytes, 2)}
    if theirs:
        row |= {
            "peer": peer,
            "peer seconds": round(theirs.seconds, 1),
            "peer GB": round(theirs.gigabytes, 2),
        }
        row |= {
            "times faster": round(theirs.seconds / ours.seconds, 1),
            "share of memory": round(ours.gigabytes / theirs.gigabytes, 2),
        }
    print(json.dumps(row | more), flush=True)
    return row


def ours(options: list, out: Path, repeats: int = 1) -> tuple[Cost, dict]:
    """Return the median run of `cegn run`, and its time by stage."""
    runs = []
    for _ in range(repeats):
        cost = measure([*CEGN_RUN, *options, "--out", out])
        runs.append((cost, json.loads((out / "summary.json").read_text())["seconds"]))
    return sorted(runs, key=lambda run: run[0])[repeats // 2]


def against_r(
    job: str, options: list, scratch: Path, *, repeats: int, r_options: tuple = (), **more: object
) -> dict:
    """Run both with the same options, and count the genes whose modules differ."""
    cost, stages = ours(options, scratch / "ours", repeats)
    theirs = measure([*R_REFERENCE, *options, *r_options, "--out", scratch / "r"])
    differing = differing_genes(scratch / "ours", scratch / "r")
    return report(job, cost, "R", theirs, differing=differing, stages=stages, **more)


def products(genes: int) -> float:
    """Time one triangle of A·A in float32, by plain panels through BLAS."""
    a = np.random.default_rng(0).random((genes, genes), np.float32)
    started = time.perf_counter()
    for start in range(0, genes, PANEL):
        rows = a[start : start + PANEL]
        _ = rows @ rows.T, rows @ a[start + PANEL :].T
    return time.perf_counter() - started


def named(files: list[Path]) -> list[str]:
    """Return the options that name some sets, at the usual power."""
    return [*(text for file in files for text in ("--set", f"{file.stem}={file}")), "--power", "12"]


def liver(scratch: Path) -> dict:
    """The mouse liver consensus, which has missing values."""
    if not available("liver", *LIVER.values()):
        return {}
    options = [*named(list(LIVER.values())), "--exclude-sample", "F2_221"]
    return against_r(
        "Liver, 3,600 × 2", options, scratch, repeats=5, r_options=("--skip-columns", "7")
    )


def two_sets(genes: int, scratch: Path) -> dict:
    """Simulated sets. R's one block is out of reach past 20,000 genes."""
    options, job = named(benchmark_sets(genes, scratch)), f"{genes:,} × 2"
    if genes <= 20_000:
        alone = round(2 * products(genes), 2)
        return against_r(job, options, scratch, repeats=3 if genes < 20_000 else 1, products=alone)
    cost, stages = ours(options, scratch / "ours")
    return report(job, cost, stages=stages)


def first_run(scratch: Path) -> dict:
    """The first run after installation, which compiles the kernels."""
    command = [*CEGN_RUN, *named(benchmark_sets(5000, scratch)), "--out", scratch / "ours"]
    return report(
        "5,000 × 2, first run", measure(command, NUMBA_CACHE_DIR=str(scratch / "kernels"))
    )


def scan(scratch: Path) -> dict:
    """The scan of powers alone, in one set: our 30 powers against R's 15."""
    file, clock = benchmark_sets(10_000, scratch)[0], scratch / "seconds"
    costs = []
    for command in (
        [sys.executable, "-c", OUR_SCAN],
        ["Rscript", "-e", R_SCAN.strip().replace("\n", "; ")],
    ):
        costs.append(measure([*command, file, clock])._replace(seconds=float(clock.read_text())))
    return report("β scan, 10,000", costs[0], "R", costs[1])


def pywgcna(scratch: Path) -> dict:
    """One set. PyWGCNA names its modules otherwise, so agreement is an adjusted Rand index."""
    from sklearn.metrics import adjusted_rand_score

    home = Path(tempfile.gettempdir()) / "cegn-benchmark-pywgcna"
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", "PyWGCNA"], check=True)
        (home / "ready").touch()
    file = benchmark_sets(10_000, scratch)[0]
    cost, stages = ours([*named([file]), "--no-prune", "--pam", "any"], scratch / "ours", 3)
    theirs = measure([home / "bin" / "python", HERE / "run_pywgcna.py", file, scratch / "peer.csv"])
    labels = [
        pd.read_csv(path)["color"]
        for path in (scratch / "ours" / "modules.csv", scratch / "peer.csv")
    ]
    return report(
        "10,000 × 1",
        cost,
        "PyWGCNA",
        theirs,
        rand_index=round(adjusted_rand_score(*labels), 3),
        stages=stages,
    )


def many_sets(scratch: Path) -> dict:
    """Two sets against ten, for the minimum and the median."""
    files = benchmark_sets(10_000, scratch, samples=[100] * 10)
    for count, quantile in ((2, "0"), (10, "0"), (10, "0.5")):
        cost, stages = ours(
            [*named(files[:count]), "--consensus-quantile", quantile], scratch / "ours"
        )
        row = report(f"10,000 × {count}, quantile {quantile}", cost, stages=stages)
    return row


def plot(rows: list[dict], path: Path) -> None:
    """Draw each job's time beside its peer's."""
    import kaleido

    rows = [row for row in rows if "peer" in row]
    jobs = [f"{row['job']}<br>{row['times faster']:g}× {row['peer']}" for row in rows]
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": jobs,
            "y": values,
            "text": [f"{v:.3g} s" for v in values],
            "textposition": "outside",
            "marker": {"color": color},
        }
        for name, key, color in (
            ("peer", "peer seconds", "#8a929c"),
            ("cegn", "seconds", "#0072b2"),
        )
        for values in [[row[key] for row in rows]]
    ]
    layout = {
        "yaxis": {"type": "log", "dtick": 1, "title": {"text": "Seconds"}},
        "margin": {"t": 20, "b": 60},
    }
    kaleido.write_fig_sync(
        {"data": bars, "layout": layout},
        path,
        {"width": 900, "height": 360},
        kopts={"mathjax": False},
    )


JOBS = {"first": first_run, "liver": liver, "pywgcna": pywgcna, "scan": scan, "sets": many_sets}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    usual = ["first", "liver", "5000", "10000", "20000", "pywgcna", "scan"]
    parser.add_argument(
        "jobs", nargs="*", default=usual, help=f"a number of genes, or: {', '.join(JOBS)}"
    )
    parser.add_argument("--plot", type=Path)
    asked = parser.parse_args()
    print(
        json.dumps(
            [
                {key: pool.get(key) for key in ("internal_api", "architecture", "num_threads")}
                for pool in threadpool_info()
            ]
        )
    )
    found = []
    for name in asked.jobs:
        with tempfile.TemporaryDirectory() as folder:
            found.append(
                JOBS[name](Path(folder)) if name in JOBS else two_sets(int(name), Path(folder))
            )
    if asked.plot:
        plot(found, asked.plot)
