"""Writes that either happen whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT_SECONDS = 3600


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path beside the target to make a file or folder at; then flush it and move it there.

    A folder that exists already is kept, as folders are named by their content.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        if not target.is_dir():
            draft.replace(target)
    finally:
        remove(draft)


def write_text(target: Path, text: str) -> None:
    """Replace a text file."""
    with staged(target) as draft:
        draft.write_text(text, "utf-8")


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def remove_old_drafts(folder: Path) -> None:
    """Delete the drafts that killed processes left in a folder."""
    for path in folder.glob(".*.part"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _DRAFT_SECONDS:
                remove(path)


def disk_failure(error: OSError) -> str:
    """Say that the disk is at fault, without naming a path on it."""
    cause = error.strerror or "a write was cut short"
    return f"The server's disk failed: {cause}. Once that is mended, try again."


def size_of(folder: Path) -> int:
    """Return the bytes of the files in a folder, which may be changing."""
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total
