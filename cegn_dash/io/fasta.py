"""FASTA files of DNA."""

import re

from cegn_dash.io.files import read_text
from cegn_dash.model.errors import InputError, abridged
from cegn_dash.model.input_files import Source
from cegn_dash.model.motifs import MOST_BASES, Sequence

_AMBIGUOUS = b"RYSWKMBDHVNX-."
_PLAIN = bytes.maketrans(b"U" + _AMBIGUOUS, b"T" + b"N" * len(_AMBIGUOUS))
_UNAVAILABLE = b"SEQUENCEUNAVAILABLE"
"""What BioMart writes in place of a sequence."""


def read_fasta(source: Source) -> list[Sequence]:
    """Read the records that have bases. Lower case counts as upper, and ambiguous letters as N."""
    text = read_text(source)
    if len(text) > MOST_BASES:
        raise InputError(
            f"{source.name} holds more than {MOST_BASES:,} letters, which is the limit. "
            "Give the genes' promoters or peaks, not a genome."
        )
    before, *records = f"\n{text}".replace("\r", "\n").split("\n>")
    if not records or re.search(r"^\s*[^;#\s]", before, re.M):
        raise InputError(f"{source.name} is not a FASTA file: it should begin with >GENE.")
    found = [_record(source.name, record) for record in records]
    if not (found := [record for record in found if record.bases.strip(b"N")]):
        raise InputError(f"{source.name} has names, but no sequence.")
    return found


def _record(name: str, text: str) -> Sequence:
    header, _, lines = text.partition("\n")
    letters = lines.encode().upper().translate(None, b" \t\n")
    bases = b"" if letters == _UNAVAILABLE else letters.translate(_PLAIN)
    if other := bases.translate(None, b"ACGTN"):
        raise InputError(
            f"{name}: the sequence of '{abridged(header, 60)}' has the sign "
            f"'{other.decode(errors='replace')[0]}', so it is not DNA."
        )
    return Sequence(header.strip(), bases)
