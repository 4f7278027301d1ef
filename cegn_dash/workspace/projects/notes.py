"""Users' names and notes for modules. They follow the genes through any re-cut."""

from collections import Counter
from collections.abc import Sequence

from cegn_dash.modules.colors import GREY
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Note
from cegn_dash.workspace.projects.project import Project


def placed(notes: Sequence[Note], result: Result) -> dict[str, Note]:
    """Return the note of each module that has one.

    A note goes to the module that shares more than half of their joint genes (Jaccard), so at most
    one module can have it. If none does, it is kept but not shown on any.
    """
    if not notes:
        return {}
    color_of = result.assignment.to_dict()
    sizes = Counter(color_of.values())
    best: dict[str, tuple[float, Note]] = {}
    for note in notes:
        for color, shared in Counter(color_of.get(gene, GREY) for gene in note.genes).items():
            jaccard = shared / (sizes[color] + len(note.genes) - shared or 1)
            if color != GREY and jaccard > best.get(color, (0.5,))[0]:
                best[color] = jaccard, note
    return {color: note for color, (_, note) in best.items()}


def write(project: Project, result: Result, color: str, **texts: str) -> None:
    """Set a module's `name` or `text`. A note left with neither is deleted."""
    with project.edit() as record:
        note = placed(record.notes, result).get(color)
        if note is None:
            note = Note(genes=result.prepared.genes[result.genes_of(color)].tolist())
            record.notes.append(note)
        note.name = texts.get("name", note.name).strip()[:80]
        note.text = texts.get("text", note.text).strip()
        record.notes = [kept for kept in record.notes if kept.name or kept.text]
