"""Sample sheets as their sources write them. The expected values are those of their README."""

from pathlib import Path

import pandas as pd
import pytest

from cegn_dash import api
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.model.input_files import Source
from cegn_dash.prep.missing import missing_values
from cegn_dash.stats.enrichment import Matched

REPORTED = Path(__file__).parents[1] / "fixtures" / "reported"


@pytest.mark.parametrize(
    ("files", "known"),
    [
        ("cbioportal-header counts.csv patient.txt", {"AGE": 24, "SEX": 24}),
        (
            "gdc-missing-marks counts.csv clinical.tsv",
            {"days_to_death": 12, "stage": 20, "relapse": 18, "smoker": 16},
        ),
        ("genotype-null counts.csv samples.csv", {"genotype": 24}),
        ("gct-missing-mark a.gct", {"dose": 13, "age": 13}),
        (
            "geo-two-channels series_matrix.txt",
            dict.fromkeys(["title", "tissue", "age", "tissue (ch2)", "age (ch2)"], 16),
        ),
        (
            "geo-repeated-key series_matrix.txt",
            dict.fromkeys(["title", "treatment", "treatment (2)"], 16),
        ),
        ("r-sheet-header-short counts.csv coldata.txt", {"condition": 12, "type": 12}),
        ("sheet-samples-across counts.csv design.csv", {"group": 12, "sex": 12}),
        ("geo-as-sheet counts.csv series_matrix.txt", {"title": 16, "age": 16}),
        ("sorted-suffix counts.csv samples.csv", {"group": 16}),
        ("measure-suffix-vs-sheet table.tsv samples.csv", {"group": 16}),
        ("tcga-barcodes counts.csv clinical.csv", {"age": 24}),
        (
            "patient-sheet-via-sample-sheet data.txt patient.txt sample.txt",
            {"AGE": 24, "PATIENT_ID": 24},
        ),
        ("sheet-two-rows-each counts.csv clinical.tsv", {"age": 24}),
    ],
)
def test_each_trait_has_its_values(files, known):
    folder, *names = files.split()
    matrix, *sheets = (REPORTED / folder / name for name in names)
    options = {"sample_columns": "*_count"} if folder.startswith("measure") else {}
    [sheet] = api.read_study(matrix, samples=sheets, **options).sheets.values()
    assert missing_values(sheet).set_index("trait")["known"].to_dict() == known


def test_piped_ids_meet_symbols():
    folder = REPORTED / "piped-ids-gmt"
    genes = api.read_study(folder / "counts.csv").annotation
    matched = Matched(read_collection(Source.of(folder / "sets.gmt", "sets")), genes)
    assert (matched.sizes.tolist(), genes.index[0]) == ([50] * 6, "ENSG00000000001|ABC0")


def test_a_series_without_a_table_describes_counts_named_by_its_titles(shared, counts):
    counts.columns = ["CC2_5", "EV2_6", "EV2_11", "EC2_6", "EC2_11", "CV2_6"]
    series = shared / "data" / "wild" / "GSE99709_series_matrix.txt.gz"
    sheet = api.read_study(counts, samples=series).sheets["all"]
    assert sheet.loc["EV2_6", ["geo_accession", "treated with"]].tolist() == [
        "GSM2650749",
        "Vehicle",
    ]


@pytest.mark.parametrize(
    "top",
    [
        "#Patient\tSex\n#Who\tSex\n#STRING\tSTRING\n#1\t1\nid\tsex\n",
        "#id\tsex\n#q2:types\tcategorical\n",
        "#Patient\tSex\tAge\n#Who\tSex\t\n#1\t1\t1\nid\tsex\tage\n",
        "My samples\nid\tsex\n",
        "Samples\nid\tsex\n",
        "sex\n",
    ],
)
def test_the_header_is_found_among_comments_and_titles(sheet, top):
    end = "\tNA\n" if "age" in top else "\n"
    cells = sheet(top + end.join(["S1\tF", "S2\tM", "S3\tF", ""])).cells
    assert (cells.iloc[:, 0].tolist(), cells["sex"].tolist()) == (["S1", "S2", "S3"], [*"FMF"])


def test_samples_across_keep_their_decimal_commas(write, counts):
    design = write(
        "x;S6;S5;S4;S3;S2;S1\ngroup;a;a;a;b;b;b\nsex;F;M;F;M;F;M\nkg;6,5;5,5;4;3;2;1,5\n"
    )
    sheet = api.read_study(counts, samples=design).sheets["all"]
    assert pd.to_numeric(sheet["kg"]).tolist() == [1.5, 2, 3, 4, 5.5, 6.5]


def test_a_geo_key_that_moves_between_lines_stays_one_column(sheet):
    lines = ["geo_accession\tGSM1\tGSM2"] + [
        f"characteristics_ch1\t{cells}"
        for cells in ("age: 4\tdrug: b", "drug: a\tdrug: 9h", "drug: 6h\t")
    ]
    cells = sheet("".join(f"!Sample_{line}\n" for line in lines) + "ID_REF\tGSM1\tGSM2\n").cells
    assert cells[["drug", "drug (2)"]].to_numpy().tolist() == [["a", "6h"], ["b", "9h"]]
