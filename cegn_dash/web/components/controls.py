"""Form controls, made from the option groups."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args, get_origin

import dash_mantine_components as dmc
from dash import html
from pydantic.fields import FieldInfo

from cegn_dash.model.options import detail
from cegn_dash.web import ids
from cegn_dash.web.components.inputs import Field
from cegn_dash.web.components.parts import Node
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.projects.differences import OPTIONS, as_text
from cegn_dash.workspace.projects.visitor_cuts import CUT_OPTIONS

_STEPS = {
    "cut_height": 0.001,
    "merge_cut_height": 0.05,
    "meta_cut_height": 0.05,
    "consensus_quantile": 0.25,
    "top_genes": 1000,
    "hard_threshold": 0.05,
}


def control(
    identity: ids.Id,
    field: FieldInfo,
    value: Any,
    *,
    choices: Iterable[str] | Mapping[str, str] | None = None,
    explain: bool = False,
    **props: Any,
) -> Node:
    """Return the control that suits a field. Its help is a tooltip, or shown with `explain`."""
    help_text = " ".join(
        filter(None, [field.description, detail(field, "r") and f"In R: {detail(field, 'r')}."])
    )
    shared = {"id": identity, "label": field.title, "size": "xs", "error": None, **props}
    shared |= (
        {"description": help_text, "inputWrapperOrder": ["label", "input", "description", "error"]}
        if explain
        else {}
    )
    if field.annotation is bool:
        shared.pop("inputWrapperOrder", None)
        widget = dmc.Switch(checked=value, **shared | {"id": identity | {"type": "switch"}})
    elif choices is not None or get_origin(field.annotation) is Literal:
        found = get_args(field.annotation) if choices is None else choices
        labels = found if isinstance(found, Mapping) else {name: name for name in found}
        data = [{"value": key, "label": text or key} for key, text in labels.items()]
        lists = {
            "data": data,
            "searchable": len(data) > 8,
            "limit": 500,
            "clearButtonProps": {"aria-label": "Clear"},
        }
        if field.default == ():
            widget = dmc.MultiSelect(value=list(value), **lists | shared)
        else:
            optional = field.default is None
            widget = dmc.Select(
                value=value, allowDeselect=optional, clearable=optional, **lists | shared
            )
    else:
        word = value if isinstance(value, str) else ""
        own = {k: v for k, v in shared.items() if k not in ("size", "inputWrapperOrder")}
        widget = Field(
            saved="" if word or value is None else as_text(value),
            step=_STEPS.get(identity["name"], 1),
            **{"placeholder": word} | own,
        )
    return html.Div(
        widget,
        className="control explained" if explain else "control",
        title=None if explain else help_text,
    )


def option(context: ScreenContext, name: str, **props: Any) -> Node:
    """Return the control of one of the analysis's options. Visitors may use those of the cut."""
    field = OPTIONS[name]
    value = props.pop("value", context.record.setup.options.get(name, field.default))
    can_try = name in CUT_OPTIONS and context.record.current is not None
    identity = ids.option(name, props.pop("key", ""))
    return control(identity, field, value, disabled=not (context.editable or can_try), **props)


def form(*controls: Node) -> Node:
    """Lay controls out in a grid."""
    return html.Div(list(controls), className="form")
