"""The order of the sets that one matrix is split into, which gives contrasts their direction."""

import re
from collections.abc import Sequence

from cegn_dash.model.ids import folded, words
from cegn_dash.prep.cells import natural_key
from cegn_dash.prep.traits import BASELINES, on_known_scale

_PHASES = (
    set("pre before baseline screening naive diagnosis pretreatment pretx".split()),
    set("on during ontreatment ontx".split()),
    set("post after posttreatment posttx recovery washout".split()),
    set("follow followup progression relapse recurrence".split()),
)
_HOURS = {"min": 1 / 60, "h": 1, "d": 24, "w": 168, "mo": 730, "y": 8766}
_UNIT = re.compile(
    r"(min)(ute)?s?|(h)(rs?|ours?)?|(d)(ays?)?|(w)(ks?|eeks?)?|(mo)(nths?)?|(y)(rs?|ears?)?"
)
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:\.\d+)?")
_SIGNED = re.compile(r"-?\d+(?:\.\d+)?")


def set_order(as_listed: Sequence[str]) -> list[str]:
    """Order sets by a known scale, with a control first. Otherwise they stay as listed."""
    if ordered := on_known_scale(tuple(as_listed)):
        return list(ordered)
    first = [name for name in as_listed if _is_baseline(name)]
    return _in_time(first) + _in_time([name for name in as_listed if name not in first])


def _in_time(names: list[str]) -> list[str]:
    """Sort by phase or by amount. Names without a number, such as EOT, follow those with one."""
    numbered = [name for name in names if _NUMBER.search(name)]
    for some, rank in ((names, _phases), (numbered, _amounts)):
        if len(some) > 1 and (ranks := rank(some)) is not None:
            ordered = sorted(some, key=lambda name: (ranks[name], natural_key(name)))
            return ordered + [name for name in names if name not in some]
    return names


def _is_baseline(name: str) -> bool:
    own = words(name)
    telling = BASELINES - {"no", "n", "none", "pre", "con", "negative", "neg"}
    return folded(name) in BASELINES or bool((telling | _PHASES[0]) & set(own))


def _phases(names: Sequence[str]) -> dict[str, float] | None:
    found = {
        name: [at for at, phase in enumerate(_PHASES) if phase & set(words(name))] for name in names
    }
    return {name: own[0] for name, own in found.items()} if all(found.values()) else None


def _amounts(names: Sequence[str]) -> dict[str, float] | None:
    """Return each name's number, in hours if all are times, or else if that is all that differs."""
    # In D-7 beside D14 the dash is a minus sign, and in day-7 beside day-14 it is not.
    dashed = all(re.search(r"\w-\d", name) for name in names)
    numbers = {name: (_NUMBER if dashed else _SIGNED).findall(name) for name in names}
    if any(len(own) != 1 for own in numbers.values()):
        return None
    hours = {name: _unit(name) for name in names}
    if all(hours.values()):
        return {name: float(own[0]) * hours[name] for name, own in numbers.items()}
    alike = len({folded(_SIGNED.sub("", name)).removesuffix("s") for name in names}) == 1
    return {name: float(own[0]) for name, own in numbers.items()} if alike else None


def _unit(name: str) -> float:
    for word in words(name):
        if found := _UNIT.fullmatch(word):
            return _HOURS[next(part for part in found.groups() if part)]
    return 0
