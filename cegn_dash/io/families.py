"""Families of columns by their names, and the patterns that choose them."""

import fnmatch
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import match_ids, words

FEWEST = 3
_MOST_MEASURES = 20

Family = list[str]


def template(name: str) -> str:
    """Return the regular expression of all names that differ from one only in their numbers."""
    return r"\d+".join(map(re.escape, re.split(r"\d+", name)))


def numbered(names: Sequence[str]) -> list[Family]:
    """Group names that differ only in their numbers, the largest group first."""
    groups = defaultdict(list)
    for name in names:
        groups[template(name)].append(name)
    return sorted(groups.values(), key=len, reverse=True)


def parallel(names: Sequence[str]) -> list[list[Family]]:
    """Find the ways in which names repeat under different affixes, as in S1, S2, S1_tpm, S2_tpm.

    The families of one way list their names in matching order. Ways with large families come first,
    and of those the ones with most families.
    """
    by_affix: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name in names:
        for before, core, after in _splits(name):
            by_affix[before, after][core] = name
    ways, bare = defaultdict(list), set(names)
    for members in by_affix.values():
        if len(members) >= FEWEST:
            cores = tuple(sorted(members))
            ways[cores].append([members[core] for core in cores])
    found = [[list(cores)] * bare.issuperset(cores) + own for cores, own in ways.items()]
    found = [way for way in found if 1 < len(way) <= _MOST_MEASURES]
    return sorted(found, key=lambda way: (-len(way[0]), -len(way)))


def qualified(first: Family, second: Family) -> bool:
    """Tell whether one family's names are the other's with more words, as S1 and S1 scaled are."""
    pairs = [(Counter(words(a)), Counter(words(b))) for a, b in zip(first, second, strict=True)]
    return all(a < b for a, b in pairs) or all(a > b for a, b in pairs)


def _splits(name: str) -> Iterator[tuple[str, str, str]]:
    for mark in re.finditer(r"(?<=.)[\W_]+(?=.)", name):
        yield name[: mark.end()], name[mark.end() :], ""
        yield "", name[: mark.start()], name[mark.start() :]


def pattern_for(family: Family, header: Sequence[str]) -> str:
    """Return the simplest text for `sample_columns` that chooses a family and nothing else."""
    start = common_start(family)
    end = common_start([name[len(start) :][::-1] for name in family])[::-1]
    wildcards = [f"*{end}", f"{start}*", f"{start}*{end}"]
    templates = f"^({'|'.join(dict.fromkeys(map(template, family)))})$"
    for text in [*wildcards, templates]:
        with suppress(InputError):
            if {header[at] for at in chosen_columns("", header, [text])} == set(family):
                return text
    return f"^({'|'.join(map(re.escape, family))})$"


def chosen_columns(name: str, header: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Find the columns that `sample_columns` names: by name, else wildcard, else regex."""
    known = set(header)
    chosen = known & set(wanted)
    for text in set(wanted) - known:
        parts = [part.strip() for part in text.split(",")]
        for pattern in [text] if "{" in text or _whole(text) else parts:
            found = [pattern] if pattern in known else _matching(header, pattern)
            if not found:
                raise InputError(
                    f"`sample_columns` names '{pattern}', which fits no column of {name}. "
                    f"Its columns are {listing(header, 12)}."
                )
            chosen.update(found)
    return [at for at, label in enumerate(header) if label in chosen]


def _matching(header: Sequence[str], pattern: str) -> list[str]:
    if not re.search(r"[*?\[\\^$+|]", pattern):
        return list(match_ids([pattern], header).values())
    try:
        found = [label for label in header if fnmatch.fnmatchcase(label, pattern)]
        return found or list(filter(re.compile(pattern).search, header))
    except re.error:
        return []


def _whole(text: str) -> bool:
    return text.startswith("^(") and text.endswith(")$")


def common_start(names: Sequence[str]) -> str:
    """Return the letters with which all names begin."""
    return os.path.commonprefix(names)  # noqa: RUF071 (these are no paths)
