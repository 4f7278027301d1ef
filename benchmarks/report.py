"""The report's size, and its share of a run's time: `python -m benchmarks.report [GENES]`."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.benchmark_data import benchmark_sets
from cegn_dash import api

MOST_MEGABYTES, MOST_SHARE = 25, 1 / 5


def measure(genes: int, folder: Path) -> tuple[api.Result, float, float, int]:
    """Return a default run, its seconds, and the seconds and bytes that the report adds to it."""
    files = benchmark_sets(genes, folder)
    # The example compiles the kernels, which is no part of a run.
    api.write(api.run(api.example_study()), folder / "example")

    started = time.perf_counter()
    result = api.run({path.stem: path for path in files})
    api.write(result, folder / "out")
    ran = time.perf_counter()
    from cegn_dash.export.formats import EXPORTS

    report = folder / "report.html"
    EXPORTS["report"](result, report)
    return result, ran - started, time.perf_counter() - ran, report.stat().st_size


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genes", type=int, nargs="?", default=20_000)
    genes = parser.parse_args().genes
    with TemporaryDirectory() as folder:
        result, run, report, size = measure(genes, Path(folder))
    print(f"| {genes:,} genes × 2 sets, {len(result.colors)} modules | Measured | Aim at 20,000 |")
    print("|---|---|---|")
    print(f"| Run, with its tables | {run:.1f} s | |")
    print(f"| Report | {report:.1f} s | |")
    print(f"| Report, as a share of the run | {report / run:.1%} | under {MOST_SHARE:.0%} |")
    print(f"| Size of the report | {size / 1e6:.1f} MB | under {MOST_MEGABYTES} MB |")


if __name__ == "__main__":
    main()
