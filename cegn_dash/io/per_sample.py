"""Files of one sample each, joined into one table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from cegn_dash.io.file_names import content, ending, names_a_unit, owner
from cegn_dash.io.file_names import sample_name as sample_name
from cegn_dash.io.measures import WhichColumn, are_ids, choose, is_about_genes, is_unit, layout_of
from cegn_dash.io.sample_files import Family, Member, largest_family, passed_over
from cegn_dash.io.table import Table
from cegn_dash.io.workbook_reader import WhichPart
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import words
from cegn_dash.model.limits import check_shape
from cegn_dash.model.notices import Notice


@dataclass(frozen=True, eq=False)
class JoinedTable(Table):
    """A table with one column from each sample's file."""

    value_columns: tuple[str, ...] = ()
    """The columns that `value_column` may name."""
    value_column: str = ""
    """The one that was taken."""


def count_column(table: Table) -> int | None:
    """Return the column of values if a table on its own is plainly that of a single sample."""
    layout = layout_of(table)
    if not layout.one_sample or (any(table.header) and not any(map(is_unit, layout.values))):
        return None
    try:
        return layout.values[choose(table.name, [table], layout.values, None)[0]]
    except WhichColumn:
        return None


def join_samples(name: str, members: Sequence[Member], column: str | None) -> JoinedTable | None:
    """Put the samples among some files side by side by gene id, or return None for other files."""
    family = largest_family(members)
    if family is None:
        _ask_if_columns_are_alike(name, members, column)
        return None
    taken = set(family.members)
    others = [member for member in members if member not in taken]
    strangers = [other for other in others if not family.accompanies(other)]
    if any(_outweighs(other, family) for other in strangers):
        _ask_if_columns_are_alike(name, strangers, column)
        return None
    if odd := [other for other in strangers if family.resembles(other)]:
        raise _misfit(name, odd, family.members[0])
    if len(taken) == 1:
        return None
    _check_one_file_each(name, [member.path for member in family.members])

    doubts = [other.path for other in family.doubts(others)]
    strays = dict.fromkeys(other.path for other in (*strangers, *others))
    notices = passed_over(name, [path for path in strays if path not in doubts])
    if doubts:
        message = f"{name}: no sample was read from {listing(doubts, 8)}."
        remedy = "Check that none is missing."
        notices.append(Notice("samples-passed-over", message, remedy, "warning"))
    return _side_by_side(name, family, column, notices)


def _side_by_side(
    name: str, family: Family, asked: str | None, notices: list[Notice]
) -> JoinedTable:
    first, tables = family.members[0], [m.table for m in family.members if m.table]
    genes, values = first.ids(), first.layout.values
    check_shape(name, len(genes), len(tables))
    chosen, reason = choose(name, tables, values, asked)
    rows = [_in_order(name, member, first, genes) for member in family.members]

    def column(at: int) -> list[pa.ChunkedArray]:
        return [
            table.columns[at] if order is None else table.columns[at].take(order)
            for table, order in zip(tables, rows, strict=True)
        ]

    shared = [
        at
        for at, heading in enumerate(first.header)
        if at > first.layout.ids and at not in values.values()
        if not is_about_genes(heading) or "id" in words(heading)
        if (cells := column(at))[0].null_count < len(genes) and all(map(cells[0].equals, cells))
    ]
    headed = any(first.header) and first.layout.values == family.members[1].layout.values
    which = f"the column '{chosen}'" if headed else f"column {values[chosen] + 1}"
    message = f"{name}: took {which} from each of {counted(len(tables), 'file')}"
    remedy = "Choose another with `value_column`." if len(values) > 1 and not asked else ""
    taken = Notice("value-column", f"{message}, as {reason}." if reason else f"{message}.", remedy)
    return JoinedTable(
        name,
        [_row_noun(first), *(first.header[at] for at in shared), *family.names],
        [
            pa.chunked_array([genes], pa.string()),
            *(tables[0].columns[at] for at in shared),
            *column(values[chosen]),
        ],
        samples=family.names,
        notices=(taken, *notices),
        value_columns=(*values,),
        value_column=chosen,
    )


def _in_order(name: str, member: Member, first: Member, genes: list[str]) -> pa.Array | None:
    """Return where a file has the first file's genes, or None if they are in the same order."""
    ids = member.ids()
    if ids == genes:
        return None
    row_of = {gene: row for row, gene in enumerate(ids)}
    if len(row_of) < len(ids):
        raise InputError(
            f"{name}: '{member.path}' and '{first.path}' repeat gene ids and differ in order, "
            "so their rows cannot be paired. Give each row an id of its own."
        )
    return pa.array([row_of[gene] for gene in genes])


def _row_noun(member: Member) -> str:
    """Return what the rows are. An effective length is a transcript's, unless genes are named."""
    ids = words(member.header[member.layout.ids])
    effective = any({"eff", "effective"} & set(words(heading)) for heading in member.header)
    of_genes = "gene" in ids or "gene" in content(member.path)
    return "transcript" if "transcript" in ids or (effective and not of_genes) else "gene"


def _outweighs(other: Member, family: Family) -> bool:
    """Tell whether a table has more values than all the samples, and so may be the one meant."""
    width = len(other.layout.values) if other.layout.values else len(other.header) - 20
    larger = other.rows * width > family.members[0].rows * len(family.members)
    return larger and not (other.genes or family.is_merged_in(other) or family.resembles(other))


def _misfit(name: str, odd: list[Member], sample: Member) -> InputError:
    other = odd[0]
    pair = f"{name}: '{other.path}' and '{sample.path}'"
    if other.fault:
        cause = f"{other.fault} It seems to be a sample's file. Put a sound copy in its place"
    elif sorted(other.ids()) == sorted(sample.ids()):
        cause = f"{pair} have different columns. Write all samples' files in one way"
    else:
        cause = (
            f"{pair} list different genes, in {other.rows:,} and {sample.rows:,} rows. Count all "
            "samples against one annotation, and check that no file is cut short"
        )
    return InputError(f"{cause}, or remove {listing(member.path for member in odd)}.")


def _check_one_file_each(name: str, paths: list[str]) -> None:
    """Ask which files are meant, if the samples have one for each of several units."""
    kinds = {content(path): f"*{ending(path)}" for path in paths}
    twice = len(set(map(owner, paths))) < len(paths)
    if len(kinds) > 1 and (twice or any(map(names_a_unit, paths))):
        raise WhichPart(name, sorted(kinds.values()), "worksheet")


def _ask_if_columns_are_alike(name: str, members: Sequence[Member], asked: str | None) -> None:
    """Ask what tables with the same columns are: matrices, or samples of an unknown tool."""
    alike = defaultdict(list)
    for member in members:
        if member.layout.values and are_ids(member.ids()):
            alike[*member.header].append(member)
    if len(files := max(alike.values(), key=len, default=[])) > 1:
        columns, paths = list(files[0].layout.values), [m.path for m in members if m.table]
        lacking = f"`value_column` names '{asked}', which they lack. " if asked else ""
        raise WhichColumn(
            f"{name} holds several tables: {listing(paths)}. {lacking}Choose one with `worksheet`, "
            f"or, if each is one sample, set `value_column` to one of {listing(columns, 12)}.",
            columns,
            paths,
        )
