"""The reference pages name all that there is, and their example runs."""

import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cegn_dash
from cegn_dash.catalogue.tables import all_tables, file_tables
from cegn_dash.cli import main
from cegn_dash.export.results_folder import summary
from cegn_dash.model.options import EXPORT_NAMES
from cegn_dash.model.parameters import FIELDS
from tests.export.studies import tables
from tests.planted_motif import with_motif

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def rows(name):
    """Return the cells of a page's table rows, by the first code in the first cell."""
    found = re.findall(r"^\| `([^`]+)`[^|]*\|(.*)\|$", page(name), re.MULTILINE)
    return {key: [cell.strip() for cell in cells.split("|")] for key, cells in found}


def test_every_command_and_option_is_listed_with_its_default():
    listed = rows("command-line.md")
    assert [name for name in main.commands if f"`cegn {name}`" not in page("command-line.md")] == []
    flags = {option.opts[0] for option in main.commands["run"].params}
    assert {key for key in listed if key.startswith("--")} == flags
    for name, field in FIELDS.items():
        if type(field.default) in (str, int, float):
            assert listed["--" + name.replace("_", "-")][0] == f"`{field.default}`"


def test_every_file_is_listed_with_its_columns():
    sets, sheet = tables()
    matrix = pd.concat([frame.set_index("arm", append=True) for frame in sets.values()], axis=1)
    sheet = sheet.assign(OS_days=np.arange(len(sheet)) % 17, OS_event=np.arange(len(sheet)) % 3 % 2)
    study = cegn_dash.read_study(
        matrix.reset_index("arm"), samples=sheet.assign(set=sheet["sample"].str[0]), split_by="set"
    )
    counts = "bootstraps set_bootstraps size_bootstraps permutations preservation_permutations"
    result = cegn_dash.run(
        study,
        gene_sets={"first": list(sets["A"].index[:30]), "rest": list(sets["A"].index[30:])},
        set_modules=True,
        gene_trait="sex",
        group_by="sex",
        gene_category="arm",
        network_resamples=10,
        **dict.fromkeys(counts.split(), 2),
    )
    alone = cegn_dash.run(study, use_set="A", power=12, finder_bootstraps=1)
    noted = result.with_names({}, notes={"blue": "A remark"})
    found, listed = all_tables(with_motif(noted)) | alone.evidence, rows("command-line.md")
    assert found.keys() == file_tables().keys()
    assert {key for key in listed if key.endswith(".csv")} == {
        f"{name}.csv" for name in file_tables()
    }
    for name, table in found.items():
        text = listed[f"{name}.csv"][0].replace("`enrichment.csv`", listed["enrichment.csv"][0])
        columns = table.columns.str.replace(r"\b[AB]$", "SET", regex=True)
        columns = columns.str.replace("turquoise|blue|brown", "COLOR", regex=True)
        assert [column for column in columns if f"`{column}`" not in text] in ([], ["arm"]), name
    assert [key for key in summary(result) if f"`{key}`" not in page("command-line.md")] == []


def test_every_export_and_public_name_is_listed():
    listed = rows("exports.md")
    assert {kind: listed[kind][0].strip("`/") for kind in EXPORT_NAMES} == EXPORT_NAMES
    assert [
        name
        for name in [*cegn_dash.__all__, *cegn_dash.pl.__all__]
        if f"`{name}" not in page("python.md")
    ] == []


@pytest.mark.parametrize("name", ["from-r.md", "exports.md", "command-line.md"])
def test_no_page_names_an_option_that_is_gone(name):
    options = main.commands["run"].params
    flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
    assert set(re.findall(r"--[a-z][a-z-]+", page(name))) <= flags


def test_the_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(DOCS / "example.py")
    assert len(names["coarser"].colors) < len(names["result"].colors) == 8
    assert names["tree"].layout.title.text == "Consensus gene tree"
    assert "gene-tree" in cegn_dash.plots(names["coarser"])
    assert (tmp_path / "example-results/report.html").exists()
