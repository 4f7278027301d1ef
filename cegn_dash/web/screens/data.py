"""The Data screen: uploads, how each was read, and the sets."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import html

from cegn_dash.model.errors import InputError, counted
from cegn_dash.model.limits import FILE_BYTES, SETS
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Study
from cegn_dash.prep.cells import as_levels
from cegn_dash.prep.sample_ids import UnmatchedSheet
from cegn_dash.results.design_notices import design_notices
from cegn_dash.results.sample_design import design_of
from cegn_dash.web import ids
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.file_card import SENDS_FILES, file_card, removal, unused_files
from cegn_dash.web.components.missing_values import missing_card
from cegn_dash.web.components.parts import (
    Node,
    alert,
    card,
    heading,
    hint,
    icon,
    link_button,
    notice_list,
)
from cegn_dash.web.components.sample_pairs import TITLE, pairs_card
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import url
from cegn_dash.web.screens.design import design_card


def render(context: ScreenContext) -> list[Node]:
    """Take files, show how each was read, and form the sets."""
    setup = context.record.setup
    cards = [file_card(context, file) for file in setup.files]
    sets, ready = None, False
    readable = setup.with_role("matrix") and all(sound for _, sound in cards)
    if readable:
        sets, ready = _sets(context)
    elif setup.files and not setup.with_role("matrix"):
        sets = alert("Now add an expression matrix.", level="info")
    onward = link_button("Next: Quality", context.link("quality"), main=True) if ready else None
    return [
        heading("Data", "Did it read my files right?", onward),
        _uploading(context) if context.editable else None,
        sets,
        pairs_card(context) if readable else None,
        *(_design(context) if ready else [None, None]),
        html.Div(
            [
                html.Div(node, id=f"file-{file.id}")
                for file, (node, _) in zip(setup.files, cards, strict=True)
            ],
            className="stack",
        ),
        unused_files(context),
        removal(context),
    ]


def _uploading(context: ScreenContext) -> Node:
    target, folder = url(f"upload/{context.project.id}"), dict[str, Any]({"data-folder": ""})
    zone = drop_zone(target, SENDS_FILES, compact=bool(context.record.setup.files))
    return html.Div([zone, html.Button("Choose a folder", className="tool", **folder)])


def drop_zone(
    target: str,
    more: Mapping[str, Any],
    *,
    compact: bool,
    title: str = "Drop expression matrices and a sample sheet here",
) -> Node:
    """Return the place to drop files. assets/upload.js sends them."""
    formats = (
        "CSV, TSV, xlsx, GEO series matrix, GCT, 10x, rds, Parquet or h5ad; or one file a sample, "
        f"loose or in a folder, zip or tar. Up to {FILE_BYTES >> 30} GB a file."
    )
    data: Any = {"data-upload": target, "data-limit": FILE_BYTES, **more}
    label = [
        icon("upload"),
        html.Strong(f"{title}, or click to choose"),
        None if compact else hint(formats),
    ]
    return html.Button(label, className="drop compact" if compact else "drop", **data)


def _sets(context: ScreenContext) -> tuple[Node, bool]:
    setup = context.record.setup
    splits = [setup.assembly.split_by] if setup.assembly.split_by else []
    try:
        study = context.reader.study()
    except UnmatchedSheet as error:
        text = f"{error.cause} Pair them under “{TITLE}”, or correct the sheet."
        return card("Sets", alert(text, level="error")), False
    except InputError as error:
        undo = form(option(context, "split_by", choices=splits)) if splits else None
        return card("Sets", alert(str(error), level="error"), undo), False

    if len(study.sheets) == 1:
        [sheet] = study.sheets.values()
        counts = {name: len(set(as_levels(sheet[name])) - {""}) for name in sheet.columns}
        splits += [name for name, n in counts.items() if 2 <= n <= min(SETS, len(sheet) / 2)]
    split = option(
        context, "split_by", choices=dict.fromkeys(splits), placeholder="Keep as one set"
    )
    repeats = any(notice.code == "repeated-genes" for notice in study.notices)
    transcripts = any(notice.code.startswith("transcripts") for notice in study.notices)
    choices = form(
        split if splits else None,
        option(context, "repeated_genes") if repeats else None,
        option(context, "transcripts")
        if transcripts or setup.assembly.transcripts == "keep"
        else None,
    )
    reader = context.reader
    matrices = [reader.matrix(file, reader.sheets()) for file in reader.files.with_role("matrix")]
    own = {notice for matrix in matrices for notice in matrix.notices}
    try:
        prepared = context.prepared
    except InputError as error:
        return card("Sets", _ticks(context, study), choices, alert(str(error), level="error")), True
    unshared = [notice for notice in prepared.notices if "not in every set" in notice.message]
    notices = [_on_screen(notice) for notice in study.notices if notice not in own] + unshared
    about = f"{counted(len(prepared.genes), 'gene')} will go into the network."
    return card("Sets", _ticks(context, study), choices, *notice_list(notices), about=about), True


def _on_screen(notice: Notice) -> Notice:
    """Point to the card of pairs, which has the proposals that a notice would list."""
    remedy = f"Pair them under “{TITLE}”, or exclude them."
    return replace(notice, remedy=remedy) if notice.code == "samples-not-in-sheet" else notice


def _design(context: ScreenContext) -> list[Node]:
    cards: list[Node] = [None, None]
    with suppress(InputError):  # The Sets card or the Design card says why.
        cards[0] = design_card(context, context.prepared)
        design = design_of(context.prepared, context.record.setup.parameters)
        codes = (notice for notice in design_notices(design) if notice.code == "trait-codes")
        cards[1] = missing_card(design, *notice_list(codes))
    return cards


def _ticks(context: ScreenContext, study: Study) -> Node:
    boxes = [
        dmc.Checkbox(
            value=f"{at} {name}",
            label=f"{name} ({counted(len(found.ids), 'sample')})",
            disabled=not context.editable,
        )
        for at, (name, found) in enumerate(study.sets.items())
    ]
    used = [
        name for name in context.record.setup.parameters.preparation.use_set if name in study.sets
    ]
    group = html.Div(boxes, className="row ticks")
    return dmc.CheckboxGroup(
        group,
        id=ids.option("set_ticks"),
        label="Sets to use",
        value=[
            f"{at} {name}" for at, name in enumerate(study.sets) if name in (used or study.sets)
        ],
        error=None,
    )
