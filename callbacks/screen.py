"""Drawing the screen that the URL names."""

from contextlib import suppress

from dash import Dash, Input, Output, html, set_props

from cegn_dash.charts.theme import Theme
from cegn_dash.model.errors import InputError
from cegn_dash.web import ids, navigation
from cegn_dash.web.components.parts import Node, empty, link_button
from cegn_dash.web.components.sharing import account_menu
from cegn_dash.web.components.status import side_bar, state_token, title_bar
from cegn_dash.web.context import ScreenContext, parse_query
from cegn_dash.web.guard import audit, locate, open_project, url, visitor
from cegn_dash.web.screens import home
from cegn_dash.workspace import jobs

from .feedback import launch, show_job


def register(app: Dash) -> None:
    """Draw on every change of address, of theme or of the project."""
    app.callback(
        [Output(part, "children") for part in (ids.TITLE, ids.STEPS, ids.SCREEN)],
        Input(ids.URL, "pathname"),
        Input(ids.URL, "search"),
        Input(ids.THEME, "data"),
        Input(ids.REVISION, "data"),
    )(draw)


def draw(pathname: str, search: str, theme: str, _revision: str) -> tuple[Node, Node, Node]:
    """Return the title, the side bar and the screen."""
    project_id, screen = locate(pathname)
    set_props(ids.JOB, {"children": None})
    set_props(ids.MENU, {"children": account_menu()})
    if project_id is None:
        return None, None, _stack("home", home.render(parse_query(search)))
    try:
        project = open_project(project_id)
    except InputError as error:
        advice = " If it is yours, sign in." if visitor().name is None else ""
        return None, None, _refusal(f"{error}{advice}", link_button("Home", url()))
    colours: Theme = "dark" if theme == "dark" else "light"
    try:
        context = ScreenContext(project, project.read(), screen, parse_query(search), colours)
    except InputError as error:
        own = url(f"p/{project.id}/modules")
        return None, None, _refusal(str(error), link_button("Back to the saved cut", own))
    if _wants_scan(context):
        with suppress(OSError):  # On a full disk the screen is still worth showing.
            job = jobs.submit(project, "scan", unless_busy=True)
            audit(f"started job {job.id} ({job.kind})", project)
            launch(project, job)
        context = ScreenContext(project, project.read(), screen, context.query, colours)

    set_props(ids.SEEN, {"data": state_token(context.record, context.job)})
    show_job(project, context.job)
    screens = navigation.SCREENS
    titles = {name: found.title for name, found in screens.items() if found.listed}
    return (
        title_bar(context, shows_result=screen in screens and screens[screen].needs == "result"),
        side_bar(context, titles),
        _stack(f"{project_id} {screen}", navigation.render(context)),
    )


def _refusal(reason: str, way_out: Node) -> Node:
    return _stack("gone", [empty("This cannot be opened", reason, way_out)])


def _stack(key: str, nodes: list[Node]) -> Node:
    """Keep a place for what is absent, so that the rest stays mounted, with its focus and zoom."""
    return html.Div([html.Div(node) for node in nodes], className="stack", key=key)


def _wants_scan(context: ScreenContext) -> bool:
    """Tell whether to start the scan: by itself on its screen, but only once for a setup."""
    job = context.job
    if context.screen != "network" or not context.editable or (job and job.active):
        return False
    same_setup = job is not None and job.setup.identity == context.record.setup.identity
    if job and same_setup and (job.kind == "scan" or job.status != "done"):
        return False
    with suppress(InputError):
        return context.scan is None
    return False
