"""A result goes from the library or the command line to the dashboard, and back."""

import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.sparse import csr_matrix

import cegn_dash as cegn
from cegn_dash.catalogue.tables import all_tables
from cegn_dash.cli import main
from cegn_dash.settings import Settings
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.transfer import export_project, import_project
from cegn_dash.workspace.workspace import Workspace
from tests.editing import write_note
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
    write_note(project, "turquoise", name="Lipids")
    edits.set_options(project, {"min_module_size": 45})
    export_project(project, Path("project.zip"))

    assert len(cegn.load("project.zip").colors) < 3
    cegn.load("project.zip", "three").save("again.zip")
    again = cegn.load("again.zip")
    assert as_text(again) == as_text(project.result(first).with_names({"turquoise": "Lipids"}))
    assert cegn.table(again, "notes").to_numpy().tolist() == [["turquoise", "Lipids", "", "", 50]]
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
    assert cegn.load("kept.zip").colors == result.colors


def test_saving_never_replaces_the_archive_that_was_loaded():
    cegn.run(SETS, power=12).save("kept.zip")
    before = Path("kept.zip").read_bytes()
    with pytest.raises(cegn.InputError, match="is an input"):
        cegn.load("kept.zip").save("kept.zip", overwrite=True)
    assert Path("kept.zip").read_bytes() == before


def test_saving_never_replaces_a_file_in_a_folder_of_samples():
    with pytest.raises(cegn.InputError, match="is an input"):
        from_a_folder().save("counts/A_1.txt", overwrite=True)


def edit_a_value(study):
    study.matrices["A"].iloc[0, 0] += 1


def edit_the_sheet(study):
    study.sheets["A"]["batch"] = ["x", "y"] * 16


@pytest.mark.parametrize("edit", [edit_a_value, edit_the_sheet])
def test_the_result_of_an_edited_study_is_not_saved_with_the_unedited_inputs(edit):
    study = cegn.read_study(SETS, samples="sheet.csv")
    cegn.run(study, power=12).save("as read.zip")
    edit(study)
    with pytest.raises(cegn.InputError, match="edited after it was read"):
        cegn.run(study, power=12).save("edited.zip")
    assert not Path("edited.zip").exists()


def untidy_anndata():
    anndata = pytest.importorskip("anndata")
    values = tables()[0]["A"].drop(columns="arm").T.astype(np.float32)
    obs = {
        "gaps": ["a", None] * 16,
        "mixed": ["a", 1] * 16,
        "day": pd.date_range("2020", periods=32),
        "text": pd.array(["a", None] * 16, "string"),
        "litter": pd.array([1, None] * 16, "Int64"),
        "CD4/CD8": np.arange(32, dtype=np.float32) / 10,
        "_index": [True, False] * 16,
        7: pd.Categorical(["x", "y"] * 16),
    }
    var = {
        "gene": values.columns.str.lower(),
        "a/b": ["p", 2] * 70,
        "start": pd.array([248_956_422, None] * 70, "Int64"),
    }
    return anndata.AnnData(
        values.to_numpy() * 0,
        pd.DataFrame(obs, values.index),
        pd.DataFrame(var, values.columns.rename("gene")),
        uns={"pair": ("a", 1)},
        layers={"log": values.to_numpy()},
    )


def test_an_untidy_anndata_object_reads_the_same_from_the_archive():
    data = untidy_anndata()
    study, values = cegn.read_study(data, worksheet="log"), data.layers["log"].copy()
    data.layers["log"][:], data.obs["gaps"] = 0, "later"
    cegn.run(study, power=12).save("kept.zip")
    project = import_project(Workspace(Settings(data_dir=Path("data"))), Path("kept.zip"), "")
    stored = project.reader(project.read().setup).study()
    np.testing.assert_array_equal(stored.matrices["all"], values.T)
    pd.testing.assert_frame_equal(stored.matrices["all"], study.matrices["all"])
    pd.testing.assert_frame_equal(stored.sheets["all"], study.sheets["all"])
    pd.testing.assert_frame_equal(stored.annotation, study.annotation)
    assert stored.sheets["all"]["CD4/CD8"].iloc[1] == "0.1"


def test_what_is_not_read_of_an_anndata_object_is_neither_kept_nor_saved():
    data = untidy_anndata()
    data.obs, data.var, data.uns = data.obs[[]], data.var[[]], {}
    cegn.run(data, worksheet="log", power=12).save("bare.zip")
    data.uns["image"] = np.random.default_rng(0).random(2_000_000)
    data.layers["other"] = np.random.default_rng(0).random(data.shape)
    data.raw = data.copy()
    tracemalloc.start()
    result = cegn.run(data, worksheet="log", power=12)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    result.save("full.zip")
    assert held < data.uns["image"].nbytes / 2
    assert cegn.load("full.zip").files.hashes == cegn.load("bare.zip").files.hashes


@pytest.mark.parametrize("layout", [np.asarray, csr_matrix])
def test_an_anndata_object_on_disk_or_a_view_of_one_is_read(layout):
    anndata = pytest.importorskip("anndata")
    values = tables()[0]["A"].drop(columns="arm")
    data = anndata.AnnData(values.T)
    data.X = layout(data.X)
    data.write_h5ad("A.h5ad")
    backed = anndata.read_h5ad("A.h5ad", backed="r")
    for given in (backed, backed[:20], data[:20]):
        found = cegn.read_study(given).matrices["all"]
        np.testing.assert_array_equal(found, values.iloc[:, : len(given)])
    backed.file.close()


@pytest.mark.parametrize(
    ("path", "words"), [("absent.zip", "not a file"), ("A.csv", "not a whole")]
)
def test_what_is_no_archive_is_refused(path, words):
    with pytest.raises(cegn.InputError, match=words):
        cegn.load(path)
