"""The search in the header, for a gene or a named module."""

from typing import Any

from dash import Dash, Input, State, set_props

from cegn_dash.model.errors import InputError
from cegn_dash.results.result import Result
from cegn_dash.web import ids
from cegn_dash.web.context import ScreenContext, parse_query
from cegn_dash.web.guard import project_at

from .feedback import go_to

_MOST = 15
_NO_RESULT = "Run the analysis first."

Line = dict[str, Any]


def register(app: Dash) -> None:
    """Suggest genes while the user types, and open the one chosen."""
    here = State(ids.URL, "pathname"), State(ids.URL, "search")
    app.callback(Input(ids.SEARCH, "searchValue"), *here, prevent_initial_call=True)(suggest)
    app.callback(Input(ids.SEARCH, "value"), *here, prevent_initial_call=True)(open_match)


def suggest(text: str, pathname: str, search: str) -> None:
    """List the genes and modules whose id, symbol or name holds the text, closest first."""
    try:
        result = _context(pathname, search).result
    except InputError:
        return _answer(text, [], _NO_RESULT)
    lines = _matches(result, text)
    return _answer(text, lines, "" if _exact(result, lines, text) else _absent(text, lines))


def open_match(asked: Line, pathname: str, search: str) -> None:
    """Open the line that was chosen, or else the gene or module of exactly that name."""
    text = str(asked.get("text", ""))
    try:
        context = _context(pathname, search)
        result = context.result
    except InputError:
        return _answer(text, [], _NO_RESULT)
    chosen = asked.get("gene") or asked.get("module")
    if not (line := asked if chosen else _exact(result, _matches(result, text), text)):
        return suggest(text, pathname, search)
    color = line.get("module") or result.assignment.get(line["gene"])
    if color not in result.colors and line.get("gene"):  # The module nearest to it is shown.
        color = next((found for found, _ in result.membership.nearest(line["gene"]).values()), None)
    set_props(ids.SEARCH, {"data": {"opened": text}})
    return go_to(context.link("module", module=color, gene=line.get("gene")))


def _matches(result: Result, text: str) -> list[Line]:
    wanted = text.strip().casefold()
    if not wanted:
        return []
    genes = result.prepared.search(text)[:_MOST]
    colors = result.assignment.reindex(genes, fill_value="not in the network")
    of_genes = [
        {"gene": gene, "label": f"{title} · {result.title(color)}"}
        for gene, title, color in zip(genes, result.prepared.titles(genes), colors, strict=True)
    ]
    named = [
        c for c in result.colors if wanted == c or wanted in result.names.get(c, "").casefold()
    ]
    return of_genes + [{"module": c, "label": f"Module {result.title(c)}"} for c in named[:_MOST]]


def _exact(result: Result, lines: list[Line], text: str) -> Line | None:
    """Return the first line that is called just so, in this letter case or else in any."""

    def names(line: Line) -> list[str]:
        if "gene" in line:
            return [line["gene"], result.prepared.symbols[line["gene"]]]
        return [line["module"], result.names.get(line["module"], "")]

    for spelling in (str, str.casefold):
        for line in lines:
            if spelling(text.strip()) in map(spelling, names(line)):
                return line
    return None


def _absent(text: str, lines: list[Line]) -> str:
    return f"No gene is called “{text.strip()}”." + " These hold those letters:" * bool(lines)


def _answer(text: str, lines: list[Line], message: str) -> None:
    set_props(ids.SEARCH, {"data": {"text": text, "lines": lines, "message": message}})


def _context(pathname: str, search: str) -> ScreenContext:
    project = project_at(pathname)
    return ScreenContext(project, project.read(), "module", parse_query(search))
