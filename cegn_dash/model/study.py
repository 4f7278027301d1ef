"""Data on its way to a network: as read, put together, and prepared."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import pandas as pd

from cegn_dash.model.display import html_summary
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.gene_sets import KnownGenes
from cegn_dash.model.input_files import InputFiles
from cegn_dash.model.keys import digest
from cegn_dash.model.notices import Dropped, Notice

CONSENSUS = "consensus"
"""Stands where a set's name would in tables, so no set may have this name."""

_FRACTION = re.compile(r"[Xx-]?\d*\.\d+")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table about samples, all of it text, with "" where nothing is known."""

    name: str
    cells: pd.DataFrame
    id_column: str | None = None
    """The column of sample ids, if the user named it."""
    turned: "Callable[[], Sheet] | None" = None
    """Reads the table anew with its header as the first column, for samples that run across."""

    def id_candidates(self, ids: Iterable[str]) -> list[str]:
        """Return the columns that could list some ids.

        Matching is slow, and a wide sheet is mostly measurements, which only ids such as 1.2 fit.
        """
        if self.id_column:
            return [self.id_column]
        if any(map(_FRACTION.fullmatch, ids)):
            return list(self.cells.columns)
        return self._not_measured

    @cached_property
    def _not_measured(self) -> list[str]:
        return [
            str(name)
            for name, cells in self.cells.items()
            if 2 * sum(map(bool, map(_FRACTION.fullmatch, cells))) <= len(cells)
        ]


@dataclass(frozen=True, eq=False)
class Matrix:
    """An expression file as read."""

    name: str
    values: pd.DataFrame
    """Genes × samples, float64, NaN where missing. A gene id may repeat."""
    annotation: pd.DataFrame
    """The other columns as text, in the rows of `values`."""
    id_column: str
    genes_in: Literal["rows", "columns"] = "rows"
    sheet: Sheet | None = None
    """What the file itself says about its samples."""
    notices: tuple[Notice, ...] = ()
    species: str = "auto"
    """The species that the user named."""


class Samples(NamedTuple):
    """The columns of one matrix that form a set."""

    matrix: str
    ids: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Expression data as read: matrices and sample sheets, matched by id and divided into sets."""

    matrices: dict[str, pd.DataFrame]
    sheets: dict[str, pd.DataFrame]
    """For each matrix, what is known of each of its samples, as text."""
    sets: dict[str, Samples]
    annotation: pd.DataFrame
    split_by: str | None = None
    notices: tuple[Notice, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    network_order: tuple[str, ...] = ()
    """The order in which the sets enter the consensus, which reordering them does not change."""
    known: KnownGenes | None = None
    """What is known of its species' genes."""
    files: InputFiles = field(default_factory=InputFiles)
    """What it was read from."""
    key_as_read: str | None = None
    """Its `content_key` when it was handed to a user, who may edit its tables."""

    def content_key(self) -> str:
        """Return a hash of its tables and sets as they are now."""
        frames = [*self.matrices.values(), *self.sheets.values(), self.annotation]
        cells = [pd.util.hash_pandas_object(frame).to_numpy() for frame in frames]
        columns = [list(map(str, frame.columns)) for frame in frames]
        return digest([cells, columns, repr(self.sets), self.split_by])

    def __repr__(self) -> str:
        return f"<{self._heading}>"

    def _repr_html_(self) -> str:
        rows = [(name, len(self.matrices[key]), len(ids)) for name, (key, ids) in self.sets.items()]
        table = pd.DataFrame(rows, columns=["set", "genes", "samples"])
        return html_summary(self._heading, table, self.notices)

    @property
    def _heading(self) -> str:
        samples = counted(sum(len(found.ids) for found in self.sets.values()), "sample")
        return (
            f"Study: {counted(len(self.annotation), 'gene')} and {samples} in {listing(self.sets)}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """The values that are correlated: the same genes in every set, in one order."""

    sets: dict[str, pd.DataFrame]
    """Genes × samples."""
    others: dict[str, pd.DataFrame]
    """Each set's measured genes that are not in the network, prepared in the same way."""
    annotation: pd.DataFrame
    """Text about the network's genes, then about the others."""
    sheet: pd.DataFrame
    """Text, indexed by set and sample."""
    split_by: str | None = None
    """The column that divided one matrix into the sets, whose values are then comparable."""
    notices: tuple[Notice, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    network_order: tuple[str, ...] = ()
    """The order in which the sets enter the consensus, which reordering them does not change."""
    known: KnownGenes | None = None
    """Its species, with the terms of the network's genes as they were when it was prepared."""

    def __repr__(self) -> str:
        return f"<{self._heading}>"

    def _repr_html_(self) -> str:
        rows = [(name, *frame.shape) for name, frame in self.sets.items()]
        table = pd.DataFrame(rows, columns=["set", "genes", "samples"])
        return html_summary(self._heading, table, self.notices)

    @property
    def _heading(self) -> str:
        return f"Prepared: {self.size} in {listing(self.sets)}"

    @property
    def size(self) -> str:
        """The numbers of genes and samples, in words."""
        return f"{counted(len(self.genes), 'gene')} and {counted(len(self.sheet), 'sample')}"

    @property
    def nbytes(self) -> int:
        """About how much memory the values take."""
        return sum(8 * frame.size for frame in (*self.sets.values(), *self.others.values()))

    @property
    def genes(self) -> "pd.Index[str]":
        """The ids of the network's genes."""
        return next(iter(self.sets.values())).index

    @cached_property
    def symbols(self) -> "pd.Series[str]":
        """The annotation that names each gene best, or "" where there is none."""
        cells = symbols_in(self.annotation)
        return cells.where(cells != cells.index, "")

    def titles(self, genes: Iterable[str]) -> list[str]:
        """Return ids with their symbols beside them."""
        return [
            f"{s[:30]} ({g})" if s else str(g) for g, s in self.symbols.loc[list(genes)].items()
        ]

    def search(self, text: str) -> list[str]:
        """Return the genes whose id or symbol holds a text in any case, closest first."""
        wanted = text.strip().casefold()
        lengths = {
            str(gene): min(len(name) for name in (str(gene), symbol) if wanted in name.casefold())
            for gene, symbol in self.symbols.items()
            if wanted in str(gene).casefold() or wanted in symbol.casefold()
        }
        return sorted(lengths, key=lengths.__getitem__)

    def dropped_table(self) -> pd.DataFrame:
        """Return the genes and samples that were left out: kind, set, id, reason."""
        rows = [(d.kind, d.set, name, d.reason) for d in self.dropped for name in d.ids]
        return pd.DataFrame(rows, columns=["kind", "set", "id", "reason"])


def symbols_in(annotation: pd.DataFrame) -> "pd.Series[str]":
    """Return the column of an annotation that names genes best, with "" where it has no name."""
    for wanted in ("^symbol$", "symbol", "name", "description"):
        for column in annotation.columns:
            if re.search(wanted, column.lower()):
                cells = annotation[column]
                return cells.mask(cells.isin(["NA", "---", "0"]), "")
    return pd.Series("", annotation.index, dtype=object)
