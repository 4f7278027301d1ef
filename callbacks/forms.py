"""Saving what the user types and chooses."""

from typing import Any

from dash import MATCH, Dash, Input, State, ctx, set_props

from cegn_dash.model.errors import InputError
from cegn_dash.prep.traits import classify
from cegn_dash.storage.schema import Setup, new_id
from cegn_dash.web import ids
from cegn_dash.web.context import ScreenContext, parse_query, typed_number
from cegn_dash.web.guard import project_at
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.visitor_cuts import CUT_OPTIONS

from .feedback import showing_errors

_TEXTS = ("set_name", "set_settings", "trait_order")


def register(app: Dash) -> None:
    """Add one callback for each kind of control."""
    controls = [
        (ids.option(MATCH, MATCH), "value", _option),
        (ids.option(MATCH, MATCH) | {"type": "switch"}, "checked", _option),
        (ids.reading(MATCH, MATCH), "value", _reading),
        (ids.option(MATCH, MATCH), "typed", _option),
        (ids.reading(MATCH, MATCH), "typed", _reading),
    ]
    for identity, prop, save in controls:

        def changed(value: Any, pathname: str, search: str, save: Any = save) -> None:
            control = ctx.triggered_id
            if control is None:
                return
            with showing_errors(dict(control)):
                project, name = project_at(pathname), control["name"]
                if isinstance(value, dict):
                    text = str(value.get("text", "")).strip()
                    value = text if name in _TEXTS else typed_number(text)
                if project.access == "view" and save is _option and name in CUT_OPTIONS:
                    _try_cut(project, search, name, value)
                else:
                    project.check_access("edit")
                    save(project, name, control["key"], value)

        here = State(ids.URL, "pathname"), State(ids.URL, "search")
        app.callback(Input(identity, prop), *here, prevent_initial_call=True)(changed)


def _try_cut(project: Project, search: str, name: str, value: Any) -> None:
    """Put a visitor's choice into the URL. A field left empty goes back to the project's value."""
    text = str(value) if value not in ("", None) else "auto" if name == "cut_height" else None
    query = {key: own for key, own in parse_query(search).items() if key != name}
    ScreenContext(project, project.read(), "", query | ({name: [text]} if text else {}))  # A check.
    set_props(ids.CHOICE, {"data": {"name": name, "value": text, "turn": new_id()}})


def _option(project: Project, name: str, key: str, value: Any) -> None:
    edits.change_options(project, lambda setup: _with_value(project, setup, name, key, value))


def _with_value(project: Project, setup: Setup, name: str, key: str, value: Any) -> dict[str, Any]:
    """Return the option that a control stands for, once the control has a value."""
    if value == "" and name == "cut_height":
        value = "auto"
    elif name == "set_ticks":
        name, value = (
            "use_set",
            _sets_in_order(project, setup, _ticked(project, setup, value), None),
        )
    elif name == "set_place":
        name, value = "use_set", _sets_in_order(project, setup, value, int(key))
    elif name == "power" and key:
        value = _powers(project, setup, key, value)
    elif name in ("set_settings", "survival"):
        others = dict(setup.parameters.options()[name])
        others.pop(key, None)
        value = others | ({key: value} if value else {})
    elif name == "match_sample":  # An emptied choice goes back to the rules, and " " is no row.
        kept = [text for text in setup.assembly.match_sample if not text.startswith(f"{key}=")]
        value = [*kept, f"{key}={value.strip()}"] if value else kept
    elif name in ("trait", "trait_order"):
        value = _trait_types(project, setup, key, value, order=name == "trait_order")
        name = "trait"
    return {name: None if value in ("", []) else value}


def _ticked(project: Project, setup: Setup, ticks: list[str]) -> list[str]:
    """Return the sets of ticks, each a place and a name. One just renamed goes by its place."""
    every = list(project.reader(setup).study().sets)
    places = {str(at): name for at, name in enumerate(every)}
    ticked = (tick.partition(" ") for tick in ticks)
    return [name if name in every else places.get(at, "") for at, _, name in ticked]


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
    """Return the powers once one set's is typed or emptied. The others keep theirs."""
    power, sets = setup.parameters.network.power, project.reader(setup).study().sets
    if value == "" and not isinstance(power, dict):
        return power
    scan = project.stored_scan(setup)
    if value == "" and scan is None:
        raise InputError("Give this set a β, or give one β for all sets above.")
    own = scan.power if scan and value == "" else value
    if isinstance(power, dict):
        return power | {name: own}
    usual = power if power != "auto" else scan.power if scan else own
    return dict.fromkeys(sets, usual) | {name: own}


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
