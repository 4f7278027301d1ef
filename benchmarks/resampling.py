"""Time a bootstrap replicate and a preservation permutation beside R's WGCNA.

python -m benchmarks.resampling

Both sides have all cores. Reading files, starting up and compiling are left out on both.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info

from benchmarks.public_data import LIVER, available
from cegn_dash import api
from cegn_dash.model.parameters import Resampling
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Store
from cegn_dash.resampling.run import ResamplingRun

GENES, SAMPLES = 2512, 238
"""The size of the study of Shannon et al. (2016)."""
NETWORK = {"network_type": "unsigned", "power": 6}

R_START = """
suppressMessages(library(WGCNA))
invisible(capture.output(allowWGCNAThreads(max(2, parallel::detectCores()))))
read <- function(name) t(as.matrix(read.csv(name, row.names = 1)))
seconds <- function(work) system.time(capture.output(work))[["elapsed"]]
rounds <- as.integer(commandArgs(TRUE))
"""
R_BOOTSTRAP = """
x <- read("all.csv")
cat(seconds(for (k in seq_len(rounds)) blockwiseModules(
  x[sample(nrow(x), replace = TRUE), ], power = 6, networkType = "unsigned", TOMType = "unsigned",
  minModuleSize = 30, minKMEtoStay = 0.2, reassignThreshold = 0, mergeCutHeight = 0.25,
  randomSeed = NULL)) / rounds)
"""
# The difference between two runs leaves out the observed statistics, which are computed once.
R_PRESERVATION = """
sets <- list(Female = list(data = read("Female.csv")), Male = list(data = read("Male.csv")))
colors <- list(Female = read.csv("colors.csv")[[2]])
run <- function(count) seconds(modulePreservation(
  sets, colors, referenceNetworks = 1, nPermutations = count, savePermutedStatistics = FALSE,
  verbose = 0))
few <- run(2)
cat((run(2 + rounds) - few) / rounds)
"""


def in_r(script: str, tables: dict, rounds: int) -> float:
    """Return the seconds that an R script prints last."""
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(Path(folder) / f"{name}.csv")
        (Path(folder) / "time.R").write_text(R_START + script)
        command = ["Rscript", "time.R", str(rounds)]
        printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    return float(printed.split()[-1])


def in_cegn(result: api.Result, option: str, rounds: int) -> tuple[float, float]:
    """Return the seconds a round that extending a run of two takes, and was expected to take."""
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Store(Path(folder)))
        ResamplingRun(result, Resampling(**{option: 2}), runner).gather()
        evidence = ResamplingRun(result, Resampling(**{option: 2 + rounds}), runner)
        expected, started = evidence.seconds, time.perf_counter()
        evidence.gather()
        return (time.perf_counter() - started) / rounds, expected / rounds


def bootstrap(rounds: int, r_rounds: int) -> tuple[float, float, float]:
    """Time a replicate of simulated data, from the draw to the scores."""
    study = api.simulate(genes=GENES, samples=[SAMPLES], noise=0.3, absent=0, blocks=6)
    [values] = study.sets.values()
    ours = in_cegn(api.run(values, **NETWORK), "bootstraps", rounds)
    return in_r(R_BOOTSTRAP, {"all": values}, r_rounds), *ours


def preservation(rounds: int, r_rounds: int) -> tuple[float, float, float]:
    """Time a permutation of the female mouse liver modules in the males."""
    options = {"pam": "any", "prune": False, "cut_height": "auto", "exclude_sample": ["F2_221"]}
    result = api.run(LIVER, set_modules=True, **NETWORK, **options)
    # One of our rounds tests both sexes' modules, and one of R's only the females'.
    ours = np.array(in_cegn(result, "preservation_permutations", rounds)) / 2
    tables = {**result.prepared.sets, "colors": result.fit.partitions["Female"]}
    return in_r(R_PRESERVATION, tables, r_rounds), *ours


def main() -> None:
    """Print the seconds of one replicate on each side."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=200, help="our replicates")
    parser.add_argument("--r-rounds", type=int, default=5, help="R's replicates")
    given = parser.parse_args()
    cases = [bootstrap, preservation] if available("preservation", *LIVER.values()) else [bootstrap]
    rows = {case.__name__: case(given.rounds, given.r_rounds) for case in cases}
    table = pd.DataFrame(rows, ["R", "cegn", "cegn's estimate"]).T
    table["times faster"] = table["R"] / table["cegn"]
    print(table.round(3).to_string())
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(f"{blas['num_threads']} threads, BLAS kernel {blas.get('architecture')}")


if __name__ == "__main__":
    main()
