"""The errors that users are meant to read.

A message names an option in backticks, such as `cut_height`. Each interface spells those its own
way: see `parameters.spell_options`.
"""

import re
from collections.abc import Iterable


class InputError(ValueError):
    """The error for a file or an option that cannot be used.

    The message gives the place, the cause and the remedy.
    """


class Cancelled(Exception):  # noqa: N818
    """The exception that a progress callback raises to stop a run."""


def listing(names: Iterable[object], most: int = 5) -> str:
    """Quote the first few names for a message, and count the rest."""
    texts = [str(name) for name in names]
    shown = ", ".join(f"'{abridged(text, 60)}'" for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as '1 gene' or '1,200 genes'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def abridged(name: str, most: int) -> str:
    """Shorten a name in its middle or, if it is a path, by its folders, which samples share."""
    steps = re.split(r"(?=[/\\])", name)
    while len(name) > most and len(steps) > 1 and re.search(r"\.[A-Za-z]+$", name):
        steps = steps[1:]
        name = "…" + "".join(steps)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-most // 2 + 1 :]}"
