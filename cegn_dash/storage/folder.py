"""A project's folder: its record, its files and its stored results."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from cegn_dash.cache import memoize
from cegn_dash.model.errors import InputError
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.resampling.run import evidence_keys
from cegn_dash.results.result import Result, with_notes
from cegn_dash.storage import results
from cegn_dash.storage.disk import write_text
from cegn_dash.storage.evidence import shown_evidence, with_evidence
from cegn_dash.storage.migration import from_format_2
from cegn_dash.storage.schema import FORMAT, Analysis, Record, Setup

Value = TypeVar("Value")

PARTS = ("files", "prepared", "results", "evidence")
"""The folders that, with project.json, are the whole of a project."""


@dataclass(frozen=True)
class ProjectFolder:
    """A project on disk, whether a server's or one that is unpacked from an archive."""

    folder: Path
    cached: bool = field(default=True, kw_only=True)
    """Whether what is read from it is remembered between calls."""

    def read(self) -> Record:
        """Return the project as it is now."""
        content = json.loads((self.folder / "project.json").read_text("utf-8"))
        if content["format"] > FORMAT:
            raise InputError("This project was saved by a newer cegn-dash. Upgrade to open it.")
        if content["format"] < FORMAT:
            return from_format_2(content | {"format": FORMAT}, self.evidence)
        return Record.model_validate(content)

    def write(self, record: Record) -> None:
        """Replace the record. Every file of its setup is then among its files."""
        record.files = list({f.id: f for f in [*record.files, *record.setup.files]}.values())
        write_text(self.folder / "project.json", record.model_dump_json())

    def file(self, sha256: str) -> Path:
        """Return where an upload is kept."""
        return self.folder / "files" / sha256

    def reader(self, setup: Setup) -> Reader:
        """Return the reader of a setup's files."""
        return Reader(setup.input_files(self.file), self.cached)

    @property
    def evidence(self) -> Path:
        """The folder of the files of evidence."""
        return self.folder / "evidence"

    def result(self, analysis: Analysis, record: Record | None = None) -> Result:
        """Return a stored result, with the evidence and the notes that a record has for it."""
        return self.completed(self.bare_result(analysis), analysis, record or self.read())

    def bare_result(self, analysis: Analysis) -> Result:
        """Return a stored result with its gene sets alone."""
        folder = self.folder / "results" / analysis.result

        def load() -> Result:
            values = self.folder / "prepared" / results.prepared_of(folder)
            prepared = self._once(values, lambda: results.load_prepared(values), lambda p: p.nbytes)
            fit, parameters = results.load_fit(folder, prepared)
            # The setup of an earlier format names the transforms that were then automatic.
            parameters = parameters.changed(
                transform=analysis.setup.parameters.preparation.transform
            )
            reader = self.reader(analysis.setup)
            return Result(prepared, parameters, fit, reader.files, reader.collections())

        return self._once(folder, load, _size)

    def completed(self, bare: Result, analysis: Analysis, record: Record) -> Result:
        """Return an analysis's result with its evidence and its notes."""
        result = bare
        if shown := shown_evidence(record, analysis):
            version = bare, self.folder, *((found.id, found.count) for found in shown.values())
            result = self._once(version, lambda: with_evidence(bare, self.evidence, shown), _size)
        return with_notes(result, record.notes)

    def add(self, record: Record, setup: Setup, result: Result) -> Analysis:
        """Store a result, and return its analysis."""
        values = self.folder / "prepared" / results.prepared_key(result.prepared)
        if not values.exists():
            results.stored_prepared(result.prepared).write(values)
        stored = results.stored_result(result)
        name = results.result_key(stored, setup)
        stored.write(self.folder / "results" / name)
        self.complete_keys(record)
        return Analysis(result=name, evidence_keys=evidence_keys(result), setup=setup)

    def complete_keys(self, record: Record) -> None:
        """Give evidence of an earlier format the key by which new results find it."""
        for found in record.evidence:
            if found.keys == [found.file]:
                result = self.bare_result(found.analysis)
                found.keys += filter(None, [evidence_keys(result).get(found.kind)])
                found.sets = list(result.prepared.network_order)

    def in_use(self, record: Record, *more: Setup | Analysis) -> dict[str, set[str]]:
        """Return the names that a record and its history refer to, in each part but `prepared`."""
        steps = [*record.history, *record.undone]
        evidence = [*record.evidence, *(e for s in steps for e in s.evidence.values() if e)]
        analyses = [
            *record.analyses,
            *(found.analysis for found in evidence),
            *(a for step in steps for a in step.saved.values() if a),
            *(a for a in more if isinstance(a, Analysis)),
        ]
        setups = [record.setup, *(a.setup for a in analyses), *(s.setup for s in steps), *more]
        files = [
            *record.files,
            *(file for step in steps for file in step.files.values() if file),
            *(file for setup in setups if isinstance(setup, Setup) for file in setup.files),
        ]
        return {
            "files": {file.sha256 for file in files},
            "evidence": {found.file for found in evidence},
            "results": {analysis.result for analysis in analyses},
        }

    def prepared_in_use(self, keys: set[str]) -> set[str]:
        """Return the names of the prepared values of some results."""
        folders = (self.folder / "results" / key for key in keys)
        return {results.prepared_of(path) for path in folders if path.exists()}

    def _once(
        self, key: Hashable, make: Callable[[], Value], size: Callable[[Value], int]
    ) -> Value:
        return memoize(key, make, size) if self.cached else make()


def _size(result: Result) -> int:
    return result.prepared.nbytes
