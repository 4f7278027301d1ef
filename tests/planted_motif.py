"""Sequences for the small study, with one motif planted in the module of the B genes."""

from dataclasses import replace

import numpy as np

from benchmarks.null_motifs import random_dna
from cegn_dash.model.motifs import MotifSites
from cegn_dash.stats.motif_enrichment import fit_carriers
from tests.small_study import three_modules

WORDS = {"Planted": "TGACGCATCA", "Absent": "ATTCGGAACT", "Rich": "GGCGCCGGGC"}


def jaspar(words=WORDS):
    return "".join(
        f">M{at}\t{name}\n"
        + "".join(f"{a} [ {' '.join('17' if a == b else '1' for b in word)} ]\n" for a in "ACGT")
        for at, (name, word) in enumerate(words.items())
    )


def motif_study():
    """The files by name. The C genes are rich in GC, and 40 of the 60 B genes have the word."""
    rng, files, records = np.random.default_rng(1), three_modules(), []
    for at, letter in enumerate("A" * 80 + "B" * 60 + "C" * 40):
        bases = random_dna(rng, 600, np.clip(rng.normal(0.5 + 0.2 * (letter == "C"), 0.08), 0, 0.9))
        word = WORDS["Planted"] * (80 <= at < 120)
        records.append(f">{letter}{at}\n{bases[:300].decode()}{word}{bases[300:].decode()}\n")
    return files | {"promoters.fa": "".join(records), "matrices.jaspar": jaspar()}


def with_motif(result):
    """Any result with a site in each gene of its smallest module, and no scan."""
    rows, genes = np.arange(len(result.labels)), list(result.prepared.genes)
    counts = (result.labels == result.labels.max()).astype(np.uint8)[:, None]
    made = np.tile([500, 250, 30], (len(rows), 1))
    sites = MotifSites(["M0"], ["Planted"], genes, rows, made, counts, fit_carriers(counts, made))
    return replace(result, fit=replace(result.fit, motifs=sites))
