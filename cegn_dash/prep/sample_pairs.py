"""The pairs of samples and ids as they stand, with proposals for the samples that have none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cegn_dash.model.study import Matrix, Sheet
from cegn_dash.prep.cells import is_numeric
from cegn_dash.prep.sheet_joins import Given, Join, join_sheets, own_joins, read_pairs
from cegn_dash.prep.similar_names import SimilarIds

_TRIED = 100
"""The samples by which the column of an unmatched sheet is chosen."""


class Offer(NamedTuple):
    """A column of ids, the samples that lack one of them, and the ids proposed for those."""

    sheet: Sheet
    column: str
    samples: list[str]
    proposed: dict[str, str]


@dataclass(frozen=True, eq=False)
class Pairing:
    """How the sample sheets meet the samples."""

    samples: list[str]
    sheets: Sequence[Sheet]
    joins: list[Join | None]
    """For each of the sheets, its join, or None if nothing matches it."""
    own: list[Join]
    """The joins of the sheets inside the matrices' files."""
    given: Given
    strays: list[str]
    """The user's texts that name no sample."""

    @cached_property
    def ids(self) -> dict[str, str]:
        """Each matched sample's id: the user's, or else that in the first sheet that has it."""
        joins = [join for join in reversed(self.joins) if join]
        joins.sort(key=lambda join: join.rule != "sheet")
        pairs = [join.pairs for join in joins] + [join.given for join in joins]
        return {sample: found for own in pairs for sample, found in own.items()}

    @cached_property
    def offers(self) -> list[Offer]:
        """What each sheet has for the samples that no rule matched, the fullest offer first."""
        offers = map(self._offer, self.sheets, self.joins)
        return sorted(filter(None, offers), key=lambda offer: -len(offer.proposed))

    @cached_property
    def lacking(self) -> set[str]:
        """The samples that still need a row."""
        return {sample for offer in self.offers for sample in offer.samples}

    @cached_property
    def proposed(self) -> dict[str, str]:
        """The id that is proposed for each sample that has a proposal."""
        return {s: found for offer in reversed(self.offers) for s, found in offer.proposed.items()}

    @cached_property
    def choices(self) -> list[str]:
        """The ids that a sample can be given."""
        columns = [offer.sheet.cells[offer.column] for offer in self.offers]
        columns += [join.sheet.cells[join.column] for join in self.joins if join]
        return list(dict.fromkeys(cell for cells in columns for cell in cells if cell))

    def _offer(self, sheet: Sheet, join: Join | None) -> Offer | None:
        if join and join.rule == "sheet":
            return None
        sheet = join.sheet if join else sheet
        by_rule = join is not None and join.rule != "user"
        # A sheet that a rule fits need not list the samples that another sheet does.
        settled = {*self.ids, *self._described} if by_rule else join.pairs if join else ()
        lacking = [s for s in self.samples if s not in settled and self.given.get(s, True)]
        column = join.column if join else _likest_column(sheet, lacking[:_TRIED])
        if not lacking or column is None:
            return None
        # The user may be giving one patient's row to several samples.
        used = {found for s, found in join.pairs.items() if s not in join.given} if join else set()
        free = SimilarIds(cell for cell in sheet.cells[column] if cell not in used)
        rivals = [*lacking, *join.given] if join else lacking
        found = free.proposals(rivals)
        proposed = {sample: found[sample][1] for sample in lacking if sample in found}
        return Offer(sheet, column, lacking, proposed)

    @cached_property
    def _described(self) -> set[str]:
        return {sample for join in self.own for sample in join.pairs}


def pair_samples(
    matrices: Mapping[str, Matrix], sheets: Sequence[Sheet], matched: Sequence[str] = ()
) -> Pairing:
    """Match samples with sheets by the rules, and by the user's texts SAMPLE=ID."""
    samples = list(dict.fromkeys(name for m in matrices.values() for name in m.values.columns))
    given, strays = read_pairs(matched, samples)
    own = own_joins(matrices)
    return Pairing(samples, sheets, join_sheets(matrices, sheets, own, given), own, given, strays)


def as_texts(pairs: Mapping[str, str]) -> list[str]:
    """Write pairs as `match_sample` takes them."""
    return [f"{sample}={found}" for sample, found in pairs.items()]


def _likest_column(sheet: Sheet, samples: Sequence[str]) -> str | None:
    """Return the column whose ids are most like some samples. Numbers are the last resort."""

    def likeness(column: str) -> tuple[bool, float, bool, int]:
        cells = sheet.cells[column]
        found, text = SimilarIds(cells).proposals(samples).values(), not is_numeric(cells)
        enough = len({name for _, name in found}) > min(len(samples), len(cells)) / 4
        return text and enough, enough * sum(score for score, _ in found), text, cells.nunique()

    return max(sheet.id_candidates(samples), key=likeness, default=None)
