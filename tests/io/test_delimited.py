import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cegn_dash import InputError
from cegn_dash.io.delimited import read_delimited


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("sep", "decimal"),
    [(",", "."), (",", ","), (";", ","), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")],
)
def test_separators_decimal_marks_and_line_ends(read, same, logs, sep, decimal, end):
    logs.iloc[3, 2] = np.nan
    same(read(logs.to_csv(sep=sep, decimal=decimal, lineterminator=end, na_rep="NA")), logs)


@pytest.mark.parametrize("padding", ["", "\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, same, logs, encoding, padding):
    logs = logs.rename(columns={"S1": "Sø1"}, index={"Abc39": "Gène 5’"})
    matrix = read((logs.to_csv() + padding).encode(encoding))
    same(matrix, logs)
    assert matrix.id_column == "gene"


@pytest.mark.parametrize(
    "top", ["Table S1\n\n", "# made by a tool, 2024\n", "sep=,\n", ",a,a,a,b,b,b\n"]
)
def test_lines_above_the_header_are_passed_over(read, same, counts, top):
    same(read(top + counts.to_csv()), counts)


def test_gzip_is_known_by_content(read, same, counts):
    same(read(gzip.compress(counts.to_csv().encode())), counts)


def test_r_header_is_one_field_short(read, same, counts):
    same(read(counts.to_csv(sep=" ", index_label=False)), counts)


def test_unnamed_last_column_does_not_shift_the_names(read, same, counts):
    same(read(counts.assign(note="ok").to_csv().replace(",note", "")), counts)


def test_gct(read, same, counts):
    table = counts.rename_axis("Name")
    table.insert(0, "Description", "na")
    same(read("#1.2\n40\t6\n" + table.to_csv(sep="\t")), counts)


GEO = """!Series_title\t"A study"
!Sample_geo_accession\t"GSM1"\t"GSM2"
!Sample_characteristics_ch1\t"age: 40"\t"sex: F"
!Sample_characteristics_ch1\t"sex: M"\t""
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
{}!series_matrix_table_end
"""


def test_geo_lines_become_the_sheet_by_key(read):
    matrix = read(GEO.format('"1_at"\t1.5\tnull\n"2_at"\t2.5\t3.5\n'))
    np.testing.assert_array_equal(matrix.values, [[1.5, np.nan], [2.5, 3.5]])
    assert matrix.sheet.cells[["age", "sex"]].to_numpy().tolist() == [["40", "M"], ["", "F"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("gene,S1,S2\n", "no rows of data"),
        ("gene\nA\nB\n", "single column"),
        (GEO.format(""), "table is empty"),
        (bytes(range(256)) + bytes(64), "not a table of text"),
        ("gene,S1,S2\nA,1,2\nB,3,4\nC,5", "begins 'C,5' has 2 cells"),
        (gzip.compress(b"gene,S1\n" * 99, mtime=0)[:-9], "cut short"),
    ],
)
def test_bad_files_name_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"table.txt.*{cause}"):
        read(content)


def test_stray_quotes_do_not_swallow_genes(read, counts):
    counts.insert(0, "description", ["kinase"] * 5 + ["Qopen", "x", "closeQ"] + ["kinase"] * 32)
    with pytest.raises(InputError, match="opens a quote"):
        read(counts.to_csv().replace("Q", '"'))


@given(st.sampled_from(["", '""', "id", "é", "1"]), st.text("aZ1−µé°β日", min_size=1, max_size=4))
def test_valid_utf8_is_never_taken_for_another_encoding(corner, word):
    table = read_delimited("t", f"{corner};x\nS1;{word}\nS2;b\n".encode())
    assert table.text(1)[0] == word


@pytest.mark.parametrize("end", ["\nValues are raw counts\n", ",,,,,,\n" * 600_000], ids=len)
def test_footnotes_and_blank_rows_are_no_genes(read, same, counts, end):
    counts = counts.astype(float)
    counts.iloc[-1, -2:] = np.nan
    same(read(counts.to_csv() + end), counts)


def test_gct_sample_rows_become_the_sheet(read, same, counts):
    text = counts.to_csv(sep="\t").replace("\nAbc0\t", "\nage\t1\t2\t3\t4\t5\t6\nAbc0\t")
    matrix = read("#1.3\n40\t6\t0\t1\n" + text)
    same(matrix, counts)
    assert matrix.sheet.cells["age"].tolist() == list("123456")
