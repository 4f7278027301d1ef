"""The pieces that screens are built from. Users' text only ever becomes text nodes.

A child that is None keeps its place, so that those after it stay mounted when it appears.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html

from cegn_dash.model.notices import Notice
from cegn_dash.model.spelling import in_words
from cegn_dash.modules.colors import color_hex, titled
from cegn_dash.tables.module_table import suggestions
from cegn_dash.web import ids
from cegn_dash.web.components.inputs import Field
from cegn_dash.web.context import ScreenContext

Node = Any


def icon(name: str) -> Node:
    """Return one of the icons in assets/icons.css."""
    return html.Span(className=f"icon icon-{name}")


def heading(title: Node, question: str, *actions: Node) -> Node:
    """Return a screen's title, the question that it answers, and its main buttons."""
    text = html.Div([html.H1(title), html.P(question, className="muted")])
    return html.Div([text, row(*actions)], className="heading")


def row(*children: Node, **props: Any) -> Node:
    """Put things side by side, wrapping as needed."""
    return html.Div(list(children), className="row", **props)


def columns(*children: Node) -> Node:
    """Share the width equally, or stack where it is narrow."""
    return html.Div(list(children), className="columns")


def card(
    title: Node, *children: Node, tools: Sequence[Node] = (), about: str = "", **props: Any
) -> Node:
    """Return a titled section."""
    top = html.Div([html.H2(title), row(*tools)], className="card-top")
    body = [hint(about) if about else None, *children]
    return html.Section([top, *body], className="card", **props)


def hint(text: Node) -> Node:
    """Return a line of explanation."""
    return html.P(text, className="muted")


def folded(summary: str, *children: Node) -> Node:
    """Fold things away under a summary."""
    return html.Details([html.Summary(summary), html.Div(list(children), className="stack")])


def stats(values: Mapping[str, object]) -> Node:
    """Show a few headline numbers."""
    items = [html.Div([html.Dt(name), html.Dd(str(value))]) for name, value in values.items()]
    return html.Dl(items, className="stats")


def alert(text: Node, *actions: Node, level: str = "warning") -> Node:
    """Return a message that stands out: info, warning or error."""
    body = html.Span(in_words(text) if isinstance(text, str) else text)
    role = "alert" if level == "error" else "note"
    return html.Div([icon(level), body, row(*actions)], className=f"alert {level}", role=role)


def notice_list(notices: Iterable[Notice], *, fold: bool = False) -> list[Node]:
    """Show warnings as alerts, and the rest as a list."""
    found = list(notices)
    plain = [html.Li(in_words(str(notice))) for notice in found if notice.level == "info"]
    rest = html.Ul(plain, className="notes")
    rest = folded(f"What was done ({len(plain)})", rest) if fold else rest
    return [alert(str(n)) for n in found if n.level == "warning"] + [rest] * bool(plain)


def empty(title: str, text: str, *actions: Node) -> Node:
    """Say why there is nothing here, and what to do next."""
    return html.Section(
        [html.H2(title), hint(in_words(text)), row(*actions)], className="card empty"
    )


def button(label: str, name: str, key: str = "", *, variant: str = "default", **props: Any) -> Node:
    """Return a button that performs one of the actions in callbacks/actions.py."""
    return dmc.Button(label, variant=variant, **_presses(name, key), **props)


def tool_button(label: str, name: str, key: str = "", **props: Any) -> Node:
    """Return a `button` that looks like a small link."""
    return html.Button(label, className="tool", **_presses(name, key), **props)


def _presses(name: str, key: str) -> Any:
    return {"data-action": name, "data-key": key}


def held_field(
    name: str, label: str, saved: str = "", *, in_dialog: bool = False, **props: Any
) -> Node:
    """Return a field that the button beside it reads."""
    shown = {"label": label, "first": True} if in_dialog else {"unseen_label": label}
    return Field(name=name, saved=saved, **shown, **props)


def link_button(label: Node, href: str, *, main: bool = False) -> Node:
    """Return a link to another screen that looks like a button."""
    return html.A(label, href=href, className="button main" if main else "button")


def download_link(label: str, href: str) -> Node:
    """Return a link to a file."""
    return html.A([icon("download"), label], href=href, download="", className="tool")


def module_label(color: str, name: str = "") -> Node:
    """Show a module as its colour and, always, that colour's name."""
    dot = html.Span(className="swatch", style={"background": color_hex(color)})
    return html.Span([dot, f"{name} ({color})" if name else color])


def module_tabs(context: ScreenContext) -> Node:
    """Offer the modules, by their names, as a choice that lives in the URL."""
    result = context.result
    names = suggestions(result) | result.names
    titles = {color: titled(color, names.get(color, "")) for color in result.colors}
    return tabs(context, "module", titles, "Module")


def tabs(
    context: ScreenContext,
    name: str,
    choices: Mapping[str, str] | Sequence[str],
    label: str,
    *,
    most: int = 6,
) -> Node:
    """Offer a choice that lives in the URL: as segments if there are few, else as a list."""
    labels = (
        dict(choices) if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    )
    shared = {
        "id": ids.view(name),
        "data": [{"value": value, "label": text} for value, text in labels.items()],
        "value": context.choice(name, list(labels)),
        "size": "xs",
        "aria-label": label,
    }
    if len(labels) == 1:
        return None
    if sum(len(text) + 4 for text in labels.values()) <= 80 and len(labels) <= most:
        return dmc.SegmentedControl(**shared)
    width = 340 if max(map(len, labels.values()), default=0) > 30 else 220
    return dmc.Select(**shared, allowDeselect=False, searchable=True, w=width, maw="100%")


def picker(
    context: ScreenContext,
    name: str,
    choices: Sequence[str],
    placeholder: str,
    *,
    many: bool = False,
) -> Node:
    """Offer an optional choice, or several, that lives in the URL."""
    chosen = context.several(name, choices)
    return (dmc.MultiSelect if many else dmc.Select)(
        id=ids.view(name),
        data=list(choices),
        value=chosen if many else next(iter(chosen), None),
        placeholder=placeholder,
        searchable=True,
        clearable=True,
        clearButtonProps={"aria-label": "Clear"},
        size="xs",
        miw=190,
        **{"aria-label": placeholder},
    )


def dialog(closes: str, title: Node, *children: Node, wide: bool = False) -> Node:
    """Return an open dialog. Closing it takes the parameters `closes` out of the URL."""
    return dmc.Modal(
        html.Div(list(children), className="stack"),
        id=ids.dialog(closes.replace(" ", ",")),  # ARIA cannot refer to an id with a space.
        title=title,
        opened=True,
        size="min(1100px, 94vw)" if wide else "md",
        closeButtonProps={"aria-label": "Close"},
        transitionProps={"duration": 0},
    )
