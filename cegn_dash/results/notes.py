"""Which module each of a user's notes belongs to. Notes follow their genes through any re-cut."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from cegn_dash.model.notes import Note
from cegn_dash.modules.colors import GREY


def placed(notes: Sequence[Note], assignment: "pd.Series[str]") -> dict[str, Note]:
    """Return the note of each module that has one.

    A note goes to the module that shares more than half of their joint genes (Jaccard), so at most
    one module can have it. If none does, it is kept but not shown on any.
    """
    if not notes:
        return {}
    color_of = assignment.to_dict()
    sizes = Counter(color_of.values())
    best: dict[str, tuple[float, Note]] = {}
    for note in (note for note in notes if not note.blank):
        for color, shared in Counter(color_of.get(gene, GREY) for gene in note.genes).items():
            jaccard = shared / (sizes[color] + len(note.genes) - shared or 1)
            if color != GREY and jaccard > best.get(color, (0.5,))[0]:
                best[color] = jaccard, note
    return {color: note for color, (_, note) in best.items()}
