"""Users browse and re-cut, on an idle server and while one large job runs and two wait.

    python -m benchmarks.load [--users 20] [--genes 10000] [--seconds 60]

It starts a server of its own on loopback, and fails on any error or crossed result.
"""

import io
import random
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
import psutil
import requests

from benchmarks.client import Client
from cegn_dash import api
from cegn_dash.settings import Settings
from cegn_dash.simulation.genes import genes_around
from cegn_dash.storage.schema import Record, Sharing
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.uploads import add_file
from cegn_dash.workspace.workspace import Workspace

SCREENS = ("modules", "networks", "module", "quality")
SIZES = range(20, 80)
"""The minimum module sizes that users try."""
USER_GENES = 2000
PASSWORD = secrets.token_hex(8)


def simulated(genes: int, seed: int, name: str) -> dict[str, pd.DataFrame]:
    """Return two sets with modules of many sizes. The genes' ids carry their owner's name."""
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(1, 16)
    planted = rng.choice(len(weights), genes, p=weights / weights.sum())
    index = pd.Index([f"{name}g{at}" for at in range(genes)], name="gene")
    sets = {}
    for part in ("A", "B"):
        seeds = rng.normal(size=(len(weights), 60))
        values = 8 + genes_around(rng, seeds[planted], rng.uniform(0.4, 0.9, genes))
        sets[part] = pd.DataFrame(values.round(3), index, [f"{part}{at}" for at in range(60)])
    return sets


def make_project(workspace: Workspace, name: str, sets: dict[str, pd.DataFrame]) -> Project:
    """Make an account with one project that is ready to run."""
    workspace.accounts.add(name, PASSWORD)
    project = workspace.create(Record(name=f"Study of {name}", sharing=Sharing(owner=name)))
    for part, frame in sets.items():
        content = frame.to_csv().encode()
        add_file(project, f"{part}.csv", io.BytesIO(content), len(content))
    edits.set_options(project, {"power": 12})
    return project


@dataclass
class User:
    """Someone with a finished project, who pauses between steps and whose tab polls."""

    name: str
    project: Project
    sets: dict[str, pd.DataFrame]
    client: Client
    downloads: list[tuple[int, list[str]]] = field(default_factory=list)

    def browse(self, until: float, pause: float, rng: random.Random) -> list[dict[str, object]]:
        """Change screen or re-cut until a time, and return how long each step took."""
        steps = []
        while time.monotonic() < until:
            self._idle(rng.uniform(0, 2 * pause))
            size = rng.choice(SIZES) if rng.random() < 1 / 3 else None
            started = time.monotonic()
            self.client.go(self.project.id, "modules" if size else rng.choice(SCREENS))
            if size:
                checked(self.client.choose("min_module_size", size))
            screen = checked(self.client.draw())
            seconds = time.monotonic() - started
            steps.append({"step": "re-cut" if size else "screen", "s": seconds})
            if set(re.findall(r"user\d+", screen)) != {self.name}:
                raise click.ClickException(f"{self.name} was shown another's project.")
            if size:
                self._download(size)
        return steps

    def verify(self, cache: Path) -> None:
        """Compare every download with the library's result for this user's data and cut."""
        for size, colors in self.downloads:
            expected = api.run(self.sets, power=12, min_module_size=size, cache_dir=cache)
            if colors != expected.assignment.tolist():
                raise click.ClickException(f"{self.name} got wrong modules at size {size}.")

    def _download(self, size: int) -> None:
        text = checked(self.client.request("GET", f"download/{self.project.id}/modules.csv"))
        self.downloads.append((size, pd.read_csv(io.StringIO(text))["color"].tolist()))

    def _idle(self, seconds: float) -> None:
        for _ in range(int(seconds)):
            time.sleep(1)
            checked(self.client.call("poll.n_intervals", 1))
        time.sleep(seconds % 1)


def checked(response: requests.Response) -> str:
    """Return an answer's text, unless it reports an error."""
    response.raise_for_status()
    if re.search(r'This cannot be|sendNotifications|"error":"|Out of date', response.text):
        raise click.ClickException(f"The page shows an error: {response.text[:300]}")
    return response.text


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Run `cegn serve` with one place in its queue, and yield its address."""
    command = [sys.executable, "-m", "cegn_dash", "serve", "--host", "127.0.0.1", "--port", "0"]
    settings = {"CEGN_DATA_DIR": str(folder), "CEGN_JOBS": "1"}
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=environ | settings
        ) as server,
    ):
        try:
            assert server.stdout is not None
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            for child in psutil.Process(server.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            server.kill()


def signed_in(url: str, name: str) -> Client:
    """Return a user's tab."""
    client = Client(url)
    client.sign_in(name, PASSWORD).raise_for_status()
    return client


class LargeJobs:
    """Three large jobs. One that finishes is started again with another power."""

    def __init__(self, url: str, projects: dict[str, Project]) -> None:
        self.tabs = [(signed_in(url, name), project) for name, project in projects.items()]
        self.finished = 0
        self.seen: list[list[str]] = []

    def start(self) -> None:
        """Start all three, and return once one runs and two wait."""
        for client, project in self.tabs:
            client.go(project.id, "modules").start("rebuild")
        deadline = time.monotonic() + 300
        while sorted(self._states()) != ["running", "waiting", "waiting"]:
            if time.monotonic() > deadline or not {"new", "waiting"} & set(self._states()):
                raise click.ClickException(f"The jobs never queued up: {self._states()}.")
            time.sleep(0.05)

    def keep_going(self, until: float) -> None:
        """Keep the queue full until a time."""
        while time.monotonic() < until:
            self.seen.append(self._states())
            for (client, _), state in zip(self.tabs, self.seen[-1], strict=True):
                if state == "done":
                    self.finished += 1
                    client.choose("power", 12 + self.finished % 30).raise_for_status()
                    client.start("rebuild")
                elif state not in ("new", "waiting", "running"):
                    raise click.ClickException(f"A large job ended as {state}.")
            time.sleep(0.5)

    def _states(self) -> list[str]:
        found = (jobs.current(project, project.read()) for _, project in self.tabs)
        return [job.status if job else "new" for job in found]


def measure(
    users: list[User], seconds: float, pause: float, meanwhile: Callable[[float], None] | None
) -> pd.DataFrame:
    """Let all users browse at once, and return their latencies in milliseconds by kind of step."""
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(len(users)) as pool:
        runs = [
            pool.submit(user.browse, until, pause, random.Random(f"{user.name} {bool(meanwhile)}"))
            for user in users
        ]
        if meanwhile:
            meanwhile(until)
        steps = pd.DataFrame([step for run in runs for step in run.result()])
    both = pd.concat([steps, steps.assign(step="all")])
    times = (1000 * both["s"]).groupby(both["step"])
    return pd.DataFrame({"n": times.size(), "median": times.median(), "p95": times.quantile(0.95)})


@click.command()
@click.option("--users", "count", default=20, show_default=True)
@click.option("--genes", default=10_000, show_default=True, help="In each of the large jobs.")
@click.option("--seconds", default=60.0, show_default=True, help="The length of each phase.")
@click.option("--pause", default=5.0, show_default=True, help="Mean seconds between steps.")
def main(count: int, genes: int, seconds: float, pause: float) -> None:
    """Report latencies in milliseconds, without and with large jobs."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        workspace = Workspace(Settings(data_dir=folder))
        studies = {f"user{at}": simulated(USER_GENES, at, f"user{at}") for at in range(count)}
        projects = {name: make_project(workspace, name, sets) for name, sets in studies.items()}
        for project in projects.values():
            jobs.work(project, jobs.submit(project, "run").id, workspace.queue)
        large = {
            name: make_project(workspace, name, simulated(genes, count + at, name))
            for at, name in enumerate(("large0", "large1", "large2"))
        }
        with serving(folder) as url:
            users = [User(n, projects[n], studies[n], signed_in(url, n)) for n in studies]
            for user in users:  # Neither phase should pay for first reading the projects.
                checked(user.client.go(user.project.id, "modules").choose("min_module_size", 19))
                for screen in SCREENS:
                    checked(user.client.go(user.project.id, screen).draw())
            idle = measure(users, seconds, pause, None)
            queue = LargeJobs(url, large)
            queue.start()
            busy = measure(users, seconds, pause, queue.keep_going)
        if "Traceback" in (log := (folder / "server.log").read_text()):
            raise click.ClickException(log)
        for user in users:
            user.verify(folder / "library")

    table = pd.concat({"idle": idle, "busy": busy}, axis=1).round()
    table["ratio", "median"] = (busy["median"] / idle["median"]).round(2)
    running = np.mean(["running" in states for states in queue.seen])
    cuts = sum(len(user.downloads) for user in users)
    click.echo(table.to_string())
    click.echo(f"A large job ran for {running:.0%} of the busy phase; {queue.finished} finished.")
    click.echo(f"No error. All {cuts} re-cuts equal the library's results for their own data.")


if __name__ == "__main__":
    main()
