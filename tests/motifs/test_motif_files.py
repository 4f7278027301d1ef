import gzip

import numpy as np
import pandas as pd
import pytest

from cegn_dash.io import fasta
from cegn_dash.io.motif_roles import motif_role
from cegn_dash.io.motifs import read_motifs
from cegn_dash.model.errors import InputError
from cegn_dash.model.input_files import Source
from cegn_dash.model.motifs import Sequence
from cegn_dash.stats.gene_sequences import match_sequences

MEME = "MEME version 4\n\nALPHABET= ACGT\n\nMOTIF M1 One\nletter-probability matrix: w= 2\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "given").write_bytes(gzip.compress(text.encode()))
        return Source.of(tmp_path / "given", "")

    return write


def test_fasta_is_read_in_any_case_and_line_ending(file):
    source = file(">a x\r\nacgu\r\nNRt\r\n\r\n>b\r\nSequence unavailable\r\n>a\r\nGG")
    assert fasta.read_fasta(source) == [("a x", b"ACGTNNT"), ("a", b"GG")]
    assert motif_role(source.data) == "sequences"


@pytest.mark.parametrize(
    "text",
    [
        ">M1 One\nA [ 3 0 ]\nC [ 1 0 ]\nG [ 0 2 ]\nT [ 0 2 ]\n",
        ">M1\tOne\r\nT [0 2]\r\nG [0 2]\r\nC [1 0]\r\nA [3 0]",
        ">M1 One\n3 0\n1 0\n0 2\n0 2\n",
        MEME + " 0.75 0.25 0 0\n 0 0 0.5 0.5\nURL none\n",
    ],
)
def test_every_format_gives_the_same_matrix(file, text):
    [motif] = read_motifs(source := file(text))
    assert motif[:2] == ("M1", "One")
    assert np.allclose(motif.shares, [[0.75, 0], [0.25, 0], [0, 0.5], [0, 0.5]])
    assert motif_role(source.data) == "motifs"


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (fasta.read_fasta, "gene,a\nx,1\n", "not a FASTA"),
        (fasta.read_fasta, ">p\nMKLE\n", "not DNA"),
        (read_motifs, ">g\nACGTACGT\n", "rows of numbers"),
        (read_motifs, ">m\n", "four letters"),
        (read_motifs, ">m\n1 -2\n1 1\n1 1\n1 1\n", "log-odds"),
        (read_motifs, MEME + "1 0 0 0\n", "should have 2 positions"),
    ],
)
def test_a_bad_file_is_refused(file, read, text, message):
    with pytest.raises(InputError, match=message):
        read(file(text))


def test_a_table_has_neither_role_and_a_genome_is_refused(file, monkeypatch):
    assert motif_role(file("gene,a\nx,1\n").data) is None
    monkeypatch.setattr(fasta, "MOST_BASES", 10)
    with pytest.raises(InputError, match="the limit"):
        fasta.read_fasta(file(">chr1\nACGTACGTACGT"))


@pytest.mark.parametrize("form", ["{}", "{} a note", "x|{}", "{}::chr1:5-9(+)", "FP1 {}_1"])
def test_probes_and_sequences_of_one_symbol_are_one_gene(form):
    annotation = pd.DataFrame({"symbol": ["Lck", "Dcn", "Lck", ""]}, ["p1", "p2", "p3", "p4"])
    given = [("LCK", b"AA"), ("LCK", b"CC"), ("LCK", b"AA"), ("DCN", b"G"), ("ALB", b"T")]
    found = match_sequences([Sequence(form.format(n), s) for n, s in given], annotation)
    assert (found.genes, found.bases) == (["Lck", "Dcn"], [b"AANCC", b"G"])
    assert found.gene_of_row.tolist() == [0, 1, 0, -1]
