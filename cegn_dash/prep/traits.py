"""Coding of a sample sheet's columns as numbers that can be correlated."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import distinct, folded, match_ids, resolve, words
from cegn_dash.model.notices import Notice
from cegn_dash.prep.cells import (
    GROUPED,
    as_levels,
    as_numbers,
    is_numeric,
    natural_key,
    numbers_name_groups,
)

FEWEST_IN_GROUP = 5
MOST_LEVELS = 12
"""A column with more categories is tested only if the user asks."""

_ID_NAME = re.compile(
    r"(.* )?(id|ids|idx|barcode|accession)|(sample |mouse |animal |patient |subject |row )?"
    r"(number|no|nr|num|index|name)|column|x|sample|patient|subject|donor|animal|mouse|individual"
    r"|parents?|sampleid|patientid|subjectid|usubjid|title|file ?name|path"
)
_TEXT_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "description"}
_DATE_WORDS = {"date", "dob", "birthdate", "timestamp"}
_EVENT = re.compile(
    r"((day|time|first|last|sample|patient|[dr]na|tissue|blood|library|of|on|at) )*"
    r"(born|birth(day)?|do[ds]|died|death|(collect|sampl|diagnos|enrol|admi[st]|discharg|harvest|sacrific"
    r"|extract|receiv|sequenc|wean|operat|biops|visit)[a-z]*|surgery|contact|follow ?up|start|end)"
    r"( (on|at|day|dt|time))?"
)
_SERIAL_DAYS = 3654, 54789
"""The years 1910 to 2049, as a spreadsheet counts days."""
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([ T].*)?|\d\d?:\d\d(:\d\d)?"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    r"[-,. ]+\d\d?,?[ ]?\d{0,4}",
    re.I,
)
BASELINES = frozenset(
    "control ctrl ctl con wt wildtype normal healthy untreated vehicle placebo mock sham baseline "
    "pre before no n false negative neg - absent none censored alive".split()
)
_SCALES = (
    "none absent low mild medium mid moderate intermediate high severe".split(),
    "0 i ii iii iv v".split(),
    "early mid middle late".split(),
    "never former current".split(),
)


@dataclass(frozen=True)
class Column:
    """How one column of the sheet is tested."""

    name: str
    type: str
    """numeric, binary, categorical, ordered or ignore."""
    levels: tuple[str, ...] = ()
    reason: str = ""
    """Why it is ignored."""
    merged: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The level that each value counts as, if the user named the levels."""


def classify(
    sheet: pd.DataFrame, declared: Mapping[str, str], reserved: Mapping[str, str] | None = None
) -> list[Column]:
    """Give each column a type: the one that the user declared, or else the one it seems to have.

    A `reserved` column serves the design, and is ignored for its reason unless it is declared.
    """
    asked = {
        resolve(name, sheet.columns, "trait", "a column of the sample sheet"): kind
        for name, kind in declared.items()
    }
    columns = []
    for name in sheet.columns:
        if name in asked:
            columns.append(_declared(name, sheet[name], asked[name]))
        elif reserved and name in reserved:
            columns.append(Column(name, "ignore", reason=reserved[name]))
        else:
            columns.append(_guess(name, sheet[name]))
    return columns


def encode(sheet: pd.DataFrame, columns: list[Column]) -> tuple[pd.DataFrame, list[Notice]]:
    """Return a number for each sample and each named contrast, NaN where it is unknown."""
    coded: list[tuple[str, pd.Series[float]]] = []
    notices = []
    for column in columns:
        name, cells = column.name, sheet[column.name]
        if column.type == "ignore":
            continue
        if column.type == "numeric":
            coded.append((name, as_numbers(cells)))
            unread = coded[-1][1].isna() & (cells != "")
            if unread.any() and len(remarks := cells[unread & ~as_levels(cells).isin(["", "-"])]):
                message = (
                    f"The trait '{name}' has {counted(len(remarks), 'cell')} with text, such as "
                    f"{listing(remarks.unique(), 3)}, which count as missing."
                )
                notices.append(Notice("trait-text", message, "Write numbers there.", "warning"))
            if grouped := list(filter(GROUPED.fullmatch, cells)):
                message = f"In '{name}', the comma of '{grouped[0]}' is taken to mark thousands."
                remedy = "If it marks decimals, write a point."
                notices.append(Notice("trait-commas", message, remedy, "warning"))
            continue
        levels = as_levels(cells)
        if len(respelled := cells[(levels != cells) & (levels != "")].unique()):
            message = f"In '{name}', {listing(respelled)} counts as the category that it resembles."
            notices.append(Notice("trait-spelling", message))
        rank = (
            (levels.map(column.merged) if column.merged else levels)
            .map({level: at for at, level in enumerate(column.levels)})
            .astype(float)
        )
        coded += _contrasts(column, rank)
    if ignored := [f"'{c.name}' ({c.reason})" for c in columns if c.reason]:
        message = f"Not tested as traits: {', '.join(ignored)}."
        notices.append(Notice("traits-ignored", message, "Change a type with `trait`."))
    names = distinct(name for name, _ in coded)
    values = {name: numbers for name, (_, numbers) in zip(names, coded, strict=True)}
    table = pd.DataFrame(values, index=sheet.index, dtype=float)
    return table, notices + _rare_groups(table)


def _rare_groups(values: pd.DataFrame) -> list[Notice]:
    """Point out contrasts that rest on a handful of samples, which are often mislabelled ones."""
    rare = []
    for _, own in values.groupby(level=0, sort=False) if values.index.nlevels > 1 else ():
        low, high = (own == own.min()).sum(), (own == own.max()).sum()
        fewer, known = np.minimum(low, high), own.count()
        rare += own.columns[
            (low + high == known) & (fewer < FEWEST_IN_GROUP) & (10 * fewer < known)
        ].tolist()
    if not rare:
        return []
    message = (
        "In at least one set, all but a few samples have the same value of "
        f"{listing(dict.fromkeys(rare), 8)}, so a test there rests on those few."
    )
    return [Notice("trait-rare", message, "Check their labels, or change the type with `trait`.")]


def _contrasts(column: Column, rank: "pd.Series[float]") -> list[tuple[str, "pd.Series[float]"]]:
    name, levels = column.name, column.levels
    if len(levels) == 2:
        return [(f"{name}: {levels[1]} vs {levels[0]}", rank)]
    if column.type == "categorical":
        return [
            (f"{name}: {level} vs rest", (rank == at).astype(float).where(rank.notna()))
            for at, level in enumerate(levels)
        ]
    steps = [
        (f"{name}: {levels[at]} vs {levels[at - 1]}", rank.where(rank.between(at - 1, at)))
        for at in range(1, len(levels))
    ]
    return [(f"{name}: trend from {levels[0]} to {levels[-1]}", rank), *steps]


def _guess(name: str, cells: "pd.Series[str]") -> Column:
    label, numbers = words(name), as_numbers(cells).dropna()
    named_as_ids = _ID_NAME.fullmatch(" ".join(label))
    if _are_serial_dates(label, numbers):
        return Column(name, "ignore", reason="dates")
    measured = len(numbers) > 0.75 * len(cells) and numbers.nunique() > 5 and (numbers % 1).any()
    if measured and not named_as_ids and not (_DATE_WORDS | _TEXT_WORDS) & set(label):
        return Column(name, "numeric")  # The usual column of a wide sheet needs no more looks.
    known = as_levels(cells)
    known = known[known != ""]
    levels = _ordered(known)
    numeric = is_numeric(cells)
    counts_rows = numeric and sorted(numbers) == list(range(1, len(cells) + 1))
    reason = ""
    if len(levels) < 2:
        reason = "constant" if levels else "empty"
    elif _DATE_WORDS & set(label) or known.map(_DATE.fullmatch).notna().mean() > 0.8:
        reason = "dates"
    elif (named_as_ids and len(levels) > 2) or counts_rows:
        reason = "identifiers"
    elif _TEXT_WORDS & set(label):
        reason = "free text"
    elif numeric and not (len(levels) > 2 and numbers_name_groups(cells)):
        return Column(name, "numeric")
    elif len(levels) > max(2, min(MOST_LEVELS, len(known) / 2)):
        reason = "identifiers or free text"
    if reason:
        return Column(name, "ignore", reason=reason)
    kind = "binary" if len(levels) == 2 else "ordered" if on_known_scale(levels) else "categorical"
    return Column(name, kind, levels)


def _are_serial_dates(label: list[str], numbers: "pd.Series[float]") -> bool:
    """Tell whether a heading names only an event, over numbers that are days in a spreadsheet."""
    event = _EVENT.fullmatch(" ".join(label))
    return bool(event and len(numbers) and numbers.between(*_SERIAL_DAYS).mean() > 0.9)


def _declared(name: str, cells: "pd.Series[str]", declared: str) -> Column:
    kind, _, order = declared.partition(":")
    if kind == "ignore":
        return Column(name, kind)
    if kind == "numeric":
        if as_numbers(cells).count() == 0:
            raise InputError(f"`trait` calls '{name}' numeric, but it holds no numbers.")
        return Column(name, kind)
    known = as_levels(cells)
    levels = _ordered(known[known != ""])
    merged = {}
    if order:
        merged = _named_levels(name, order, levels)
        levels = tuple(dict.fromkeys(merged.values()))
    if not 2 <= len(levels) <= (2 if kind == "binary" else 100):
        raise InputError(
            f"`trait` calls '{name}' {kind}, but it has {counted(len(levels), 'level')}: "
            f"{listing(levels)}. To compare two of them, write binary:first<second."
        )
    return Column(name, kind, levels, merged=merged)


def _named_levels(name: str, order: str, levels: tuple[str, ...]) -> dict[str, str]:
    """Return the level that each of a column's values counts as, given a text such as A+B<C."""
    merged: dict[str, str] = {}
    for step in (text.strip() for text in order.split("<")):
        whole = folded(step) in map(folded, levels)  # As CD4+ is.
        parts = [step] if whole else [part.strip() for part in re.split(r"\+(?=\s*[^+\s])", step)]
        found = match_ids(parts, levels)
        if unknown := [part for part in parts if part not in found]:
            raise InputError(
                f"`trait` gives '{name}' the level {listing(unknown)}, but its samples have "
                f"{listing(levels, 12)}."
            )
        own = [found[part] for part in parts]
        if twice := [level for level in own if level in merged]:
            raise InputError(f"`trait` names the level {listing(twice)} of '{name}' twice.")
        merged |= dict.fromkeys(own, "+".join(own))
    return merged


def _ordered(known: "pd.Series[str]") -> tuple[str, ...]:
    """Sort levels by value or by a known scale, or else naturally with a control first."""
    levels = known.drop_duplicates()
    if (numbers := as_numbers(levels)).notna().all():
        return tuple(levels.to_numpy()[numbers.to_numpy().argsort()])
    natural = sorted(levels, key=lambda level: (folded(level) not in BASELINES, natural_key(level)))
    return on_known_scale(tuple(natural)) or tuple(natural)


def on_known_scale(levels: tuple[str, ...]) -> tuple[str, ...]:
    """Return levels in the order of a known scale, such as low to high, if they fit one."""
    steps = {level: re.sub(r"^(stage|grade)_?", "", folded(level)) for level in levels}
    for scale in _SCALES:
        if set(steps.values()) <= set(scale):
            return tuple(sorted(levels, key=lambda level: scale.index(steps[level])))
    return ()
