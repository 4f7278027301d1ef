"""Who else may see a project, and who the visitor is."""

import dash_mantine_components as dmc
from dash import html
from flask import request

from cegn_dash.web.components.parts import Node, button, card, held_field, hint, row
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import url, visitor, workspace

_SMALL = {"size": "compact-xs"}


def account_menu() -> Node:
    """Show the user's name with a way out, or a way in."""
    name, own_login = visitor().name, workspace().has_login
    if name is None:
        return sign_in_link("tool") if own_login else None
    leave = html.Form(
        html.Button("Sign out", className="tool"), action=url("logout"), method="post"
    )
    return row(html.Span(name, className="muted"), leave if own_login else None) if name else None


def sign_in_link(look: str) -> Node:
    """Return a link to the form, which is a page of its own."""
    return html.A("Sign in", href=url("login"), className=look, **{"data-reload": ""})  # type: ignore[arg-type]


def sharing_card(context: ScreenContext) -> Node:
    """Let the owner share the project."""
    if context.project.access != "own":
        return None
    if workspace().single_user:
        return card(
            "Sharing",
            hint(
                "This server has no accounts, so only you can reach it. "
                "Send the report or the archive."
            ),
        )
    sharing = context.record.sharing
    members = [
        html.Li(
            [f"{name} can {access}", button("Remove", "unshare", name, variant="subtle", **_SMALL)]
        )
        for name, access in sharing.members.items()
    ]
    invite = row(
        html.Div(
            held_field("member", "User to share with", placeholder="A user's name"),
            key=str(sharing.members),  # A new key empties the field.
        ),
        button("Let view", "share", "view", size="xs"),
        button("Let edit", "share", "edit", size="xs"),
    )
    return card(
        "Sharing",
        html.Ul(members, className="list") if members else None,
        invite,
        _link(context),
        _publishing(context),
        about="Nobody sees this project unless you let them.",
    )


def _link(context: ScreenContext) -> Node:
    token = context.record.sharing.link
    if token is None:
        return row(button("Make a read-only link", "link", "make", size="xs"))
    address = f"{request.scheme}://{request.host}" + url(f"s/{context.project.id}/{token}")
    shown = dmc.TextInput(
        value=address,
        readOnly=True,
        label="Read-only link",
        description="Whoever has it can see the data and results, without an account.",
        size="xs",
    )
    copy = dmc.CopyButton(
        "Copy the link", value=address, copiedChildren="Copied", variant="default", size="xs"
    )
    return html.Div(
        [shown, row(copy, button("Revoke the link", "link", "revoke", size="xs"))],
        className="stack",
    )


def _publishing(context: ScreenContext) -> Node:
    if context.record.sharing.published:
        return row(
            hint("Every visitor of the demo can see this project."),
            button("Unpublish", "publish", "no", size="xs"),
        )
    return (
        row(button("Publish to every visitor", "publish", "yes", size="xs"))
        if workspace().settings.demo
        else None
    )
