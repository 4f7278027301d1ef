import gzip

import pandas as pd
import pytest

from cegn_dash.io.assignment import as_assignment
from cegn_dash.io.files import open_table
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.io.sheet import as_sheet
from cegn_dash.model import limits
from cegn_dash.model.errors import InputError
from cegn_dash.model.input_files import Source

GMT = (
    "# A remark\r\n"
    "GO:0001\tβ-oxidation\tActb\tAlb\t\t\r\n"
    "Glycolysis%WikiPathways_2020%WP534%Mus musculus\thttp://example.org\tAlb\r\n"
    "Top 5% of genes\t\tTtr\r\n"
    "No genes\tna\r\n"
)
GENES = pd.Index(["Actb", "Alb", "Ttr", "Fos"], dtype=object)


def terms(path):
    found = read_collection(Source.of(path, ""))
    return {t: found.genes[found.gene[found.term == k]].tolist() for k, t in enumerate(found.terms)}


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("go.gmt", GMT),
        ("go.txt", GMT.encode("utf-16")),
        ("go.gmt.gz", gzip.compress(GMT.encode("utf-8-sig"), mtime=0)),
    ],
    ids=["plain", "utf-16", "gzip"],
)
def test_a_gmt_file_gives_readable_terms(tmp_path, name, content):
    assert terms(written(tmp_path / name, content)) == {
        "β-oxidation (GO:0001)": ["Actb", "Alb"],
        "Glycolysis": ["Alb"],
        "Top 5% of genes": ["Ttr"],
    }


@pytest.mark.parametrize(
    "content",
    [
        "Actb\nAlb\n\nTtr",
        "Gene symbol\rActb\rAlb\rTtr\r",
        "Actb, Alb, Ttr\n",
        '"","x"\n"1","Actb"\n"2","Alb"\n"3","Ttr"\n',
        '"x"\n"1" "Actb"\n"2" "Alb"\n"3" "Ttr"\n',
        ",0\n0,Actb\n1,Alb\n2,Ttr\n",
        "gene\tlogFC\tp\nActb\t1\t0\nAlb\t2\t0\nTtr\t3\t0\n",
        "Actb\t1.5\t0.01\nAlb\t-2\t0.2\nTtr\t3\t1e-5\n",
    ],
)
def test_a_plain_list_is_one_term_named_after_its_file(tmp_path, content):
    assert terms(written(tmp_path / "bound.txt", content)) == {"bound": ["Actb", "Alb", "Ttr"]}


def test_a_list_may_be_a_workbook(tmp_path):
    pd.DataFrame({"Gene": GENES}).to_excel(tmp_path / "bound.xlsx", index=False)
    assert terms(tmp_path / "bound.xlsx") == {"bound": GENES.tolist()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no gene sets"),
        (b"term,description,Actb\n", "with tabs between them"),
        (gzip.compress(GMT.encode(), mtime=0)[:40], "cut short"),
        (gzip.compress(bytes(5000), mtime=0), "which is the limit"),
        (None, "There is no file"),
    ],
    ids=["empty", "commas", "cut short", "too large", "missing"],
)
def test_a_bad_collection_is_refused_with_its_cause(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    path = tmp_path / "go.gmt"
    with pytest.raises(InputError, match=message):
        terms(path if content is None else written(path, content))


def test_a_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(InputError, match="list of genes"):
        read_collection(Source("sets", {"markers": "Actb"}))


def test_terms_in_json_are_read_and_other_json_is_refused(tmp_path):
    source = Source.of(written(tmp_path / "terms.json", '{"#1": ["A", 7], "none": []}'), "")
    found = read_collection(source)
    assert (found.name, found.as_mapping()) == ("terms", {"#1": ["A", "7"], "none": []})
    with pytest.raises(InputError, match="each term with its genes"):
        read_collection(Source.of(written(tmp_path / "other.json", '{"a": {"b": 1}}'), ""))


def assignment(tmp_path, content):
    source = Source.of(written(tmp_path / "old.csv", content), "")
    return as_assignment(as_sheet(open_table(source, sheet=True)), GENES).to_dict()


@pytest.mark.parametrize(
    "content",
    [
        "gene,unmerged_color,color\nTtr,red,grey\nActb,red,blue\nAlb,red,Blue\nMyc,red,blue\n",
        '"","id","moduleLabels"\n"1","ACTB",2\n"2","ALB",2\n"3","TTR",0\n',
        "cluster;symbol\n2E+00;Actb\n2.0;Alb\n2.0;Alb\n;Ttr\n",
    ],
)
def test_an_assignment_is_matched_by_id_and_numbers_become_colours(tmp_path, content):
    assert assignment(tmp_path, content) == {"Actb": "blue", "Alb": "blue", "Ttr": "grey"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gene,module\nMyc,red\nJun,red\n", "lists none of the genes"),
        ("gene,a,b\nActb,x,y\nAlb,x,y\n", "named module or color"),
        ("gene,module\nActb,red\nActb,blue\nAlb,red\n", "'Actb' into more than one"),
    ],
)
def test_a_bad_assignment_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        assignment(tmp_path, content)
