"""Files of motifs, in JASPAR's format or MEME's."""

import re

import numpy as np

from cegn_dash.io.files import read_text
from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import InputError, abridged
from cegn_dash.model.input_files import Source
from cegn_dash.model.motifs import WIDEST_MOTIF, Motif

_NUMBERS = r"(?:[ \t]*[-+.\d][^\n]*\n\s*)"
_MEME_MATRIX = re.compile(rf"^\s*letter-probability matrix([^\n]*)\n\s*({_NUMBERS}+)", re.M)
_LETTER = re.compile(r"^\s*([ACGT])[\s:|\[]", re.I)


def read_motifs(source: Source) -> list[Motif]:
    """Read every matrix of a file."""
    text = "\n".join(read_text(source).splitlines()) + "\n"
    meme = re.search(r"^MOTIF\s", text, re.M)
    records = re.split(r"^MOTIF[ \t]" if meme else "^>", text, flags=re.M)[1:]
    if not records:
        raise InputError(
            f"{source.name} has no motif. Give JASPAR matrices, each under a line such as "
            "'>MA0139.1 CTCF', or a file in MEME's text format."
        )
    motifs: list[Motif] = []
    for record in records:
        header, _, body = record.partition("\n")
        try:
            shares = _shares(_meme(body) if meme else _jaspar(body))
        except ValueError as error:
            raise InputError(
                f"{source.name}: the motif '{abridged(header.strip(), 60)}' {error}."
            ) from None
        words = header.split() or [f"motif {len(motifs) + 1}"]
        motifs.append(Motif(words[0], words[:2][-1], shares))
    return motifs


def _meme(body: str) -> Floats:
    if not (found := _MEME_MATRIX.search(body)):
        raise ValueError("has no letter-probability matrix")
    rows = _numbers(found[2].strip().splitlines())
    if (stated := re.search(r"\bw\s*=\s*(\d+)", found[1])) and int(stated[1]) != len(rows):
        raise ValueError(f"should have {stated[1]} positions, but has {len(rows)}")
    return rows.T


def _jaspar(body: str) -> Floats:
    lines = [line for line in body.splitlines() if line.strip() and not line.startswith("#")]
    letters = [found[1].upper() for line in lines if (found := _LETTER.match(line))]
    if letters and (sorted(letters) != list("ACGT") or len(lines) != 4):
        raise ValueError("should have one row each for A, C, G and T")
    rows = _numbers([re.sub(r"[\[\]]", " ", _LETTER.sub("", line)) for line in lines])
    if letters:
        return rows[np.argsort(letters)]
    # HOCOMOCO and HOMER have a row a position, which at four positions only the sums betray.
    if rows.shape == (4, 4) and np.ptp(rows.sum(axis=1)) < np.ptp(rows.sum(axis=0)):
        raise ValueError("seems to have a row for each position, not for each of A, C, G and T")
    return rows


def _numbers(lines: list[str]) -> Floats:
    try:
        return np.array([line.split() for line in lines if line.strip()], float)
    except ValueError:
        raise ValueError("should be rows of numbers, all of one length") from None


def _shares(matrix: Floats) -> Floats:
    if matrix.ndim != 2 or len(matrix) != 4 or not matrix.size:
        raise ValueError("should have numbers for the four letters A, C, G and T")
    if matrix.shape[1] > WIDEST_MOTIF:
        raise ValueError(f"has {matrix.shape[1]} positions, and the limit is {WIDEST_MOTIF}")
    if not (np.isfinite(matrix).all() and matrix.min() >= 0 and matrix.sum(axis=0).all()):
        raise ValueError("should have counts or probabilities at every position, not log-odds")
    shares: Floats = matrix / matrix.sum(axis=0)
    return shares
