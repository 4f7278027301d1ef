"""The traits that a matrix holds beside its genes: in rows under its header, or in columns."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from cegn_dash.annotation.species import installed
from cegn_dash.io.families import template
from cegn_dash.model.arrays import Flags, Floats, Ints
from cegn_dash.model.ids import folded, words
from cegn_dash.model.thresholds import LARGEST_LOG

EDGE = 20
"""Traits are looked for this far from either end, and beyond for as long as they go on."""
TRAIT_NAMES = frozenset(
    "age sex gender batch weight bmi time dose group rin label class condition treatment".split()
)
_WORDLIKE = [
    re.compile(text) for text in (r"^[a-z]{3}", r"[\s(%]", r"[a-z]{3}(?<!orf)", r"[a-z]{6}")
]
_RARE, _MOST = 0.02, 0.8
_FEWEST, _GENES_LOOKED_AT = 10, 500
_FOLLOWS, _CHANCE = 0.3, 0.05
"""The median gene's least correlation with depth, and the level of the test against it."""
_GAP = 2
"""So many columns in a row may look like genes inside a block of traits."""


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


class TraitColumns(NamedTuple):
    """The places of the traits among columns of numbers, and of the columns that may be either."""

    traits: set[int]
    doubtful: set[int]


class _Signs(NamedTuple):
    """What speaks for a trait, or against, in each column near an end."""

    symbol: Flags
    odd_name: Flags
    odd_values: Flags
    named: Flags


def trait_columns(names: Sequence[str], values: Floats, named: Flags) -> TraitColumns:
    """Find the block of traits at either end (genes × samples). Those `named` are known to be.

    A block needs a column that its values or a trait's name give away. Odd names only extend it.
    """
    found = TraitColumns(set(np.flatnonzero(named).tolist()), set())
    genes = _middle(len(names))
    if len(genes) < _FEWEST:
        return found
    reach = min(len(names) // 3, _GENES_LOOKED_AT)
    for order in (range(len(names)), range(len(names))[::-1]):
        places = list(order[:reach])
        signs = _signs(names, values, places, named[places])
        sure, odd = _block(signs)
        taken = sure or (odd and _ignore_depth(values[places[:odd]], values[genes]))
        found.traits.update(places[:odd] if taken else ())
        plain = signs.named | (signs.odd_values & ~signs.symbol)
        plain[:sure] |= signs.odd_name[:sure]
        doubtful = ~plain
        doubtful[odd:] = (signs.odd_name & signs.odd_values & ~signs.named)[odd:]
        doubtful[max(odd, EDGE) :] = False
        found.doubtful.update(np.compress(doubtful, places).tolist())
    return found


def _block(signs: _Signs) -> tuple[int, int]:
    """Count the columns up to the last that is surely a trait, and up to the last odd name."""
    sure = odd = 0
    for at, (symbol, odd_name, odd_values, named) in enumerate(zip(*signs, strict=True)):
        if at - odd > _GAP:
            break
        if named or (odd_values and (at == odd or not symbol)):
            sure = odd = at + 1
        elif odd_name and at == odd:
            odd = at + 1
    return sure, odd


def _signs(names: Sequence[str], values: Floats, asked: list[int], named: Flags) -> _Signs:
    genes, count = _middle(len(names)), len(asked)
    labels, own = [names[at] for at in asked + genes], values[asked]
    odd_name, odd_values = _strangers(names, values, asked)
    symbol, alias = _known(labels, "symbol"), _known(labels, "alias")
    if symbol[count:].mean() > _MOST:
        numbered = np.array([bool(re.search(r"\d\d", label)) for label in labels])
        odd_name |= (_worded(labels) | ~(alias | numbered))[:count]
    symbol = symbol[:count]
    odd_name &= ~symbol

    decimals, usual = _decimals(own), _decimals(values[genes])
    if len(usual := usual[usual >= 0]):
        coarse = (decimals >= 0) & ((usual <= decimals[:, None]).mean(axis=1) < _RARE)
        # Where significant digits are fixed instead, the strongest genes have fewest decimals.
        odd_values |= coarse & (odd_name | (np.mean(usual == np.median(usual)) > _MOST))
    # The few values of a gene that is barely seen say nothing of their grain.
    faint = (own == 0).mean(axis=1) >= 0.5
    odd_values &= ~(faint & symbol)
    worded = np.array([bool(TRAIT_NAMES.intersection(words(name))) for name in labels[:count]])
    return _Signs(symbol, odd_name, odd_values, named | (worded & odd_name))


def _known(names: list[str], kind: str) -> Flags:
    """Tell which names are ids of one kind in any installed species."""
    keys, known = pa.array(names, pa.string()), np.zeros(len(names), bool)
    for species in installed():
        known |= species.find(keys, kind) >= 0
    return known


def _decimals(values: Floats) -> Ints:
    """Count the decimals that each row needs, or give −1 if it has too few values to tell."""
    needs = [(np.abs(values - values.round(count)) > 1e-9).any(axis=1) for count in range(6)]
    distinct = (np.diff(np.sort(values, axis=1), axis=1) > 0).sum(axis=1) + 1
    return np.where(distinct > 3, np.sum(needs, axis=0), -1)


def _ignore_depth(block: Floats, genes: Floats) -> bool:
    """Tell whether a block is unmoved by the samples' depth, which the genes follow."""
    from scipy.special import chdtrc

    ranks = pd.DataFrame(np.vstack([block, genes])).rank(axis=1, pct=True)
    ranks = ranks.sub(ranks.mean(axis=1), axis=0).fillna(0)
    depth = ranks[len(block) :].mean()
    fit = (ranks @ depth) / np.sqrt((ranks**2).sum(axis=1) * (depth**2).sum())
    own, usual = fit[: len(block)].dropna(), fit[len(block) :].dropna()
    if own.empty or not usual.median() > _FOLLOWS:
        return False
    # Among the genes, a gene's own rank is uniform, so Fisher's method joins those of a block.
    shares = (np.searchsorted(np.sort(usual), own) + 1) / (len(usual) + 1)
    return bool(chdtrc(2 * len(own), -2 * np.log(shares).sum()) < _CHANCE)


def _middle(count: int) -> list[int]:
    """Return places that are far from both ends, and so stand for the genes."""
    third = count // 3
    return list(range(third, count - third, max(1, third // _GENES_LOOKED_AT)))


def _worded(names: Sequence[str]) -> Flags:
    """Tell words from genes that are named out of the way, which have a number or are probes."""
    return np.array([bool(re.search(r"^\D*(?<!_[as]t)$|[a-z]{4}(?![A-Za-z])", n)) for n in names])


def _strangers(names: Sequence[str], values: Floats, asked: list[int]) -> tuple[Flags, Flags]:
    """Tell which have a name, and which have values, of a kind that is rare among the genes."""
    genes = _middle(len(names))
    if len(genes) < _FEWEST:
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
    beyond = (low > most + (most - least) / 2) & (most < LARGEST_LOG)
    by_values = [whole & (low < high), ~whole, (low < 0) & (least >= 0), beyond]

    def rare(signs: Flags) -> Flags:
        seldom = signs[:, len(asked) :].mean(axis=1) < _RARE
        return np.asarray(signs[seldom, : len(asked)].any(axis=0))

    return rare(np.array(by_name) & _worded(labels)), rare(np.array(by_values))
