"""Rows that a proteomics search marked as contaminants or decoys, by their id or in a column."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Flags
from cegn_dash.model.errors import counted
from cegn_dash.model.ids import words
from cegn_dash.model.notices import Dropped, Notice
from cegn_dash.model.parameters import Preparation, Transform

# A short tag needs an accession after it: Cont_12 may be a contig, and REV_HV1H2 is a protein.
_ACCESSION = r"(?:(?:sp|tr)\||[A-Z]\d[A-Z\d]{3}\d)"
_TAGS = {
    "decoy": rf"REV__|(?i:decoy_)|##|(?i:rev|reversed?|xxx)_(?:{_ACCESSION}|(?i:cont))",
    "contaminant": rf"CON__|(?i:contam(?:inant)?_)|cRAP[-_\d]|(?i:cont?)_{_ACCESSION}",
}
_TAGGED = {reason: re.compile(rf"\n(?:(?:sp|tr)\|)?(?:{tag})") for reason, tag in _TAGS.items()}
_HEADINGS = {
    "reverse": "decoy",
    "decoy": "decoy",
    "contaminant": "contaminant",
    "only identified by site": "only identified by a modified site",
}
_KEEPING = ("none", "log2", "counts", "vst")
_FILLERS = ("c", "is", "potential", "pg", "eg")


def marked(genes: "pd.Index[str]", annotation: pd.DataFrame) -> dict[str, Flags]:
    """Return the marked genes by reason, each under one. A protein group goes by its first id.

    A mark that most rows have means something else.
    """
    signs = []
    lines = "\n".join(["", *genes.tolist()])
    if "_" in lines or "cRAP" in lines or "#" in lines:
        for reason, tag in _TAGGED.items():
            if tag.search(lines):
                signs.append((reason, np.array([bool(tag.match(f"\n{gene}")) for gene in genes])))
    for heading, cells in annotation.items():
        name = " ".join(word for word in words(str(heading)) if word not in _FILLERS)
        if name in _HEADINGS:
            signs.append((_HEADINGS[name], _ticked(cells.reindex(genes, fill_value=""), name)))
    found: dict[str, Flags] = {}
    taken = np.zeros(len(genes), bool)
    for reason, flags in signs:
        if flags.mean() <= 0.5 and (new := flags & ~taken).any():
            found[reason] = found.get(reason, new) | new
            taken |= new
    return found


def without_contaminants(
    matrices: Mapping[str, pd.DataFrame],
    annotation: pd.DataFrame,
    asked: Mapping[str, Transform],
    options: Preparation,
    notices: list[Notice],
    dropped: list[Dropped],
) -> dict[str, pd.DataFrame]:
    """Leave the marked rows out of each matrix, unless the options keep them."""
    kept = dict(matrices)
    for key, matrix in matrices.items():
        by_default = options.contaminants == "auto" and asked[key] not in _KEEPING
        if not (by_default or options.contaminants == "drop"):
            continue
        if found := marked(matrix.index, annotation):
            dropped += [
                Dropped("gene", key, why, (*matrix.index[at],)) for why, at in found.items()
            ]
            gone = np.any(list(found.values()), axis=0)
            kept[key] = matrix[~gone]
            message = (
                f"Left out {counted(int(gone.sum()), 'row')} of '{key}' that the search marked as "
                "contaminants, decoys or doubtful."
            )
            remedy = "To analyse them too, set `contaminants` to keep." * by_default
            notices.append(Notice("contaminants", message, remedy))
    return kept


def _ticked(cells: "pd.Series[str]", name: str) -> Flags:
    """Tell which cells say yes. Reverse may also be a strand, as + and - or as true and false."""
    texts = cells.astype(str).str.strip().str.lower()
    yes = ["+"] if name == "reverse" else ["+", "true", "yes", "1", "1.0"]
    strand = name == "reverse" and bool((texts == "-").any())
    return texts.isin([] if strand else yes).to_numpy(bool)
