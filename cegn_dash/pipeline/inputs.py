"""The one way from files to a result, for the dashboard, the command line and Python."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import pandas as pd

from cegn_dash.annotation.species import installed
from cegn_dash.cache import memoize
from cegn_dash.io.assignment import as_assignment
from cegn_dash.io.fasta import read_fasta
from cegn_dash.io.files import open_table
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.io.matrix import as_matrix
from cegn_dash.io.motifs import read_motifs
from cegn_dash.io.sheet import as_sheet
from cegn_dash.io.table import Table
from cegn_dash.model import motifs
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.ids import distinct
from cegn_dash.model.input_files import MOTIF_ROLES, STUDY_ROLES, InputFile, InputFiles
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.reading import MatrixReading, SheetReading
from cegn_dash.model.study import Matrix, Prepared, Sheet, Study
from cegn_dash.pipeline.motifs import HALF_GIVEN, MotifSearch
from cegn_dash.pipeline.plan import Scan, scan_powers, stage_inputs
from cegn_dash.pipeline.run import find_modules
from cegn_dash.pipeline.runner import Runner
from cegn_dash.prep.assemble import assemble, check_set_names
from cegn_dash.prep.prepare import prepare
from cegn_dash.results.result import Result

Value = TypeVar("Value")


@dataclass(frozen=True)
class Reader:
    """The steps from some files to their result. Any step may raise `InputError`."""

    files: InputFiles
    cached: bool = False
    """Whether steps are remembered between calls, which needs files that never change."""
    read_already: Study | None = None

    def table(self, file: InputFile) -> Table:
        """Return a file's cells."""
        matrix = file.role == "matrix"
        part = (
            MatrixReading.pick(file.reading).worksheet
            if matrix
            else SheetReading.pick(file.reading).samples_worksheet
        )
        column = MatrixReading.pick(file.reading).value_column if matrix else None
        return self._step(
            ("table", file.source, part, matrix, column),
            lambda: open_table(file.source, part, sheet=not matrix, column=column),
            lambda table: sum(column.nbytes for column in table.columns),
        )

    def sheet(self, file: InputFile) -> Sheet:
        """Return a file as a table of text."""
        return self._step(
            ("sheet", _identity(file)),
            lambda: as_sheet(self.table(file), SheetReading.pick(file.reading).samples_id_column),
            lambda sheet: 60 * sheet.cells.size,
        )

    def sheets(self) -> list[Sheet]:
        """Return the sample sheets."""
        return [self.sheet(file) for file in self.files.with_role("sheet")]

    def matrix(self, file: InputFile, sheets: Sequence[Sheet]) -> Matrix:
        """Return a file as an expression matrix. The sheets help to tell its samples."""
        return self._step(
            ("matrix", _identity(file), *map(_identity, self.files.with_role("sheet"))),
            lambda: as_matrix(self.table(file), MatrixReading.pick(file.reading), sheets),
            lambda matrix: 8 * matrix.values.size,
        )

    def study(self) -> Study:
        """Return the matrices and sheets, matched by id."""
        return self.read_already or self._step(
            ("study", self._study_identity),
            self._assemble,
            lambda study: sum(8 * matrix.size for matrix in study.matrices.values()),
        )

    def prepared(self, parameters: Parameters) -> Prepared:
        """Return the values to correlate."""
        options, traits = parameters.preparation, parameters.traits
        return self._step(
            ("prepared", self._study_identity, options, options.remove and repr(traits)),
            lambda: prepare(self.study(), options, traits),
            lambda prepared: 2 * prepared.nbytes,
        )

    def collections(self) -> tuple[Collection, ...]:
        """Return the gene sets, each collection under a name of its own."""
        sources = [file.source for file in self.files.with_role("gene_sets")]

        def read() -> tuple[Collection, ...]:
            found = [read_collection(source) for source in sources]
            names = distinct(collection.name for collection in found)
            return tuple(replace(c, name=name) for c, name in zip(found, names, strict=True))

        return self._step(
            ("collections", *sources), read, lambda found: sum(30 * len(c.gene) for c in found)
        )

    def assignment(self, file: InputFile, prepared: Prepared) -> "pd.Series[str]":
        """Return a file as the modules of the network's genes."""
        return self._step(
            ("assignment", _identity(file), prepared),
            lambda: as_assignment(self.sheet(file), prepared.genes),
            lambda _: prepared.nbytes,
        )

    def sequences(self, file: InputFile) -> list[motifs.Sequence]:
        """Return the records of a FASTA file."""
        return self._step(
            ("sequences", file.source),
            lambda: read_fasta(file.source),
            lambda records: sum(200 + len(record.bases) for record in records),
        )

    def motif_matrices(self, file: InputFile) -> list[motifs.Motif]:
        """Return the motifs of a file."""
        return self._step(
            ("motifs", file.source), lambda: read_motifs(file.source), lambda m: 1000 * len(m)
        )

    def motif_search(self, prepared: Prepared) -> MotifSearch | None:
        """Return the search for the motifs in the sequences, if there are both."""
        fasta, matrices = map(self.files.with_role, MOTIF_ROLES)
        if not (fasta and matrices):
            return None

        def plan() -> MotifSearch:
            sought = [motif for file in matrices for motif in self.motif_matrices(file)]
            records = [record for file in fasta for record in self.sequences(file)]
            return MotifSearch(records, sought, prepared)

        key = ("motif search", prepared, *map(_identity, fasta + matrices))
        return self._step(key, plan, lambda search: search.size + prepared.nbytes)

    def scan(self, parameters: Parameters, runner: Runner) -> Scan:
        """Return the scale-free fit of each power."""
        return scan_powers(stage_inputs(self.prepared(parameters)), parameters, runner)

    def result(self, parameters: Parameters, runner: Runner) -> Result:
        """Return the modules."""
        with runner.timed("prepare", "Reading and preparing"):
            prepared, collections = self.prepared(parameters), self.collections()
            earlier = self.files.with_role("assignment")
            assignments = {file.set_name: self.assignment(file, prepared) for file in earlier}
            if search := self.motif_search(prepared):
                search.check_ready(runner)
        fit, settled = find_modules(prepared, parameters, runner, assignments)
        if search:
            fit = search.added_to(fit, runner)
        elif self.files.with_role(*MOTIF_ROLES):
            fit = replace(fit, notices=(*fit.notices, HALF_GIVEN))
        return Result(prepared, settled, fit, self.files, collections)

    def _assemble(self) -> Study:
        matrices, maps = self.files.with_role("matrix"), self.files.with_role("gene_map")
        names, assembly = [file.set_name for file in matrices], self.files.assembly
        if not names:
            raise InputError("There is no expression matrix yet. Add one.")
        if len(set(names)) < len(names):
            raise InputError(f"Two sets have the same name, among {listing(names)}. Rename one.")
        if len(maps) > 1:
            raise InputError("There is more than one gene map. Keep one.")
        if assembly.split_by and len(names) > 1:
            raise InputError(
                f"`split_by` divides one matrix into sets, but there are {len(names)}."
            )
        check_set_names(names)
        sheets = self.sheets()
        read = {file.set_name: self.matrix(file, sheets) for file in matrices}
        study = assemble(read, sheets, self.sheet(maps[0]) if maps else None, assembly)
        own = tuple(self.files.with_role(*STUDY_ROLES))
        return replace(study, files=InputFiles(own, assembly))

    @property
    def _study_identity(self) -> Hashable:
        files = self.files.with_role(*STUDY_ROLES)
        return (
            *((_identity(file), file.set_name) for file in files),
            self.files.assembly,
            *installed(),
        )

    def _step(
        self, key: Hashable, make: Callable[[], Value], size: Callable[[Value], int]
    ) -> Value:
        return memoize(key, make, size) if self.cached else make()


def _identity(file: InputFile) -> Hashable:
    return file.source, file.role, repr(sorted(file.reading.items()))
