"""Whatever a user does, nothing is lost, and the screen equals a fresh run of its settings."""

import io
import warnings
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import cegn_dash
from cegn_dash import cache as memory
from cegn_dash.settings import Settings
from cegn_dash.storage.disk import remove
from cegn_dash.storage.schema import Record
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, history, named_analyses, notes
from cegn_dash.workspace.projects.uploads import use_again
from cegn_dash.workspace.workspace import Workspace
from tests.editing import cancel_after, draft, drop, on_screen, redo, undo, work
from tests.small_study import three_modules

FILES = three_modules(("left", "right", "third", "fourth"))
CHANGES = [
    {name: value}
    for name, values in {
        "power": (6, 12),
        "merge_cut_height": (None, 0.7),
        "cut_height": (None, 0.9),
        "min_module_size": (None, 50),
        "seed": (None, 2),
        "bootstraps": (3, 4),
    }.items()
    for value in values
]
ANY = st.integers(0, 100)


@cache
def fresh(sets, options):
    """Run the library on the texts that were uploaded, with no store."""
    frames = {name: pd.read_csv(io.StringIO(FILES[f"{name}.csv"]), index_col=0) for name in sets}
    with warnings.catch_warnings(action="ignore", category=cegn_dash.AnalysisWarning):
        return cegn_dash.run(frames, **dict(options))


def one_of(items, number):
    return items[number % len(items)]


def has(field):
    return precondition(lambda self: getattr(self.record, field))


class Steps(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.scratch = TemporaryDirectory()
        self.workspace = Workspace(Settings(data_dir=Path(self.scratch.name)))
        self.project = self.workspace.create(Record(name="A study"))
        self.files, self.texts, self.evidence = {"left.csv", "right.csv"}, set(), set()
        drop(self.project, {name: FILES[name] for name in sorted(self.files)})
        work(self.workspace, self.project, power=12, bootstraps=3, network_resamples=0)
        history.clear(self.project)

    def teardown(self):
        if hasattr(self, "scratch"):
            self.scratch.cleanup()

    @property
    def record(self):
        return self.project.read()

    @rule(name=st.sampled_from(["third.csv", "fourth.csv", "sheet.csv"]))
    def upload(self, name):
        drop(self.project, {name: FILES[name]})
        self.files.add(name)

    @has("unused_files")
    @rule(number=ANY)
    def use_a_file_again(self, number):
        use_again(self.project, one_of(self.record.unused_files, number).id)
        edits.refresh(self.project)

    @rule(options=st.sampled_from(CHANGES))
    def change(self, options):
        edits.set_options(self.project, options)

    @rule()
    def cut_many_times(self):
        for size in range(15, 26):
            edits.set_options(self.project, {"min_module_size": size})

    @rule()
    def run(self):
        work(self.workspace, self.project)
        assert self.record.up_to_date

    @rule()
    def cancel_a_run(self):
        job = jobs.submit(self.project, "run")
        jobs.cancel(self.project)
        jobs.work(self.project, job.id, self.workspace.queue)

    @rule(cancelled=st.booleans())
    def resample(self, cancelled):
        with pytest.MonkeyPatch.context() as patch:
            if cancelled:
                cancel_after(patch, self.project, 2)
            work(self.workspace, self.project, "resample")
        result, wanted = on_screen(self.project), self.record.setup.resampling
        if not cancelled and result.colors:
            assert result.parameters.resampling == wanted
        self.evidence |= {found.id for found in self.record.evidence if found.finished}

    @precondition(lambda self: on_screen(self.project).colors)
    @rule(number=ANY)
    def write(self, number):
        typed = draft(self.project, one_of(on_screen(self.project).colors, number), "text", "")
        self.texts.add(word := f"<{len(self.texts)}>")
        notes.write(self.project, typed.model_copy(update={"text": typed.base + word}))

    @has("history")
    @rule()
    def undo(self):
        undo(self.project)

    @has("undone")
    @rule()
    def redo(self):
        redo(self.project)

    @rule()
    def save(self):
        named_analyses.save(self.project, self.record.current.result, str(self.record.revision))

    @has("saved")
    @rule(number=ANY)
    def open(self, number):
        saved = one_of(self.record.saved, number)
        named_analyses.restore(self.project, saved.result)
        assert (self.record.current.result, self.record.up_to_date) == (saved.result, True)

    @rule()
    def go_back(self):
        named_analyses.go_back(self.project, self.record.current)
        assert self.record.up_to_date

    @has("evidence")
    @rule(number=ANY)
    def show_evidence(self, number):
        found = one_of(self.record.evidence, number)
        named_analyses.show_evidence(self.project, found.id)
        options = on_screen(self.project).parameters.resampling
        assert (options.bootstraps, options.seed) == (found.count, found.seed)

    @rule(without_cache=st.booleans(), without_history=st.booleans())
    def restart(self, without_cache, without_history):
        if without_history:
            history.clear(self.project)
        if without_cache:
            remove(self.workspace.folder / "cache")
        memory._CACHE.clear()
        self.workspace = Workspace(self.workspace.settings)
        self.project = self.workspace.project(self.project.id)

    @invariant()
    def nothing_is_lost(self):
        record = self.record
        offered = [*record.setup.files, *record.unused_files]
        on_disk = {file.name: self.project.file(file.sha256).read_text() for file in offered}
        assert on_disk == {name: FILES[name] for name in self.files}
        redoable = [note for step in record.undone for note in step.notes.values() if note]
        written = " ".join(n.text + str(n.other_versions) for n in [*record.notes, *redoable])
        assert all(word in written for word in self.texts)
        assert self.evidence <= {found.id for found in record.evidence if found.finished}
        for found in record.evidence:
            assert (self.project.evidence / found.file).exists()
            assert self.project.bare_result(found.analysis).colors

    @invariant()
    def the_screen_equals_a_fresh_run(self):
        record = self.record
        shown = ScreenContext(self.project, record, "modules", {}).result
        # Under the banner "Out of date", the settings are those that it offers to go back to.
        setup = record.setup if record.up_to_date else record.current.setup
        options = setup.options | shown.parameters.resampling.model_dump()
        sets = tuple(file.name.removesuffix(".csv") for file in setup.with_role("matrix"))
        expected = fresh(sets, tuple(sorted(options.items())))
        assert shown.assignment.equals(expected.assignment)
        pd.testing.assert_frame_equal(shown.eigengenes, expected.eigengenes, check_dtype=False)
        assert shown.evidence.keys() == expected.evidence.keys()
        for name, table in expected.evidence.items():
            pd.testing.assert_frame_equal(shown.evidence[name], table, check_dtype=False)


TestSteps = Steps.TestCase
TestSteps.settings = settings(
    max_examples=20, stateful_step_count=25, derandomize=True, deadline=None
)
