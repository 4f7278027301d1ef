import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from cegn_dash.model.input_files import InputFile, InputFiles, Source
from cegn_dash.pipeline.inputs import Reader


@pytest.fixture
def counts():
    """40 genes × 6 samples that share one profile."""
    rng = np.random.default_rng(1)
    values = (rng.lognormal(6, 1.5, (40, 1)) * rng.lognormal(0, 0.2, (40, 6))).round()
    genes = pd.Index([f"Abc{k}" for k in range(40)], name="gene")
    return pd.DataFrame(values.astype(int), genes, [f"S{k}" for k in range(1, 7)])


@pytest.fixture
def logs(counts):
    return np.log2(counts + 1.5).round(4)


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Save DataFrames as worksheets. `edit` gets the book and its last worksheet."""

    def workbook(edit=None, **frames):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path) as book:
            for title, frame in frames.items():
                sheet, flat = book.add_worksheet(title), frame.reset_index()
                for at, row in enumerate([list(flat), *flat.to_numpy().tolist()]):
                    sheet.write_row(at, 0, row)
            if edit:
                edit(book, sheet)
        return path

    return workbook


@pytest.fixture
def sheet(write):
    """Read a sample sheet from a text, a path or a DataFrame."""

    def sheet(data, **options):
        data = write(data, "sheet.txt") if isinstance(data, str | bytes) else data
        return Reader(InputFiles()).sheet(InputFile(Source.of(data, "sheet"), "sheet", "", options))

    return sheet


@pytest.fixture
def read(write, sheet):
    """Read a matrix from a text, a path or an object."""

    def read(data, samples=None, **options):
        data = write(data) if isinstance(data, str | bytes) else data
        sheets = [] if samples is None else [sheet(samples)]
        file = InputFile(Source.of(data, "matrix"), "matrix", "", options)
        return Reader(InputFiles()).matrix(file, sheets)

    return read


@pytest.fixture
def same():
    def same(matrix, expected):
        assert list(matrix.values.index) == list(map(str, expected.index))
        assert list(matrix.values.columns) == list(map(str, expected.columns))
        np.testing.assert_array_equal(matrix.values, expected.to_numpy(float))

    return same
