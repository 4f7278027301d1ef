"""The survival outcomes of a sample sheet: times with their events, declared or recognised."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import folded, match_ids, resolve
from cegn_dash.model.notices import Notice
from cegn_dash.prep.cells import as_numbers
from cegn_dash.prep.survival_names import (
    Candidate,
    candidate_outcomes,
    event_states,
    is_censored_time,
    known_states,
    states_of,
)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A time to an event, which some samples were not followed long enough to have."""

    name: str
    time_column: str
    event_column: str
    time: "pd.Series[float]"
    event: "pd.Series[float]"
    """1 for an event, 0 if censored and NaN if unknown."""


def outcomes(
    sheet: pd.DataFrame, declared: Mapping[str, str]
) -> tuple[list[Outcome], list[Notice]]:
    """Return the declared outcomes and the recognised ones.

    `declared` maps a name to "TIME,EVENT", to "TIME,EVENT:VALUE" or to "none". It takes the place
    of a recognised outcome that has its name or its time.
    """
    candidates = {candidate.name: candidate for candidate in candidate_outcomes(sheet)}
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
    paired = {time for candidate in candidate_outcomes(sheet) for time in candidate.times}
    reasons = {
        column: "a censored time"
        for column in sheet.columns
        if column in paired or is_censored_time(sheet[column])
    }
    for outcome in found:
        reasons[outcome.time_column] = f"the time of the outcome {outcome.name}"
        reasons[outcome.event_column] = f"the event of the outcome {outcome.name}"
    return {column: reasons[column] for column in sheet.columns if column in reasons}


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
    if not (states := states_of(sheet[event])):
        raise InputError(f"`survival` takes the events of '{name}' from '{event}', which is empty.")
    if value is None:
        happened = event_states(sheet[event])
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


def _recognised(sheet: pd.DataFrame, candidate: Candidate) -> tuple[Outcome | None, list[Notice]]:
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
        if (happened := event_states(sheet[event], by_name=not candidate.shared)) is not None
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
    states = known_states(sheet[event])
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
    if len(text := cells[numbers.isna() & (known_states(cells) != "")]):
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
        f"'{name}' is not tested: '{event}' has {listing(states_of(sheet[event]))}, and nothing "
        "says for certain which is the event."
    )
    remedy = f"Set `survival` to {name}={time},{event}:VALUE, with the value that means the event."
    return Notice("survival-unclear", message, remedy, "warning")


def _in_use(sheet: pd.DataFrame, outcome: Outcome, happened: list[str]) -> Notice:
    others = [state for state in states_of(sheet[outcome.event_column]) if state not in happened]
    known = outcome.event[outcome.time.notna()].dropna()
    message = (
        f"The outcome '{outcome.name}' has its times in '{outcome.time_column}' and its events in "
        f"'{outcome.event_column}', where {listing(happened) or 'nothing'} counts as the event and "
        f"{listing(others) or 'nothing'} as censored: {int(known.sum()):,} of "
        f"{counted(len(known), 'sample')} have the event."
    )
    return Notice("survival", message, "Change it with `survival`.")
