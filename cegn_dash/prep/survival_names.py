"""The columns that hold censored times and their events, by their names and values.

A name is read as a subject, such as PFS, and words for a role, such as months or status. A time and
an event of one subject are a pair. Which value is the event is never guessed, as the wrong one
gives a plausible and wrong hazard ratio.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cegn_dash.model.ids import folded, words
from cegn_dash.prep.cells import as_levels, as_numbers, is_numeric

_ENDPOINTS = frozenset("os pfs dfs rfs dss efs mfs dmfs drfs css bcss pfi dfi ttp".split())
_PHRASES = {
    "overall surv(ival)?": "os",
    "progression free interval": "pfi",
    "disease free interval": "dfi",
    "progression free": "pfs",
    "disease free": "dfs",
    "(relapse|recurrence) free": "rfs",
    "disease specific": "dss",
    "event free": "efs",
    "distant metastasis free": "dmfs",
    "metastasis free": "mfs",
    "follow ?up|fup": "fu",
    "last contact": "last fu",
}
_TIME = frozenset(
    "time times duration day days week weeks wks month months mo mos year years yr yrs".split()
)
_DEATH = frozenset("dead death died deceased mortality".split())
_FAILURE = frozenset("relapse recurrence progression metastasis failure".split())
_EVENT = frozenset("event events".split())
_STATUS = frozenset("status stat ind indicator flag".split())
_CENSORING = frozenset("censor censored censoring cens cnsr".split())
_ALIVE = frozenset("alive living survived".split())
_SURVIVAL = frozenset("survival surv".split())
_OF_LIFE = _DEATH | _ALIVE | _SURVIVAL | {"os", "vital", "fu"}
_OF_EVENTS = _EVENT | _STATUS | _CENSORING
_NO_SUBJECT = _TIME | _OF_LIFE | _OF_EVENTS | set("to in is at of last ch".split())
_JOINED = re.compile(
    rf"\b({'|'.join(sorted(_ENDPOINTS | _SURVIVAL | {'fu', 'followup', 'vital'}))})"
    rf"({'|'.join(sorted(_TIME | _OF_EVENTS))})\b"
)

_HAPPENED = (_DEATH | _FAILURE | _EVENT) | set(
    "progressed recurred relapsed recurredprogressed deadwithtumor".split()
)
_NOT_YET = _ALIVE | set(
    "censored censor noevent eventfree diseasefree progressionfree relapsefree recurrencefree "
    "noprogression norelapse norecurrence notrecurred notprogressed aliveordeadtumorfree".split()
)
_FLAGS = (
    {"1": True, "0": False},
    {"true": True, "false": False, "t": True, "f": False},
    {"yes": True, "no": False, "y": True, "n": False},
)
MOST_STATES = 5
_MOST_TIME_POINTS = 24


@dataclass(frozen=True)
class Candidate:
    """The columns that could be one outcome's time and event."""

    name: str
    times: list[str]
    events: list[str]
    shared: bool
    """Whether the events' names would fit another outcome of the sheet as well."""


def is_censored_time(cells: "pd.Series[str]") -> bool:
    """Tell whether a column is named as a censored time, and holds one."""
    return _says_censored(_label(str(cells.name))) and _holds_times(cells)


def _label(column: str) -> list[str]:
    """Split a name into words and numbers, with the endpoints abbreviated."""
    name = re.sub(rf"({'|'.join(sorted(_ENDPOINTS)).upper()})(?=[a-z])", r"\1 ", column)
    parts = re.split(r"(\d+)", re.sub(r":ch\d$", "", name))
    text = " ".join(part if part.isdigit() else " ".join(words(part)) for part in parts)
    text = _JOINED.sub(r"\1 \2", text)
    for phrase, short in _PHRASES.items():
        text = re.sub(rf"\b({phrase})\b", short, text)
    return text.split()


def _subject(label: list[str]) -> tuple[str, ...]:
    """Return what a column is about. It is empty for death, and if the name does not say."""
    return tuple(sorted(set(label) - _NO_SUBJECT))


def _says_censored(label: list[str]) -> bool:
    """Tell whether a name is that of a censored time, such as PFS or days_to_death."""
    said = set(label)
    if said & _TIME:
        until = "to" in said and said & (_DEATH | _FAILURE | _EVENT)
        return bool(until or said & (_ENDPOINTS | _SURVIVAL) or {"last", "fu"} <= said)
    named = {word for word in said if not word.isdigit()}
    return bool(named) and named <= _ENDPOINTS | _SURVIVAL


def _holds_times(cells: "pd.Series[str]") -> bool:
    return is_numeric(known_states(cells)) and not as_numbers(cells).dropna().isin([0, 1, 2]).all()


def _looks_planned(cells: "pd.Series[str]") -> bool:
    """Tell whether times are the points of a time course: few, or evenly filled."""
    counts = as_numbers(cells).value_counts().sort_index()
    if len(counts) <= max(5, min(_MOST_TIME_POINTS, counts.sum() / 2)):
        return True
    gaps = np.diff(counts.index)
    return bool(np.ptp(counts.to_numpy()) == 0 and (counts.min() > 1 or np.allclose(gaps, gaps[0])))


def _time_rank(label: list[str], cells: "pd.Series[str]") -> int | None:
    """Return how plainly a column is a survival time, with 0 the plainest, or None if it is not."""
    said = set(label)
    bare = "time" in said and said <= _TIME | _EVENT | _FAILURE | _DEATH | {"in"}
    if not (_says_censored(label) or bare or "fu" in said) or not _holds_times(cells):
        return None
    if _says_censored(label):
        return 0 if said & _ENDPOINTS else 1 if said & _SURVIVAL else 2
    return None if _looks_planned(cells) else 2 if "fu" in said else 3


def _holds_events(label: list[str], cells: "pd.Series[str]") -> bool:
    said = set(label)
    if said & _TIME or not said & (_OF_EVENTS | _OF_LIFE | _ENDPOINTS | _FAILURE):
        return False
    states = states_of(cells)
    return 0 < len(states) <= MOST_STATES and (
        any(_meaning(state) is not None for state in states)
        or all(re.fullmatch(r"\d(:.*)?", state) for state in states)
        or any(set(map(folded, states)) <= set(flags) for flags in _FLAGS)
    )


def candidate_outcomes(sheet: pd.DataFrame) -> list[Candidate]:
    """Return the times and events that belong together by their names."""
    labels = {column: _label(column) for column in sheet.columns}
    ranks: dict[tuple[str, ...], dict[str, int]] = {}
    for column, label in labels.items():
        if (rank := _time_rank(label, sheet[column])) is not None:
            ranks.setdefault(_subject(label), {})[column] = rank
    found = []
    for subject, ranked in ranks.items():
        times = [column for column, rank in ranked.items() if rank == min(ranked.values())]
        events = [
            column
            for column, label in labels.items()
            if _subject(label) == subject
            and column not in ranked
            and _holds_events(label, sheet[column])
        ]
        named = [column for column in events if subject or set(labels[column]) & _OF_LIFE]
        if not events and not any(_says_censored(labels[time]) for time in times):
            continue
        overall = any("os" in labels[column] for column in times + named)
        kept = dict.fromkeys(word for word in labels[times[0]] if word in subject or word == "os")
        name = " ".join(word.upper() if word in _ENDPOINTS else word for word in kept)
        name = name or ("OS" if overall else "survival")
        found.append(Candidate(name, times, named or events, not named and len(ranks) > 1))
    return found


def known_states(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Return a column with "" where unknown, and with 1.0 as 1."""
    levels = as_levels(cells)
    spelled = {
        level: "" if level == "-" else re.sub(r"^(\d+)\.0+$", r"\1", level)
        for level in levels.unique()
    }
    return levels.map(spelled).astype(object)


def states_of(cells: "pd.Series[str]") -> list[str]:
    """Return the known values of a column of events."""
    return sorted(set(known_states(cells)) - {""})


def _meaning(state: str) -> bool | None:
    """Tell whether a value's own words say event or censored, as in "1:DECEASED"."""
    word = re.sub(r"^\d\W|[\W_]", "", folded(state))
    return True if word in _HAPPENED else False if word in _NOT_YET else None


def event_states(cells: "pd.Series[str]", *, by_name: bool = True) -> list[str] | None:
    """Return the values that mean an event, or None unless they or the column's name settle it."""
    states = states_of(cells)
    if all(_meaning(state) is not None for state in states):
        return [state for state in states if _meaning(state)]
    for flags in _FLAGS if by_name else ():
        if set(map(folded, states)) <= set(flags):
            marks = _marks_event(str(cells.name), flags)
            return None if marks is None else [s for s in states if flags[folded(s)] == marks]
    return None


def _marks_event(column: str, flags: Mapping[str, bool]) -> bool | None:
    """Tell whether the event is the true or the false one of a column's flags, if its name says."""
    said, spelled = set(_label(column)), set(words(column))
    happened = said & (_DEATH | _EVENT) or ("free" not in spelled and said & _FAILURE)
    if said & {"no", "not", "non", "without"} or ("free" in said and "survival" not in said):
        return None
    if said & (_CENSORING | _ALIVE):
        # Both directions are in use for the 0 and 1 of such columns.
        answers = "1" not in flags and not happened and said & (_ALIVE | {"censored"})
        return False if answers else None
    if happened:
        return True
    # Cancer registries write a vital status of 1 for the living, and most papers for the dead.
    of_living = spelled & {"free", "vital"} or "vital" in said or spelled & _SURVIVAL
    survival_status = spelled & _SURVIVAL and said & _STATUS
    return None if "yes" in flags or (of_living and not survival_status) else True
