"""The gene search in the header."""

from typing import Any

from dash import Dash, Input, Output, State, no_update, set_props

from cegn_dash.model.errors import InputError
from cegn_dash.web import ids
from cegn_dash.web.context import ScreenContext, parse_query
from cegn_dash.web.guard import project_at

from .feedback import go_to

_MOST = 15


def register(app: Dash) -> None:
    """Suggest genes while the user types, and open the one chosen."""
    here = State(ids.URL, "pathname"), State(ids.URL, "search")
    app.callback(
        Output(ids.SEARCH, "data"),
        Input(ids.SEARCH, "searchValue"),
        *here,
        prevent_initial_call=True,
    )(suggest)
    app.callback(Input(ids.SEARCH, "value"), *here, prevent_initial_call=True)(open_gene)


def suggest(text: str | None, pathname: str, search: str) -> Any:
    """Return the genes whose id or symbol holds the text, exact matches first."""
    try:
        result = _context(pathname, search).result
    except InputError:
        return []
    if not text or " · " in text:
        return no_update
    genes = result.prepared.search(text)[:_MOST]
    colors = result.assignment.reindex(genes, fill_value="not in the network")
    titles = result.prepared.titles(genes)
    return [
        {"value": g, "label": f"{t} · {c}"} for g, t, c in zip(genes, titles, colors, strict=True)
    ]


def open_gene(gene: str | None, pathname: str, search: str) -> None:
    """Open the gene's module or, if it has none, the one nearest to it."""
    if not gene:
        return
    try:
        context = _context(pathname, search)
        color = context.result.assignment.get(gene)
    except InputError:
        return
    if color not in context.result.colors:
        memberships = context.result.membership.of_gene(gene).values()
        color = next((str(kme.idxmax()) for kme in memberships), None)
    set_props(ids.SEARCH, {"value": None, "searchValue": "", "data": []})
    go_to(context.link("module", module=color, gene=gene))


def _context(pathname: str, search: str) -> ScreenContext:
    project = project_at(pathname)
    return ScreenContext(project, project.read(), "module", parse_query(search))
