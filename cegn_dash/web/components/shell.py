"""The frame around every screen."""

import json
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from cegn_dash.charts.theme import FONT, template
from cegn_dash.web import ids
from cegn_dash.web.components.inputs import Search
from cegn_dash.web.components.parts import Node, icon


def layout(home: str) -> Node:
    """Return the header, the side bar and the place for a screen."""
    header = html.Header(
        [
            html.A("Skip to the content", href=f"#{ids.SCREEN}", className="skip"),
            html.A([icon("logo"), "cegn-dash"], href=home, className="brand"),
            html.Div(id=ids.TITLE),
            html.Div(Search(id=ids.SEARCH), className="search"),
            html.Button(
                [icon("theme"), html.Span("Switch between light and dark", className="unseen")],
                id="theme-switch",
                className="tool",
            ),
            html.Div(id=ids.MENU),
        ]
    )
    printing: Any = {"data-template": json.dumps(template("print"))}
    state = [
        dcc.Location(id=ids.URL, refresh=False),
        *(
            dcc.Store(id=name)
            for name in (
                ids.REVISION,
                ids.SEEN,
                ids.THEME,
                ids.LAUNCH,
                ids.FINISHED,
                ids.PRESS,
                ids.CHOICE,
            )
        ),
        html.Div(id="print-template", **printing),
        dcc.Interval(id=ids.POLL, interval=1000),
        dmc.NotificationContainer(id=ids.TOASTS, position="bottom-right"),
    ]
    content = html.Main([html.Div(id=ids.JOB, role="status"), html.Div(id=ids.SCREEN, tabIndex=-1)])
    theme = {"primaryColor": "indigo", "primaryShade": 8, "fontFamily": FONT, "defaultRadius": "sm"}
    return dmc.MantineProvider(
        [*state, header, html.Div([html.Nav(id=ids.STEPS), content], className="body")], theme=theme
    )
