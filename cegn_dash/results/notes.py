"""A user's notes, and the modules that they belong to. They follow their genes through re-cuts."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import resolve
from cegn_dash.model.notes import Note
from cegn_dash.modules.colors import GREY

LONGEST_NAME = 80


def placed(notes: Sequence[Note], assignment: "pd.Series[str]") -> dict[str, Note]:
    """Return the note of each module that has one.

    A note goes to the module that shares more than half of their joint genes (Jaccard), so at most
    one module can have it. If none does, it is kept but not shown on any. One that was emptied
    keeps others off its very module.
    """
    if not notes:
        return {}
    color_of = assignment.to_dict()
    sizes = Counter(color_of.values())
    best: dict[str, tuple[float, Note]] = {}
    for note in sorted(notes, key=lambda note: note.blank):
        for color, shared in Counter(color_of.get(gene, GREY) for gene in note.genes).items():
            jaccard = shared / (sizes[color] + len(note.genes) - shared or 1)
            if (
                color != GREY
                and jaccard > best.get(color, (0.5,))[0]
                and (jaccard == 1 or not note.blank)
            ):
                best[color] = jaccard, note
    return {color: note for color, (_, note) in best.items() if not note.blank}


def rewritten(
    notes: Sequence[Note],
    assignment: "pd.Series[str]",
    names: Mapping[str, str],
    texts: Mapping[str, str],
) -> list[Note]:
    """Return the notes with other names and texts for some modules, which are given by colour."""
    colors = [color for color in assignment.value_counts().index if color != GREY]
    own, kept = placed(notes, assignment), {note.id: note for note in notes}
    for option, field, given in (("names", "name", names), ("notes", "text", texts)):
        for wanted, text in _checked(option, given).items():
            color = resolve(wanted, colors, option, "a module")
            if field == "name" and len(text) > LONGEST_NAME:
                raise InputError(
                    f"The name of {color} has over {LONGEST_NAME} characters. Put the rest in "
                    "`notes`."
                )
            note = own.get(color) or Note(genes=assignment.index[assignment == color].tolist())
            own[color] = kept[note.id] = note.model_copy(update={field: text})
    return [note for note in kept.values() if not note.blank]


def _checked(option: str, given: object) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(
        isinstance(part, str) for pair in given.items() for part in pair
    ):
        raise InputError(f'`{option}` should give texts by colour, as in {{"blue": "Lipids"}}.')
    return {color: text.strip() for color, text in given.items()}
