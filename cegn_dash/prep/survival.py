"""The survival outcomes of a sample sheet: pairs of a time and an event.

A name is read as a subject, such as PFS, and words for a role, such as months or status. A time and
an event of one subject are a pair. Which value is the event is never guessed, as the wrong one
gives a plausible and wrong hazard ratio.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import folded, match_ids, resolve, words
from cegn_dash.model.notices import Notice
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
_UNREPORTED = re.compile(
    r"-|'--|\[?(not ?(available|reported|applicable|evaluated|known)|unknown|missing)\]?", re.I
)
_MOST_STATES = 5
_MOST_TIME_POINTS = 24


@dataclass(frozen=True, eq=False)
class Outcome:
    """A time to an event, which some samples were not followed long enough to have."""

    name: str
    time_column: str
    event_column: str
    time: "pd.Series[float]"
    event: "pd.Series[float]"
    """1 for an event, 0 if censored and NaN if unknown."""


@dataclass(frozen=True)
class _Candidate:
    """The columns that could be one outcome's time and event."""

    name: str
    times: list[str]
    events: list[str]
    shared: bool
    """Whether the events' names would fit another outcome of the sheet as well."""


def outcomes(
    sheet: pd.DataFrame, declared: Mapping[str, str]
) -> tuple[list[Outcome], list[Notice]]:
    """Return the declared outcomes and the recognised ones.

    `declared` maps a name to "TIME,EVENT", to "TIME,EVENT:VALUE" or to "none". It takes the place
    of a recognised outcome that has its name or its time.
    """
    candidates = {candidate.name: candidate for candidate in _candidates(sheet)}
    names = list(candidates)
    read = []
    for name, text in declared.items():
        if folded(text) == "none":
            candidates.pop(resolve(name, names, "survival", "a recognised outcome"), None)
            continue
        time, event, value = _parse(name, text, list(sheet.columns))
        read.append(_declared(sheet, name, time, event, value))
        candidates = {
            key: other
            for key, other in candidates.items()
            if folded(key) != folded(name) and time not in other.times
        }
    read += [_recognised(sheet, candidate) for candidate in candidates.values()]
    found = [outcome for outcome, _ in read if outcome]
    return found, [notice for _, notices in read for notice in notices]


def survival_columns(sheet: pd.DataFrame, found: list[Outcome]) -> dict[str, str]:
    """Return the columns that are not to be correlated unasked, each with the reason."""
    paired = {time for candidate in _candidates(sheet) for time in candidate.times}
    reasons = {
        column: "a censored time"
        for column in sheet.columns
        if column in paired or (_says_censored(_label(column)) and _holds_times(sheet[column]))
    }
    for outcome in found:
        reasons[outcome.time_column] = f"the time of the outcome {outcome.name}"
        reasons[outcome.event_column] = f"the event of the outcome {outcome.name}"
    return {column: reasons[column] for column in sheet.columns if column in reasons}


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
    return is_numeric(_known(cells)) and not as_numbers(cells).dropna().isin([0, 1, 2]).all()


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
    states = _states(cells)
    return 0 < len(states) <= _MOST_STATES and (
        any(_meaning(state) is not None for state in states)
        or all(re.fullmatch(r"\d(:.*)?", state) for state in states)
        or any(set(map(folded, states)) <= set(flags) for flags in _FLAGS)
    )


def _candidates(sheet: pd.DataFrame) -> list[_Candidate]:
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
        found.append(_Candidate(name, times, named or events, not named and len(ranks) > 1))
    return found


def _known(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Return a column with "" where unknown, and with 1.0 as 1."""
    levels = as_levels(cells)
    spelled = {
        level: "" if _UNREPORTED.fullmatch(level) else re.sub(r"^(\d+)\.0+$", r"\1", level)
        for level in levels.unique()
    }
    return levels.map(spelled).astype(object)


def _states(cells: "pd.Series[str]") -> list[str]:
    return sorted(set(_known(cells)) - {""})


def _meaning(state: str) -> bool | None:
    """Tell whether a value's own words say event or censored, as in "1:DECEASED"."""
    word = re.sub(r"^\d\W|[\W_]", "", folded(state))
    return True if word in _HAPPENED else False if word in _NOT_YET else None


def _event_states(cells: "pd.Series[str]", *, by_name: bool = True) -> list[str] | None:
    """Return the values that mean an event, or None unless they or the column's name settle it."""
    states = _states(cells)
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


def _parse(name: str, text: str, columns: list[str]) -> tuple[str, str, str | None]:
    """Split TIME,EVENT:VALUE where that gives two columns, whose names may hold either sign."""
    splits: list[tuple[str, str, str | None]] = []
    for comma in re.finditer(",", text):
        time, rest = text[: comma.start()].strip(), text[comma.end() :].strip()
        splits.append((time, rest, None))
        colons = reversed([colon.start() for colon in re.finditer(":", rest)])
        splits += [(time, rest[:at].strip(), rest[at + 1 :].strip()) for at in colons]
    if not splits:
        raise InputError(
            f"`survival` gives '{name}' as '{text}'. Write two columns as {name}=TIME,EVENT, "
            f"or {name}=none."
        )

    def fit(split: tuple[str, str, str | None]) -> tuple[int, bool]:
        known = sum(bool(match_ids([part], columns)) for part in split[:2])
        return known, known < 2 and ":" not in split[1]

    *wanted, value = max(splits, key=fit)
    time, event = (
        resolve(str(part), columns, "survival", "a column of the sample sheet") for part in wanted
    )
    if time == event:
        raise InputError(f"`survival` names '{time}' as both the time and the event of '{name}'.")
    return time, event, value


def _declared(
    sheet: pd.DataFrame, name: str, time: str, event: str, value: str | None
) -> tuple[Outcome | None, list[Notice]]:
    if fault := _bad_times(sheet[time]):
        raise InputError(
            f"`survival` takes the times of '{name}' from '{time}', which has {fault}. "
            "Write numbers from 0 up, and leave unknown times empty."
        )
    if not (states := _states(sheet[event])):
        raise InputError(f"`survival` takes the events of '{name}' from '{event}', which is empty.")
    if value is None:
        happened = _event_states(sheet[event])
    else:
        wanted = folded(re.sub(r"^(\d+)\.0+$", r"\1", value))
        happened = [s for s in states if wanted in (folded(s), *folded(s).split(":", 1))]
        if not happened:
            raise InputError(
                f"`survival` gives '{value}' as the event of '{name}', but '{event}' has "
                f"{listing(states, 12)}."
            )
    if happened is None:
        return None, [_unclear(sheet, name, time, event)]
    outcome = _outcome(sheet, name, time, event, happened)
    notices = [_in_use(sheet, outcome, happened)]
    if gap := _one_sided(outcome):
        notices.append(Notice("survival-gaps", f"'{name}' is biased: {gap}.", _ONE_TIME, "warning"))
    return outcome, notices


_ONE_TIME = (
    "Give `survival` one column that has the time of the event, or else of the last follow-up."
)


def _recognised(sheet: pd.DataFrame, candidate: _Candidate) -> tuple[Outcome | None, list[Notice]]:
    name, times, events = candidate.name, candidate.times, candidate.events
    counts = {column: as_numbers(sheet[column]).count() for column in times}
    time = max(times, key=counts.__getitem__)

    def untested(code: str, reason: str, remedy: str) -> tuple[None, list[Notice]]:
        return None, [Notice(code, f"'{name}' is not tested: {reason}.", remedy, "warning")]

    if not events:
        message = (
            f"By its name, {listing(times)} is a censored time, which a correlation would misread, "
            "and no column is known to say who had the event."
        )
        remedy = (
            f"To test it, add such a column and set `survival` to {name}={time},EVENT. "
            "If no time is censored, call it numeric with `trait`."
        )
        return None, [Notice("survival-no-event", message, remedy)]
    if not all(_same_times(sheet[time], sheet[other]) for other in times):
        return untested("survival-columns", f"its time could be any of {listing(times)}", _ONE_TIME)
    if fault := _bad_times(sheet[time]):
        remedy = "Write numbers from 0 up, and leave unknown times empty."
        return untested("survival-times", f"'{time}' has {fault}", remedy)
    readings = [
        (_outcome(sheet, name, time, event, happened), happened)
        for event in events
        if (happened := _event_states(sheet[event], by_name=not candidate.shared)) is not None
    ]
    if not readings:
        return None, [_unclear(sheet, name, time, events[0])]
    outcome, happened = max(readings, key=lambda reading: reading[0].event.count())
    if any((outcome.event - other.event).abs().max() > 0 for other, _ in readings):
        reason = f"{listing(other.event_column for other, _ in readings)} disagree on its events"
        return untested("survival-columns", reason, f"Set `survival` to {name}={time},EVENT.")
    if gap := _one_sided(outcome):
        return untested("survival-gaps", gap, _ONE_TIME)
    return outcome, [_in_use(sheet, outcome, happened)]


def _outcome(sheet: pd.DataFrame, name: str, time: str, event: str, happened: list[str]) -> Outcome:
    states = _known(sheet[event])
    flags = states.isin(happened).astype(float).where(states != "")
    return Outcome(name, time, event, as_numbers(sheet[time]), flags)


def _same_times(first: "pd.Series[str]", second: "pd.Series[str]") -> bool:
    """Tell whether the second column adds nothing to the first, as with months beside days."""
    ours, theirs = as_numbers(first), as_numbers(second).dropna()
    ours = ours[as_numbers(second).notna()]
    if ours.isna().any():
        return False
    return bool(np.ptp(ours) == 0 or (np.ptp(theirs) > 0 and ours.corr(theirs) > 0.995))


def _bad_times(cells: "pd.Series[str]") -> str:
    numbers = as_numbers(cells)
    if len(text := cells[numbers.isna() & (_known(cells) != "")]):
        return f"text such as {listing(text.unique(), 3)}"
    if len(negative := cells[numbers < 0]):
        return f"negative times such as {listing(negative.unique(), 3)}"
    return "" if numbers.count() else "no numbers"


def _one_sided(outcome: Outcome) -> str:
    """Say so if times are known mostly on one side, as days to death are only for the dead."""
    timed = outcome.time.notna()
    shares = {
        "samples with an event": timed[outcome.event == 1].mean(),
        "censored samples": timed[outcome.event == 0].mean(),
    }
    for (side, share), other in zip(shares.items(), reversed(shares.values()), strict=True):
        if share < other / 2:
            return f"'{outcome.time_column}' is empty for most {side}"
    return ""


def _unclear(sheet: pd.DataFrame, name: str, time: str, event: str) -> Notice:
    message = (
        f"'{name}' is not tested: '{event}' has {listing(_states(sheet[event]))}, and nothing "
        "says for certain which is the event."
    )
    remedy = f"Set `survival` to {name}={time},{event}:VALUE, with the value that means the event."
    return Notice("survival-unclear", message, remedy, "warning")


def _in_use(sheet: pd.DataFrame, outcome: Outcome, happened: list[str]) -> Notice:
    others = [state for state in _states(sheet[outcome.event_column]) if state not in happened]
    known = outcome.event[outcome.time.notna()].dropna()
    message = (
        f"The outcome '{outcome.name}' has its times in '{outcome.time_column}' and its events in "
        f"'{outcome.event_column}', where {listing(happened) or 'nothing'} counts as the event and "
        f"{listing(others) or 'nothing'} as censored: {int(known.sum()):,} of "
        f"{counted(len(known), 'sample')} have the event."
    )
    return Notice("survival", message, "Change it with `survival`.")
