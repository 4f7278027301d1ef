"""Files in shapes that went wrong for users, dropped on the dashboard and read with no option."""

from pathlib import Path

import pytest

from cegn_dash.io.columns import WhichColumns
from cegn_dash.results.sample_design import design_of
from cegn_dash.workspace.projects import edits
from tests.editing import drop, on_screen, work

REPORTED = Path(__file__).parents[1] / "fixtures" / "reported"
READINGS = {
    "de-columns-as-samples": ((300, 16), {"group": 16}),
    "raw-and-normalised": ((300, 16), {"group": 16}),
    "deseq-appended": ((300, 16), {}),
    "tpm-unexpressed": ((1200, 16), {}),
    "lfq-zeros": ((300, 24), {}),
    "salmon-transcripts": ((300, 16), {}),
    "cbioportal-header": ((300, 24), {"AGE": 24, "SEX": 24}),
    "gdc-missing-marks": (
        (300, 24),
        {"days_to_death": 12, "stage": 20, "relapse": 18, "smoker": 16},
    ),
    "genotype-null": ((300, 24), {"genotype": 24}),
    "gct-missing-mark": ((300, 16), {"dose": 13}),
    "geo-two-channels": ((300, 16), {"tissue": 16, "age": 16, "tissue (ch2)": 16, "age (ch2)": 16}),
    "geo-repeated-key": ((300, 16), {"treatment": 16, "treatment (2)": 16}),
    "r-sheet-header-short": ((300, 12), {"condition": 12, "type": 12}),
    "group-row-text": ((200, 12), {"Label": 12}),
    "group-row-numbers": ((200, 12), {"Label": 12}),
    "sheet-samples-across": ((300, 12), {"group": 12, "sex": 12}),
    "geo-as-sheet": ((300, 16), {"age": 16}),
    "sorted-suffix": ((300, 16), {"group": 16}),
    "tcga-barcodes": ((300, 24), {"age": 24}),
    "patient-sheet-via-sample-sheet": ((300, 24), {"AGE": 24}),
    "sheet-two-rows-each": ((300, 24), {"age": 24}),
    "piped-ids-gmt": ((300, 24), {}),
    "fly-gene-nan": ((300, 16), {}),
    "ids-in-two-columns": ((200, 9), {"donor": 9, "replicate": 9}),
    "star-folder": ((200, 6), {}),
    "gdc-folder": ((200, 6), {}),
    "featurecounts-folder": ((300, 16), {}),
    "tar-gz": ((200, 6), {}),
    "tenx": ((200, 12), {}),
    "rds-message": ((300, 16), {}),
}
"""Each folder's genes and samples, and how many samples have each of its traits."""
QUESTIONS = {
    "detection-pval-as-samples": "S1.AVG_Signal",
    "counts-and-fpkm": "WT1",
    "measure-suffix-vs-sheet": "T1_1_count",
}
"""The first sample of the first family that is offered."""


def files_of(folder):
    paths = sorted(path for path in (REPORTED / folder).rglob("*") if path.is_file())
    return {path.relative_to(REPORTED / folder).as_posix(): path.read_bytes() for path in paths}


def read(project):
    setup = project.read().setup
    reader = project.reader(setup)
    [matrix] = reader.study().matrices.values()
    design = design_of(reader.prepared(setup.parameters), setup.parameters)
    return matrix, design.missing.set_index("trait")["known"].to_dict()


def answer(project):
    with pytest.raises(WhichColumns) as asked:
        read(project)
    [file] = project.read().setup.with_role("matrix")
    edits.set_reading(project, file.id, "sample_columns", [next(iter(asked.value.families))])


@pytest.mark.parametrize("way", ["together", "one by one", "backwards"])
@pytest.mark.parametrize("folder", READINGS)
def test_each_folder_reads_rightly_in_any_order(project, folder, way):
    files, (shape, traits) = files_of(folder), READINGS[folder]
    if way == "together" or len(files) > 3 or folder == "tenx":
        drop(project, files)
    else:
        for name in list(files)[:: -1 if way == "backwards" else 1]:
            drop(project, {name: files[name]})
    matrix, known = read(project)
    assert matrix.shape == shape
    assert traits.items() <= known.items()


@pytest.mark.parametrize("folder", QUESTIONS)
def test_the_first_offer_answers_a_question(project, folder):
    drop(project, files_of(folder))
    answer(project)
    matrix, known = read(project)
    assert (matrix.shape[1], matrix.columns[0]) == (16, QUESTIONS[folder])
    assert known == ({"group": 16} if "sheet" in folder else {})


@pytest.mark.parametrize(
    ("folder", "only"),
    [
        ("detection-pval-as-samples", ""),
        ("de-columns-as-samples", ""),
        ("tpm-unexpressed", ""),
        ("lfq-zeros", ""),
        ("scaled-counts-not-normalised", "raw.tsv"),
        ("scaled-counts-not-normalised", "scaled.tsv"),
    ],
)
def test_the_three_planted_modules_are_found(workspace, project, folder, only):
    drop(project, {name: data for name, data in files_of(folder).items() if name.startswith(only)})
    if folder in QUESTIONS:
        answer(project)
    work(workspace, project)
    result, genes = on_screen(project), read(project)[0].index
    planted = [result.assignment.reindex(genes[at : at + 50]).mode()[0] for at in (0, 50, 100)]
    assert sorted(planted) == sorted(result.colors)


def test_piped_ids_meet_gene_sets_of_symbols(workspace, project):
    drop(project, files_of("piped-ids-gmt"))
    work(workspace, project)
    assert on_screen(project).enrichment.modules["term"].nunique() == 6
