"""Component ids. Controls have patterned ids, so that one callback serves each kind."""

from typing import Any

URL, REVISION, SEEN, THEME = "url", "revision", "seen", "theme"
TITLE, STEPS, SCREEN, JOB, TOASTS = "title", "steps", "screen", "job", "toasts"
POLL, LAUNCH, FINISHED, SEARCH, MENU = "poll", "launch", "finished", "gene-search", "menu"
CHOICE = "choice"
"""A parameter for the page to put into its URL, which may have changed since it asked."""
PRESS = "press"
"""Buttons have no ids of their own: each press goes to this store."""

Id = dict[str, Any]


def option(name: Any, key: Any = "") -> Id:
    """An option of the analysis, or the entry `key` of one that is a mapping."""
    return {"type": "option", "name": name, "key": key}


def reading(name: Any, file: Any) -> Id:
    """How one file is read."""
    return {"type": "reading", "name": name, "key": file}


def view(name: Any) -> Id:
    """A choice of what to look at. It lives in the URL, and changes nothing."""
    return {"type": "view", "name": name}


def graph(name: Any) -> Id:
    """A chart."""
    return {"type": "graph", "name": name}


def dialog(name: Any) -> Id:
    """A dialog that is open while the URL has the parameters in `name`."""
    return {"type": "dialog", "name": name}
