"""Tables of genes and terms as gene sets."""

import pytest

from cegn_dash.io.files import open_table
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.io.term_tables import is_term_table
from cegn_dash.model.input_files import Source

EGGNOG = """## emapper-2.1.12
##
#query\tseed_ortholog\tevalue\tscore\tDescription\tPreferred_name\tGOs\tKEGG_ko\tKEGG_Pathway\tBRITE
g1\t3702.A\t1e-50\t170.0\tRibosomal, large\tRPL3\tGO:0006412,GO:9999999\tko:K02925\tko03010,map03010\tko00000
g2\t3702.B\t2e-10\t70.5\t-\t-\tGO:0006412\t-\tko03010,map03010\tko00000
g3\t3702.C\t3e-20\t90.1\tKinase\t-\t-\t-\t-\t-
## 3 queries scanned
"""  # noqa: E501
BIOMART = """Gene stable ID,Transcript stable ID,GO term accession,GO term name,GO domain
g1,t1,GO:9999998,"growth, of roots",biological_process
g1,t2,GO:9999998,"growth, of roots",biological_process
g2,t3,GO:9999998,"growth, of roots",biological_process
g2,t3,GO:0006412,,biological_process
g3,t4,,,
"""
TRANSLATION = "translation (GO:0006412)"
PAIRS = {f"kind {k}": [f"g{3 * k + g}" for g in range(3)] for k in range(3)}


def source(tmp_path, text):
    (tmp_path / "terms.txt").write_text(text)
    return Source.of(tmp_path / "terms.txt", "terms")


@pytest.mark.parametrize(
    ("text", "sets"),
    [
        (
            EGGNOG,
            {
                TRANSLATION: ["g1", "g2"],
                "GO:9999999": ["g1"],
                "ko:K02925": ["g1"],
                "map03010": ["g1", "g2"],
            },
        ),
        (BIOMART, {"growth, of roots (GO:9999998)": ["g1", "g2"], TRANSLATION: ["g2"]}),
        ("gene,term\na,x y\nb,x y\nb,z\n", {"x y": ["a", "b"], "z": ["b"]}),
        ("term\tgene\nx\ta\nx\tb\n", {"x": ["a", "b"]}),
    ],
)
def test_a_table_gives_each_term_its_genes_and_is_recognised(tmp_path, text, sets):
    assert read_collection(source(tmp_path, text)).as_mapping() == sets
    assert is_term_table(open_table(source(tmp_path, text)))


@pytest.mark.parametrize(
    ("text", "sets"),
    [
        ("a\tGO:0006412\nb\tGO:0006412\n", {TRANSLATION: ["a", "b"]}),
        ("GO:0006412\ta\nGO:0006412\tb\n", {TRANSLATION: ["a", "b"]}),
        ("".join(f"{g}\t{term}\n" for term, genes in PAIRS.items() for g in genes), PAIRS),
        ("".join(f"{term},{g}\n" for term, genes in PAIRS.items() for g in genes), PAIRS),
    ],
)
def test_two_columns_need_no_header_and_may_come_in_either_order(tmp_path, text, sets):
    assert read_collection(source(tmp_path, text)).as_mapping() == sets


@pytest.mark.parametrize("cells", [["up", "down"] * 6, ["0.5", "1.5", "2"] * 4])
def test_a_list_with_directions_or_numbers_stays_one_list(tmp_path, cells):
    text = "gene\tchange\n" + "".join(f"g{k}\t{cell}\n" for k, cell in enumerate(cells))
    found = read_collection(source(tmp_path, text)).as_mapping()
    assert list(found.values()) == [[f"g{k}" for k in range(12)]]


@pytest.mark.parametrize(
    "text",
    [
        "sample,group\n" + "".join(f"s{k},{'abc'[k % 3]}\n" for k in range(12)),
        "gene,GO,a,b,c\n" + "".join(f"g{k},GO:0006412,1,2,3\n" for k in range(12)),
    ],
)
def test_a_sheet_or_an_annotated_matrix_is_no_table_of_terms(tmp_path, text):
    assert not is_term_table(open_table(source(tmp_path, text)))
