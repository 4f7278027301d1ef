"""Writing and deleting a user's names and remarks for modules."""

from contextlib import suppress
from typing import Literal

from pydantic import BaseModel

from cegn_dash.model.errors import InputError
from cegn_dash.model.keys import digest
from cegn_dash.model.notes import Note
from cegn_dash.results.notes import LONGEST_NAME
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Key, Record
from cegn_dash.workspace.projects import history, named_analyses
from cegn_dash.workspace.projects.project import Project

LONGEST = {"name": LONGEST_NAME, "text": 20_000}
_SAME_MODULE = 0.8
"""The share of their joint genes from which a module counts as the one that a note was for."""


class Draft(BaseModel):
    """What an editor has typed into one field of a note."""

    note: Key
    field: Literal["name", "text"]
    text: str
    base: str = ""
    """The saved text that the editor began from."""
    result: str = ""
    color: str = ""
    """With `result`, the module whose genes a new note is for."""
    sitting: str = ""


def note_for(result: Result, color: str) -> Note:
    """Return the note that typing on a module changes, which may be still to be made.

    A module that is not the one that its note was written for, as after a merge, gets a copy.
    """
    genes = result.prepared.genes[result.membership.genes[color]].tolist()
    shown, own = result.module_notes.get(color), set(genes)
    if shown is None:
        return Note(id=digest(sorted(genes)), genes=genes)
    held = {note.id: len(own.intersection(note.genes)) for note in result.notes}
    merged = sum(2 * held[note.id] > len(note.genes) for note in result.notes) > 1
    alike = held[shown.id] / len(own.union(shown.genes))
    if alike == 1 or (alike >= _SAME_MODULE and not merged):
        return shown
    return Note(id=digest(sorted(genes)), genes=genes, name=shown.name, text=shown.text)


def write(project: Project, draft: Draft) -> None:
    """Save a draft. If another editor has changed that field meanwhile, keep their text too."""
    if len(draft.text) > LONGEST[draft.field]:
        raise InputError(f"This takes up to {LONGEST[draft.field]:,} characters.")
    label = f"Module {draft.color[:40]}" if draft.color else "A note without a module"
    with history.step(project, label, draft.sitting) as record:
        note = next((note for note in record.notes if note.id == draft.note), None)
        if note is None:
            record.notes.append(note := _new_note(project, record, draft))
        earlier = getattr(note, draft.field)
        setattr(note, draft.field, draft.text)
        if earlier != draft.base:
            note.other_versions = [text for text in note.other_versions if text != draft.base]
            note.keep(earlier, draft.text)


def delete(project: Project, note_id: str, version: str = "") -> None:
    """Delete a note or, given its `digest`, one of its other versions."""
    with history.step(project, "Deleted from a note" if version else "Deleted a note") as record:
        for note in [note for note in record.notes if note.id == note_id]:
            note.other_versions = [text for text in note.other_versions if digest(text) != version]
            if not version:
                record.notes.remove(note)


def _new_note(project: Project, record: Record, draft: Draft) -> Note:
    """Return the note of the draft's module. If that is no longer known, it gets no genes."""
    with suppress(InputError):
        result = project.result(named_analyses.find(record, draft.result), record)
        if draft.color in result.colors:
            return note_for(result, draft.color).model_copy(update={"id": draft.note}, deep=True)
    return Note(id=draft.note, genes=[])
