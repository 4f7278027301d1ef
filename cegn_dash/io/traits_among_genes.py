"""The traits that a matrix holds beside its genes: in rows under its header, or in columns."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from cegn_dash.io.families import template
from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.ids import folded

EDGE = 20
"""Traits are looked for this far from either end, and beyond for as long as they go on."""
TRAIT_NAMES = frozenset(
    "age sex gender batch weight bmi time dose group rin label class condition treatment".split()
)
_WORDLIKE = [
    re.compile(text) for text in (r"^[a-z]{3}", r"[\s(%]", r"[a-z]{3}(?<!orf)", r"[a-z]{6}")
]
_RARE = 0.02
_GENES_LOOKED_AT = 500


def trait_rows(names: Sequence[str], values: Floats, text: Flags) -> int:
    """Count the first rows (genes × samples) that describe the samples.

    They hold `text`, have a trait's name, or stand out from the genes by both name and values.
    """
    for at, name in enumerate(names[:EDGE]):
        if not (text[at] or folded(name) in TRAIT_NAMES):
            odd_name, odd_values = _strangers(names, values, [at])
            if not (odd_name[0] and odd_values[0]):
                return at
    return 0


def trait_columns(names: Sequence[str], values: Floats) -> list[int]:
    """Return the places near either end (genes × samples) that stand out by name or by values."""
    found: set[int] = set()
    for order in (range(len(names)), range(len(names))[::-1]):
        for start in range(0, len(names) // 3, EDGE):
            places = list(order[start : start + EDGE])
            odd = np.logical_or(*_strangers(names, values, places))
            found.update(np.compress(odd, places).tolist())
            if not odd[-1]:
                break
    return sorted(found)


def _strangers(names: Sequence[str], values: Floats, asked: list[int]) -> tuple[Flags, Flags]:
    """Tell which have a name, and which have values, of a kind that is rare among the genes."""
    third = len(names) // 3
    genes = list(range(third, len(names) - third, max(1, third // _GENES_LOOKED_AT)))
    if len(genes) < 10:
        return np.zeros(len(asked), bool), np.zeros(len(asked), bool)
    labels, own = [names[at] for at in asked + genes], values[asked + genes]
    [(usual, _)] = Counter(map(template, labels[len(asked) :])).most_common(1)
    by_name = [
        [template(label) != usual for label in labels],
        *([bool(sign.search(label)) for label in labels] for sign in _WORDLIKE),
    ]
    low, high = np.fmin.reduce(own, axis=1), np.fmax.reduce(own, axis=1)
    whole = ~(own % 1 > 0).any(axis=1)
    least, most = np.fmin.reduce(low[len(asked) :]), np.fmax.reduce(high[len(asked) :])
    # A few genes of a linear matrix dwarf the rest, so only logarithms can be out of range.
    beyond = (low > most + (most - least) / 2) & (most < 40)
    by_values = [whole & (low < high), ~whole, (low < 0) & (least >= 0), beyond]

    def rare(signs: Flags) -> Flags:
        seldom = signs[:, len(asked) :].mean(axis=1) < _RARE
        return np.asarray(signs[seldom, : len(asked)].any(axis=0))

    # Unlike a trait, a gene that is named out of the way has a number or is a probe set.
    worded = [bool(re.search(r"^\D*(?<!_[as]t)$|[a-z]{4}(?![A-Za-z])", name)) for name in labels]
    return rare(np.array(by_name) & worded), rare(np.array(by_values))
