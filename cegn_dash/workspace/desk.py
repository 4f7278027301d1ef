"""A project's files as read and prepared under one setup. Each step is remembered by its inputs."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from cegn_dash.cache import memoize
from cegn_dash.io.assignment import as_assignment
from cegn_dash.io.files import Source, open_table
from cegn_dash.io.matrix import as_matrix
from cegn_dash.io.sheet import as_sheet
from cegn_dash.io.table import Table
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.gene_sets import References
from cegn_dash.model.progress import Progress, ignore
from cegn_dash.model.reading import MatrixReading, SheetReading
from cegn_dash.model.study import Matrix, Prepared, Sheet, Study
from cegn_dash.pipeline.plan import Scan, scan_powers
from cegn_dash.pipeline.run import Material, analyse
from cegn_dash.pipeline.runner import NotStored, Runner, digest
from cegn_dash.prep.assemble import assemble
from cegn_dash.prep.prepare import prepare
from cegn_dash.prep.quality import Quality
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Setup, Upload
from cegn_dash.workspace.projects.project import Project, prepared_bytes


@dataclass(frozen=True)
class Desk:
    """Any method may raise `InputError`, whose message the page shows."""

    project: Project
    setup: Setup

    def table(self, file: Upload) -> Table:
        """Return a file's cells."""
        matrix = file.role == "matrix"
        part = file.reading.get("worksheet" if matrix else "samples_worksheet")
        source = Source(file.name, self.project.file(file.sha256))
        return memoize(
            ("table", source, part, matrix),
            lambda: open_table(source, part, sheet=not matrix),
            lambda table: sum(column.nbytes for column in table.columns),
        )

    def sheet(self, file: Upload) -> Sheet:
        """Return a file as a table of text."""
        column = SheetReading.pick(file.reading).samples_id_column
        key = ("sheet", self.project.folder, _identity(file))
        return memoize(key, lambda: as_sheet(self.table(file), column), lambda s: 60 * s.cells.size)

    def matrix(self, file: Upload) -> Matrix:
        """Return a file as an expression matrix."""
        sheets = self.setup.with_role("sheet")
        return memoize(
            ("matrix", self.project.folder, *map(_identity, [file, *sheets])),
            lambda: as_matrix(
                self.table(file), MatrixReading.pick(file.reading), [*map(self.sheet, sheets)]
            ),
            lambda matrix: 8 * matrix.values.size,
        )

    def study(self) -> Study:
        """Return all files, matched by id."""
        return memoize(
            ("study", self.project.folder, self.setup.study_key),
            self._assemble,
            lambda study: sum(8 * matrix.size for matrix in study.matrices.values()),
        )

    def prepared(self) -> Prepared:
        """Return the values to correlate."""
        return self.material().prepared

    def quality(self) -> dict[str, Quality]:
        """Return how each set's samples relate."""
        return self.material().quality

    def runner(self, progress: Progress = ignore, *, quick_only: bool = False) -> Runner:
        """Return a runner on the shared stage store."""
        return Runner(self.project.store, progress, quick_only)

    def scan(self, runner: Runner) -> Scan:
        """Scan the powers."""
        return scan_powers(self.material().inputs, self.setup.parameters, runner)

    def stored_scan(self) -> Scan | None:
        """Return the scan if it needs no costly work."""
        try:
            return self.scan(self.runner(quick_only=True))
        except NotStored:
            return None

    def analyse(self, runner: Runner) -> Result:
        """Find the modules."""
        given = {
            file.set_name: self.assignment(file) for file in self.setup.with_role("assignment")
        }
        references = References(self.project.collections(self.setup), given)
        return analyse(self.material(), self.setup.parameters, runner, references, self._inputs())

    def assignment(self, file: Upload) -> "pd.Series[str]":
        """Return a file as the modules of the network's genes."""
        key = ("assignment", self.project.folder, self.setup.prepared_key, _identity(file))
        return memoize(key, lambda: as_assignment(self.sheet(file), self.prepared().genes))

    def _assemble(self) -> Study:
        files, maps = self.setup.with_role("matrix"), self.setup.with_role("gene_map")
        names = [file.set_name for file in files]
        if not files:
            raise InputError("There is no expression matrix yet. Upload one on the Data screen.")
        if len(set(names)) < len(names):
            raise InputError(f"Two sets have the same name, among {listing(names)}. Rename one.")
        if len(maps) > 1:
            raise InputError("There is more than one gene map. Keep one.")
        return assemble(
            {file.set_name: self.matrix(file) for file in files},
            [self.sheet(file) for file in self.setup.with_role("sheet")],
            self.sheet(maps[0]) if maps else None,
            self.setup.assembly,
        )

    def material(self) -> Material:
        """Return the prepared values with what has been derived from them."""
        options = self.setup.parameters
        return memoize(
            ("prepared", self.project.folder, self.setup.prepared_key),
            lambda: Material.of(prepare(self.study(), options.preparation, options.traits)),
            lambda made: 2 * prepared_bytes(made.prepared),
        )

    def _inputs(self) -> dict[str, Any]:
        """Say what `cegn run` needs to read the same files from the folder of its config."""
        matrices, sheets = self.setup.with_role("matrix"), self.setup.with_role("sheet")
        inputs: dict[str, Any] = {
            "set": {file.set_name: file.name for file in matrices},
            "samples": [file.name for file in sheets],
            "sha256": {file.name: file.sha256 for file in self.setup.files},
            "gene_sets": [file.name for file in self.setup.with_role("gene_sets")],
            "assignment": {file.set_name: file.name for file in self.setup.with_role("assignment")},
            "gene_map": next((file.name for file in self.setup.with_role("gene_map")), None),
        }
        for file in [*matrices, *sheets]:
            group = MatrixReading if file.role == "matrix" else SheetReading
            for option in file.reading.keys() & group.model_fields.keys():
                owner = file.set_name if file.role == "matrix" else file.name
                inputs.setdefault(option, {})[owner] = file.reading[option]
        return inputs | self.setup.assembly.model_dump(exclude_defaults=True)


def _identity(file: Upload) -> str:
    return digest([file.name, file.sha256, file.role, sorted(file.reading.items())])
