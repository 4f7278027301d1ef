"""The sorting of an archive's files into samples and strays.

The samples are the largest family of tables that have the same genes and the same columns.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from cegn_dash.io.file_names import content, is_paperwork, owner, sample_names, shape
from cegn_dash.io.measures import WIDEST, Layout, are_ids, is_unit, layout_of, without_sample_name
from cegn_dash.io.table import Table
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.ids import folded
from cegn_dash.model.keys import digest
from cegn_dash.model.notices import Notice

_NO_LAYOUT = Layout(0, {}, one_sample=False)
_LONGER = 20
"""A table that is this many times shorter than its neighbours is a summary of them."""


@dataclass(frozen=True, eq=False)
class Member:
    """A file of an archive: a table, one that cannot be read, or paperwork that was not opened."""

    path: str
    table: Table | None = None
    layout: Layout = _NO_LAYOUT
    genes: str = ""
    """A key of its genes in any order, if it is one sample's."""
    fault: str = ""
    start: str = ""
    """The first lines of a file that cannot be read."""

    def ids(self, rows: int | None = None) -> list[str]:
        """Return what the rows begin with."""
        if self.table:
            return self.table.text(self.layout.ids, rows)
        return re.findall(r'(?m)^"?([^\s,;"]+)', self.start)

    @property
    def rows(self) -> int:
        """The number of rows."""
        return self.table.rows if self.table else 0

    @property
    def header(self) -> list[str]:
        """The names of the columns."""
        return self.table.header if self.table else []


def describe(path: str, table: Table, column: str | None = None) -> Member:
    """Return a table as a member. One with the `column` that the user named is a sample's."""
    table = without_sample_name(table, path)
    layout = layout_of(table)
    named = column and folded(column) in map(folded, layout.values)
    ids = table.text(layout.ids) if layout.one_sample or named else []
    return Member(path, table, layout, digest(sorted(ids)) if are_ids(ids) else "")


@dataclass(frozen=True, eq=False)
class Family:
    """Files of one sample each, and how other files stand to them."""

    members: list[Member]

    @cached_property
    def names(self) -> list[str]:
        """The samples' names."""
        return sample_names([member.path for member in self.members])

    def accompanies(self, other: Member) -> bool:
        """Tell whether a file is a further one of these samples', such as a log or its isoforms."""
        if owner(other.path) in self._owners:
            return True
        starts = (other.path[: cut.start()] for cut in re.finditer(r"(?<=/)|[._A-Z-]", other.path))
        return any(start in self._owners for start in starts if start) and not (
            self.resembles(other) or self._lists_genes(other)
        )

    def resembles(self, other: Member) -> bool:
        """Tell whether a file may be one more sample, by its name or its content."""
        if is_paperwork(other.path) or self.is_merged_in(other):
            return False
        first = self.members[0]
        if shape(other.path) in self._shapes:
            return True
        if other.table:
            same_columns = other.header == first.header and other.layout == first.layout
            return same_columns or (other.layout.one_sample and self._lists_genes(other))
        same_type = PurePosixPath(other.path).suffix == PurePosixPath(first.path).suffix
        same_ending = content(other.path) == content(first.path)
        blank = not other.start.strip() or "\0" in other.start
        return self._lists_genes(other) or (
            same_type and same_ending and bool(blank or content(first.path))
        )

    def is_merged_in(self, other: Member) -> bool:
        """Tell whether a table has these samples as its columns."""
        return len(self.names) > 1 and set(self.names) <= set(other.header)

    def doubts(self, others: Sequence[Member]) -> list[Member]:
        """Return the strays that may stand for lost samples.

        They hold values of these genes, are unreadable files of the samples' type, or are the
        logs of a run that left no table.
        """
        usual = {_kind(other) for other in others if self.accompanies(other)}
        file_type = PurePosixPath(self.members[0].path).suffix
        return [
            other
            for other in others
            if not (self.accompanies(other) or self.is_merged_in(other))
            and (
                _kind(other) in usual
                or (other.fault and other.path.endswith(file_type))
                or (self._lists_genes(other) and (other.layout.values or len(other.header) > 20))
            )
        ]

    def _lists_genes(self, other: Member) -> bool:
        ids = other.ids(200)
        return 2 * sum(name.partition(".")[0] in self._genes for name in ids) > len(ids)

    @cached_property
    def _genes(self) -> set[str]:
        return {name.partition(".")[0] for name in self.members[0].ids()}

    @cached_property
    def _owners(self) -> set[str]:
        return {owner(member.path) for member in self.members}

    @cached_property
    def _shapes(self) -> set[str]:
        return {shape(member.path) for member in self.members}


def largest_family(members: Sequence[Member]) -> Family | None:
    """Return the family with most files. Of two for the same samples, genes beat transcripts."""
    singles = [member for member in members if member.genes]
    headings = Counter(name for member in singles for name in member.layout.values)
    families = defaultdict(list)
    for member in singles:
        # A heading that no other file has is the sample's name, as featureCounts writes it.
        columns = tuple(
            (name if headings[name] > 1 or is_unit(name) else "", at)
            for name, at in member.layout.values.items()
        )
        families[member.genes, columns, len(member.header)].append(member)
    if not families:
        return None
    most = max(map(len, families.values()))
    large = [files for files in families.values() if 2 * len(files) >= most]
    longest = max(files[0].rows for files in large)
    tables = [files for files in large if _LONGER * files[0].rows > longest]
    return Family(max(tables, key=lambda files: (len(files), -files[0].rows)))


def why_not_samples(members: Sequence[Member]) -> str:
    """Say what keeps files from being joined as one sample each."""
    tables = [member for member in members if not is_paperwork(member.path)]
    for member in tables:
        if member.fault:
            return member.fault
        if not are_ids(member.ids()):
            return f"'{member.path}' has no column of gene ids before its values."
        if not member.layout.values and len(member.header) <= WIDEST:
            return f"'{member.path}' has no column of values."
    if all(member.genes for member in tables):
        return "They differ in their genes or their columns."
    return "Not all have one column of values, or several under the same headings."


def passed_over(name: str, paths: Sequence[str]) -> list[Notice]:
    """Return the notice of files that were not used, if there are any."""
    message = f"{name}: passed over {counted(len(paths), 'file')}: {listing(paths, 8)}."
    return [Notice("files-passed-over", message)] if paths else []


def _kind(member: Member) -> str:
    return shape(PurePosixPath(member.path).name)
