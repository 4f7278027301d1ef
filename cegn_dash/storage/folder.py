"""A project's folder: its record, its files and its stored results."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from cegn_dash.cache import memoize
from cegn_dash.model.errors import InputError
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.resampling.run import evidence_key
from cegn_dash.results.result import Result
from cegn_dash.storage import results
from cegn_dash.storage.disk import write_text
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
        return Record.model_validate(content | {"format": FORMAT})

    def write(self, record: Record) -> None:
        """Replace the record."""
        write_text(self.folder / "project.json", record.model_dump_json())

    def file(self, sha256: str) -> Path:
        """Return where an upload is kept."""
        return self.folder / "files" / sha256

    def evidence(self, analysis: Analysis) -> Path:
        """Return where an analysis's evidence is kept."""
        return self.folder / "evidence" / analysis.evidence

    def reader(self, setup: Setup) -> Reader:
        """Return the reader of a setup's files."""
        return Reader(setup.input_files(self.file), self.cached)

    def result(self, analysis: Analysis) -> Result:
        """Return a stored result, with its gene sets and whatever evidence it has so far."""
        folder, evidence = self.folder / "results" / analysis.result, self.evidence(analysis)

        def load() -> Result:
            values = self.folder / "prepared" / results.prepared_of(folder)
            prepared = self._once(values, lambda: results.load_prepared(values), lambda p: p.nbytes)
            fit, parameters = results.load_fit(folder, prepared)
            reader = self.reader(analysis.setup)
            return Result(prepared, parameters, fit, reader.files, reader.collections())

        def size(result: Result) -> int:
            return result.prepared.nbytes

        result = self._once(folder, load, size)
        if not evidence.exists():
            return result
        version = folder, evidence, evidence.stat().st_mtime_ns
        return self._once(version, lambda: results.with_evidence(result, evidence), size)

    def add(self, record: Record, setup: Setup, result: Result) -> Analysis:
        """Store a result. It gets the evidence of any analysis in the record that it applies to."""
        values = self.folder / "prepared" / results.prepared_key(result.prepared)
        if not values.exists():
            results.stored_prepared(result.prepared).write(values)
        stored = results.stored_result(result)
        name, key = results.result_key(stored, setup), evidence_key(result)
        stored.write(self.folder / "results" / name)

        with_evidence = [other for other in record.analyses if self.evidence(other).exists()]
        for other in with_evidence:
            other.evidence_key = other.evidence_key or evidence_key(self.result(other))
        evidence = next(
            (other.evidence for other in with_evidence if other.evidence_key == key), key
        )
        return Analysis(result=name, evidence=evidence, evidence_key=key, setup=setup)

    def _once(
        self, key: Hashable, make: Callable[[], Value], size: Callable[[Value], int]
    ) -> Value:
        return memoize(key, make, size) if self.cached else make()
