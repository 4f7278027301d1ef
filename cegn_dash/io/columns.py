"""The choice of a matrix's sample columns. The others are annotation."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby

import numpy as np

from cegn_dash.io.families import (
    FEWEST,
    Family,
    common_start,
    numbered,
    parallel,
    pattern_for,
    qualified,
    template,
)
from cegn_dash.io.likeness import (
    alike,
    derived,
    different_measures,
    repeat_each_other,
    spread_or_extreme,
)
from cegn_dash.io.numbers import Numbers
from cegn_dash.io.table import Table
from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import words

_ANNOTATION = re.compile(
    r"length|position|chromosom|entrez|locus|strand|biotype|[pq]\W?_?val|p\W?adj|^fdr$|fold\W?change"
    r"|log2?\W?fc|lfcse|basemean|aveexpr|^logcpm$|gene\W?_?id|^(row\W?_?)?(total|sum|mean|average|median|sd)s?$",
    re.I,
)
_ANNOTATION_WORDS = frozenset(
    "id ids chr chrom start end stop gc pos loc location width size len var index row rank score "
    "taxon exons band stat statistic".split()
)
_SUMMARY_WORDS = frozenset("total sum mean average avg median variance stdev sem".split())
_GENES_LOOKED_AT, _MOST_OFFERS, _MOST_SUMMARIES = 400, 8, 20


class WhichColumns(InputError):  # noqa: N818
    """The error that asks the user which columns are the samples, and offers families of them."""

    def __init__(self, table: Table, reason: str, families: list[Family], *, sheet: bool) -> None:
        self.families = {
            pattern_for(family, table.header): family
            for family in families[:_MOST_OFFERS]
            if len(family) >= FEWEST
        }
        offers = ", ".join(f"'{text}' ({len(names)})" for text, names in self.families.items())
        super().__init__(
            f"{table.name}: it is unclear which columns are samples, as {reason}. Name them with "
            f"`sample_columns`{f', for instance {offers}' if offers else ''}"
            f"{'' if sheet else ', or add a sample sheet that lists them'}."
        )


def is_text(column: Numbers) -> bool:
    """Tell whether a column holds more words than numbers."""
    return bool(column.unreadable.sum() > np.isfinite(column.values).sum())


def find_samples(
    table: Table,
    numbers: Sequence[Numbers],
    id_column: int,
    listed: Collection[int],
    *,
    sheet: bool,
) -> list[int]:
    """Return the sample columns, given those that a `sheet` lists.

    Those are samples whatever else speaks against it. Any other column must look like them, and
    without them, whatever is in doubt is a question.
    """
    header = table.header
    texts = {at for at, column in enumerate(numbers) if is_text(column)}
    numeric = [
        at
        for at, column in enumerate(numbers)
        if at != id_column
        and (at in listed or at not in texts)
        and (header[at] or (at > id_column and _has_numbers(column)))  # Not empty, nor row numbers.
    ]
    if not any(header):
        return numeric
    step = max(1, table.rows // _GENES_LOOKED_AT)
    columns = _Columns(header, {at: numbers[at].values[::step] for at in numeric}, set(listed))
    if measures := columns.measures():
        if not listed:
            reason = "the file holds more than one measure of each"
            taken = {name for family in measures for name in family}
            rest = numbered([header[at] for at in numeric if header[at] not in taken])
            raise WhichColumns(table, reason, measures + rest, sheet=sheet)
        columns = columns.without_unlisted(measures)
    samples, unclear = columns.judged()
    if unclear or not samples:
        names, doubtful = [header[at] for at in samples], [header[at] for at in unclear]
        reason = f"{listing(doubtful)} could be samples or annotation"
        reason = reason if unclear else "no column of numbers looks like one"
        offers = [names, doubtful, *numbered([header[at] for at in numeric])]
        raise WhichColumns(table, reason, offers, sheet=sheet)
    # A sample that is mostly "Filtered" must meet the error for such cells, not pass as annotation.
    usual = {template(header[at]) for at in samples}
    spoilt = (at for at in texts - {id_column} if template(header[at]) in usual)
    return sorted({*samples, *(at for at in spoilt if _has_numbers(numbers[at]))})


@dataclass(frozen=True)
class _Columns:
    """A table's columns of numbers, with the values of some of its genes."""

    header: list[str]
    values: dict[int, Floats]
    listed: set[int]

    def block(self, columns: Iterable[int]) -> Floats:
        return np.array([self.values[at] for at in columns])

    @cached_property
    def _place(self) -> dict[str, int]:
        return {self.header[at]: at for at in self.values}

    def _block_of(self, family: Iterable[str]) -> Floats:
        return self.block(self._place[name] for name in family)

    def measures(self) -> list[Family]:
        """Return families that hold unlike values or repeat each other, if there are any.

        Of several such splits, one whose families are each of one kind is preferred.
        """
        names, place = list(self._place), self._place.__getitem__
        unnamed = [name for name in names if not _ANNOTATION.search(name)]
        ways, half = parallel(names)[:_MOST_OFFERS], len(unnamed) // 2
        halves = [[unnamed[:half], unnamed[half:]]] * (0 < 2 * half == len(unnamed))
        found = [way for way in [*ways, self._kinds(unnamed), *halves] if self._several(way)]
        pure = (way for way in found if not any(self._several(_large(own)) for own in way))
        way = next(chain(pure, found), [])
        return sorted((sorted(own, key=place) for own in way), key=lambda own: place(own[0]))

    def _kinds(self, names: list[str]) -> list[Family]:
        """Join the numbered families whose values are of one kind."""
        kinds: list[Family] = []
        for family in _large(names):
            for kind in kinds:
                if not different_measures(self._block_of(kind), self._block_of(family)):
                    kind.extend(family)
                    break
            else:
                kinds.append(family)
        return kinds

    def _several(self, way: list[Family]) -> bool:
        """Tell whether some family is another measure than the first."""
        for family in way[1:]:
            blocks = self._block_of(way[0]), self._block_of(family)
            if different_measures(*blocks) or (
                len(family) == len(way[0])
                and repeat_each_other(*blocks, named_so=qualified(way[0], family))
            ):
                return True
        return False

    def without_unlisted(self, measures: list[Family]) -> "_Columns":
        """Leave out the families of which the sheet lists no column."""
        listed = {self.header[at] for at in self.listed}
        gone = {name for family in measures if listed.isdisjoint(family) for name in family}
        left = {at: values for at, values in self.values.items() if self.header[at] not in gone}
        return replace(self, values=left)

    def judged(self) -> tuple[list[int], list[int]]:
        """Return the samples, and the columns that could be samples or annotation."""
        shapes = {at: template(self.header[at]) for at in self.values}
        relatives = Counter(shapes.values())
        kin = {at for at, shape in shapes.items() if relatives[shape] > 1}
        named = {at for at in self.values if _ANNOTATION.search(self.header[at])}
        labels = {at: set(words(self.header[at])) for at in self.values}
        # GC1 and GC2 are samples and GC is not, but mean_day1 and locus_c_1 may be either.
        suspect = {at for at in self.values if labels[at] & _ANNOTATION_WORDS} - kin
        suspect |= named | {at for at in self.values if labels[at] & _SUMMARY_WORDS}
        if suspect >= kin and not self.values.keys() - suspect:
            suspect -= kin
        model = [
            at for at in self.values if (at in self.listed if self.listed else at not in suspect)
        ]
        if not model:
            return [], []
        like = alike(self.block(self.values), np.isin(list(self.values), model))
        sound = {at for at, passes in zip(self.values, like, strict=True) if passes}
        suspect |= self._summaries(shapes, sound)
        if self.listed and 2 * len(self.listed & kin) > len(self.listed):
            suspect |= self.values.keys() - kin - self.listed
        usual = {shapes[at] for at in model if at in sound and at not in suspect}
        samples, unclear = [], []
        beside = _beside_annotation(list(self.values), named, sound - suspect)
        # A word such as "avg" does not make annotation of as many columns as there are samples.
        rivals = (suspect & kin) - named
        rivals = rivals if len(rivals) >= len(sound - suspect) else set()
        for at, values in self.values.items():
            if at in self.listed or shapes[at] in usual or (at in sound and at not in suspect):
                samples.append(at)
            elif self.listed or np.isnan(values).all() or (at in named and at not in kin):
                continue
            elif at in sound or at in rivals or not (at in suspect or at in beside):
                unclear.append(at)
        return samples, unclear

    def _summaries(self, shapes: dict[int, str], sound: set[int]) -> set[int]:
        """Return the columns of rare names that summarise others: averages, spreads, extremes."""
        relatives, found = Counter(shapes.values()), set[int]()
        most = max(relatives.values())
        known = [at for at in sorted(sound) if relatives[shapes[at]] > 1 or most == 1]
        rare = [at for at in sorted(sound - self.listed) if relatives[shapes[at]] < max(most, 2)]
        for at in {*rare[:_MOST_SUMMARIES], *rare[-_MOST_SUMMARIES:]}:
            name, own = self.header[at], self.block([at])
            others = [k for k in known if shapes[k] != shapes[at]]
            others.sort(key=lambda k: -len(common_start([name, self.header[k]])))
            if others and derived(own, self.block(others[: own.size // 4]))[0]:
                found.add(at)
            commoner = [self.header[k] for k in others if relatives[shapes[k]] >= min(most, FEWEST)]
            if any(spread_or_extreme(own[0], self._block_of(g)) for g in _groups(name, commoner)):
                found.add(at)
        return found


def _large(names: list[str]) -> list[Family]:
    return [family for family in numbered(names) if len(family) >= FEWEST][:_MOST_OFFERS]


def _groups(name: str, others: list[str]) -> set[tuple[str, ...]]:
    """Return what a column may summarise: all others, a family, or those nearest to its name."""
    start = max((common_start([name, other]) for other in others), key=len, default="")
    nearest = [other for other in others if other.startswith(start)]
    groups = (others, *_large(others), *_large(nearest), nearest)
    return {tuple(group) for group in groups if len(group) > 1}


def _beside_annotation(columns: list[int], named: set[int], samples: set[int]) -> set[int]:
    """Return the columns that stand in one block with several that are named as annotation."""
    blocks = (set(block) for _, block in groupby(columns, samples.__contains__))
    return {at for block in blocks if len(block & named) > 1 for at in block}


def _has_numbers(column: Numbers) -> bool:
    return not np.isnan(column.values).all()
