"""Writing a user's name and remarks for a module."""

from cegn_dash.model.notes import Note
from cegn_dash.results.notes import placed
from cegn_dash.results.result import Result
from cegn_dash.workspace.projects.project import Project


def write(project: Project, result: Result, color: str, **texts: str) -> None:
    """Set a module's `name` or `text`. A note left with neither is deleted."""
    with project.edit() as record:
        note = placed(record.notes, result.assignment).get(color)
        if note is None:
            note = Note(genes=result.prepared.genes[result.membership.genes[color]].tolist())
            record.notes.append(note)
        note.name = texts.get("name", note.name).strip()[:80]
        note.text = texts.get("text", note.text).strip()
        record.notes = [kept for kept in record.notes if kept.name or kept.text]
