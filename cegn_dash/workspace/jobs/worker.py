"""The work of a job: a power scan, a run or resampling, with its progress written to disk."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from filelock import FileLock, Timeout

from cegn_dash.model.errors import Cancelled, InputError
from cegn_dash.model.progress import ignore
from cegn_dash.pipeline.resources import needs
from cegn_dash.pipeline.runner import Runner
from cegn_dash.resampling.run import ResamplingRun, Share
from cegn_dash.results.result import Result
from cegn_dash.storage.disk import disk_failure, remove
from cegn_dash.storage.evidence import add_evidence
from cegn_dash.workspace.jobs.queue import Queue
from cegn_dash.workspace.jobs.resampling_counts import planned
from cegn_dash.workspace.jobs.state import Job, job_file, load_job, save_job
from cegn_dash.workspace.log import log
from cegn_dash.workspace.projects.edits import refresh
from cegn_dash.workspace.projects.project import NoSuchProject, Project


def work(project: Project, job_id: str, queue: Queue, share: Share = ignore) -> None:
    """Do a job, unless another worker has taken it."""
    if load_job(project, job_id) is None:
        return  # Taking its lock would bring back the folder of a deleted project.
    lock = FileLock(job_file(project, job_id, "lock"), timeout=1)
    try:
        with lock:
            job = load_job(project, job_id)
            if job is not None and job.status == "new":
                with project.store.leased() as store:
                    _Worker(replace(project, store=store), job, queue, share).run()
    except (Timeout, NoSuchProject):
        return


class _Worker:
    def __init__(self, project: Project, job: Job, queue: Queue, share: Share) -> None:
        self.project, self.job, self.queue, self.share = project, job, queue, share
        self.reader, self.parameters = project.reader(job.setup), job.setup.parameters
        self.runner = Runner(project.store, self.report)
        self.reported = 0.0

    def run(self) -> None:
        job = self.job
        try:
            job.status, job.step = "waiting", "Reading the data"
            save_job(self.project, job)
            remove(job_file(self.project, job.id, "launch"))
            self.check_wanted()
            {"scan": self.scan, "run": self.analyse, "resample": self.resample}[job.kind]()
            job.status = "done"
        except Cancelled:
            job.status = "cancelled"
        except Exception as error:
            job.status, job.message = "failed", _explain(error)
        log.info("job %s %s after %.0f s", job.id, job.status, time.time() - job.created)
        with suppress(OSError):  # On a full disk the job then shows as interrupted.
            if self.project.read().job == job.id:
                save_job(self.project, job)

    @contextmanager
    def turn(self, memory: int) -> Iterator[None]:
        def waiting(place: int) -> None:
            self.report(f"Waiting: number {place} in the queue", 0)

        with self.queue.turn(memory, waiting):
            self.job.status = "running"
            yield

    def scan(self) -> None:
        with self.turn(needs(0, 1).memory):
            self.reader.scan(self.parameters, self.runner)

    def analyse(self) -> None:
        with self.turn(needs(len(self.reader.prepared(self.parameters).genes), 1).memory):
            result = self.reader.result(self.parameters, self.runner)
        with self.project.edit() as record:
            self.check_wanted()
            self.project.show(record, self.job.setup, result)
        refresh(self.project)

    def resample(self) -> None:
        if (analysis := self.job.analysis) is None:
            raise InputError("Run the analysis first.")
        modules = self.project.bare_result(analysis)
        evidence = ResamplingRun(modules, planned(self.job.setup, modules), self.runner)
        kept = dict.fromkeys(evidence.counts, 0)

        def keep(result: Result) -> None:
            with self.project.edit() as record:
                self.check_wanted()
                for kind, wanted in evidence.counts.items():
                    if (count := getattr(result.parameters.resampling, kind)) > kept[kind]:
                        folder, kept[kind] = self.project.evidence, count
                        add_evidence(
                            record, folder, analysis, result, kind, finished=count == wanted
                        )

        budget = self.queue.memory // 2
        with self.turn(evidence.memory(budget)):
            evidence.gather(keep, budget, self.share)

    def report(self, label: str, _share: float) -> None:
        if label == self.job.step and time.monotonic() - self.reported < 0.3:
            return
        self.check_wanted()
        self.job.step, self.reported = label, time.monotonic()
        self.job.share, self.job.seconds_left = self.runner.outlook()
        save_job(self.project, self.job)

    def check_wanted(self) -> None:
        """Raise `Cancelled` if the job was cancelled or replaced, or its project was deleted."""
        try:
            replaced = self.project.read().job != self.job.id
        except NoSuchProject:
            raise Cancelled from None
        if replaced or job_file(self.project, self.job.id, "cancel").exists():
            raise Cancelled


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Memory ran out. Set `top_genes` to use fewer genes."
    if isinstance(error, OSError):
        return disk_failure(error)
    log.error("a job failed", exc_info=error)
    return "Something went wrong. The server's log has the details."
