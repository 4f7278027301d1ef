"""Files made from the result on screen."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import pandas as pd
from flask import Blueprint, Response, abort, request, send_file
from pydantic import TypeAdapter, ValidationError

from cegn_dash.catalogue.entry import Entry
from cegn_dash.catalogue.figures import figures
from cegn_dash.catalogue.tables import tables
from cegn_dash.export.config import config_text
from cegn_dash.export.formats import EXPORTS, write_graph
from cegn_dash.export.overwriting import CONFIG
from cegn_dash.export.report import html_report
from cegn_dash.export.results_folder import write_files
from cegn_dash.io.csv_writer import write_csv
from cegn_dash.model.errors import InputError
from cegn_dash.model.options import EXPORT_NAMES, Export
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import audit, open_project
from cegn_dash.web.screens.export import graph_choice
from cegn_dash.workspace.projects.transfer import export_project

downloads = Blueprint("downloads", __name__)

_CHOICES = TypeAdapter(dict[str, Any])
_FOR_MEMBERS = ("archive", "r", "h5ad", "figures", "networks")
"""The exports that need the right to edit: they hold the uploaded data, or are heavy work."""


def _shared(kind: Export) -> Callable[[ScreenContext, Path], object]:
    return lambda context, path: EXPORTS[kind](context.result, path)


def _report(context: ScreenContext, path: Path) -> None:
    path.write_text(html_report(context.result, context.record.name), "utf-8")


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
    "archive": (
        EXPORT_NAMES["archive"],
        lambda context, path: export_project(context.project, path),
    ),
}
"""The name of each export's file or folder, and what writes it."""


@downloads.get("/download/<project_id>/<name>.csv")
def table(project_id: str, name: str) -> Response:
    """Send one of the catalogue's tables."""
    context, entry = _context(project_id), tables().get(name) or abort(404)
    return _csv(entry.for_file(*context.subjects(entry), **_choices(context, entry)), name)


@downloads.get("/download/<project_id>/figure/<name>.csv")
def figure_data(project_id: str, name: str) -> Response:
    """Send the numbers of one of the catalogue's figures."""
    context, entry = _context(project_id), figures().get(name) or abort(404)
    chart = entry.make(*context.subjects(entry), **_choices(context, entry))
    return _csv(chart.data(), chart.name)


@downloads.get("/download/<project_id>/export/<kind>")
def export(project_id: str, kind: str) -> Response:
    """Send an export; a folder goes as a zip."""
    context = _context(project_id)
    if kind in _FOR_MEMBERS:
        context.project.check_access("edit")
    name, write = _MAKERS.get(kind) or abort(404)
    audit(f"exported {kind}", context.project)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, name)
        write(context, path)
        return _send(Path(shutil.make_archive(str(path), "zip", path)) if path.is_dir() else path)


def _context(project_id: str) -> ScreenContext:
    project = open_project(project_id)
    return ScreenContext(project, project.read(), "export", request.args.to_dict(flat=False))


def _choices(context: ScreenContext, entry: Entry[Any]) -> dict[str, Any]:
    try:
        return entry.checked(_CHOICES.validate_json(context.text("choices") or "{}"))
    except ValidationError:
        raise InputError("This link is not whole. Use the one on the screen.") from None


def _csv(content: pd.DataFrame, name: str) -> Response:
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
