"""Small files that the usual library calls misread, and that our readers therefore exist for.

If a library's half of a test fails, that library has caught up and may replace our code.
"""

import csv
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from cegn_dash.io.delimited import SEPARATORS, read_delimited
from cegn_dash.io.numbers import parse_numbers

TABLES = {
    "R's short header": "S1\tS2\nA\t1\t2\nB\t3\t4\n",
    "a title": "Table S1\ngene,S1,S2\nA,1,2\nB,3,4\n",
    "decimal commas": "gene\tliver, 1\tliver, 2\nA\t1,5\t2,5\nB\t3,5\t4,5\n",
    "a quoted word": "gene,name,S1\nA,binds 'TATA' box,1\nB,kinase,2\n",
}


def sniffed_width(text):
    with suppress(csv.Error):
        separator = csv.Sniffer().sniff(text, SEPARATORS + " ").delimiter
        row = text.splitlines()[-1].split(separator)
        return len(row) if row[0] == "B" else None
    return None


def parse(cells, mark):
    return parse_numbers(pa.chunked_array([cells], pa.string()), mark).values.tolist()


@pytest.mark.parametrize("case", TABLES)
def test_separators_that_the_sniffer_misses(case):
    table = read_delimited("table.txt", TABLES[case].encode())
    assert (len(table.header), list(table.text(0))) == (3, ["A", "B"])
    assert sniffed_width(TABLES[case]) != 3


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [("1,5", "comma", 1.5), ("1,234.5", "point", 1234.5), ("−2.5", "point", -2.5)],
)
def test_spellings_that_pandas_drops_and_arrow_refuses(cell, mark, value):
    assert parse([cell], mark) == [value]
    assert pd.isna(pd.to_numeric([cell], errors="coerce")[0])
    with pytest.raises(pa.ArrowInvalid):
        pc.cast(pa.array([cell]), pa.float64())


def test_digits_that_pandas_loses():
    value = 0.00012345678901234567
    assert parse([repr(value)], "point") == [value]
    assert pd.to_numeric([repr(value)])[0] != value
