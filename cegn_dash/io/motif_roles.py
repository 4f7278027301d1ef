"""The recognition of sequences and motifs by the first bytes of a file."""

import lzma
import re
import zlib
from pathlib import Path
from typing import Literal

from cegn_dash.io.archives import opener_of

_START = 8192
_HEADER = rb"(?:\s*[#;][^\n]*\n)*\s*>[^\n]*\n\s*"
_MOTIFS = re.compile(rb"(?s:.*?)^MEME version|" + _HEADER + rb"(?:[ACGT][\s:|\[]+)?[\d.]", re.M)
_SEQUENCES = re.compile(_HEADER + rb"(?:Sequence unavailable|[A-Za-z.-]+[ \t]*$)", re.M)


def motif_role(path: Path) -> Literal["sequences", "motifs"] | None:
    """Return the role of a FASTA, JASPAR or MEME file, compressed or not, and None for others."""
    try:
        with path.open("rb") as file:
            start = file.read(_START)
        if opener := opener_of(start):
            with opener(path) as file:
                start = file.read(_START)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        return None
    start = start.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    return "motifs" if _MOTIFS.match(start) else "sequences" if _SEQUENCES.match(start) else None
