"""The recognition of sequences and motifs by the first bytes of a file."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

_START = 8192
_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}
_HEADER = rb"(?:\s*[#;][^\n]*\n)*\s*>[^\n]*\n\s*"
_MOTIFS = re.compile(rb"(?s:.*?)^MEME version|" + _HEADER + rb"(?:[ACGT][\s:|\[]+)?[\d.]", re.M)
_SEQUENCES = re.compile(_HEADER + rb"(?:Sequence unavailable|[A-Za-z.-]+[ \t]*$)", re.M)


def motif_role(path: Path) -> Literal["sequences", "motifs"] | None:
    """Return the role of a FASTA, JASPAR or MEME file, compressed or not, and None for others."""
    try:
        with path.open("rb") as file:
            start = file.read(_START)
        if opener := next((o for magic, o in _OPENERS.items() if start.startswith(magic)), None):
            with opener(path) as file:
                start = file.read(_START)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        return None
    start = start.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    return "motifs" if _MOTIFS.match(start) else "sequences" if _SEQUENCES.match(start) else None
