"""The recognition of the species of some rows, and of the gene that each is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cegn_dash.annotation.species import KINDS, Species
from cegn_dash.model.arrays import Ints

_TRIED = 1500
_LEAST_SHARE = 0.5
_FEWEST = {"entrez": 100, "accession": 3, "symbol": 10}
_BLANK = pa.array(["", "0", "NA", "-", "---", "?", "nan"])
_MOST_PARTS = 3
_ENSEMBL = re.compile(r"ENS[A-Z]*G0")
_ENSEMBL_AND_NAME = re.compile(r"(ENS[A-Z]*G[\d.]+)[_: ](?!PAR_Y)")


class Reading(NamedTuple):
    """A column's ids as those of one species and kind, with the share of rows that they match."""

    species: Species
    column: str
    kind: str
    share: float
    cells: list[str]


def readings(
    annotation: pd.DataFrame, candidates: Sequence[Species], *, told: bool = False
) -> list[Reading]:
    """Return the columns that name the genes of the best-fitting species, best first.

    The ids are the column "". If the user has `told` the species, a few matches are enough.
    """
    found = []
    for column, cells in _columns(annotation):
        some = _keys(cells[:: max(1, len(cells) // _TRIED)])
        filled = some.filter(pc.invert(pc.is_in(some, _BLANK))).unique()
        # Few distinct values are categories, such as chromosomes.
        if len(filled) >= max(1, len(some) / 10):
            for species in candidates:
                fits = {kind: _fit(species, filled, kind, told=told) for kind in _FEWEST}
                kind = max(fits, key=fits.__getitem__)
                if fits[kind] >= (0.02 if told and kind != "entrez" else _LEAST_SHARE):
                    share = fits[kind] * len(filled) / len(some)
                    found.append(Reading(species, column, kind, share, cells))
    found.sort(key=lambda reading: -reading.share)
    own = [reading for reading in found if reading.species is found[0].species]
    by_ids = any(reading.column == "" and reading.kind == "accession" for reading in own)
    ensembl = {start[0] for name in annotation.index[:200] if (start := _ENSEMBL.match(name))}
    if (
        own
        and not (told or by_ids)
        and ensembl
        and not any(map(own[0].species.has_accessions_like, ensembl))
    ):
        return []  # A rat's symbols are a mouse's, but its Ensembl ids are not.
    # The ids decide where they can. Other columns only fill their gaps.
    return sorted(own, key=lambda reading: reading.column != "")


def genes_of(found: Sequence[Reading]) -> Ints:
    """Return each row's gene, or −1. An id that names several genes names none."""
    genes = np.full(len(found[0].cells), -1)
    for kinds in (KINDS[:-1], KINDS[-1:]):
        for reading in found:
            usable = [kind for kind in kinds if kind != "entrez" or reading.kind == "entrez"]
            for any_case in (False, True):
                left = np.flatnonzero(genes < 0)
                keys = _keys([reading.cells[at] for at in left])
                for kind in (
                    usable if len(left) and not (any_case and reading.kind == "entrez") else ()
                ):
                    match = reading.species.find(keys, kind, any_case=any_case)
                    match[np.asarray(pc.is_in(keys, _BLANK))] = -1
                    genes[left] = np.where(genes[left] < 0, match, genes[left])
    return genes


def _fit(species: Species, keys: pa.Array, kind: str, *, told: bool) -> float:
    """Return the share of some ids that are of a species, beyond what chance would match."""
    matched = species.find(keys, kind) >= 0
    share = float(matched.mean())
    if kind == "symbol" and share < _LEAST_SHARE:
        # Symbols in one letter case could be any species', so they count for less.
        loose = species.find(keys, kind, any_case=True) >= 0 if told or _one_case(keys) else matched
        matched, share = loose, max(share, 0.9 * float(loose.mean()))
    if matched.sum() < (1 if told else _FEWEST[kind]):
        return 0
    if kind == "entrez" and not told:  # Row numbers match as well as their neighbours do.
        numbers = [str(int(key) + 1) for key in keys.to_pylist() if key.isdecimal()]
        chance = float(np.mean(species.find(pa.array(numbers, pa.string()), kind) >= 0))
        return share if share - chance > (1 - chance) / 2 else 0
    return share


def _one_case(keys: pa.Array) -> bool:
    lower, upper = (pc.all(pc.equal(keys, case(keys))) for case in (pc.utf8_lower, pc.utf8_upper))
    return bool(lower.as_py() and not upper.as_py())  # Numbers have no case.


def _columns(annotation: pd.DataFrame) -> Iterator[tuple[str, list[str]]]:
    ids = [_ENSEMBL_AND_NAME.sub(r"\1|", name) for name in annotation.index.tolist()]
    parts = [name.split("|") for name in ids]
    for at in range(min(max(map(len, parts)), _MOST_PARTS)):
        yield "", [own[0] if len(own) == 1 else "".join(own[at : at + 1]) for own in parts]
    for name, cells in annotation.items():
        yield str(name), cells.tolist()


def _keys(cells: list[str]) -> pa.Array:
    """Return ids without an Ensembl version, or the .0 that a number gets in a data frame."""
    keys = pc.utf8_trim_whitespace(pa.array(cells, pa.string()))
    keys = pc.replace_substring_regex(keys, r"^(ENS[A-Z]*G\d+)\.\d+$", r"\1")
    return pc.replace_substring_regex(keys, r"^(\d+)\.0$", r"\1")
