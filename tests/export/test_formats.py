"""Each export is read back by a reader that is not ours."""

import csv
import io
import re
import tomllib
import zipfile

import anndata
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from scipy.cluster.hierarchy import linkage

import cegn_dash
from cegn_dash.export.graphs import eigengene_network
from cegn_dash.io.csv_writer import rounded, write_csv
from cegn_dash.io.graph_writers import newick
from tests.export.studies import AWKWARD, AWKWARD_SETS, MARKUP, PLANTED, tables

EXPORTS = ("report", "methods", "excel", "gmt", "h5ad", "newick", "networks", "r")


@pytest.fixture(scope="module")
def folder(awkward, tmp_path_factory):
    out = tmp_path_factory.mktemp("awkward") / "out"
    cegn_dash.write(awkward, out, *EXPORTS)
    return out


def test_no_name_of_a_user_shapes_a_file_name(folder, awkward):
    assert list(folder.parent.iterdir()) == [folder]
    names = [path.name for path in folder.rglob("*")] + list(cegn_dash.plots(awkward))
    assert all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", name) for name in names)


def test_csv_files_keep_names_and_hold_no_formula(folder):
    for path in folder.rglob("*.csv"):
        rows = list(csv.reader(io.StringIO(path.read_text("utf-8"))))
        assert len({len(row) for row in rows}) == 1, path.name
        assert not any(cell.startswith("=") for row in rows for cell in row), path.name
    genes = pd.read_csv(folder / "modules.csv", dtype=str)["gene"][: len(AWKWARD)]
    assert genes.tolist() == [name.replace("=1+1", "'=1+1") for name in AWKWARD]


def test_the_workbook_keeps_names_as_text_and_numbers_as_numbers(folder):
    with CalamineWorkbook.from_path(folder / "tables.xlsx") as book:
        rows = book.get_sheet_by_name("modules", load_merged_cells=False).to_python()[1:]
        assert {path.stem for path in folder.glob("*.csv")} < set(book.sheet_names)
    assert [row[0] for row in rows[: len(AWKWARD)]] == AWKWARD
    assert [row[1] for row in rows[:122]] == PLANTED[:122].tolist()
    with zipfile.ZipFile(folder / "tables.xlsx") as parts:
        sheets = [parts.read(name) for name in parts.namelist() if "worksheets/" in name]
    assert not any(b"<f>" in sheet or b"<hyperlink" in sheet for sheet in sheets)


def test_gene_sets_and_graphs_keep_names(folder):
    first = (folder / "modules.gmt").read_text("utf-8").splitlines()[0].split("\t")
    assert [first[0], *first[2 : 2 + len(AWKWARD)]] == ["turquoise", *AWKWARD]
    assert set(AWKWARD) < set(nx.read_graphml(folder / "networks/turquoise.graphml"))
    modules = nx.read_graphml(folder / "networks/eigengenes.graphml")
    assert f"r in {AWKWARD_SETS[0]}" in modules.edges["turquoise", "blue"]
    leaves = re.findall(r"'((?:[^']|'')*)'", (folder / "gene-tree.nwk").read_text("utf-8"))
    assert set(AWKWARD) < {leaf.replace("''", "'") for leaf in leaves}


def test_anndata_and_the_settings_keep_names(folder):
    data = anndata.read_h5ad(folder / "result.h5ad")
    assert list(data.var_names[: len(AWKWARD)]) == list(data.obs_names[: len(AWKWARD)]) == AWKWARD
    assert data.obs["set"].unique().tolist() == AWKWARD_SETS
    assert tomllib.loads(data.uns["cegn"])["gene_category"] == ["=arm/<i>"]


def test_the_report_and_the_r_script_take_no_name_for_code(folder):
    page = (folder / "report.html").read_text("utf-8")
    assert MARKUP not in page
    assert "&lt;/script&gt;&lt;img src=x" in page
    assert "stop(" not in (folder / "r/repeat.R").read_text("utf-8")


@pytest.mark.parametrize(
    "options",
    [
        {"cut_height": 0.01},
        {"cut": "static", "cut_height": 1, "prune": False},
        {"use_set": "A", "finder": "kmeans", "clusters": 3},
    ],
    ids=["no module", "one module", "one set"],
)
def test_every_export_copes_with_a_bare_result(study, options, tmp_path):
    terms = {"first": [f"G{k}" for k in range(30)], "rest": [f"G{k}" for k in range(30, 99)]}
    asked = {"gene_trait": "sex", "group_by": "sex", "gene_category": "arm"}
    result = cegn_dash.run(study, power=12, gene_sets=terms, **asked, **options)
    cegn_dash.write(result, tmp_path, *EXPORTS)
    assert len((tmp_path / "modules.gmt").read_text().splitlines()) == len(result.colors)
    assert len(nx.read_graphml(tmp_path / "networks/eigengenes.graphml")) == len(result.colors)


def test_a_result_joins_a_users_anndata_by_id(result):
    values = tables()[0]["A"].drop(columns="arm").iloc[::-1, ::-1].rename({"G0": "unknown"})
    own = anndata.AnnData(values.T)
    data = cegn_dash.to_anndata(result, own)
    assert data.var.loc[["G1", "G60"], "module_color"].tolist() == ["turquoise", "blue"]
    assert pd.isna(data.var.loc["unknown", "module"])
    assert np.corrcoef(data.obsm["eigengenes"]["blue"], values.loc["G50"])[0, 1] > 0.7
    assert own.var.empty


def overlap_of(frame, power=12):
    """Equation 11 of Langfelder and Horvath 2007."""
    adjacency = ((1 + frame.T.corr()) / 2) ** power - np.eye(len(frame))
    degree = adjacency.sum().to_numpy()
    return (adjacency @ adjacency + adjacency) / (np.minimum.outer(degree, degree) + 1 - adjacency)


@pytest.mark.parametrize("name", ["A", "B", "consensus"])
def test_a_modules_edges_are_its_strongest_calibrated_overlaps(result, name):
    toms = {key: overlap_of(frame.drop(columns="arm")) for key, frame in tables()[0].items()}
    pairs = np.triu_indices(len(PLANTED), 1)
    levels = [
        np.quantile(tom.to_numpy()[pairs], 0.95, method="median_unbiased") for tom in toms.values()
    ]
    toms["B"] **= np.log(levels[0]) / np.log(levels[1])
    toms["consensus"] = np.minimum(toms["A"], toms["B"])
    nodes, edges = cegn_dash.module_graph(result, "blue", name, genes=20, edges=30)
    among = toms[name].loc[nodes["id"], nodes["id"]].to_numpy()[np.triu_indices(20, 1)]
    assert edges["weight"].tolist() == pytest.approx(np.sort(among)[::-1][:30], rel=1e-4)
    named = [toms[name].loc[edge.source, edge.target] for edge in edges.itertuples()]
    assert edges["weight"].tolist() == pytest.approx(named, rel=1e-4)
    least = np.median(among)
    above = cegn_dash.module_graph(result, "blue", name, genes=20, edges=None, least=least)
    assert len(above.edges) == 95


def test_eigengenes_are_linked_by_their_least_adjacency(result):
    for edge in eigengene_network(result).edges.itertuples():
        sets = result.eigengenes.groupby("set")
        least = min(rows[edge.source].corr(rows[edge.target]) for _, rows in sets)
        assert edge.weight == pytest.approx((1 + least) / 2)


def test_newick_branches_add_up_to_the_heights():
    tree = linkage([[0], [1], [5]], "average")
    assert newick(tree, ["a", "it's", "c"]) == "('c':4.5,('a':1,'it''s':1):3.5);\n"


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_rounding_keeps_seven_digits_of_any_number(values):
    table = rounded(pd.DataFrame({"p": values, "name": "x", "gap": np.nan}))
    assert table["p"].tolist() == pytest.approx(values, rel=5.1e-7, abs=0)
    assert list(table) == ["p", "name", "gap"]
    assert table["gap"].isna().all()


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)))
def test_any_text_survives_csv_with_at_most_an_apostrophe_before_it(texts):
    write_csv(pd.DataFrame({"name": pd.Series(texts, dtype=object)}), file := io.BytesIO())
    rows = list(csv.reader(io.StringIO(file.getvalue().decode(), newline="")))[1:]
    assert all(row in ([text], [f"'{text}"]) for row, text in zip(rows, texts, strict=True))
