from itertools import product

import numpy as np
import pytest
from scipy.stats import hypergeom, poisson

from benchmarks.null_motifs import null_tests, random_dna, rates
from cegn_dash.io.fasta import read_fasta
from cegn_dash.io.motifs import read_motifs
from cegn_dash.model.errors import Cancelled
from cegn_dash.model.input_files import Source
from cegn_dash.model.motifs import MotifSites
from cegn_dash.model.progress import ignore
from cegn_dash.pipeline.motifs import scan
from cegn_dash.stats.gene_sequences import composition
from cegn_dash.stats.motif_enrichment import fit_carriers, motif_enrichment


def of_first(genes, counts, made, names=("m",)):
    rows = np.arange(len(counts))
    sites = MotifSites(names, names, list(rows), rows, made, counts, fit_carriers(counts, made))
    return motif_enrichment(sites, {"first": rows[:genes]})


def word(text):
    return np.array([[float(a == b) for b in text] for a in "ACGT"])


def test_sites_are_the_words_that_enumeration_puts_under_the_threshold():
    rng = np.random.default_rng(0)
    shares = rng.dirichlet([0.5] * 4, 9).T
    scores = np.round(10 * np.log2((shares + 0.0025) / 1.01 * 4))
    words = np.array(list(product(range(4), repeat=9)))
    total = scores[words, np.arange(9)].sum(axis=1)
    good = words[total > np.sort(total)[-int(1e-4 * 4**9) - 1]]
    spelled = {bytes(b"ACGT"[x] for x in own) for own in [*good, *(3 - good[:, ::-1])]}
    bases = [random_dna(rng, 50_000) for _ in range(6)]
    expected = [sum(own[at : at + 9] in spelled for at in range(len(own))) for own in bases]
    assert sum(expected) > 20
    assert scan(ignore, bases, [shares])[:, 0].tolist() == expected


def test_a_site_is_on_either_strand_counts_once_and_spans_no_gap():
    long = "TGACGCATCAGGTA"
    bases = ["CACGTG", "CAC", "GTG", long, "TACCTGATGCGTCA", long.replace("GC", "NC"), long * 300]
    counts = scan(ignore, [own.encode() for own in bases], [word("CACGTG"), word(long)])
    assert counts.T.tolist() == [[1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 1, 1, 0, 300]]


def test_a_scan_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        scan(cancel, [b"ACGT"], [word("CACGTG")])


def test_the_ratio_is_masons_and_p_is_near_fishers_where_genes_are_alike():
    counts = np.zeros((1000, 1), np.uint8)
    counts[:20], counts[100:180] = 2, 1
    [row] = of_first(100, counts, np.tile([500, 250, 30], (1000, 1))).itertuples()
    assert (row.sites, row.carriers, row.genes, row.bases) == (40, 20, 100, 50_000)
    assert (row.expected, row.ratio) == pytest.approx((80 / 9, 4.5))
    assert row.p_poisson == pytest.approx(poisson.sf(39, 80 / 9))
    assert 1 <= row.p / hypergeom.sf(19, 1000, 100, 100) < 1.5


def test_a_motif_without_sites_has_no_p():
    table = of_first(10, np.zeros((50, 1), np.uint8), np.tile([500, 250, 30], (50, 1)))
    assert table[["ratio", "p", "fdr", "p_poisson"]].isna().all(axis=None)


@pytest.mark.parametrize("design", ["GC differs", "sites cluster", "all three"])
def test_p_holds_where_the_poisson_p_does_not(design):
    found = rates(null_tests(design, genes=1500, motifs=40, draws=30))
    assert 0.02 < found["p < 0.05"] < 0.06
    assert found["modules by p"] < 0.08
    assert found["modules by p_poisson"] > 0.3


def test_ctcf_is_found_in_its_peaks_against_shuffled_ones(shared, require):
    folder = shared / "data/annotation/motifs"
    require(folder.is_dir(), "the CTCF peaks")
    fasta, *files = (
        Source.of(folder / f"{name}.gz", "")
        for name in ("Gm12878.CTCF.top500.w200.fa", "MA0139.1.meme", "example_motifs.jaspar")
    )
    peaks, rng = [record.bases for record in read_fasta(fasta)], np.random.default_rng(0)
    bases = peaks + [rng.permutation(np.frombuffer(own, np.uint8)).tobytes() for own in peaks]
    motifs = [motif for file in files for motif in read_motifs(file)]
    counts = scan(ignore, bases, [motif.shares for motif in motifs])
    best = of_first(len(peaks), counts, composition(bases), [m.name for m in motifs]).iloc[0]
    assert best["name"] == "CTCF"
    assert best["ratio"] > 5
    assert best["fdr"] < 1e-20
