from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cegn_dash import api

GENE_OF = np.repeat(np.arange(20), [1, 2, 3, 2] * 5)
GENES = [f"ENSG{k:011}.1" for k in GENE_OF]
TRANSCRIPTS = [f"ENST{k:011}.2" for k in range(40)]
VALUES = np.random.default_rng(3).poisson(300, (40, 6))
SUMS = np.eye(20)[GENE_OF].T @ VALUES


def frame(ids, values=VALUES, heading="id"):
    return pd.DataFrame(values, pd.Index(ids, name=heading), [f"S{k}" for k in range(6)])


def read(data, **options):
    study = api.read_study(data, **options)
    return study.matrices["all"], {notice.code for notice in study.notices}


@pytest.mark.parametrize(
    "form",
    ["{t}|{g}|-|-|A-201|A{n}|900|lncRNA|", "TRINITY_DN{n}_c0_g1_i{k}", "MSTRG.{n}.{k}"],
)
def test_names_tell_the_genes(form):
    ids = [form.format(t=TRANSCRIPTS[k], g=GENES[k], n=GENE_OF[k], k=k) for k in range(40)]
    np.testing.assert_array_equal(read(frame(ids))[0], SUMS)
    values, codes = read(frame(ids), transcripts="keep")
    assert (list(values.index), codes) == (ids, set())


def test_an_annotation_column_tells_the_genes():
    data = frame(TRANSCRIPTS).assign(gene_name="same", gene_id=GENES)
    values, _ = read(data)
    assert list(values.index) == sorted(set(GENES))
    np.testing.assert_array_equal(values, SUMS)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("order", [["tx", "gene"], ["gene", "tx"], ["tx", "gene", "symbol"]])
def test_a_map_tells_the_genes_of_one_matrix(tmp_path, header, order):
    table = pd.DataFrame({"tx": [t[:-2] for t in TRANSCRIPTS], "gene": GENES, "symbol": "A"})
    table[order].to_csv(path := tmp_path / "map.csv", header=header, index=False)
    np.testing.assert_array_equal(read(frame(TRANSCRIPTS), gene_map=path)[0], SUMS)


def test_transcripts_that_the_map_lacks_stay_with_a_warning():
    table = pd.DataFrame({"tx": TRANSCRIPTS, "gene": GENES})[1:]
    values, codes = read(frame(TRANSCRIPTS), gene_map=table)
    assert values.index[0] == TRANSCRIPTS[0]
    assert "transcripts-without-gene" in codes


def test_a_set_of_transcripts_meets_a_set_of_genes():
    sets = {"a": frame(TRANSCRIPTS), "b": frame(sorted(set(GENES)), SUMS).add_prefix("b")}
    study = api.read_study(sets, gene_map=pd.DataFrame({"tx": TRANSCRIPTS, "gene": GENES}))
    assert list(study.matrices["a"].index) == list(study.matrices["b"].index)


@pytest.mark.parametrize(
    "data", [frame(TRANSCRIPTS), frame(TRANSCRIPTS, np.log2(VALUES)).assign(gene_id=GENES)]
)
def test_unknown_genes_and_logarithms_are_a_warning(data):
    values, codes = read(data)
    assert list(values.index) == TRANSCRIPTS
    assert "transcripts-kept" in codes


@pytest.mark.parametrize("form", ["Solyc00g{:06}.2.1", "ENSG{:011}.5", "Y74C9A.{}", "{}_s_at"])
def test_genes_and_probes_are_not_summed(form):
    ids = [form.format(k) for k in range(40)]
    symbols = [f"Abc{k}" for k in GENE_OF]
    table = pd.DataFrame({"id": ids, "gene": symbols})
    values, codes = read(frame(ids).assign(gene_name=symbols), gene_map=table)
    assert (list(values.index), codes) == (ids, {"genes-described"})


def test_salmons_files_hold_transcripts_whatever_their_ids(tmp_path):
    for sample, cells in frame([f"contig{k}" for k in range(40)], heading="Name").items():
        table = pd.DataFrame({"EffectiveLength": 9.5, "TPM": 1, "NumReads": cells})
        table.to_csv(tmp_path / f"{sample}.sf", sep="\t")
    assert "transcripts-kept" in read(tmp_path)[1]


def test_merged_tables_hold_transcripts():
    cufflinks = frame([f"TCONS_{k:08}" for k in range(40)]).assign(gene_id=GENES)
    np.testing.assert_array_equal(read(cufflinks)[0], SUMS)
    kallisto = frame([f"AT1G{gene:05}.{k}" for k, gene in enumerate(GENE_OF)], heading="target_id")
    assert "transcripts-kept" in read(kallisto)[1]


def test_reported_salmon_files():
    values, _ = read(Path(__file__).parents[1] / "fixtures" / "reported" / "salmon-transcripts")
    assert values.loc["ENSG00000000001.1", "S0"] == 108.25
