"""Makes the Dash application, without its callbacks."""

from pathlib import Path

import dash
from flask import Flask

from cegn_dash.web.background import background_manager
from cegn_dash.web.components.shell import layout
from cegn_dash.web.downloads import downloads
from cegn_dash.web.login import add_sessions, login
from cegn_dash.web.protection import protect
from cegn_dash.web.proxies import behind_proxies
from cegn_dash.web.routes import health, routes
from cegn_dash.workspace.workspace import Workspace


def make_dash(workspace: Workspace, assets: Path) -> dash.Dash:
    """Return the application on a Flask server with its routes and protections."""
    settings = workspace.settings
    server = Flask("cegn_dash.web", static_folder=None)
    server.extensions["cegn"] = workspace
    server.wsgi_app = behind_proxies(server.wsgi_app, settings)  # type: ignore[assignment]
    protect(server, workspace)
    add_sessions(server, workspace)
    for blueprint in (routes, downloads, login):
        server.register_blueprint(blueprint, url_prefix=settings.prefix)
    if settings.prefix != "/":
        server.add_url_rule("/healthz", view_func=health)

    dash._dash_renderer._set_react_version("19.2.4")  # Mantine 3 draws nothing under React 18.
    app = dash.Dash(
        "cegn_dash",
        server=server,  # type: ignore[arg-type]
        assets_folder=str(assets),
        url_base_pathname=settings.prefix,
        title="cegn-dash",
        update_title=None,
        suppress_callback_exceptions=True,
        background_callback_manager=background_manager(workspace),
        add_log_handler=False,
        meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
    )
    icon = f'<link rel="icon" href="{settings.prefix}assets/icons/logo.svg">'
    page = app.index_string.replace("<html>", '<html lang="en">')
    app.index_string = page.replace("{%favicon%}", icon)
    app.layout = layout(settings.prefix)
    return app
