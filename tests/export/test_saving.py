"""A result goes from the library or the command line to the dashboard, and back."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import cegn_dash as cegn
from cegn_dash.catalogue.tables import all_tables
from cegn_dash.cli import main
from cegn_dash.settings import Settings
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, named_analyses, notes
from cegn_dash.workspace.projects.transfer import export_project, import_project
from cegn_dash.workspace.workspace import Workspace
from tests.export.studies import tables

SETS = {"A": "A.csv", "B": "B.csv"}


@pytest.fixture(autouse=True)
def beside_the_inputs(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in inputs.items():
        Path(name).write_text(text)


def as_text(result):
    return {name: table.to_csv() for name, table in all_tables(result).items()}


def from_files():
    options = {"power": 12, "bootstraps": 2, "gene_trait": "sex", "exclude_sample": "A_3"}
    return cegn.run(SETS, samples="sheet.csv", gene_sets="terms.gmt", **options)


def from_one_frame():
    sets, sheet = tables()
    matrix = sets["A"].join(sets["B"].drop(columns="arm")).set_axis(pd.RangeIndex(7, 147))
    matrix.iloc[3, 5] = np.nan
    sheet = sheet.assign(site=sheet["sample"].str[0], litter=pd.array([1, None] * 34, "Int64"))
    earlier = pd.DataFrame({"gene": matrix.index, "module": np.arange(140) // 50})
    terms = {"#1": range(7, 40), "empty": []}
    return cegn.run(
        matrix, samples=sheet, split_by="site", gene_sets=terms, assignment={"old": earlier}
    )


def from_anndata():
    anndata = pytest.importorskip("anndata")
    sets, sheet = tables()
    values = sets["A"].drop(columns="arm").T
    data = anndata.AnnData(values * 0, sheet.set_index("sample")[:32], layers={"log": values})
    return cegn.run(data, worksheet="log", power=12)


def from_a_folder():
    Path("counts").mkdir()
    for sample, values in tables()[0]["A"].drop(columns="arm").items():
        (2**values).round().astype(int).to_csv(f"counts/{sample}.txt", sep="\t", header=False)
    return cegn.run("counts", power=12)


def from_files_of_one_name():
    for name in SETS:
        Path(name).mkdir()
        shutil.copy(f"{name}.csv", f"{name}/values.csv")
    return cegn.run(
        {name: f"{name}/values.csv" for name in SETS}, id_column={"A": "gene"}, power=12
    )


@pytest.mark.parametrize(
    "make", [from_files, from_one_frame, from_anndata, from_a_folder, from_files_of_one_name, None]
)
def test_a_saved_result_loads_whole_and_runs_again_in_the_dashboard(make, awkward):
    result = make() if make else awkward
    assert result.colors
    result.save("kept.zip")
    loaded = cegn.load("kept.zip")
    assert as_text(loaded) == as_text(result)
    assert (loaded.parameters, loaded.notices) == (result.parameters, result.notices)

    workspace = Workspace(Settings(data_dir=Path("data")))
    project = import_project(workspace, Path("kept.zip"), "")
    assert project.read().up_to_date
    jobs.work(project, jobs.submit(project, "run").id, workspace.queue)
    assert jobs.current(project, project.read()).message == ""
    assert as_text(project.result(project.read().current)) == as_text(result)


def test_the_command_exports_an_archive_and_replaces_its_own():
    for power in (12, 10):
        typed = f"run --set A=A.csv --set B=B.csv --power {power} --export archive --out out"
        assert CliRunner().invoke(main, typed.split()).exit_code == 0
    loaded = cegn.load("out/project.cegn.zip")
    assert loaded.powers == {"A": 10, "B": 10}
    pd.testing.assert_frame_equal(loaded.modules, pd.read_csv("out/modules.csv"), check_dtype=False)
    assert str(Path.cwd()).encode() not in Path("out/project.cegn.zip").read_bytes()


def test_a_dashboard_project_opens_with_its_saved_analyses_and_notes(analysed):
    _, project = analysed(power=12)
    first = project.read().current
    named_analyses.save(project, first.result, "Three")
    notes.write(project, project.result(first), "turquoise", name="Lipids")
    edits.set_options(project, {"min_module_size": 45})
    export_project(project, Path("project.zip"))

    assert len(cegn.load("project.zip").colors) < 3
    cegn.load("project.zip", "three").save("again.zip")
    again = cegn.load("again.zip")
    assert as_text(again) == as_text(project.result(first))
    assert cegn.table(again, "notes").to_numpy().tolist() == [["turquoise", "Lipids", ""]]
    with pytest.raises(cegn.InputError, match="Choose from 'Three'"):
        cegn.load("project.zip", "Four")


def test_later_changes_to_a_frame_do_not_enter_the_archive():
    frame = tables()[0]["A"].drop(columns="arm")
    result, before = cegn.run(frame, power=12), frame.copy()
    frame.iloc[:] = 0.0
    result.save("kept.zip")
    project = import_project(Workspace(Settings(data_dir=Path("data"))), Path("kept.zip"), "")
    np.testing.assert_array_equal(
        project.reader(project.read().setup).study().matrices["all"], before
    )


@pytest.mark.parametrize("damage", [lambda path: path.write_text("gene,a\n"), Path.unlink])
def test_an_input_that_changed_is_named_and_nothing_is_written(damage):
    result = cegn.run(SETS, power=12)
    damage(Path("B.csv"))
    before = set(Path().iterdir())
    with pytest.raises(cegn.InputError, match=r"B\.csv has changed or moved"):
        result.save("kept.zip")
    assert set(Path().iterdir()) == before


def test_saving_replaces_a_file_only_if_asked_and_never_an_input():
    result = cegn.run(SETS, power=12)
    Path("kept.zip").write_text("earlier")
    with pytest.raises(cegn.InputError, match="overwrite=True"):
        result.save("kept.zip")
    with pytest.raises(cegn.InputError, match="is an input"):
        result.save("A.csv", overwrite=True)
    assert (Path("kept.zip").read_text(), Path("A.csv").read_text()[:4]) == ("earlier", "gene")
    result.save("kept.zip", overwrite=True)
    cegn.load("kept.zip").save("kept.zip", overwrite=True)
    assert cegn.load("kept.zip").colors == result.colors


@pytest.mark.parametrize(
    ("path", "words"), [("absent.zip", "not a file"), ("A.csv", "not a whole")]
)
def test_what_is_no_archive_is_refused(path, words):
    with pytest.raises(cegn.InputError, match=words):
        cegn.load(path)
