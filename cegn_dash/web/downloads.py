"""Files made from the result on screen."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import pandas as pd
from flask import Blueprint, Response, abort, request, send_file

from cegn_dash.export.config import config_text
from cegn_dash.export.formats import EXPORTS, write_graph
from cegn_dash.export.overwriting import CONFIG
from cegn_dash.export.report import html_report
from cegn_dash.export.results_folder import write_files
from cegn_dash.export.tables import TABLES
from cegn_dash.io.csv_writer import write_csv
from cegn_dash.model.options import EXPORT_NAMES, Export
from cegn_dash.web import navigation
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import audit, open_project
from cegn_dash.web.screens.export import graph_choice
from cegn_dash.workspace.projects.transfer import export_project

downloads = Blueprint("downloads", __name__)

_FOR_MEMBERS = ("archive", "r", "h5ad", "figures", "networks")
"""These hold the uploaded data, or are heavy work."""


def _shared(kind: Export) -> Callable[[ScreenContext, Path], object]:
    return lambda context, path: EXPORTS[kind](context.result, path)


def _report(context: ScreenContext, path: Path) -> None:
    notes = {color: (note.name, note.text) for color, note in context.notes.items()}
    path.write_text(html_report(context.result, context.record.name, notes), "utf-8")


def _module_network(context: ScreenContext, folder: Path) -> None:
    if not context.result.colors:
        abort(404)
    color, graph = graph_choice(context)
    write_graph(graph, folder, color)


_MAKERS: dict[str, tuple[str, Callable[[ScreenContext, Path], object]]] = {
    **{kind: (name, _shared(kind)) for kind, name in EXPORT_NAMES.items()},
    "report": (EXPORT_NAMES["report"], _report),
    "tables": ("tables", lambda context, path: write_files(context.result, path)),
    "config": (CONFIG, lambda context, path: path.write_text(config_text(context.result), "utf-8")),
    "module-network": ("module-network", _module_network),
    "archive": ("project.cegn.zip", lambda context, path: export_project(context.project, path)),
}
"""The name of each export's file or folder, and what writes it."""


@downloads.get("/download/<project_id>/<name>.csv")
def table(project_id: str, name: str) -> Response:
    """Send one of a result's tables."""
    context = _context(project_id, "")
    if name == "left-out":
        return _csv(context.desk.prepared().dropped_table(), name)
    result = context.result
    if trait := context.text("gene_trait"):
        result = replace(result, parameters=result.parameters.changed(gene_trait=trait))
    return _csv(TABLES[name](result) if name in TABLES else None, name)


@downloads.get("/download/<project_id>/chart/<screen>/<name>.csv")
def chart_data(project_id: str, screen: str, name: str) -> Response:
    """Send the numbers of a chart, by drawing its screen again."""
    context = _context(project_id, screen)
    navigation.render(context)
    return _csv(context.charts[name].data() if name in context.charts else None, name)


@downloads.get("/download/<project_id>/export/<kind>")
def export(project_id: str, kind: str) -> Response:
    """Send an export; a folder goes as a zip."""
    context = _context(project_id, "export")
    if kind in _FOR_MEMBERS:
        context.project.check_access("edit")
    name, write = _MAKERS.get(kind) or abort(404)
    audit(f"exported {kind}", context.project)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, name)
        write(context, path)
        return _send(Path(shutil.make_archive(str(path), "zip", path)) if path.is_dir() else path)


def _context(project_id: str, screen: str) -> ScreenContext:
    project = open_project(project_id)
    return ScreenContext(project, project.read(), screen, request.args.to_dict(flat=False))


def _csv(content: pd.DataFrame | None, name: str) -> Response:
    if content is None:
        abort(404)
    with TemporaryDirectory() as scratch:
        write_csv(content, Path(scratch, f"{name}.csv"))
        return _send(Path(scratch, f"{name}.csv"))


def _send(path: Path) -> Response:
    """Send from a file without a name, which vanishes when the response is closed."""
    copy = TemporaryFile()  # noqa: SIM115
    with path.open("rb") as file:
        shutil.copyfileobj(file, copy)
    copy.seek(0)
    return send_file(copy, as_attachment=True, download_name=path.name, max_age=0)
