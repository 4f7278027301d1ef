"""The ids that resemble a name. They are only ever proposed to the user."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_LOOKED_AT = 40
"""The ids that a name is compared with, which keeps the time in step with the number of names."""
_ALIKE = 0.5
"""The score that names need if no number joins them."""


class SimilarIds:
    """Some ids, indexed by their words, numbers and pairs of letters."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._pieces = {name: _pieces(name) for name in ids if name}
        self._holders: dict[str, list[str]] = {}
        for name, pieces in self._pieces.items():
            for piece in pieces:
                self._holders.setdefault(piece, []).append(name)

    def ranked(self, name: str) -> list[tuple[float, str]]:
        """Return the ids that share a name's rarest pieces, by Dice's coefficient, best first."""
        ours = _pieces(name)
        shared = sorted((len(self._holders[p]), p) for p in ours if p in self._holders)
        near: dict[str, None] = {}
        for count, piece in shared:
            if near and len(near) + count > _LOOKED_AT:
                break
            near |= dict.fromkeys(self._holders[piece][: 10 * _LOOKED_AT])
        scores = ((_score(ours, self._pieces[other]), other) for other in near)
        return sorted((pair for pair in scores if pair[0]), key=lambda pair: -pair[0])

    def proposals(self, names: Iterable[str]) -> dict[str, tuple[float, str]]:
        """Return each name's score and id, where one id is the closest.

        An id goes to the name that is closest to it, and to any that holds all of it.
        """
        closest = {}
        for name in names:
            first, second, *_ = [*self.ranked(name), (0.0, ""), (0.0, "")]
            if first[0] > second[0]:
                closest[name] = first
        best = {found: score for score, found in sorted(closest.values())}
        claims = Counter(closest.values())
        return {
            name: (score, found)
            for name, (score, found) in closest.items()
            if (score == best[found] and claims[score, found] == 1)
            or self._pieces[found] <= _pieces(name)
        }


def _pieces(name: str) -> frozenset[str]:
    """Split a name. A number is one piece, so that S1 is like S01 and unlike S10."""
    runs = re.findall(r"\d+|[^\W\d_]+|\+", name.casefold())
    runs = [run.lstrip("0") or "0" for run in runs]
    words = [run for run in runs if not run.isdecimal()]
    letters = (first + second for word in words for first, second in pairwise(f"^{word}$"))
    neighbours = (f"{first} {second}" for first, second in pairwise(runs))
    return frozenset([*runs, *letters, *neighbours])


def _score(ours: frozenset[str], theirs: frozenset[str]) -> float:
    shared = ours & theirs
    score = 2 * len(shared) / (len(ours) + len(theirs))
    if any(map(str.isdecimal, ours - theirs)) and any(map(str.isdecimal, theirs - ours)):
        return 0
    return score if score >= _ALIKE or any(map(str.isdecimal, shared)) else 0
