import io
from itertools import permutations

import pytest

from cegn_dash.model.errors import InputError
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.uploads import add_file


def lines(header, template, count):
    return "\n".join([header, *(template.format(at) for at in range(count))])


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (lines("gene,a,b,c,d,e", "G{0},1.5,2,3,4,{0}", 50), "matrix"),
        (lines("id,group,sex", "S{0},treated,female", 30), "sheet"),
        (lines("sample,age,weight,height,bmi,dose", "S{0},1,2,3,4,{0}", 30), "sheet"),
        (lines("mouse_gene,human_gene", "Gm{0},GH{0}", 2000), "gene_map"),
        ("", "matrix"),
    ],
    ids=["numbers", "words", "numeric traits", "pairs of ids", "empty"],
)
def test_a_role_is_guessed_from_the_content(upload, text, role):
    assert upload("file.csv", text)[0].role == role


@pytest.mark.parametrize("order", list(permutations(["left.csv", "traits.csv"])))
def test_numbers_about_the_samples_of_a_matrix_are_a_sheet(upload, files, order):
    texts = files | {"traits.csv": lines("id,a,b,c,d,e", "left_{0},1,2,3,4,{0}", 60)}
    for name in order:
        found = upload(name, texts[name])
    assert {file.name: file.role for file in found} == {"left.csv": "matrix", "traits.csv": "sheet"}


def test_a_chosen_role_is_not_guessed_again(project, upload, files):
    [file] = upload("sheet.csv", files["sheet.csv"])
    edits.set_reading(project, file.id, "role", "gene_map")
    assert upload("left.csv", files["left.csv"])[0].role == "gene_map"


def test_a_repeated_upload_counts_once_and_a_namesake_gets_its_own_name(upload, files):
    upload("data.csv", files["left.csv"])
    assert len(upload("data.csv", files["left.csv"])) == 1
    first, second = upload("C:\\fakepath\\data.csv", files["right.csv"])
    assert first.set_name == "data"
    assert second.set_name != first.set_name
    assert second.name != first.name
    assert "fakepath" not in second.name


def test_an_upload_cut_short_leaves_nothing(project):
    with pytest.raises(InputError, match="cut short"):
        add_file(project, "data.csv", io.BytesIO(b"gene,a"), 100)
    assert project.read().setup.files == []
    assert list((project.folder / "files").iterdir()) == []


def test_a_further_file_that_is_no_set_leaves_the_choices_among_sets(project, upload, files):
    upload("left.csv", files["left.csv"])
    upload("right.csv", files["right.csv"])
    chosen = {"power": {"left": 6, "right": 8}, "reference_set": "right", "use_set": ["right"]}
    edits.set_options(project, chosen)
    upload("sheet.csv", files["sheet.csv"])
    upload("terms.gmt", "term\tabout\tA1\tA2\tA3")
    assert project.read().setup.options == chosen


def rows(header, row, count=1200):
    return "\n".join([header, *(row.format(k=k, gene=k // 3, term=k % 40) for k in range(count))])


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (
            rows("ID,Title,Gene Symbol,Entrez,GO", "{k}_at,a kinase,Ab{k},{k},GO:{term:07}"),
            "gene_map",
        ),
        (rows("Gene stable ID,GO term accession", "Solyc{gene},GO:{term:07}"), "gene_sets"),
        (rows("gene,symbol,S1,S2,S3,S4", "g{k},Ab{k},{k},{term},{gene},1"), "matrix"),
        (rows("", ">gene{k}\nACGTTGCA"), "sequences"),
        (">MA1 one\nA [1 2]\nC [3 4]\nG [0 0]\nT [2 0]\n", "motifs"),
    ],
    ids=["platform", "BioMart", "matrix", "FASTA", "JASPAR"],
)
def test_files_about_genes_get_their_roles(upload, text, role):
    assert upload("file.txt", text)[0].role == role
