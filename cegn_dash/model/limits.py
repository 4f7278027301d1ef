"""The largest inputs that are accepted."""

from cegn_dash.model.errors import InputError

FILE_BYTES = 2 << 30
GENES = 600_000
"""Enough for every transcript of the human annotation, before those are summed."""
SAMPLES = 20_000
CELLS = 300_000_000
SETS = 50


def check_bytes(name: str, size: int) -> None:
    """Refuse a file that is too large, as it is or once unpacked."""
    if size > FILE_BYTES:
        raise InputError(
            f"{name} holds more than {FILE_BYTES / 2**30:g} GB of data, which is the limit. "
            "Save fewer genes, samples or digits."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse a table that is too large whichever way round it is read."""
    if max(rows, columns) > GENES or min(rows, columns) > SAMPLES or rows * columns > CELLS:
        raise InputError(
            f"{name} has {rows:,} rows and {columns:,} columns. The limits are {GENES:,} genes, "
            f"{SAMPLES:,} samples and {CELLS:,} values."
        )
