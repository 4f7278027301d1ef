"""The column by which each sample sheet is joined to the samples, and each sample's id in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal

from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import folded, match_ids
from cegn_dash.model.study import Matrix, Sheet
from cegn_dash.prep.cells import is_numeric
from cegn_dash.prep.sample_names import SampleNames, are_barcodes
from cegn_dash.prep.sheet_rows import Rows, one_row_each
from cegn_dash.prep.subjects import names_subjects

Rule = Literal["spelling", "affixes", "sheet", "barcode", "user"]
Ids = dict[str, dict[str, str]]
"""For each matrix, the id that each of its matched samples has in a sheet."""
Given = Mapping[str, Sequence[str]]
"""The ids that the user gave to samples. A sample with none is to have no row."""
_Samples = Mapping[str, SampleNames]


@dataclass(frozen=True, eq=False)
class Join:
    """A sheet, and which of its rows each sample has."""

    sheet: Sheet
    column: str
    ids: Ids
    rule: Rule
    through: str = ""
    """The other sheet whose column gave the ids."""
    given: Mapping[str, str] = field(default_factory=dict)
    """The pairs that are the user's."""

    @cached_property
    def pairs(self) -> dict[str, str]:
        """The id of each matched sample, whatever its matrix."""
        return {sample: found for own in self.ids.values() for sample, found in own.items()}

    @cached_property
    def rows(self) -> Rows:
        """The sheet's row for each id in use."""
        used = {found for own in self.ids.values() for found in own.values()}
        return one_row_each(self.sheet, self.column, used)


def own_joins(matrices: Mapping[str, Matrix]) -> list[Join]:
    """Join the sheets that came inside the matrices' files."""
    found = (
        _by_spelling(matrix.sheet, {key: SampleNames(matrix.values.columns.tolist())})
        for key, matrix in matrices.items()
        if matrix.sheet
    )
    return [join for join in found if join]


def join_sheets(
    matrices: Mapping[str, Matrix], sheets: Sequence[Sheet], own: Sequence[Join], given: Given
) -> list[Join | None]:
    """Join each sheet by the surest rule that fits it, whatever the order of the sheets."""
    samples = {key: SampleNames(m.values.columns.tolist()) for key, m in matrices.items()}
    joins: dict[int, Join] = {}

    def join_by(rule: Callable[[Sheet], Join | None]) -> bool:
        before = len(joins)
        for at, sheet in enumerate(sheets):
            if at not in joins and (join := rule(sheet)):
                joins[at] = _corrected(join, samples, given)
        return len(joins) > before

    for rule in (_by_name, _by_barcode, partial(_by_user, given=given)):
        join_by(partial(rule, samples=samples))
        while join_by(lambda sheet: _through_others(sheet, [*own, *joins.values()])):
            pass
    return [joins.get(at) for at in range(len(sheets))]


def read_pairs(texts: Sequence[str], samples: Sequence[str]) -> tuple[Given, list[str]]:
    """Read texts such as SAMPLE=ID, and return with them those that name no sample."""
    known, strays = set(samples), []
    given: dict[str, list[str]] = {}
    for text in texts:
        if "=" not in text:
            raise InputError(f"`match_sample` takes SAMPLE=ID, but '{text}' has no = sign.")
        splits = ((text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "=")
        if pair := next((pair for pair in splits if pair[0].strip() in known), None):
            given.setdefault(pair[0].strip(), []).extend(filter(None, [pair[1].strip()]))
        else:
            strays.append(text)
    return given, strays


def _by_name(sheet: Sheet, samples: _Samples) -> Join | None:
    """Join by the samples' names: down a column, or else across the header."""
    if join := _by_spelling(sheet, samples) or _by_affixes(sheet, samples):
        return join
    header = sheet.cells.columns.tolist()
    listed = max(
        len(names.as_spelled(header) or names.without_affixes(header)) for names in samples.values()
    )
    if sheet.turned is None or listed < max(2, len(header) / 10):
        return None
    turned = sheet.turned()
    return _by_spelling(turned, samples) or _by_affixes(turned, samples)


def _by_spelling(sheet: Sheet, samples: _Samples) -> Join | None:
    found = _tried(sheet, samples, SampleNames.as_spelled)
    if (column := _fullest(sheet, found)) is None:
        return None
    cells = sheet.cells[column].tolist()
    if column not in cells and any(column in names.names for names in samples.values()):
        raise InputError(
            f"{sheet.name} begins with the sample '{column}'. Add a first row of column names."
        )
    # A matrix that no name fits may be another cohort, so it gets only rows that are left over.
    taken = {cell for own in found[column].values() for cell in own.values()}
    free = [cell for cell in cells if cell not in taken]
    ids = {
        key: own or samples[key].without_affixes(free) or samples[key].by_barcode(free)
        for key, own in found[column].items()
    }
    return Join(sheet, column, ids, "spelling")


def _by_affixes(sheet: Sheet, samples: _Samples) -> Join | None:
    return _finest(sheet, _tried(sheet, samples, SampleNames.without_affixes), "affixes")


def _by_barcode(sheet: Sheet, samples: _Samples) -> Join | None:
    return _finest(sheet, _tried(sheet, samples, SampleNames.by_barcode), "barcode")


def _by_user(sheet: Sheet, samples: _Samples, given: Given) -> Join | None:
    found = _tried(sheet, samples, lambda names, ids: _given_ids(names, given, set(ids)))
    column = _fullest(sheet, found)
    return None if column is None else Join(sheet, column, found[column], "user")


def _given_ids(names: SampleNames, given: Given, ids: set[str]) -> dict[str, str]:
    return {name: own for name in names.names for own in given.get(name, ()) if own in ids}


def _corrected(join: Join, samples: _Samples, given: Given) -> Join:
    """Put the user's pairs in place of the rules'."""
    cells, ids = set(join.sheet.cells[join.column]), {}
    pairs: dict[str, str] = {}
    for key, names in samples.items():
        pairs |= (own := _given_ids(names, given, cells))
        ruled = join.ids.get(key, {})
        ids[key] = {name: found for name, found in ruled.items() if given.get(name, True)} | own
    return replace(join, ids=ids, given=pairs)


def _tried(
    sheet: Sheet, samples: _Samples, rule: Callable[[SampleNames, Sequence[str]], dict[str, str]]
) -> dict[str, Ids]:
    """Return what a rule makes of each column in which it finds a sample."""
    found = {}
    for column in sheet.id_candidates(name for own in samples.values() for name in own.names):
        cells = sheet.cells[column].tolist()
        found[column] = {key: rule(names, cells) for key, names in samples.items()}
    return {column: ids for column, ids in found.items() if any(ids.values())}


def _fullest(sheet: Sheet, found: Mapping[str, Ids]) -> str | None:
    """Return the column that lists most samples, unless another gives them other rows."""
    counts = {column: sum(map(len, ids.values())) for column, ids in found.items()}
    # Row numbers can list more numbered samples than the real ids do, so a near rival counts too.
    best = [column for column in found if counts[column] >= 0.75 * max(counts.values())]
    best.sort(key=counts.__getitem__, reverse=True)
    rows: dict[tuple[str, str], int] = {}
    for column in best:
        row_of = {cell: row for row, cell in enumerate(sheet.cells[column])}
        own = (((key, s), row_of[c]) for key, ids in found[column].items() for s, c in ids.items())
        if any(rows.setdefault(sample, row) != row for sample, row in own):
            raise InputError(
                f"{sheet.name}: the columns {listing(best)} each list the samples, in different "
                "orders. Choose with `samples_id_column`."
            )
    return next(iter(best), None)


def _finest(sheet: Sheet, found: Mapping[str, Ids], rule: Rule) -> Join | None:
    """Join by the column whose ids are most of the names: a sample's rather than its patient's."""
    length = {
        column: max(len(cell) for own in ids.values() for cell in own.values())
        for column, ids in found.items()
    }
    longest = {column: found[column] for column in found if length[column] == max(length.values())}
    column = _fullest(sheet, longest)
    return None if column is None else Join(sheet, column, found[column], rule)


def _through_others(sheet: Sheet, joins: Sequence[Join]) -> Join | None:
    """Join by a column, such as a patient's id, whose values other sheets give to the samples."""
    names = [str(name) for name in sheet.cells.columns]
    keys = [sheet.id_column] if sheet.id_column else [*names[:1], *filter(names_subjects, names)]
    for column in dict.fromkeys(keys):
        cells = sheet.cells[column].tolist()
        ids: Ids = {}
        sources = []
        for join in joins:
            links = (own for own in join.rows.cells if _may_link(sheet, column, str(own)))
            for values in (join.rows.cells[link].to_dict() for link in links):
                found = match_ids(values.values(), cells)
                if len(found) >= max(2, min(len(set(values.values())), len(set(cells))) / 2):
                    sources.append(join.sheet.name)
                    for key, own in join.ids.items():
                        led = {s: found[values[c]] for s, c in own.items() if values[c] in found}
                        ids[key] = led | ids.get(key, {})
                    break
        if sources:
            return Join(sheet, column, ids, "sheet", sources[0])
    return None


def _may_link(sheet: Sheet, column: str, other: str) -> bool:
    """Tell whether two columns are about one thing. Numbers such as ages agree by chance."""
    cells, same_name = sheet.cells[column], folded(column) == folded(other)
    if names_subjects(column) and names_subjects(other):
        return same_name or not is_numeric(cells)
    if same_name and sheet.id_column:
        return True
    if same_name:
        return cells.is_unique and not is_numeric(cells)
    return are_barcodes(cells[:200].tolist()) and not cells[:1].str.match(r"[\d\W]+$").any()
