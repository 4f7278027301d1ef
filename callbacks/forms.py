"""Saving what the user types and chooses."""

from collections.abc import Iterable
from typing import Any

from dash import MATCH, Dash, Input, State, ctx

from cegn_dash.model.errors import InputError
from cegn_dash.prep.traits import classify
from cegn_dash.storage.schema import Setup
from cegn_dash.web import ids
from cegn_dash.web.context import ScreenContext, parse_query
from cegn_dash.web.guard import locate, project_at
from cegn_dash.workspace.projects import edits, named_analyses, notes
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.visitor_cuts import CUT_OPTIONS

from .feedback import go_to, showing_errors


def register(app: Dash) -> None:
    """Add one callback for each kind of control."""
    controls = [
        (ids.option(MATCH, MATCH), "value", _option),
        (ids.option(MATCH, MATCH) | {"type": "switch"}, "checked", _option),
        (ids.reading(MATCH, MATCH), "value", _reading),
        (ids.note(MATCH, MATCH), "value", _note),
    ]
    for identity, prop, save in controls:

        def changed(value: Any, pathname: str, search: str, save: Any = save) -> None:
            control = ctx.triggered_id
            if control is None:
                return
            with showing_errors(dict(control)):
                project, name = project_at(pathname), control["name"]
                if project.access == "view" and save is _option and name in CUT_OPTIONS:
                    _try_cut(project, locate(pathname)[1], search, name, value)
                else:
                    project.check_access("edit")
                    save(project, name, control["key"], value)

        here = State(ids.URL, "pathname"), State(ids.URL, "search")
        app.callback(Input(identity, prop), *here, prevent_initial_call=True)(changed)


def plain_options(controls: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Return the numbers that are typed on screen, which may be ahead of what has been saved."""
    typed = [c for c in controls if not c["id"]["key"] and isinstance(c.get("value"), int | float)]
    return {control["id"]["name"]: control["value"] for control in typed}


def _try_cut(project: Project, screen: str, search: str, name: str, value: Any) -> None:
    """Put a visitor's choice into the URL. A field left empty goes back to the project's value."""
    query = parse_query(search)
    query.pop(name, None)
    if value not in ("", None):
        query[name] = [str(value)]
    elif name == "cut_height":
        query[name] = ["auto"]
    go_to(ScreenContext(project, project.read(), screen, query).link())


def _option(project: Project, name: str, key: str, value: Any) -> None:
    setup = project.read().setup
    if value == "" and name == "cut_height":
        value = "auto"
    elif name in ("use_set", "set_place"):
        name, value = "use_set", _sets_in_order(project, setup, value, int(key) if key else None)
    elif name == "power" and key:
        value = _powers(project, setup, key, value)
    elif name in ("set_settings", "survival"):
        others = dict(setup.parameters.options()[name])
        others.pop(key, None)
        value = others | ({key: value} if value else {})
    elif name in ("trait", "trait_order"):
        value = _trait_types(project, setup, key, value, order=name == "trait_order")
        name = "trait"
    edits.set_options(project, {name: None if value in ("", []) else value})


def _sets_in_order(project: Project, setup: Setup, chosen: Any, place: int | None) -> Any:
    """Return `use_set` once sets are ticked, or one is moved to a place."""
    if not chosen:
        raise InputError("Keep at least one set.")
    every = list(project.reader(setup).study().sets)
    order = [name for name in setup.parameters.preparation.use_set if name in every] or every
    if place is not None:
        order = [name for name in order if name != chosen]
        order.insert(place, chosen)
    else:
        by_default = order == [name for name in every if name in order]
        order = [
            name for name in dict.fromkeys(every if by_default else order + every) if name in chosen
        ]
    return None if order == every else order


def _powers(project: Project, setup: Setup, name: str, value: Any) -> Any:
    """Return the powers once one set has its own. The others keep the one that they had."""
    power = setup.parameters.network.power
    if value == "":
        return None if isinstance(power, dict) else power
    if isinstance(power, dict):
        return power | {name: value}
    scan = project.stored_scan(setup) if power == "auto" else None
    usual = scan.power if scan else value if power == "auto" else power
    return dict.fromkeys(project.reader(setup).study().sets, usual) | {name: value}


def _trait_types(
    project: Project, setup: Setup, column: str, value: str | None, *, order: bool
) -> dict[str, str]:
    types = {name: kind for name, kind in setup.parameters.traits.trait.items() if name != column}
    if value and order and "<" not in value:
        raise InputError("Write at least two levels with < between them.")
    if value:
        types[column] = (
            f"{'binary' if value.count('<') == 1 else 'ordered'}:{value}" if order else value
        )
    classify(project.reader(setup).prepared(setup.parameters).sheet, types)
    return types


def _reading(project: Project, name: str, file_id: str, value: Any) -> None:
    edits.set_reading(project, file_id, name, value)


def _note(project: Project, name: str, key: str, value: str | None) -> None:
    result, _, color = key.partition(" ")
    notes.write(
        project,
        project.result(named_analyses.find(project.read(), result)),
        color,
        **{name: value or ""},
    )
