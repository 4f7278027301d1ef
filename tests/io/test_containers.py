"""Folders and archives of one file a sample, Matrix Market, and the parts of an h5ad."""

import gzip
import io
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cegn_dash import InputError
from cegn_dash.io.file_names import sample_names
from cegn_dash.io.files import open_table
from cegn_dash.io.measures import WhichColumn
from cegn_dash.model import limits
from cegn_dash.model.input_files import Source

REPORTED = Path(__file__).parents[1] / "fixtures" / "reported"
STRAYS = {
    "desktop.ini": "[.ShellClassInfo]\nIconResource=x\n",
    "MANIFEST.txt": "id\tsize\na\t1\n",
    "notes.txt": "Sequenced in May, by the core.\nAsk Ann.\n",
    "design.csv": "sample,age\nS1,3\nS2,4\n",
    "S1_Log.final.out": "  Started job on |\tMay 1\n  Number of input reads |\t100\n",
    "S1_SJ.out.tab": "chr1\t1\t5\t1\t1\t0\t3\t0\t9\n" * 5000,
}


@pytest.fixture
def folder(write, tmp_path):
    def folder(files):
        for name, content in files.items():
            write(content, f"run/{name}")
        return tmp_path / "run"

    return folder


def two_columns(counts, name="{}.txt"):
    return {name.format(s): counts[s].to_csv(sep="\t", header=False) for s in counts}


def star(cells, share):
    forward = (cells * share).round().astype(int)
    table = pd.DataFrame({"both": cells, "forward": forward, "reverse": cells - forward})
    return f"N_unmapped\t9\t9\t9\nN_noFeature\t5\t{10**9}\t7\n" + table.to_csv(
        sep="\t", header=False
    )


def tar(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def said(matrix, level=None):
    return " ".join(str(n) for n in matrix.notices if level in (None, n.level))


@pytest.mark.parametrize(
    ("path", "shape", "first", "annotation"),
    [
        ("star-folder", (200, 6), 39, []),
        ("gdc-folder", (200, 6), 39, ["gene_name", "gene_type"]),
        ("featurecounts-folder", (300, 16), 265, ["gene_name"]),
        ("tar-gz/counts.tar.gz", (200, 6), 39, []),
        ("tenx", (200, 12), 576, ["gene_name", "feature_type"]),
        ("rds-message/counts.rds", (300, 16), 241, []),
        ("h5ad-layers/nox.h5ad", (300, 16), 265, []),
    ],
)
def test_reported_files(read, path, shape, first, annotation):
    matrix = read(REPORTED / path)
    assert (matrix.values.shape, matrix.values.iloc[0, 0]) == (shape, first)
    assert list(matrix.annotation) == annotation


@pytest.mark.parametrize(("share", "taken"), [(0.97, 0.97), (0.5, 1), (0.04, 0.96)])
def test_the_data_choose_the_strand_and_strays_are_named(read, folder, counts, share, taken):
    files = {f"{s}_ReadsPerGene.out.tab": star(counts[s], share) for s in counts}
    matrix = read(folder(files | STRAYS))
    assert list(matrix.values) == list(counts)
    np.testing.assert_allclose(matrix.values, counts * taken, atol=0.51)
    assert "passed over 5 files" in said(matrix)
    assert not said(matrix, "warning")


def test_mixed_libraries_are_a_question(read, same, folder, counts):
    path = folder({f"{s}.tab": star(counts[s], 0.5 if s == "S2" else 0) for s in counts})
    with pytest.raises(WhichColumn, match="0% to 50%") as asked:
        read(path)
    assert asked.value.columns == ["unstranded", "forward", "reverse"]
    same(read(path, value_column="unstranded"), counts)


def test_another_column_can_be_chosen(read):
    table = open_table(Source.of(REPORTED / "gdc-folder", ""))
    assert (table.value_column, len(table.value_columns)) == ("unstranded", 6)
    assert (
        read(REPORTED / "gdc-folder", value_column="tpm_unstranded").values.iloc[0, 0] == 518.8723
    )
    with pytest.raises(InputError, match="Choose from 'unstranded'"):
        read(REPORTED / "gdc-folder", value_column="reads")


def test_the_columns_of_an_unknown_tool_are_a_question(read, same, folder, counts):
    path = folder({f"{s}.csv": pd.DataFrame({"fg": counts[s], "bg": 1}).to_csv() for s in counts})
    with pytest.raises(WhichColumn, match=r"`worksheet`.*`value_column`"):
        read(path)
    with pytest.raises(WhichColumn, match="'green', which they lack"):
        read(path, value_column="green")
    same(read(path, value_column="fg"), counts)


def test_two_units_for_each_sample_are_a_question(read, same, folder, counts, logs):
    path = folder(two_columns(counts) | two_columns(logs, "{}.FPKM.txt"))
    with pytest.raises(InputError, match="`worksheet`") as asked:
        read(path)
    assert asked.value.parts == ["*.FPKM.txt", "*.txt"]
    same(read(path, worksheet="*.txt"), counts)
    same(read(path, worksheet="*.FPKM.txt"), logs.add_suffix(".FPKM"))


@pytest.mark.parametrize("name", ["S0.txt", "S9.txt", "control.txt", "S1_again.txt"])
@pytest.mark.parametrize("harm", ["empty", "rows lost", "cut in a row", "gzip cut", "other genes"])
def test_a_damaged_sample_is_never_a_stray(read, folder, counts, name, harm):
    text = two_columns(counts)["S1.txt"]
    content = {
        "empty": "",
        "rows lost": "".join(text.splitlines(keepends=True)[:9]),
        "cut in a row": text[: text.index("Abc20") + 4],
        "gzip cut": gzip.compress(text.encode())[:-20],
        "other genes": text.replace("Abc", "Xyz"),
    }[harm]
    with pytest.raises(InputError, match=f"remove '{name}'"):
        read(folder(two_columns(counts) | {name: content}))


def test_a_run_that_left_only_its_log_is_a_warning(read, folder, counts):
    logs = {f"{s}/logs/quant.log": "started" for s in [*counts, "failed"]}
    matrix = read(folder(two_columns(counts, "{}/counts.txt") | logs))
    assert "'failed/logs/quant.log'" in said(matrix, "warning")


def test_merged_tables_lengths_and_isoforms_are_no_samples(read, same, folder, counts):
    isoforms = pd.concat([counts.add_suffix(f"-{k}", axis=0) for k in (1, 2)])
    files = two_columns(counts, "{}.genes.txt") | two_columns(isoforms, "{}.isoforms.txt")
    files |= {"all.txt": counts.to_csv(), "sizes.txt": counts.S1.rename("length").to_csv()}
    same(read(folder(files)), counts)


@pytest.mark.parametrize("seed", range(5))
def test_rows_in_any_order_in_a_tar_of_gzipped_files(read, same, counts, seed):
    rng, files = np.random.default_rng(seed), {}
    for sample in counts:
        table = counts[sample].rename("count").reset_index()
        table = table if sample == "S1" else table.sample(frac=1, random_state=rng)
        numbered = table.set_axis(range(1, 41)).to_csv()
        files[f"./run/{sample}.csv.gz"] = gzip.compress(numbered.encode())
    same(read(gzip.compress(tar(files))), counts)


def test_a_tar_that_is_cut_between_its_files_is_refused(read, counts):
    whole = tar({name: text.encode() for name, text in two_columns(counts).items()})
    with pytest.raises(InputError, match="cut short"):
        read(whole[: whole.index(b"S5.txt")])


def test_gzipped_members_share_one_limit(read, folder, counts, monkeypatch):
    files = {name: gzip.compress(t.encode() * 20) for name, t in two_columns(counts).items()}
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(InputError, match="run holds more than"):
        read(folder(files))


def test_one_matrix_among_paperwork_is_read(read, same, folder, counts):
    same(read(folder({"counts.csv": counts.to_csv(), "README": "Hi", "Thumbs.db": "\0"})), counts)


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("AReadsPerGene.out.tab BReadsPerGene.out.tab", "A B"),
        ("x/A/salmon/quant.sf x/B/salmon/quant.sf", "A B"),
        ("A_liver_counts.txt B_liver_counts.txt.gz", "A_liver_counts B_liver_counts"),
        ("wild_type.txt knock_out.txt", "wild_type knock_out"),
        ("wt/1.txt wt/2.txt ko/1.txt", "wt_1 wt_2 ko_1"),
        (" ".join(f"{k}/{k * 8}-0000-0000-0000-{'0' * 12}.counts.tsv" for k in "ab"), "a b"),
    ],
)
def test_sample_names(paths, names):
    assert sample_names(paths.split()) == names.split()


@pytest.mark.parametrize("transposed", [False, True])
def test_matrix_market(read, same, folder, counts, transposed):
    from scipy.io import mmwrite
    from scipy.sparse import coo_array

    mmwrite(content := io.BytesIO(), coo_array((counts.T if transposed else counts).to_numpy()))
    files = {
        "GSE1_matrix.mtx.gz": gzip.compress(content.getvalue()),
        "GSE1_genes.tsv": "\n".join(counts.index),
        "GSE1_barcodes.tsv": "\n".join(counts),
    }
    same(read(path := folder(files)), counts)
    with pytest.raises(InputError, match="Matrix Market"):
        read(path / "GSE1_matrix.mtx.gz")
    with pytest.raises(InputError, match="must be this matrix's own"):
        read(folder({"GSE1_barcodes.tsv": "S1\n"}))
    huge = "%%MatrixMarket matrix coordinate real general\n30000 700000 1\n1 1 1\n"
    with pytest.raises(InputError, match="The limits are"):
        read(folder({"GSE1_matrix.mtx.gz": huge}))


def test_raw_and_layers_of_an_h5ad(read, same, counts, logs, tmp_path):
    anndata = pytest.importorskip("anndata")
    data = anndata.AnnData(counts.T.astype(float))
    data.raw = data
    data = data[:, :10].copy()
    data.layers["logs"], data.X = logs.T.to_numpy()[:, :10], None
    data.write_h5ad(path := tmp_path / "data.h5ad")
    for source in (data, path, gzip.compress(path.read_bytes())):
        with pytest.raises(InputError, match="'logs', 'raw'"):
            read(source)
        same(read(source, worksheet="logs"), logs[:10])
        same(read(source, worksheet=".raw"), counts)


def test_numbered_columns_in_one_unit_are_samples(read, same, counts):
    counts.columns = ["counts", *(f"counts.{k}" for k in range(1, 6))]
    same(read(counts.to_csv()), counts)
