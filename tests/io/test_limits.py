import gzip
import tracemalloc
import zipfile

import pandas as pd
import pytest

from cegn_dash import InputError, api
from cegn_dash.io import archives
from cegn_dash.model import limits


def test_promised_sizes_are_within_the_limits():
    limits.check_bytes("file", 10**9)
    limits.check_shape("file", 100_000, 1_000)
    limits.check_shape("file", 10_000, 20_000)


def test_gzip_bomb_is_refused_without_being_held(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 26)
    monkeypatch.setattr(archives, "_UNMEASURED", 1 << 20)
    # The damaged end is never reached.
    bomb = gzip.compress(bytes(1 << 20)) * 4000 + b"damaged"
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="which is the limit"):
            read(bomb)
        assert tracemalloc.get_traced_memory()[1] < limits.FILE_BYTES / 4
    finally:
        tracemalloc.stop()


def test_measured_gzip_is_read_whole(read, same, counts, monkeypatch):
    monkeypatch.setattr(archives, "_UNMEASURED", 100)
    same(read(gzip.compress(counts.to_csv().encode())), counts)


def test_large_file_and_zip_bomb(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", bytes(10_001))
    for source in (tmp_path / "bomb.zip", bytes(10_001)):
        with pytest.raises(InputError, match="which is the limit"):
            read(source)


@pytest.mark.parametrize("form", ["long", "wide", "blank", "parquet"])
def test_too_many_rows_or_columns(read, form):
    many = limits.GENES + 1
    content = {
        "long": lambda: "gene,S1\n" + "g,1\n" * many,
        "wide": lambda: ("g," * many + "g\n") * 2,
        "blank": lambda: "\n" * 3 * many,
        "parquet": lambda: pd.DataFrame({"S1": range(many)}).to_parquet(),
    }[form]()
    with pytest.raises(InputError, match="The limits are 600,000 genes"):
        read(content)


def test_too_many_sets(counts):
    with pytest.raises(InputError, match="1 to 50 sets"):
        api.read_study({f"set {k}": counts for k in range(51)})
