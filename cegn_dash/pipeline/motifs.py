"""The search for motifs in the genes' sequences: its checks, its stages and its notices."""

import os
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import distinct
from cegn_dash.model.keys import digest
from cegn_dash.model.motifs import (
    MOST_COUNTS,
    MOST_MOTIFS,
    MOST_WINDOWS,
    SITE_P,
    Motif,
    MotifSites,
    Sequence,
)
from cegn_dash.model.notices import Notice
from cegn_dash.model.progress import Tick
from cegn_dash.model.study import Prepared
from cegn_dash.parallel import THREADS
from cegn_dash.pipeline.runner import Given, Runner, Stage
from cegn_dash.results.fit import Fit
from cegn_dash.stats.gene_sequences import composition, match_sequences
from cegn_dash.stats.motif_enrichment import fit_carriers

FEWEST_MATCHED = 20
HALF_GIVEN = Notice(
    "motifs-half-given",
    "Motifs need two files: the genes' sequences and the matrices.",
    "Add the other one.",
    "warning",
)


def scan(tick: Tick, bases: list[bytes], motifs: list[Floats], site_p: float = SITE_P) -> Array:
    """Return the sites of each motif (columns) in each sequence, from `motif_scanner.py`."""
    with TemporaryDirectory(prefix="cegn-") as scratch:
        folder = Path(scratch)
        np.savez(
            folder / "inputs.npz",
            bases=np.frombuffer(b"N".join([*bases, b""]), np.uint8),
            ends=np.cumsum([len(own) + 1 for own in bases]),
            shares=np.hstack(motifs),
            widths=[own.shape[1] for own in motifs],
            site_p=site_p,
        )
        command = [sys.executable, "-P", str(Path(__file__).with_name("motif_scanner.py")), scratch]
        environment = os.environ | {"NUMBA_NUM_THREADS": str(THREADS)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as scanner:
            try:
                for line in scanner.stdout or ():
                    tick(float(line))
            except BaseException:
                scanner.kill()
                raise
        if scanner.returncode:
            raise subprocess.CalledProcessError(scanner.returncode, "The scan for motifs")
        counts: Array = np.load(folder / "counts.npy")
        return counts


SITES = Stage("sites", 1, scan, costly=True)
CARRIERS = Stage(
    "carriers", 1, lambda tick, sites, made: fit_carriers(sites.load(), made, tick), costly=True
)


class MotifSearch:
    """The tasks that count motifs in the network's genes. Making it scans nothing."""

    def __init__(self, records: list[Sequence], motifs: list[Motif], prepared: Prepared) -> None:
        self._motifs = motifs
        self._matched = match_sequences(records, prepared.annotation[: len(prepared.genes)])
        bases = self._matched.bases
        if len(bases) < FEWEST_MATCHED:
            raise InputError(
                f"{counted(len(bases), 'gene')} of the network matched a sequence, and motifs "
                f"need {FEWEST_MATCHED}. The sequences have names like "
                f"{listing([record.header for record in records[:3]])}, and the genes like "
                f"{listing(prepared.genes[:3])}. Name each sequence by its gene's id or symbol."
            )
        self.size = sum(map(len, bases))
        _check_size(len(bases), self.size, len(motifs))
        self._composition: Ints = composition(bases)
        shares = [motif.shares for motif in motifs]
        letters = Given(bases, digest(np.frombuffer(b">".join(bases), np.uint8)))
        self._sites = SITES("Scanning for motifs", letters, Given(shares, digest(shares)), SITE_P)
        self._carriers = CARRIERS(
            "Allowing for the sequences' composition", self._sites, Given.of(self._composition)
        )

    def check_ready(self, runner: Runner) -> None:
        """Refuse at once if there is a scan to do, and nothing to do it with."""
        if runner.missing(self._sites) and find_spec("memelite") is None:
            raise InputError(
                "Scanning for motifs needs the package memelite. Install it with: "
                "pip install 'cegn-dash[motifs]'"
            )

    def added_to(self, fit: Fit, runner: Runner) -> Fit:
        """Return a fit with the sites. What the runner's store holds is reused."""
        if runner.missing(self._sites):
            runner.expect({self._sites.label: 4, self._carriers.label: 1})
        sites = MotifSites(
            distinct(motif.id for motif in self._motifs),
            [motif.name for motif in self._motifs],
            self._matched.genes,
            self._matched.gene_of_row,
            self._composition,
            runner.get(self._sites).load(),
            runner.get(self._carriers).load(),
        )
        notices = (*fit.notices, *_notices(sites, self._matched.column))
        return replace(fit, motifs=sites, notices=notices, seconds=dict(runner.seconds))


def _check_size(genes: int, bases: int, motifs: int) -> None:
    most = min(MOST_MOTIFS, MOST_WINDOWS // bases, MOST_COUNTS // genes)
    if motifs > most:
        raise InputError(
            f"There are {motifs:,} motifs, and the limit for {genes:,} genes with {bases:,} bases "
            f"is {most:,}. Give fewer, such as JASPAR's CORE of one taxon."
        )


def _notices(sites: MotifSites, column: str) -> list[Notice]:
    matched = sites.gene_of_row >= 0
    message = (
        f"{matched.sum():,} of the network's {len(matched):,} genes have a sequence, matched by "
        f"'{column}'. {sites.composition[:, 0].sum():,} bases were scanned for "
        f"{counted(len(sites.ids), 'motif')}."
    )
    notices = [Notice("motifs", message)]
    if matched.mean() < 0.5:
        remedy = "Check that the sequences are of this species, and named by these ids."
        notices = [Notice("motifs", message, remedy, "warning")]
    if untested := np.array(sites.ids)[np.isnan(sites.coefficients[:, 0])].tolist():
        message = f"Too few genes differ in their sites to test {listing(untested)}."
        notices.append(Notice("motifs-untested", message))
    return notices
