"""The rules by which a sample's name meets an id that is only a part of it."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cegn_dash.model.ids import mangled, match_ids, unambiguous

_BREAK = re.compile(r"[\s_.:|/\\()-]+")
_FOLDER = re.compile(r"[/\\]")
_TELLING = re.compile(r"[^\W\d_]|\d{4}")
"""A small number alone is no name: it would meet row numbers, replicates and ages."""
_VIAL = re.compile(r"\d\d[a-z]")
_CODE_LENGTH = 8


@dataclass(frozen=True)
class SampleNames:
    """The names of one matrix's samples. Each rule maps names to some of a column's ids."""

    names: Sequence[str]

    def as_spelled(self, ids: Sequence[str]) -> dict[str, str]:
        """Match whole names."""
        return match_ids(self.names, ids)

    def without_affixes(self, ids: Sequence[str]) -> dict[str, str]:
        """Match names without the folders, and the words before and after, that all of them have.

        As little as possible is taken off, and at least half of the names or of the ids must meet.
        """
        if not self._shortened:
            return {}
        theirs = set(map(mangled, set(ids) - {""}))
        short, _ = max(self._shortened, key=lambda option: len(option[1] & theirs))
        found = match_ids(short, ids)
        if len(found) < max(2, min(len(short), len(theirs)) / 2):
            return {}
        return {name: found[s] for name, s in zip(self.names, short, strict=True) if s in found}

    def by_barcode(self, ids: Sequence[str]) -> dict[str, str]:
        """Match names to the barcodes that they begin with. Several names may meet one."""
        if not are_barcodes(ids):
            return {}
        theirs = unambiguous(set(ids), mangled)
        found = {}
        for name, starts in zip(self.names, self._starts, strict=True):
            if start := next((start for start in starts if start in theirs), None):
                found[name] = theirs[start]
        # Where barcodes differ in depth, a short one is another sample's rather than a patient's.
        return found if len({mangled(code).count(".") for code in found.values()}) == 1 else {}

    @cached_property
    def _shortened(self) -> list[tuple[list[str], set[str]]]:
        """The ways to shorten all names and keep them apart, each with its loose spellings."""
        paths = [_FOLDER.split(name) for name in self.names]
        depth = min(map(len, paths), default=0)
        steps = [[path[-at] for path in paths] for at in range(1, depth + 1)]
        options = []
        for names in steps if depth > 1 else [list(self.names)]:
            if len(set(names)) == len(names) > 1:
                options += [short for short in _trimmed(names) if all(map(_TELLING.search, short))]
        options.sort(key=lambda short: -len(short[0]))
        return [(short, set(map(mangled, short))) for short in options if short != self.names]

    @cached_property
    def _starts(self) -> list[list[str]]:
        """The leading parts of each name, longest first. The part 01A also begins with 01."""
        found = []
        for name in self.names:
            parts, starts = mangled(_FOLDER.split(name)[-1]).split("."), []
            for end in range(len(parts), 0, -1):
                start = ".".join(parts[:end])
                starts += [start, start[:-1]] if _VIAL.fullmatch(parts[end - 1]) else [start]
            found.append(starts)
        return found


def are_barcodes(ids: Sequence[str]) -> bool:
    """Tell whether ids are codes such as TCGA-A2-A0CK, too long to begin a name by accident."""
    some = [name for name in dict.fromkeys(ids) if name][:200]
    same_width = len(set(map(len, some))) == 1

    def is_code(name: str) -> bool:
        parts = _BREAK.split(name)
        serial = any(re.search(r"\d{3}|\d[A-Z]", part) and len(part) > 3 for part in parts)
        return len(name) >= _CODE_LENGTH and (
            serial or (same_width and len(parts) > 2 and len(parts[-1]) > 3 and name.isupper())
        )

    return sum(map(is_code, some)) > len(some) / 2


def _trimmed(names: list[str]) -> Iterator[list[str]]:
    """Yield the names without each number of their shared first and last words.

    A number that follows a name stays with it, as S1_2 is not S1.
    """
    head = os.path.commonprefix(names)  # noqa: RUF071
    tail = os.path.commonprefix([name[::-1] for name in names])[::-1]  # noqa: RUF071
    starts = [found.end() for found in _BREAK.finditer(head)]
    ends = [
        len(tail) - found.start()
        for found in _BREAK.finditer(tail)
        if not tail[found.end() :][:1].isdecimal()
    ]
    for start in [0, *starts]:
        for end in [0, *ends]:
            yield [name[start : len(name) - end] for name in names]
