"""Motifs, the sequences that they are sought in, and the sites that a scan finds."""

from dataclasses import dataclass
from typing import NamedTuple

from cegn_dash.model.arrays import Floats, Ints

SITE_P = 1e-4
"""A window is a site if random DNA scores as well with a chance under this."""
MOST_MOTIFS, WIDEST_MOTIF = 3_000, 50
MOST_BASES = 250_000_000
MOST_WINDOWS = 200_000_000_000
"""The limit of bases × motifs, which the time of a scan follows."""
MOST_COUNTS = 60_000_000
"""The limit of genes × motifs, which the size of a result follows."""


class Motif(NamedTuple):
    """A position weight matrix."""

    id: str
    name: str
    shares: Floats
    """The share of A, C, G and T (rows) at each position (columns)."""


class Sequence(NamedTuple):
    """A record of a FASTA file."""

    header: str
    bases: bytes
    """A, C, G, T, and N for any other letter."""


@dataclass(frozen=True, eq=False, repr=False)
class MotifSites:
    """The sites of each motif in each gene that has a sequence. No module bears on them."""

    ids: list[str]
    names: list[str]
    genes: list[str]
    gene_of_row: Ints
    """For each row of the network, its place in `genes`, or −1. Probes may share one."""
    composition: Ints
    """For each gene, its number of known bases, of G or C, and of CG pairs."""
    counts: Ints
    """Genes × motifs."""
    coefficients: Floats
    """Motifs × terms: how a gene's chance to carry the motif follows from its composition."""
