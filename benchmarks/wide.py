"""Time every step on inputs of unusual shapes, through Python, the command line and the browser.

python -m benchmarks.wide                          # every case
python -m benchmarks.wide tiny samples --browser   # some cases, on every screen too
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import cegn_dash
from benchmarks.peers import CEGN_RUN, measure
from benchmarks.public_data import MELANOMA_COUNTS, MELANOMA_SAMPLES, available
from cegn_dash.simulation.genes import genes_around

CASES = {
    "tiny": ({"genes": 300, "samples": 15, "modules": 3}, {}),
    "samples": ({"genes": 3000, "samples": 2000}, {}),
    "traits": ({"traits": 200}, {}),
    "modules": ({"genes": 8000, "modules": 100}, {}),
    "power": ({}, {"power": 30}),
    "gaps": ({"missing": 0.1}, {}),
    "bicor": ({}, {"correlation": "bicor"}),
    "bicor-gaps": ({"missing": 0.01}, {"correlation": "bicor"}),
    "spearman": ({}, {"correlation": "spearman"}),
    "spearman-gaps": ({"missing": 0.01}, {"correlation": "spearman"}),
    "full": ({}, {"calibration": "full"}),
    "tree": ({}, {"cut": "tree"}),
    "melanoma": (None, {"split_by": "visit"}),
    "genes": ({"genes": 30_000}, {}),
}
SCREENS = (
    "Data",
    "Quality",
    "Network",
    "Modules",
    "Eigengene networks",
    "Traits",
    "Module",
    "Stability",
    "Export",
)


def write_study(folder: Path, genes=5000, samples=80, modules=12, traits=5, missing=0.0):
    """Write two sets with planted modules and a sheet; return their paths."""
    rng = np.random.default_rng(genes + samples)
    planted = rng.integers(modules, size=genes)
    strength = rng.uniform(0.5, 0.95, genes) * (rng.random(genes) < 0.75)
    sets, names = {}, []
    for name in ("A", "B"):
        values = genes_around(rng, rng.normal(size=(modules, samples))[planted], strength)
        values[rng.random(values.shape) < missing] = np.nan
        names += [f"{name}{k}" for k in range(samples)]
        ids = pd.Index([f"G{k}" for k in range(genes)], name="gene")
        sets[name] = folder / f"{name}.csv"
        pd.DataFrame(values.round(3), ids, names[-samples:]).to_csv(sets[name])
    sheet = pd.DataFrame(
        rng.normal(size=(len(names), traits)).round(2), pd.Index(names, name="sample")
    )
    sheet.add_prefix("trait ").to_csv(folder / "samples.csv")
    return sets, folder / "samples.csv"


def seconds(work: Callable, *arguments) -> float:
    """Time one call."""
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def show(title: str, times: dict[str, float]) -> None:
    """Print the steps that take a twentieth of a second or more."""
    print(
        f"  {title}:",
        ", ".join(f"{name} {value:.2f}" for name, value in times.items() if value >= 0.05),
        flush=True,
    )


def in_python(sets, sheet, options, folder: Path) -> None:
    """Time the stages, the tables and each export."""
    result = cegn_dash.run(sets, samples=sheet, **options)
    show(
        f"Python, {len(result.colors)} modules, {sum(result.seconds.values()):.2f} s",
        result.seconds,
    )
    times = {"tables": seconds(cegn_dash.write, result, folder / "out")}
    again = seconds(cegn_dash.write, result, folder / "out")
    for kind in ("report", "excel", "networks", "r"):
        times[kind] = seconds(cegn_dash.write, result, folder / "out", kind) - again
    show("writing", times)


def on_command_line(sets, sheet, options, folder: Path) -> None:
    """Time the whole process."""
    flags = [text for name, path in sets.items() for text in ("--set", f"{name}={path}")]
    flags += [
        text
        for name, value in options.items()
        for text in (f"--{name.replace('_', '-')}", str(value))
    ]
    cost = measure([*CEGN_RUN, *flags, "--samples", sheet, "--out", folder / "command"])
    print(f"  command: {cost.seconds:.2f} s, {cost.gigabytes:.2f} GB", flush=True)


def in_browser(sets, sheet, options, folder: Path) -> None:
    """Time the upload, the run with default options and each screen. Waiting adds 0.3 s to each."""
    from playwright.sync_api import sync_playwright

    from tests.browser.driver import Server, User

    server = Server(folder / "server")
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            user = User(browser.new_context(), server.url)
            times = {"upload": seconds(user.new_project, *sets.values(), sheet)}
            if "split_by" in options:
                user.choose("Split into sets by", options["split_by"])
            times["run"] = seconds(user.run)
            show("browser", times | {screen: seconds(user.open, screen) for screen in SCREENS})
    finally:
        server.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--browser", action="store_true")
    asked = parser.parse_args()
    cegn_dash.run(cegn_dash.example_study())  # Loads the kernels.
    for case in asked.cases:
        print(case)
        shape, chosen = CASES[case]
        if shape is None and not available(case, MELANOMA_COUNTS, MELANOMA_SAMPLES):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            real = {"all": MELANOMA_COUNTS}, MELANOMA_SAMPLES
            files = real if shape is None else write_study(Path(scratch), **shape)
            for timing in (in_python, on_command_line, *[in_browser] * asked.browser):
                timing(*files, chosen, Path(scratch))
