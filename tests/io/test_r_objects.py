"""Files that R wrote, by fixtures/r-objects/make.R."""

import gzip
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cegn_dash import InputError

FILES = Path(__file__).parents[1] / "fixtures" / "r-objects"
COUNTS = pd.DataFrame(
    10.0 * np.arange(1, 25).reshape(4, 6).T,
    [f"g{k}" for k in range(1, 7)],
    ["S1", "S2", "S3", "S4"],
).replace(140, np.nan)


@pytest.mark.parametrize("name", ["matrix", "frame", "tibble", "data-table"])
def test_matrices_and_data_frames(read, same, name):
    same(read(FILES / f"{name}.rds"), COUNTS)


def test_samples_in_rows(read, same):
    same(read(FILES / "transposed.rds", genes_in="columns"), COUNTS)


def test_a_sheet_reads_as_r_prints_it(sheet):
    cells = sheet(FILES / "samples.rds").cells
    assert cells.iloc[:, 0].tolist() == list(COUNTS)
    assert cells.iloc[:, 1:].to_dict("list") == {
        "diet": ["lean", "fat", "", "lean"],
        "born": ["2020-02-29", "", "1969-12-31", "2021-01-01"],
        "seen": ["2020-06-01 23:30:00", "", "", ""],
        "treated": ["TRUE", "FALSE", "", "TRUE"],
        "litter": ["1", "", "3", "4"],
        "site": ["Zürich", "Malmö", "", "NY"],
    }


def test_the_tables_of_a_workspace_are_its_parts(read, same, sheet):
    path = FILES / "workspace.RData"
    with pytest.raises(InputError, match=r"'counts', 'samples'\. Choose with `worksheet`"):
        read(path)
    same(read(path, worksheet="counts"), COUNTS)
    assert "diet" in sheet(path, samples_worksheet="samples").cells


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (
            "expression-set.rds",
            'readRDS("expression-set.rds"); write.csv(as.matrix(Biobase::exprs(x',
        ),
        ("dge.RData", 'load("dge.RData"); write.csv(as.matrix(dge$counts)'),
        ("seurat.rds", "GetAssayData(x"),
        ("sparse.rds", "write.csv(as.matrix(x)"),
        ("list.rds", 'x[["counts"]]'),
        ("no-names.rds", "without row names"),
        ("repeated.rds", "'S1' is repeated"),
        ("sequence.rds", "which is the limit"),
    ],
)
def test_other_objects_get_a_remedy(read, name, said):
    with pytest.raises(InputError, match=re.escape(said)):
        read(FILES / name)


@pytest.mark.parametrize("name", ["matrix.rds", "samples.rds"])
def test_a_file_that_is_cut_anywhere_is_refused(sheet, name):
    whole = gzip.decompress((FILES / name).read_bytes())
    for end in range(7, len(whole), 3):
        with pytest.raises(InputError):
            sheet(whole[:end])
