"""Several files at once, worksheets, and corrected files."""

import io
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cegn_dash.model.errors import InputError
from cegn_dash.workspace.projects import edits
from cegn_dash.workspace.projects.uploads import use_again
from tests.editing import drop, on_screen, work


@pytest.fixture(scope="module")
def frames(files):
    return {name[:-4]: pd.read_csv(io.StringIO(text), index_col=0) for name, text in files.items()}


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as writer:
        for title, frame in sheets.items():
            frame.to_excel(writer, sheet_name=title)
    return content.getvalue()


def roles(project):
    return {file.title: file.role for file in project.read().setup.files}


def study(project):
    return project.reader(project.read().setup).study()


def test_gene_sets_in_lines_of_equal_length_change_no_role(ready, frames):
    before, genes = roles(ready), frames["left"].index
    lines = ["\t".join([f"term{at}", "about", *genes[at : at + 40]]) for at in range(5)]
    drop(ready, {"terms.gmt": "\n".join(lines)})
    assert roles(ready) == before | {"terms.gmt": "gene_sets"}


@pytest.mark.parametrize("corner", ["", "sample", "id"])
@pytest.mark.parametrize("order", list(permutations(["rows.csv", "columns.csv", "sheet.csv"])))
def test_genes_in_rows_and_in_columns_are_both_matrices(workspace, project, frames, order, corner):
    tables = {
        "rows.csv": frames["left"],
        "columns.csv": frames["right"].T.rename_axis(corner),
        "sheet.csv": frames["sheet"],
    }
    for name in order:
        drop(project, {name: tables[name].to_csv()})
    assert roles(project) == {"rows.csv": "matrix", "columns.csv": "matrix", "sheet.csv": "sheet"}
    work(workspace, project, power=12)
    assert on_screen(project).assignment.value_counts().tolist() == [80, 60, 40]


def test_a_workbook_gives_a_set_for_each_worksheet_and_its_sample_sheet(project, frames):
    tests = frames["left"].iloc[:, :5].set_axis(["logFC", "AveExpr", "t", "p", "FDR"], axis=1)
    sheets = {
        "Liver": frames["left"],
        "Fat": frames["right"].iloc[:, :12],
        "About": frames["sheet"],
    }
    drop(project, {"book.xlsx": workbook(**sheets, Tests=tests)})
    assert {name: len(found.ids) for name, found in study(project).sets.items()} == {
        "Liver": 60,
        "Fat": 12,
    }
    assert list(study(project).sheets["Liver"]) == ["weight"]
    assert list(project.reader(project.read().setup).files.hashes) == ["book.xlsx"]


def test_two_scales_of_the_same_samples_are_a_question_and_again_adds_a_worksheet(project, frames):
    book = {"book.xlsx": workbook(Log=frames["left"], Linear=2 ** frames["left"])}
    drop(project, book)
    with pytest.raises(InputError, match="several tables"):
        study(project)
    edits.set_reading(project, project.read().setup.files[0].id, "worksheet", "Log")
    drop(project, book)
    assert list(roles(project)) == ["book.xlsx: Log", "book.xlsx: Linear"]
    assert drop(project, book) == "book.xlsx is in the project already."


@pytest.mark.parametrize("header", [True, False])
def test_files_of_one_sample_become_one_set(project, frames, header):
    counts = (2 ** frames["left"].iloc[:, :6]).round().astype(int)
    own = {
        f"{name}.txt": column.rename("count").to_csv(sep="\t", header=header)
        for name, column in counts.items()
    }
    drop(project, own | {"sheet.csv": frames["sheet"].to_csv()})
    [matrix] = study(project).matrices.values()
    assert (list(matrix), roles(project)["sheet.csv"]) == (list(counts), "sheet")
    np.testing.assert_array_equal(matrix, counts)


@pytest.mark.parametrize("asked", [True, False], ids=["by Replace", "by its name"])
def test_a_corrected_file_takes_the_place_of_its_old_version(ready, frames, asked):
    old = ready.read().setup.files[0]
    edits.set_reading(ready, old.id, "set_name", "Liver")
    edits.set_options(ready, {"use_set": ["Liver"]})
    corrected = frames["left"].drop(columns="left_3").to_csv()
    told = drop(ready, {"fixed.csv" if asked else "left.csv": corrected}, old.id * asked)
    assert "has replaced" in told
    assert (len(study(ready).sets["Liver"].ids), ready.read().setup.options["use_set"]) == (
        59,
        ["Liver"],
    )
    [unused] = ready.read().unused_files
    use_again(ready, unused.id)
    assert {name: len(found.ids) for name, found in study(ready).sets.items()} == {
        "Liver": 60,
        "right": 60,
    }


def test_another_tissue_of_the_same_animals_under_the_same_name_is_a_new_set(project, frames):
    drop(project, {"counts.csv": frames["left"].to_csv()})
    drop(project, {"counts.csv": frames["right"].set_axis(frames["left"].columns, axis=1).to_csv()})
    assert len(study(project).sets) == 2


def test_choices_follow_a_renamed_set_and_stay_when_another_goes(ready, frames):
    drop(ready, {"third.csv": frames["left"].add_prefix("other ").to_csv()})
    chosen = {
        "use_set": ["left", "third"],
        "power": {"left": 6, "third": 8},
        "reference_set": "left",
        "exclude_sample": ["left=left_1", "third=other left_1"],
    }
    edits.set_options(ready, chosen)
    left, *_, third = ready.read().setup.files
    edits.set_reading(ready, left.id, "set_name", "Liver")
    edits.remove_file(ready, third.id)
    assert ready.read().setup.options == {
        "use_set": ["Liver"],
        "power": {"Liver": 6},
        "reference_set": "Liver",
        "exclude_sample": ["Liver=left_1"],
    }
    with pytest.raises(InputError, match="taken"):
        edits.set_reading(ready, left.id, "set_name", "right")


def test_replacing_one_worksheet_leaves_the_others(project, frames):
    drop(project, {"book.xlsx": workbook(Liver=frames["left"], Fat=frames["right"])})
    drop(
        project, {"fat.csv": frames["right"].iloc[:, 1:].to_csv()}, project.read().setup.files[1].id
    )
    assert [found.ids[0] for found in study(project).sets.values()] == ["left_0", "right_1"]


def test_another_cohorts_sheet_with_row_numbers_replaces_nothing(ready, frames):
    for rows in (slice(60), slice(60, None)):
        drop(ready, {"more.csv": frames["sheet"][rows].reset_index().to_csv()})
    assert list(roles(ready).values()).count("sheet") == 3


@pytest.mark.parametrize(
    ("name", "shape", "loose"),
    [
        ("star-folder", (200, 6), True),
        ("gdc-folder", (200, 6), True),
        ("gdc-folder", (200, 6), False),
        ("featurecounts-folder", (300, 16), True),
        ("tenx", (200, 12), True),
        ("salmon-transcripts", (300, 16), False),
    ],
)
def test_a_folder_or_its_loose_files_become_one_set(project, frames, name, shape, loose):
    root = Path(__file__).parents[1] / "fixtures" / "reported" / name
    paths = (path for path in root.rglob("*") if path.is_file())
    own = {p.name if loose else p.relative_to(root).as_posix(): p.read_bytes() for p in paths}
    strays = {"desktop.ini": "[.ShellClassInfo]", "run.log": "Done", "MANIFEST.txt": "id\na"}
    terms = "\n".join(f"term{k}\tabout\tG1\tG2\tG3" for k in range(4))
    drop(project, own | strays | {"terms.gmt": terms})
    [matrix] = study(project).matrices.values()
    assert (matrix.shape, sorted(roles(project).values())) == (shape, ["gene_sets", "matrix"])


def test_a_dropped_sample_that_is_cut_short_is_named(project, frames):
    own = {f"{s}.txt": c.to_csv(header=False) for s, c in frames["left"].iloc[:, :5].items()}
    drop(project, own | {"last.txt": next(iter(own.values()))[:400]})
    with pytest.raises(InputError, match=r"remove 'last\.txt'"):
        study(project)


@pytest.mark.parametrize("name", ["nox.h5ad", "raw.h5ad"])
def test_the_parts_of_an_h5ad_are_one_set(project, name):
    path = Path(__file__).parents[1] / "fixtures" / "reported" / "h5ad-layers" / name
    drop(project, {name: path.read_bytes()})
    assert len(study(project).sets) == 1


def test_a_forgotten_sample_joins_its_set_alone_or_with_the_rest_again(project, frames):
    own = {f"{s}.txt": c.to_csv(header=False) for s, c in frames["left"].iloc[:, :9].items()}
    drop(project, dict(list(own.items())[:6]))
    assert "has joined" in drop(project, {"left_6.txt": own["left_6.txt"]})
    assert [len(found.ids) for found in study(project).sets.values()] == [7]
    drop(project, own)
    assert [len(found.ids) for found in study(project).sets.values()] == [9]
