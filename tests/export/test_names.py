"""Naming modules in Python, and the exports that carry names and notes."""

from dataclasses import replace

import anndata
import networkx as nx
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import cegn_dash as cegn
from cegn_dash.model.notes import Note
from cegn_dash.tables.module_table import module_table
from tests.export.studies import MARKUP, tables

NAME, TEXT = "脂質\t<b>", "Two\nlines"
LOST = Note(genes=["G0", "G60"], name="Lost", other_versions=["one", "two"])


@pytest.fixture(scope="module")
def named(result):
    return replace(result, notes=(LOST,)).with_names({"blue": NAME}, notes={"brown": TEXT})


@pytest.fixture(scope="module")
def folder(named, tmp_path_factory):
    place = tmp_path_factory.mktemp("named")
    cegn.write(named, place, "report", "excel", "gmt", "h5ad", "networks", "r", "archive")
    return place


def read(path):
    return pd.read_csv(path, keep_default_na=False)


def test_naming_changes_only_what_is_given(result, named):
    assert (result.names, named.names) == ({}, {"blue": NAME})
    again = named.with_names({"Brown": " Third ", "blue": ""})
    assert again.names == {"brown": "Third"}
    assert again.module_notes["brown"].text == TEXT
    assert [note.id for note in again.notes] == [LOST.id, named.module_notes["brown"].id]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"grey": "Rest"}, "not a module"),
        ({"blue": "x" * 81}, "over 80 characters"),
        ({"blue": 1}, "texts by colour"),
        ("Lipids", "texts by colour"),
    ],
)
def test_bad_names_are_refused(result, names, message):
    with pytest.raises(cegn.InputError, match=message):
        result.with_names(names)


def test_an_archive_keeps_names_and_notes(named, folder):
    assert cegn.load(folder / "project.cegn.zip").notes == named.notes


def test_the_notes_are_a_file_and_a_sheet_with_those_that_have_no_module(folder):
    rows = [
        ["blue", NAME, "", "", 40],
        ["brown", "", TEXT, "", 32],
        ["", "Lost", "", "one\n\ntwo", 2],
    ]
    assert read(folder / "notes.csv").to_numpy().tolist() == rows
    with CalamineWorkbook.from_path(folder / "tables.xlsx") as book:
        assert book.get_sheet_by_name("notes", load_merged_cells=False).to_python()[1:] == rows


def test_only_the_module_tables_file_has_names_and_notes(result, named, folder):
    table = read(folder / "module_table.csv")
    assert list(table) == ["color", "module_name", *list(module_table(result))[1:], "notes"]
    assert table["notes"].tolist() == ["", "", TEXT]
    assert list(module_table(named)) == list(module_table(result))


def test_the_other_exports_have_them(named, folder):
    lines = (folder / "modules.gmt").read_text("utf-8").splitlines()
    assert [line.split("\t")[1] for line in lines] == ["module", "脂質 <b>", "module"]
    nodes = nx.read_graphml(folder / "networks/eigengenes.graphml").nodes
    assert (nodes["blue"]["module_name"], nodes["brown"]["notes"]) == ("脂質 <b>", "Two lines")
    assert set(read(folder / "networks/blue-nodes.csv")["module_name"]) == {NAME}
    assert (read(folder / "r/modules.csv")["module_name"] == NAME).sum() == 40
    data = anndata.read_h5ad(folder / "result.h5ad")
    assert (data.var["module_name"] == NAME).sum() == 40
    assert data.uns["cegn_notes"]["name"].tolist() == [NAME, "", "Lost"]
    page = (folder / "report.html").read_text("utf-8")
    assert page.count("脂質\t&lt;b&gt;</td>") > 3
    assert "none at this cut" in page


def test_a_notebook_shows_names_as_text(result):
    page = result.with_names({"blue": MARKUP}, notes={"blue": "A remark"})._repr_html_()
    assert ("&lt;img" in page, "<img" in page, "A remark" in page) == (True, False, True)


def test_a_users_own_columns_stay_as_they_are():
    sets = {name: own.rename(columns={"arm": "module_name"}) for name, own in tables()[0].items()}
    table = cegn.table(cegn.run(sets, power=12).with_names({"blue": "Lipids"}), "modules")
    assert set(table["module_name"]) == {"p", "q"}
    assert set(table["module_name (2)"]) == {"", "Lipids"}


def test_a_users_own_notes_file_is_in_the_way_only_of_notes(result, named, tmp_path):
    (tmp_path / "notes.csv").write_text("mine")
    cegn.write(result, tmp_path)
    with pytest.raises(cegn.InputError, match=r"notes\.csv"):
        cegn.write(named, tmp_path)
    assert (tmp_path / "notes.csv").read_text() == "mine"
