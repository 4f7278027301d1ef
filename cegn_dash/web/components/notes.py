"""The editors of a module's name and notes, and of the notes that have no module."""

from collections import Counter

from dash import html

from cegn_dash.model.errors import counted
from cegn_dash.model.keys import digest
from cegn_dash.model.notes import Note
from cegn_dash.web.components.inputs import NoteField
from cegn_dash.web.components.parts import (
    Node,
    alert,
    card,
    folded,
    hint,
    module_label,
    row,
    tool_button,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.guard import url
from cegn_dash.workspace.projects.notes import note_for

_MOST_PLACES = 5


def notes_card(context: ScreenContext, color: str) -> Node:
    """Let the user name a module, and write about it."""
    shown = context.result.module_notes.get(color)
    return card(
        "Your name and notes",
        *_fields(context, note_for(context.result, color), color),
        _versions(context, shown),
        tools=[_delete(context, shown)],
        about="They stay with these genes, whatever colour a later cut gives them.",
        key=f"notes {context.text('module')}",
    )


def notes_without_module(context: ScreenContext) -> Node:
    """List the notes whose genes form no module at this cut, and say where those went."""
    placed = {note.id for note in context.result.module_notes.values()}
    others = [note for note in context.record.notes if note.id not in placed and not note.blank]
    entries = [
        html.Div(
            [
                row(html.Strong(note.name or "Unnamed"), _delete(context, note)),
                _whereabouts(context, note),
                *_fields(context, note),
                _versions(context, note),
            ],
            id=f"note-{note.id}",
            className="card",
        )
        for note in others
    ]
    if not entries:
        return None
    about = hint(
        "Each returns when its genes form a module again, and no other note fits it better."
    )
    return folded(f"Notes without a module ({len(entries)})", about, *entries)


def _fields(context: ScreenContext, note: Note, color: str = "") -> list[Node]:
    target = {
        "url": url(f"note/{context.project.id}"),
        "note": note.id,
        "result": context.analysis.result,
        "color": color,
    }
    shared = {"revision": context.record.revision, "disabled": not context.editable}
    suggested = {"name": context.result.enrichment.suggested_names.get(color, "")}
    return [
        NoteField(
            label=label,
            saved=getattr(note, field),
            target=target | {"field": field},
            suggestion=suggested.get(field, ""),
            **shared,
        )
        for field, label in {"name": "Name", "text": "Notes"}.items()
    ]


def _delete(context: ScreenContext, note: Note | None) -> Node:
    return (
        tool_button("Delete the note", "delete-note", note.id)
        if note and context.editable
        else None
    )


def _versions(context: ScreenContext, note: Note | None) -> Node:
    if note is None or not note.other_versions:
        return None
    kept = [
        alert(
            html.Span(text, className="version"),
            tool_button("Delete this version", "delete-note", f"{note.id} {digest(text)}")
            if context.editable
            else None,
            level="info",
        )
        for text in note.other_versions
    ]
    about = hint("Other versions, from another editor or an undo:")
    return html.Div([about, *kept], className="stack")


def _whereabouts(context: ScreenContext, note: Note) -> Node:
    if not note.genes:
        return hint("It was written for a cut that is no longer kept.")
    result = context.result
    counts = Counter(result.assignment.reindex(note.genes, fill_value=""))
    places = [
        html.Span([module_label(color, result.names.get(color, "")), f" {count:,}"])
        if color
        else html.Span(f"not in the network {count:,}")
        for color, count in counts.most_common(_MOST_PLACES)
    ]
    more = len(counts) - len(places)
    rest = [html.Span(f"and {more} more")] * bool(more)
    return row(hint(f"Its {counted(len(note.genes), 'gene')} went to"), *places, *rest)
