"""A real server, and a user in Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

PATIENCE = int(os.environ.get("BROWSER_TEST_PATIENCE", "60")) * 1000
"""Milliseconds to wait for a condition before a test fails."""
expect.set_options(timeout=PATIENCE)

_SETTLED = """(patience) => new Promise((done, fail) => {
    const waiting = "[data-busy], [data-sent], .chart:not(:has(.main-svg)), "
        + ".table:not(:has(.ag-header-cell))";
    let calm = 0;
    const timer = setInterval(() => {
        calm = document.querySelector(waiting) ? 0 : calm + 1;
        if (calm > 5) done(clearInterval(timer));
    }, 30);
    setTimeout(() => fail(new Error("The screen did not settle.")), patience);
})"""


_DELAYS = """{
    const send = window.fetch;
    let state = 7;
    const next = () => (state = (state * 75) % 65537) % 350;
    const pause = () => new Promise((done) => setTimeout(done, next()));
    window.fetch = async (...request) => {
        await pause();
        const response = await send(...request);
        await pause();
        return response;
    };
}"""
"""Holds back each request and each reply by a seeded time, so that they overtake each other."""


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def _saves_a_control(response):
    sent = response.request.post_data or ""
    changed = re.search(r'"changedPropIds":\["\{[^\]]*(option|reading)', sent)
    return changed is not None or "/note/" in response.url


class Server:
    """`cegn serve` on a free port, with its own data folder."""

    def __init__(self, folder, port=0, **environment):
        self.folder, self.environment = Path(folder), environment
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "server.log"
        self.start(port)

    def start(self, port):
        command = [
            sys.executable,
            "-m",
            "cegn_dash",
            "serve",
            "--port",
            str(port),
            "--data-dir",
            self.folder,
        ]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | self.environment,
            )
        announced = re.search(r"http://\S+", self.process.stdout.readline())
        assert announced, self.log.read_text()
        self.url = announced[0]

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [
            child
            for child in children
            if child.status() != psutil.STATUS_ZOMBIE and "spawn_main" in " ".join(child.cmdline())
        ]

    def stop(self):
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.stop()
        self.start(urlsplit(self.url).port)


class User:
    """A tab, with the console errors and outside requests that it has caused."""

    def __init__(self, context, url, *, slow=False):
        self.page, self.url, self.problems = context.new_page(), url, []
        self.slow = slow
        if slow:
            self.page.add_init_script(_DELAYS)
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda m: m.type == "error" and self.problems.append(m.text))
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", self._check_request)
        self.page.goto(url)
        self.settle()

    def _check_request(self, request):
        if (
            request.url.startswith("http")
            and urlsplit(request.url).netloc != urlsplit(self.url).netloc
        ):
            self.problems.append(f"outside request: {request.url}")

    def settle(self):
        """Wait until the screen is drawn and has been still for a moment."""
        self.page.wait_for_selector("#screen .stack")
        self.page.evaluate(_SETTLED, PATIENCE)

    def reload(self):
        self.page.reload()
        self.settle()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def is_at(self, pattern):
        expect(self.page).to_have_url(re.compile(pattern))
        self.settle()

    def forgive(self, pattern):
        """Forget the console errors that a test has caused on purpose."""
        self.problems[:] = [text for text in self.problems if not re.search(pattern, text)]

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        self.settle()

    def follow(self, name):
        self.press(name, "link")

    def open(self, screen):
        self.page.locator("nav").get_by_role("link", name=re.compile(f"^{screen} ?,")).click()
        self.settle()

    def tab(self, name):
        self.page.locator(".mantine-SegmentedControl-label").get_by_text(
            name, exact=True
        ).first.click()
        self.settle()

    def upload(self, *paths, by=None):
        with self.page.expect_file_chooser() as chooser:
            (by or self.page.locator("[data-upload]")).click()
        chooser.value.set_files([str(path) for path in paths])
        expect(self.page.locator("[data-status]")).to_have_count(0)
        self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))

    def type(self, label, value, nth=0):
        """Type into a control that saves itself, and wait until it has."""
        with self.page.expect_response(_saves_a_control):
            self.field(label).nth(nth).fill(str(value))
            self.field(label).nth(nth).blur()
        self.settle()

    def keys(self, label, text, nth=0, *, anew=True):
        """Type key by key, and stay in the field. A slow user hunts for each digit."""
        field = self.field(label).nth(nth)
        field.focus()
        pause = (650 if len(text) < 6 else 110) if self.slow else 10
        for key in ("Control+a", "Backspace") if anew else ("Control+End",):
            self.page.keyboard.press(key, delay=pause)
        self.page.keyboard.type(text, delay=pause)

    def enter(self, label, text, nth=0):
        self.keys(label, text, nth)
        self.page.keyboard.press("Enter")
        self.settle()

    def choose(self, label, value, nth=0):
        self.field(label).nth(nth).click(force=True)
        self.page.get_by_role("option", name=value, exact=True).click()
        self.page.evaluate("document.activeElement.blur()")
        self.settle()

    def new_project(self, *paths):
        self.press("New project")
        self.is_at("/data$")
        self.upload(*paths)

    def run(self):
        self.open("Network")
        self.press("Run")
        self.is_at("/modules$")
        self.finish()

    def finish(self):
        expect(self.page.locator(".job")).to_have_count(0, timeout=10 * PATIENCE)
        self.settle()

    def stat(self, name):
        return self.page.locator(".stats div", has=self.page.get_by_text(name, exact=True)).locator(
            "dd"
        )

    def plot(self, name):
        return self.page.locator(f'[data-chart="{name}"] .js-plotly-plot')

    def drawn(self, name, path):
        """Return a part of a chart as Plotly has drawn it, such as `_fullLayout.xaxis.range`."""
        return self.plot(name).evaluate(f"(plot) => plot.{path}")

    def rows(self, name):
        """Return the cells of a table's visible rows, as texts by their column's heading."""
        table = self.page.locator(f"#grid-{name}")
        expect(table.locator(".ag-cell").first).to_be_visible()
        return table.evaluate(
            """(table) => {
                const heading = (cell) => table.querySelector(
                    `.ag-header-cell[col-id="${cell.getAttribute("col-id")}"] .ag-header-cell-text`
                ).textContent;
                const rows = [...table.querySelectorAll(".ag-row:has(.ag-cell)")];
                return rows.map((row) => Object.fromEntries(
                    [...row.querySelectorAll(".ag-cell")].map((c) => [heading(c), c.textContent])
                ));
            }"""
        )

    def point(self, name, x, y, axes=("", "")):
        """Return where a chart's data coordinates are on the screen."""
        self.plot(name).evaluate("(plot) => plot.scrollIntoView({block: 'center'})")
        return self.plot(name).evaluate(
            """(plot, [x, y, axes]) => {
                const box = plot.getBoundingClientRect();
                const across = plot._fullLayout["xaxis" + axes[0]];
                const up = plot._fullLayout["yaxis" + axes[1]];
                return [
                    box.x + across._offset + across.d2p(x), box.y + up._offset + up.d2p(y),
                ];
            }""",
            [x, y, axes],
        )

    def click_point(self, *where):
        """Click once the point's label shows, since Plotly clicks what it last hovered."""
        place = self.point(*where)
        self.page.mouse.move(*place)
        expect(self.plot(where[0]).locator(".hovertext").first).to_be_visible()
        self.page.mouse.click(*place)
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()
        self.settle()

    def download(self, name, role="link", within=None):
        with self.page.expect_download() as download:
            (within or self.page).get_by_role(role, name=name, exact=True).first.click()
        return download.value.path()
