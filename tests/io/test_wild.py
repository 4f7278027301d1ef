"""Public files as users bring them. The expected values are those of the data's README."""

import pytest

from cegn_dash import InputError, api
from cegn_dash.prep.scale import recognise

HBR_1 = "/home/mlsi/RNASeq/mapping/HBR_1/HBR_1.bam"
MATRICES = {
    "GSE19161_series_matrix.txt.gz": ((658, 61), "121_at", "GSM475065", 10.03559303, "log"),
    "featureCounts.txt": ((1378, 6), "ERCC-00002", HBR_1, 17764, "counts"),
    "htseq_twocolumns.tsv": ((7124, 2), "RDN25-1", "htseq_twocolumns_1", 1408, "counts"),
    "salmon.merged.gene_counts.tsv": ((5000, 6), "ENSG00000000003", "X2O", 740.999, "counts"),
    "all_aml_train.gct": ((2000, 38), "AFFX-BioB-5_at", "ALL_19769_B-cell", -214, "wide"),
    "write_table_space_merged.txt": ((673, 63), "Solyc00g006800.2.1", "Slyc_P3_m_1", 274, "counts"),
    "semicolon_decimal_comma.csv": (
        (2000, 15),
        "216705_s_at",
        "GSM26878.CEL",
        6.34749299732666,
        "log",
    ),
    "diet_counts_date_cells.xlsx": ((4020, 23), "U6", "NC_0", 26, "counts"),
}


@pytest.fixture
def wild(shared):
    return shared / "data" / "wild"


@pytest.mark.parametrize("name", MATRICES)
def test_matrix_has_its_shape_value_and_scale(wild, name):
    shape, gene, sample, value, scale = MATRICES[name]
    values = api.read_study(wild / name).matrices["all"]
    assert (values.shape, values.loc[gene, sample]) == (shape, value)
    assert recognise(values.to_numpy()) == scale


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("featureCounts.txt", ["Chr", "Start", "End", "Strand", "Length"]),
        ("salmon.merged.gene_counts.tsv", ["gene_name"]),
        ("all_aml_train.gct", ["Description"]),
        ("write_table_space_merged.txt", []),
    ],
)
def test_annotation_is_kept(wild, read, name, columns):
    assert list(read(wild / name).annotation) == columns


def test_geo_characteristics_are_traits(wild):
    sheet = api.read_study(wild / "GSE19161_series_matrix.txt.gz").sheets["all"]
    assert len(sheet) == 61
    assert set(sheet) - {"title", "source_name_ch1"}


def test_geo_without_a_table_says_so(wild, read):
    with pytest.raises(InputError, match="table is empty"):
        read(wild / "GSE99709_series_matrix.txt.gz")


@pytest.mark.parametrize(
    ("matrix", "samples", "expected"),
    [
        (
            "semicolon_decimal_comma.csv",
            "semicolon_decimal_comma_targets.txt",
            "15 samples by the column 'fileName'",
        ),
        (
            "diet_counts_date_cells.xlsx",
            "diet_phenotypes.xlsx",
            "23 samples by the column 'Samples'",
        ),
    ],
)
def test_sheets_match(wild, matrix, samples, expected):
    assert expected in str(api.read_study(wild / matrix, samples=wild / samples).notices)


def test_date_ids_are_counted(wild, read):
    assert "25 gene ids" in str(read(wild / "diet_counts_date_cells.xlsx").notices)


@pytest.mark.filterwarnings("ignore:::anndata")
def test_h5ad_brings_its_sheet(wild):
    pytest.importorskip("anndata")
    study = api.read_study(wild / "pbmc68k_reduced_200cells.h5ad")
    assert study.matrices["all"].shape == (765, 200)
    assert study.matrices["all"].loc["HES4"].iloc[0] == pytest.approx(-0.326)
    assert "bulk_labels" in study.sheets["all"]


def test_protein_groups_need_the_user(wild, read):
    pattern = "Reporter intensity corrected *"
    with pytest.raises(InputError, match="`sample_columns`") as error:
        read(wild / "proteinGroups.txt")
    assert pattern in str(error.value)
    values = read(wild / "proteinGroups.txt", sample_columns=pattern).values
    assert values.shape == (1115, 16)
    assert values.loc["tr|A0A0D9QXZ2|A0A0D9QXZ2_CHLSB"].iloc[0] == 182.94


def test_sheet_with_bare_cr_and_a_repeated_heading(wild, sheet):
    cells = sheet(wild / "SampleTable_CR_line_endings.csv").cells.set_index("Sample")
    assert (len(cells), cells.loc["Pt101_On", "BOR"]) == (108, "PR")
    assert {"Response", "Response (2)"} <= set(cells)


@pytest.mark.parametrize("with_sheet", [False, True])
@pytest.mark.parametrize(("sex", "samples"), [("Female", 135), ("Male", 124)])
def test_liver_annotation_is_no_sample(shared, read, sex, samples, with_sheet):
    folder = shared / "data" / "mouse-liver"
    matrix = read(
        folder / f"Liver{sex}3600.csv", folder / "ClinicalTraits.csv" if with_sheet else None
    )
    assert (matrix.values.shape, matrix.annotation.shape[1]) == ((3600, samples), 7)
    assert matrix.id_column == "substanceBXH"
