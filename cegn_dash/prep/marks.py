"""The marks that stand for a missing value in a sample sheet. Some depend on their column."""

import re
from collections.abc import Collection

import numpy as np

from cegn_dash.model.arrays import Floats
from cegn_dash.model.ids import folded, words

_WRAPPING = "'\"[]()<>"
_UNKNOWN = re.compile(
    r"|n[/.]?a\.?|nan|nat|null|unk(nown)?|n\.d\.?|n/[dk]|missing|no_?data|-{2,}|[–—.]|\?+|#(n/a|[a-z/0]+[!?])"
    r"|not[_-]?(available|applicable|reported|recorded|provided|specified|stated|known|evaluated"
    r"|assessed|collected|measured|determined|tested|done|allowed_?to_?collect)"
)
_UNKNOWN_BESIDE_PAIR = {"-", "nd"}
"""Elsewhere these may mean no treatment, or normal diet."""
_PAIRS = [{"m", "f"}, {"male", "female"}, {"y", "n"}, {"yes", "no"}, {"alive", "dead"}]
_BRACKETED = re.compile(r"\[[^\W\d][^\d\]]{3,}\]")
_GENOTYPE_WORDS = {"genotype", "genotypes", "geno", "allele", "zygosity", "mutation", "strain"}
_GENOTYPE = re.compile(r"wt|wild.?type|het(ero.*)?|hom(o.*)?|flox.*|non.?null|present|[+-]/[+-]")

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_REPEATED = [digit * ones for digit in (6, 7, 8) for ones in (111.0, 1111.0)]
_CODES = np.array([*_NINES, *(-code for code in [*_NINES, *_REPEATED, 99.9, 999.9, 999.99])])
MAY_BE_CODE = re.compile(r"[-−]?(99|666|777|888)[\d.]*")
_APART = 5
"""A code is so many times as far from 0 as any value on its side."""


def text_marks(heading: str, values: Collection[str]) -> set[str]:
    """Return those of a column's distinct values that say in words or signs that it is unknown."""
    marks = {value for value in values if _UNKNOWN.fullmatch(folded(value).strip(_WRAPPING))}
    if {folded(value) for value in values if value not in marks} - _UNKNOWN_BESIDE_PAIR in _PAIRS:
        marks |= {value for value in values if folded(value) in _UNKNOWN_BESIDE_PAIR}
    others = [value for value in values if value not in marks]
    remarks = set(filter(_BRACKETED.fullmatch, others))  # As [Discrepancy] is among plain values.
    meant = {mark for mark in marks if _is_level(mark, heading, others)}
    return marks - meant | (remarks if len(remarks) < len(others) else set())


def _is_level(mark: str, heading: str, others: list[str]) -> bool:
    """Tell whether a mark belongs with the other values: null with wt and het, or -- with ++."""
    if mark == "--":
        return any(re.fullmatch(r"\+[+-]", other) for other in others)
    if mark.casefold() != "null" or (mark == "NULL" and any(map(str.islower, others))):
        return False  # A database writes NULL in capitals, whatever the case of the values.
    named = bool(others) and not _GENOTYPE_WORDS.isdisjoint(words(heading))
    named |= list(map(folded, others)) == ["positive"]
    return named or any(_GENOTYPE.fullmatch(folded(other)) for other in others)


def number_marks(numbers: Floats) -> list[float]:
    """Return the numbers such as -999 and 9999 that a column's other values show to be codes.

    A code lies far beyond them. A negative one may also be the only value well below 0.
    """
    coded = np.isin(numbers, _CODES)
    if not coded.any():
        return []
    others = np.unique(numbers[~coded & ~np.isnan(numbers)])
    reach = np.abs(others).max(initial=0)

    def is_mark(code: float) -> bool:
        if code > 0:  # 99 is an age or a percentage, except beside one-digit scores.
            return len(others) > 1 and code > _APART * reach and (code > 99 or reach < 10)
        unsigned = (others < 0).sum() <= len(others) / 20 and code < _APART * others.min(initial=0)
        return bool(unsigned or -code > _APART * reach)

    return list(filter(is_mark, np.unique(numbers[coded]).tolist()))
