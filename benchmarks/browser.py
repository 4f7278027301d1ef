"""How soon the dashboard answers, in Chromium: `python -m benchmarks.browser [GENES]`.

A time runs from the click or the drop to the last change of what the screen shows.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.benchmark_data import benchmark_sets
from cegn_dash.web.navigation import SCREENS
from tests.browser.driver import Server, User, find_chromium

REPEATS = 3
_WATCH = """() => {
    const times = (window.times = {});
    addEventListener("mouseup", () => (times.asked = performance.now()), true);
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => requestAnimationFrame(() => (times.drawn = performance.now())))
        .observe(document.getElementById("screen"), changes);
}"""


@contextmanager
def first_visit(browser: Browser, folder: Path) -> Iterator[User]:
    """Start a server with nothing stored or compiled, and open it with nothing cached."""
    server = Server(folder / "data", NUMBA_CACHE_DIR=str(folder / "kernels"))
    try:
        with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
            user = User(context, server.url)
            user.page.evaluate(_WATCH)
            yield user
    finally:
        server.stop()


def timed(user: User, act: Callable[..., None], *arguments: object) -> float:
    """Return the seconds from the action's last click until the screen was drawn."""
    act(*arguments)
    user.settle()
    return float(user.page.evaluate("times.drawn - times.asked")) / 1000


def example_times(browser: Browser, folder: Path) -> dict[str, float]:
    """Time a user who opens the example as soon as a first server is up."""
    started = time.perf_counter()
    with first_visit(browser, folder) as user:
        at_home = time.perf_counter()
        user.page.get_by_role("button", name="Open the example study").click()
        user.plot("gene-tree").locator(".scatterlayer path").first.wait_for()
        drawn = time.perf_counter()
    return {"First start to Home": at_home - started, "Home to the example's plot": drawn - at_home}


def study_times(browser: Browser, folder: Path, genes: int) -> Iterator[tuple[str, list[float]]]:
    """Yield the times of each step, beginning with the first run."""
    files = benchmark_sets(genes, folder)
    with first_visit(browser, folder) as user:
        # The example compiles the kernels, which is no part of a run.
        user.press("Open the example study")
        user.follow("cegn-dash")
        user.new_project(*files)
        yield "First run, with the scan of powers", [_first_run(user)]
        yield "Re-cut", [_recut(user, 0.05 * (at + 1)) for at in range(REPEATS)]
        colors = [row["Module"] for row in user.rows("modules")]

        titles = [screen.title for screen in SCREENS.values()]
        rounds = [[timed(user, user.open, title) for title in titles] for _ in range(REPEATS)]
        for title, seconds in zip(titles, zip(*rounds, strict=True), strict=True):
            yield f"Screen: {title}", list(seconds)

        user.open("Module")
        others = colors[1 : 1 + REPEATS]
        yield "Change of module", [timed(user, user.choose, "Module", color) for color in others]


def _first_run(user: User) -> float:
    """Press Run at once, as a user may who does not wait for the scan."""
    user.open("Network")
    return timed(user, _run, user)


def _run(user: User) -> None:
    user.press("Run")
    user.is_at("/modules$")
    user.finish()
    expect(user.plot("gene-tree")).to_be_visible()


def _recut(user: User, share: float) -> float:
    """Drag the line to a share of the way down the tree."""
    low, high = user.drawn("gene-tree", "_fullLayout.yaxis.range")
    leaf = user.drawn("gene-tree", "_fullLayout.xaxis.range[1]") / 2
    now = user.drawn("gene-tree", "_fullLayout.shapes[0].y0")
    target = high - (0.05 + share) * (high - low)
    start, end = (user.point("gene-tree", leaf, height) for height in (now, target))
    seconds = timed(user, user.drag, start, end)
    expect(user.field("Cut height")).not_to_have_value(str(now))
    return seconds


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genes", type=int, nargs="?", default=20_000)
    genes = parser.parse_args().genes
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        example = example_times(browser, Path(folder, "example"))
        study = dict(study_times(browser, Path(folder, "study"), genes))
    [first_run] = next(iter(study.values()))
    print(f"| {genes:,} genes × 2 sets | First time | Of the run | Median | Of the run |")
    print("|---|---|---|---|---|")
    for step, seconds in study.items():
        cells = [f"{s:.2f} s | {s / first_run:.1%}" for s in (seconds[0], median(seconds))]
        print(f"| {step} | {' | '.join(cells)} |")
    for step, once in example.items():
        print(f"| {step} | {once:.2f} s | | | |")


if __name__ == "__main__":
    main()
