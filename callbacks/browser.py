"""Callbacks that run in the browser. Their functions are in assets/navigation.js."""

from collections.abc import Callable

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State

from cegn_dash.web import ids


def register(app: Dash) -> None:
    """Turn choices, clicks, zooms and drags into changes of the URL or of an option."""
    in_browser: Callable[..., object] = app.clientside_callback  # Dash leaves it untyped.
    in_browser(
        ClientsideFunction("cegn_theme", "current"),
        Output(ids.THEME, "data"),
        Input("theme-switch", "n_clicks"),
    )
    graph = ids.graph(MATCH)
    handlers: dict[str, list[Input | State]] = {
        "choose": [Input(ids.view(MATCH), "value"), State(ids.view(MATCH), "id")],
        "apply": [Input(ids.CHOICE, "data")],
        "type": [Input(ids.view(MATCH), "typed"), State(ids.view(MATCH), "id")],
        "close": [Input(ids.dialog(MATCH), "opened"), State(ids.dialog(MATCH), "id")],
        "click": [Input(graph, "clickData"), State(graph, "figure"), State(graph, "id")],
        "relayout": [Input(graph, "relayoutData"), State(graph, "figure"), State(graph, "id")],
    }
    for name, dependencies in handlers.items():
        in_browser(ClientsideFunction("cegn", name), *dependencies, prevent_initial_call=True)
