"""A project's history, with undo and redo.

A step holds the earlier values of what it changed. Undoing one discards nothing: an upload stays
among the project's files, a note's text is kept once it can no longer be redone, and saving an
analysis or finishing evidence is no step.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import shorten
from typing import Any

from cegn_dash.model.errors import InputError
from cegn_dash.model.notes import Note
from cegn_dash.storage.schema import Change, Evidence, Record, Step
from cegn_dash.workspace.projects.differences import OPTIONS, differences
from cegn_dash.workspace.projects.project import Project, bring_forward

STEPS = 50
_KEYS = {"files": "id", "saved": "result", "notes": "id", "evidence": "id"}
"""The lists of a record that steps change, with the field that names an item."""


@contextmanager
def step(project: Project, label: str = "", sitting: str = "") -> Iterator[Record]:
    """Yield the record to change, and enter what changed into the history, after any `label`.

    Steps of one `sitting` become one.
    """
    with project.edit() as record:
        before = project.read()
        yield record
        if (
            sitting
            and not record.undone
            and [made.sitting for made in record.history[-1:]] == [sitting]
        ):
            _exchange(before, record.history.pop())
        held: dict[str, Any] = {part: _changed(before, record, part) for part in _KEYS}
        held["setup"] = None if before.setup == record.setup else before.setup
        made = Step(changes=[], sitting=sitting, **held)
        if changes := list(_in_words(made, record)):
            made.changes = [Change(what=label)] * bool(label) + changes
            _drop_undone(record)
            record.history = [*record.history, made][-STEPS:]


def move(project: Project, step_id: str, *, back: bool) -> None:
    """Undo the steps back to one, or redo those up to it. If that is done already, do nothing.

    Without an id it is one step, the next that there is.
    """
    with project.edit() as record:
        source, target = (record.history, record.undone)[:: 1 if back else -1]
        step_id = step_id or (source[-1].id if source else "")
        if step_id and step_id not in [found.id for found in [*source, *target]]:
            raise InputError("That step is no longer in the history.")
        while any(found.id == step_id for found in source):
            _exchange(record, source[-1])
            target.append(source.pop())
        record.problem, wanted = "", record.setup.identity
        if known := next((a for a in record.analyses if a.setup.identity == wanted), None):
            bring_forward(record, known)


def clear(project: Project) -> None:
    """Forget all steps, and with them whatever has been removed or deleted."""
    with project.edit() as record:
        _drop_undone(record)
        record.history, record.recent = [], record.recent[-1:]


def evidence_title(found: Evidence) -> str:
    """Name some evidence by its count, kind and seed."""
    return f"{found.count:,} {str(OPTIONS[found.kind].title).lower()} with seed {found.seed}"


def _items(record: Record, part: str) -> dict[str, Any]:
    return {getattr(item, _KEYS[part]): item for item in getattr(record, part)}


def _changed(before: Record, after: Record, part: str) -> dict[str, Any]:
    """Return the earlier value of each item that differs."""
    one, two = _items(before, part), _items(after, part)
    return {key: one.get(key) for key in one | two if one.get(key) != two.get(key)}


def _exchange(record: Record, made: Step) -> None:
    if made.setup is not None:
        record.setup, made.setup = made.setup, record.setup
    for part in _KEYS:
        present, held = _items(record, part), getattr(made, part)
        setattr(made, part, {key: present.get(key) for key in held})
        setattr(record, part, [item for item in (present | held).values() if item])


def _drop_undone(record: Record) -> None:
    """Forget the steps that could be redone, but not what was written in them."""
    for note in (note for made in record.undone for note in made.notes.values() if note):
        if note.id not in _items(record, "notes"):
            record.notes.append(Note(id=note.id, genes=note.genes))
        kept = _items(record, "notes")[note.id]
        kept.keep(note.name, kept.name)
        for text in (note.text, *note.other_versions):
            kept.keep(text, kept.text)
    record.undone = []


def _in_words(made: Step, record: Record) -> Iterator[Change]:
    yield from (Change(what=f"Removed {file.title}") for file in made.files.values() if file)
    if made.setup is not None:
        left = [file for file in made.setup.files if file.id not in made.files]
        earlier = made.setup.model_copy(update={"files": left})
        yield from differences(earlier, record.setup, resampling=True)
    for analysis in filter(None, made.saved.values()):
        yield Change(what=f"Deleted the analysis “{analysis.name}”")
    for found in filter(None, made.evidence.values()):
        yield Change(what=f"Deleted {evidence_title(found)}")
    for key, note in made.notes.items():
        one, two = map(_texts, (note, _items(record, "notes").get(key)))
        for what in (what for what in one if one[what] != two[what]):
            before, after = (shorten(texts[what], 120, placeholder="…") for texts in (one, two))
            yield Change(what=what, before=before, after=after)


def _texts(note: Note | None) -> dict[str, str]:
    note = note or Note(genes=[])
    return {"Name": note.name, "Notes": note.text, "Other versions": "; ".join(note.other_versions)}
