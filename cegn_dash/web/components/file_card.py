"""One uploaded file: a preview, and every guess about it with a way to correct it."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from cegn_dash.annotation.species import installed
from cegn_dash.io.columns import WhichColumns
from cegn_dash.io.families import FEWEST, Family, numbered, pattern_for
from cegn_dash.io.measures import WhichColumn
from cegn_dash.io.per_sample import JoinedTable
from cegn_dash.io.sheet import column_names
from cegn_dash.io.table import Table
from cegn_dash.io.workbook_reader import WhichPart
from cegn_dash.model.errors import InputError, abridged, counted, listing
from cegn_dash.model.input_files import InputFiles
from cegn_dash.model.limits import FILE_BYTES
from cegn_dash.model.reading import READING_FIELDS, part_option
from cegn_dash.model.study import Matrix
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.prep.scale import SCALE_WORDS, recognise
from cegn_dash.storage.schema import Upload
from cegn_dash.web import ids
from cegn_dash.web.components.controls import control, form
from cegn_dash.web.components.inputs import Field
from cegn_dash.web.components.parts import (
    Node,
    alert,
    button,
    card,
    dialog,
    hint,
    notice_list,
    row,
    tool_button,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import url
from cegn_dash.workspace.projects.differences import ROLES

SENDS_FILES = {"data-limit": FILE_BYTES, "data-together": ""}
"""What assets/upload.js reads on anything that sends files to a project."""
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_FAMILIES = 4, 40, 12
_EDGES = 100


def file_card(context: ScreenContext, file: Upload) -> tuple[Node, bool]:
    """Return the card, and whether the file could be read."""
    table = matrix = problem = None
    parts: list[str] = []
    families: dict[str, Family] = {}
    measures: list[str] = []
    about = ""
    reader = context.reader
    own = reader.files.files[context.record.setup.files.index(file)]
    try:
        if file.role == "gene_sets":
            Reader(InputFiles((own,)), cached=True).collections()
        elif file.role == "sequences":
            records = reader.sequences(own)
            about = _examples("sequence", [record.header for record in records])
        elif file.role == "motifs":
            about = _examples("motif", [motif.name for motif in reader.motif_matrices(own)])
        else:
            table = reader.table(own)
            parts = list(table.worksheets)
        matrix = reader.matrix(own, reader.sheets()) if file.role == "matrix" else None
    except InputError as error:
        problem = alert(str(error), level="error")
        parts = error.parts if isinstance(error, WhichPart) else parts
        families = error.families if isinstance(error, WhichColumns) else {}
        measures = error.columns if isinstance(error, WhichColumn) else []

    locked = {"size": "xs", "disabled": not context.editable, "error": None}
    roles = [{"value": role, "label": label} for role, label in ROLES.items()]
    controls = [
        dmc.Select(
            id=ids.reading("role", file.id),
            label="This file is",
            data=roles,
            value=file.role,
            allowDeselect=False,
            **locked,
        )
    ]
    if file.role in ("matrix", "assignment"):
        controls.append(
            Field(
                id=ids.reading("set_name", file.id),
                label="Name of the set" if file.role == "matrix" else "Name",
                saved=file.set_name,
                disabled=not context.editable,
                error=None,
            )
        )
    part = part_option(file.role)
    if len(parts) > 1 or part in file.reading:
        controls.append(_reading(context, file, part, choices=parts, placeholder="Recognised"))
    taken = table.value_column if isinstance(table, JoinedTable) else "Choose"
    measures = list(table.value_columns) if isinstance(table, JoinedTable) else measures
    if len(measures) > 1 or "value_column" in file.reading:
        offered = dict.fromkeys([*measures, *filter(None, [file.reading.get("value_column")])])
        controls.append(_reading(context, file, "value_column", choices=offered, placeholder=taken))
    if table and file.role == "matrix":
        controls += _matrix_controls(context, file, table, matrix, families)
    elif table and file.role == "sheet":
        controls.append(
            _reading(
                context,
                file,
                "samples_id_column",
                choices=column_names(table.header),
                placeholder="Recognised",
            )
        )

    replacing: Any = {
        "data-replace": url(f"upload/{context.project.id}"),
        "data-replaces": file.id,
        **SENDS_FILES,
    }
    in_use = sum(other.sha256 == file.sha256 for other in context.record.setup.files)
    tools = [
        tool_button("Add another worksheet", "add-part", file.id) if len(parts) > in_use else None,
        html.Button("Replace", className="tool", title="With a corrected file", **replacing),
        _remove(context, file),
    ]
    body = [
        problem,
        form(*controls),
        _preview(table, matrix) if table else None,
        *notice_list(matrix.notices if matrix else ()),
    ]
    about = _summary(table, matrix) if table else about
    return card(
        file.title, *body, tools=tools * context.editable, about=about, key=file.id
    ), problem is None


def unused_files(context: ScreenContext) -> Node:
    """List the files that an undo, a replacement or an earlier analysis has left aside."""
    lines = [
        html.Li(
            [
                html.Div(
                    [html.Strong(file.title), hint(f"{ROLES[file.role]} · {file.size:,} bytes")]
                ),
                row(tool_button("Use again", "use-file", file.id), _remove(context, file)),
            ]
        )
        for file in context.record.unused_files
    ]
    if not (lines and context.editable):
        return None
    about = "The present settings do not use these. They stay until you remove them."
    return card("Files not in use", html.Ul(lines, className="list"), about=about)


def removal(context: ScreenContext) -> Node:
    """Ask before the file that the URL names is removed."""
    files = [file for file in context.record.files if file.id == context.text("remove")]
    if not (files and context.editable):
        return None
    text = html.P(
        f"“{files[0].title}” will leave this project's data. Saved analyses and evidence that used "
        "it keep it, and so does the history."
    )
    confirm = button("Remove the file", "remove-file", files[0].id, variant="filled", color="red.9")
    return dialog("remove", "Remove the file?", text, row(confirm))


def _remove(context: ScreenContext, file: Upload) -> Node:
    return html.A("Remove", href=context.link(remove=file.id), className="tool")


def _reading(context: ScreenContext, file: Upload, name: str, **props: Any) -> Node:
    field = READING_FIELDS[name]
    value = file.reading.get(name, field.default)
    return control(ids.reading(name, file.id), field, value, disabled=not context.editable, **props)


def _matrix_controls(
    context: ScreenContext,
    file: Upload,
    table: Table,
    matrix: Matrix | None,
    families: dict[str, Family],
) -> list[Node]:
    names = column_names(table.header)
    in_columns = (matrix.genes_in if matrix else file.reading.get("genes_in")) == "columns"
    labels = [name for name in table.text(0) if name] if in_columns else names
    offers = (family for family in numbered(labels)[:_MOST_FAMILIES] if len(family) >= FEWEST)
    families = families | {pattern_for(family, labels): family for family in offers}
    groups = {key: f"All {len(found)} like “{found[0]}”" for key, found in families.items()}
    samples = (
        {name: name for name in file.reading.get("sample_columns", [])}
        | groups
        | {name: name for name in labels}
        # Traits stand at an edge of the genes.
        | {n: f"Not a gene: {n}" for n in (names[:_EDGES] + names[-_EDGES:]) * in_columns}
    )
    guess = (
        f"Recognised ({matrix.genes_in})"
        if matrix and "genes_in" not in file.reading
        else "Recognised"
    )
    species = {"auto": "Recognised", "none": "None: add no annotation"}
    species |= {found.about.name: found.about.title for found in installed()}
    species.setdefault(chosen := file.reading.get("species", "auto"), chosen)
    return [
        _reading(
            context, file, "genes_in", choices={"auto": guess, "rows": "Rows", "columns": "Columns"}
        ),
        _reading(
            context,
            file,
            "id_column",
            choices=names[:500],
            placeholder=matrix.id_column if matrix else "Recognised",
        ),
        _reading(
            context,
            file,
            "sample_columns",
            choices=samples,
            placeholder=f"{matrix.values.shape[1]} in use" if matrix else "Choose",
        ),
        _reading(
            context,
            file,
            "decimal",
            choices={"auto": "Recognised", "point": "Point (1.5)", "comma": "Comma (1,5)"},
        ),
        _reading(context, file, "species", choices=species),
    ]


def _examples(noun: str, names: list[str]) -> str:
    return f"{counted(len(names), noun)}: {listing(names, 3)}."


def _summary(table: Table, matrix: Matrix | None) -> str:
    if matrix is None:
        return f"{counted(table.rows, 'row')} and {counted(len(table.header), 'column')}."
    genes, samples = matrix.values.index.nunique(), matrix.values.shape[1]
    missing = int(matrix.values.isna().to_numpy().sum())
    gaps = f", {missing:,} of them missing" if missing else ""
    scale = SCALE_WORDS[recognise(matrix.values.to_numpy())]
    return f"{counted(genes, 'gene')} × {counted(samples, 'sample')}: {scale}{gaps}."


def _preview(table: Table, matrix: Matrix | None) -> Node:
    names = column_names(table.header)[:_PREVIEW_COLUMNS]
    uses = [""] * len(names)
    if matrix:
        values = "sample" if matrix.genes_in == "rows" else "gene"
        others = set(
            matrix.annotation if values == "sample" else matrix.sheet.cells if matrix.sheet else ()
        )
        taken = set(matrix.values.columns if values == "sample" else matrix.values.index)
        named = not taken.isdisjoint(table.header)
        uses = [
            "id"
            if name == matrix.id_column
            else "annotation"
            if name in others
            else values
            if name in taken or not named
            else "unused"
            for name in names
        ]
    head = html.Tr(
        [
            html.Th([html.Small(use), abridged(name, 22)], className=use, title=name)
            for name, use in zip(names, uses, strict=True)
        ]
    )
    cells = zip(*(table.text(at, _PREVIEW_ROWS) for at in range(len(names))), strict=True)
    body = [html.Tr([html.Td(cell[:60]) for cell in line]) for line in cells]
    label: Any = {"aria-label": f"The first rows of {table.name}"}
    preview = html.Div(
        html.Table([html.Thead(head), html.Tbody(body)]),
        className="preview",
        tabIndex=0,
        role="group",
        **label,
    )
    return html.Div(
        [
            preview,
            hint(f"The first {len(names)} columns.") if len(table.header) > len(names) else None,
        ]
    )
