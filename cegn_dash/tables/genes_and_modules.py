"""The tables of modules, their genes and their eigengenes."""

import pandas as pd

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.tables import table
from cegn_dash.results.result import Result


@table(10)
def modules(result: Result) -> pd.DataFrame:
    """Return each gene's module."""
    return result.modules


@table(30)
def module_stats(result: Result) -> pd.DataFrame:
    """Return each module's size, variance explained and meta-modules in each set."""
    return result.module_stats


@table(40)
def eigengenes(result: Result) -> pd.DataFrame:
    """Return each sample's eigengenes, which are centred in each set."""
    return result.eigengenes


@table(45)
def pooled_scores(result: Result) -> pd.DataFrame:
    """Return each sample's scores on one scale for all sets, on which they can be compared."""
    if not result.design.set_contrasts or not result.colors:
        raise NothingToShow(
            "There are no pooled scores", "They need a module, and sets from `split_by`."
        )
    scores = result.comparisons.scores
    return scores.table(scores.pooled).reset_index()


@table(50, short=True)
def membership(result: Result) -> pd.DataFrame:
    """Return each gene's kME for each module."""
    return result.membership.kme


@table(60, short=True)
def hubs(result: Result) -> pd.DataFrame:
    """Return each module's genes by kME, with their kIM."""
    return result.membership.hubs


@table(140)
def overlap(result: Result) -> pd.DataFrame:
    """Return the genes that the modules share with other modules of the same genes."""
    if result.overlap is None:
        raise no_other_modules()
    return result.overlap


@table(150, modules=())
def set_modules(result: Result) -> pd.DataFrame:
    """Return each gene's other modules, such as each set's own."""
    if not result.fit.partitions.size:
        raise no_other_modules()
    return result.fit.partitions.reset_index(allow_duplicates=True)


@table(25, report=(20, "Names and notes"), whole=True, modules=())
def notes(result: Result) -> pd.DataFrame:
    """Return the user's names and remarks, by the module that their genes now form.

    Those whose genes form no module at this cut come last, without a colour.
    """
    own = result.module_notes
    found = [(color, own[color]) for color in result.colors if color in own]
    found += [("", note) for note in result.notes if not note.blank and note not in own.values()]
    if not found:
        raise NothingToShow("No module has a name or notes", "Give them with `with_names`.")
    rows = [
        (color, note.name, note.text, "\n\n".join(note.other_versions), len(note.genes))
        for color, note in found
    ]
    return pd.DataFrame(rows, columns=["color", "name", "notes", "other_versions", "genes"])


def no_other_modules() -> NothingToShow:
    """Return the error for a result that has no other modules to compare with."""
    return NothingToShow(
        "There are no other modules",
        "Set `set_modules` or `both_signs`, or add the modules of an earlier run.",
    )
