"""Delimited text: CSV, TSV and their relatives, GCT and GEO series matrices among them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from cegn_dash.io.gct import stated_sizes, with_gct_sheet
from cegn_dash.io.geo import geo_sheet
from cegn_dash.io.numbers import is_number
from cegn_dash.io.table import HEAD_ROWS, Table, find_header, from_frame, is_comment
from cegn_dash.model import limits
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import folded
from cegn_dash.model.limits import check_shape

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
SEPARATORS = "\t;,|"
_ID_TITLE = re.compile(r"(gene|probe|sample)?_?(s|id|name|symbol)?")
_BLANK_ENDS = (b",\n", b",\r\n", b";\n", b";\r\n", b"\t\n", b"\t\r\n")
_SENTENCE = re.compile(r"[^\W\d] [^\W\d]+ [^\W\d]")
_TAG_LINE = re.compile(rb"(?m)^</?\w+>\r?$")
_LINE = re.compile(rb"[^\r\n]*(\r\n|\r|\n)|[^\r\n]+")


def decode(name: str, raw: bytes) -> str:
    """Turn a file's bytes into text."""
    # A table is no prose: judged by how its text looks, valid UTF-8 can lose to Windows-1252.
    decoded = from_bytes(
        raw, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100, language_threshold=1
    ).best()
    if decoded is None or str(decoded).count("\0", 0, 4096) > 16:
        raise InputError(f"{name} is not a table of text. Save it as CSV (UTF-8) or xlsx.")
    return str(decoded)


def read_delimited(name: str, raw: bytes, *, short_rows: bool = False) -> Table:
    """Read a table.

    `short_rows` reads it as a sample sheet: rows may leave out empty cells at their end, and of a
    matrix that describes its samples, only that description is read.
    """
    data = _longest_section(decode(name, raw).encode())
    try:
        return _parse(name, data, short_rows)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError(
            f"{name} cannot be read as a table ({str(error)[:200]}). Look for an unclosed quote."
        ) from None


def _longest_section(data: bytes) -> bytes:
    """Return the table of a file that is divided by lines such as `<Header>` and `</Header>`."""
    return max(_TAG_LINE.split(data), key=len).lstrip(b"\r\n") if _TAG_LINE.match(data) else data


def _parse(name: str, data: bytes, short_rows: bool) -> Table:
    if data.endswith(_BLANK_ENDS):  # Excel can save a million rows of nothing but separators.
        last = _LINE.match(data, len(data.rstrip(b",;\t\r\n")))
        data = data[: last.end()] if last else data
    length = data.count(b"\n") or data.count(b"\r")
    if length > 2 * limits.GENES:  # Refused before any line is looked at.
        raise InputError(
            f"{name} has {length:,} lines. The limits are {limits.GENES:,} genes and "
            f"{limits.SAMPLES:,} samples."
        )
    lines = list(_head(data))
    separator = _separator([line for line in lines if line.strip() and not is_comment(line)])
    if separator == " ":
        data = re.sub(rb"(?m)^ +| +(?=[ \r\n]|\Z)", b"", data)
        lines = list(_head(data))

    check_shape(name, 1, max((line.count(separator) for line in lines), default=0))
    reader = csv.reader(lines, delimiter=separator)
    rows, starts = [], [0]
    for row in reader:
        rows.append(row)
        starts.append(reader.line_num)
    geo = geo_sheet(name, rows)
    if geo and short_rows:
        return from_frame(name, geo.cells.reset_index(drop=True))
    if sizes := stated_sizes(rows):
        rows[1] = []
    header, first = find_header(name, rows)
    body = [row for row in rows[first:] if any(map(str.strip, row)) and not is_comment(row[0])]
    if not body:
        raise InputError(_no_data(name, lines))
    header = _fit_header(header, body, short_rows)
    check_shape(name, length - starts[first], len(header))

    offset = sum(len(line.encode()) for line in lines[: starts[first]])
    columns = _columns(name, pa.py_buffer(data)[offset:], separator, len(header), short_rows)
    texts = [column for column, cell in zip(columns, body[0], strict=False) if not is_number(cell)]
    _check_quotes(name, texts[:50], separator, len(header))
    table = with_gct_sheet(Table(name, header, columns, sheet=geo), sizes)
    return from_frame(name, table.sheet.cells) if table.sheet and short_rows else table


def _head(data: bytes) -> Iterator[str]:
    rows = size = 0
    for found in _LINE.finditer(data):
        line = found[0].decode()
        yield line
        if line.strip() and not is_comment(line):
            rows, size = rows + 1, size + len(line)
        if rows >= HEAD_ROWS or (rows >= 8 and size > 100_000):
            return


def _separator(lines: list[str]) -> str:
    """Take the separator that gives most rows one width, then the one that frees most numbers."""
    # csv.Sniffer fails on R's short header, titles and decimal commas: tests/io/test_libraries.py.
    scores = {}
    for separator in SEPARATORS:
        rows = list(csv.reader([line[:100_000] for line in lines], delimiter=separator))
        if sum(len(row) > 1 for row in rows) > len(rows) / 2:
            width, count = Counter(len(row) for row in rows).most_common(1)[0]
            even = count + (len(rows[0]) == width - 1)
            numbers = sum(is_number(cell.strip()) for row in rows for cell in row[:50])
            scores[separator] = (round(even / len(rows), 1), numbers, width)
    return max(scores, key=scores.__getitem__, default=" ")


def _fit_header(header: list[str], body: list[list[str]], short_rows: bool) -> list[str]:
    """Give the header the width of the rows. R leaves out the name of the first column."""
    width = Counter(len(row) for row in body).most_common(1)[0][0]
    if header and len(header) == width - 1 and any(any(row[width - 1 :]) for row in body):
        # If "gene" would head numbers rather than the ids, it is the last name that is lacking.
        full = next(row for row in body if len(row) == width)
        ids_first = not is_number(full[0]) and is_number(full[1])
        titled = header[0] and _ID_TITLE.fullmatch(folded(header[0]))
        return [*header, ""] if titled and ids_first else ["", *header]
    if short_rows or any(header[width:]):
        width = max(width, len(header))
    return (header + [""] * width)[:width]


def _columns(
    name: str, data: pa.Buffer, separator: str, width: int, short_rows: bool
) -> list[pa.ChunkedArray]:
    uneven: list[str] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        remark = is_comment(row.text) or (row.actual_columns == 1 and _SENTENCE.search(row.text))
        if row.text.strip(f'{separator} \t"') and not remark:
            uneven.append(row.text)
        return "skip"

    names = [str(k) for k in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 24, width << 13)),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    padded = []
    for text in uneven:
        row = next(csv.reader([text], delimiter=separator))
        if any(row[width:]) or not short_rows:
            raise InputError(
                f"{name}: the row that begins '{text[:40]}' has {len(row)} cells, but the table "
                f"has {width} columns. The file may be cut short, or a cell may hold the "
                "separator without quotes around it."
            )
        padded.append(dict(zip(names, row, strict=False)))
    if padded:
        table = pa.concat_tables([table, pa.Table.from_pylist(padded, table.schema)])
    columns: list[pa.ChunkedArray] = table.columns
    return columns


def _check_quotes(name: str, columns: list[pa.ChunkedArray], separator: str, width: int) -> None:
    """Refuse a table in which a quote swallows rows.

    Two stray quotes make one cell of all the rows between them, and leave the table even.
    """
    for column in columns:
        for cell in column.filter(pc.match_substring_regex(column, r"[\r\n]")).to_pylist():
            if cell.count(separator) >= max(width - 1, 3):
                raise InputError(
                    f"{name}: the cell that begins '{cell.splitlines()[0][:40]}' opens a quote "
                    "that swallows the next rows. Close the quote, or delete it."
                )


def _no_data(name: str, lines: list[str]) -> str:
    if any(line.startswith("!series_matrix_table_begin") for line in lines):
        return (
            f"{name} is a GEO series matrix whose table is empty: it holds only metadata, as is "
            "usual for sequencing. Download the counts from the series' supplementary files, and "
            "give this file as their sample sheet."
        )
    return f"{name} has a header but no rows of data."
