"""The rows of sample sheets that belong to each matrix's samples."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import distinct, folded
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Matrix, Sheet
from cegn_dash.prep.sample_pairs import Pairing, as_texts, pair_samples
from cegn_dash.prep.sheet_joins import Join
from cegn_dash.prep.subjects import names_subjects

_MOST_PROPOSED = 24


class UnmatchedSheet(InputError):  # noqa: N818
    """The error for a sheet that no rule matches. `proposals` has texts for `match_sample`."""

    def __init__(self, cause: str, remedy: str, proposals: Sequence[str]) -> None:
        super().__init__(cause, remedy, proposals)
        self.cause, self.remedy, self.proposals = cause, remedy, list(proposals)

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def describe_samples(
    matrices: Mapping[str, Matrix], sheets: Sequence[Sheet], matched: Sequence[str] = ()
) -> tuple[dict[str, pd.DataFrame], list[Notice]]:
    """Return what all sheets say of each matrix's samples, and what stayed unmatched."""
    pairing = pair_samples(matrices, sheets, matched)
    if None in pairing.joins:
        raise _unmatched(pairing)
    joins = [*pairing.own, *filter(None, pairing.joins)]
    described = {key: pd.DataFrame(index=m.values.columns) for key, m in matrices.items()}
    notices: list[Notice] = []
    for join in joins:
        rows = _with_subjects(join)
        for key, ids in join.ids.items():
            own = rows.loc[list(ids.values())].set_axis(list(ids))
            own = own.reindex(described[key].index, fill_value="")
            described[key] = _combine(described[key], own, join.sheet.name)
        notices += [_matched(join), *join.rows.notices]
    for key, matrix in matrices.items() if sheets else ():
        covered = {sample for join in joins for sample in join.ids.get(key, ())}
        notices += _absent(matrix, covered, pairing)
    return described, [*notices, *_idle_pairs(pairing)]


def _with_subjects(join: Join) -> pd.DataFrame:
    """Return a join's rows. Ids that several samples share stay, as the samples' subjects."""
    rows = join.rows.cells
    if join.rule == "sheet" or len(set(join.pairs.values())) == len(join.pairs):
        return rows
    name = distinct([*rows.columns, join.column if names_subjects(join.column) else "subject"])[-1]
    return rows.assign(**{name: rows.index})


def _combine(known: pd.DataFrame, rows: pd.DataFrame, source: str) -> pd.DataFrame:
    """Add a sheet's columns to those already known.

    Columns of one name fill each other's gaps. If they disagree, both are kept.
    """
    columns = dict(known.items())
    spelled = {folded(name): name for name in known.columns}
    for label, cells in rows.items():
        name = spelled.get(folded(str(label)), str(label))
        if name not in columns:
            columns[name] = cells
        elif ((columns[name] != cells) & (columns[name] != "") & (cells != "")).any():
            columns[f"{label} ({source})"] = cells
        else:
            columns[name] = columns[name].where(cells == "", cells)
    return pd.DataFrame(columns, index=known.index, dtype=object)


def _matched(join: Join) -> Notice:
    sheet, count = join.sheet, len(join.pairs)
    message = f"{sheet.name}: matched {counted(count, 'sample')} by the column '{join.column}'"
    loose = [
        pair for pair in join.pairs.items() if pair[0] != pair[1] and pair[0] not in join.given
    ]
    if join.rule == "sheet":
        message += f", through {join.through}"
    elif loose:
        how = {"barcode": "by the start of the name", "affixes": "without what all names share"}
        message += (
            f", {len(loose):,} of them {how.get(join.rule, 'despite the spelling')}, such as "
            f"'{loose[0][0]}' with '{loose[0][1]}'"
        )
    if join.given:
        message += f", {len(join.given):,} of them as `match_sample` says"
    used = {"", *join.rows.cells.index}
    if unused := [cell for cell in sheet.cells[join.column] if cell not in used]:
        message += f". No matrix has its other {counted(len(unused), 'row')}: {listing(unused)}"
    return Notice("sheet-matched", f"{message}.")


def _absent(matrix: Matrix, covered: set[str], pairing: Pairing) -> Iterator[Notice]:
    """Point out the samples that have no row, unless the user has said that they have none."""
    names = matrix.values.columns
    if absent := [name for name in names if name not in covered and pairing.given.get(name, True)]:
        message = (
            f"{matrix.name}: no sample sheet lists {counted(len(absent), 'sample')} "
            f"({listing(absent, 10)}), so they have no traits."
        )
        texts = as_texts({s: pairing.proposed[s] for s in absent if s in pairing.proposed})
        remedy = _proposing(texts) if texts else "Check their spelling, or exclude them."
        yield Notice("samples-not-in-sheet", message, remedy, "warning")


def _idle_pairs(pairing: Pairing) -> Iterator[Notice]:
    used = {pair for join in pairing.joins if join for pair in join.given.items()}
    idle = [f"{s}={own}" for s, ids in pairing.given.items() for own in ids if (s, own) not in used]
    for texts, lack in ((pairing.strays, "matrix has the sample"), (idle, "id column has the id")):
        if texts:
            message = f"`match_sample` has no effect where no {lack}: {listing(texts)}."
            yield Notice("sample-pairs-idle", message, "Correct or remove those pairs.", "warning")


def _unmatched(pairing: Pairing) -> UnmatchedSheet:
    """Return the error for the unmatched sheet that comes closest to the samples."""
    sheets = [s for s, join in zip(pairing.sheets, pairing.joins, strict=True) if join is None]
    offer = next((offer for offer in pairing.offers if offer.sheet in sheets), None)
    sheet, like = offer.sheet if offer else sheets[0], listing(pairing.samples[:3])
    texts = as_texts(offer.proposed) if offer else []
    if sheet.id_column is None:
        cause = f"No column of {sheet.name} holds the ids of the samples, which are like {like}."
        remedy = "add a column with the samples' ids."
    else:
        cause = (
            f"The column '{sheet.id_column}' of {sheet.name} holds none of the samples' ids, "
            f"which are like {like}."
        )
        remedy = "choose another in `samples_id_column`."
    if pairing.given or pairing.strays:
        cause += " Nor does any pair in `match_sample` join a sample with a row of it."
    return UnmatchedSheet(cause, f"{_proposing(texts)} Or {remedy}", texts)


def _proposing(texts: Sequence[str]) -> str:
    if not texts:
        return "Give each sample an id from the sheet in `match_sample`, as SAMPLE=ID."
    shown = ", ".join(f"'{text}'" for text in texts[:_MOST_PROPOSED])
    more = f" and {len(texts) - _MOST_PROPOSED:,} more" * (len(texts) > _MOST_PROPOSED)
    return f"These names look alike: {shown}{more}. Give those that are right in `match_sample`."
