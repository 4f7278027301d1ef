"""The files that a user drops together. They wait apart until the last has arrived."""

import hashlib
import os
import re
import shutil
import time
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from cegn_dash.io.files import content_hash, open_table
from cegn_dash.io.numbers import is_number
from cegn_dash.io.per_sample import count_column
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import distinct
from cegn_dash.model.input_files import Source
from cegn_dash.model.keys import digest
from cegn_dash.model.limits import SAMPLES, check_bytes
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.roles import is_about_samples

_FEWEST_SAMPLES = 3
_LARGEST_SAMPLE = 64 << 20


class Arrival(NamedTuple):
    """A file that is whole on disk, but not yet in a project."""

    name: str
    sha256: str
    path: Path


def drop_folder(project: Project, drop: str) -> Path:
    """Return where the files of one drop wait. Like any draft, it is swept after an hour."""
    if not re.fullmatch(r"[0-9a-f]{8,64}", drop):
        raise InputError("That upload is not known. Please try again.")
    return project.file(f".{drop}.part")


def receive(folder: Path, name: str, stream: IO[bytes], size: int) -> None:
    """Write a file beside the others of its drop."""
    name = PureWindowsPath(name).name[:200] or "file"
    check_bytes(name, size)
    folder.mkdir(parents=True, exist_ok=True)
    if len(list(folder.iterdir())) >= 2 * SAMPLES:
        raise InputError(f"One upload takes up to {SAMPLES:,} files.")
    path, content = folder / f"{time.time_ns():020}", hashlib.sha256()
    with path.open("wb") as file:
        while block := stream.read(min(1 << 20, size - file.tell())):
            content.update(block)
            file.write(block)
        if file.tell() < size:
            raise InputError(f"The upload of {name} was cut short. Please try again.")
        file.flush()
        os.fsync(file.fileno())
    path.with_suffix(".name").write_text(f"{content.hexdigest()} {name}", "utf-8")


def arrivals(folder: Path) -> list[Arrival]:
    """Return a drop's files. Those of one sample each, with the same genes, become one zip."""
    files, by_genes = [], defaultdict(list)
    for label in sorted(folder.glob("*.name")):
        content, _, name = label.read_text("utf-8").partition(" ")
        files.append(Arrival(name, content, label.with_suffix("")))
    for file in files if len(files) >= _FEWEST_SAMPLES else ():
        by_genes[_genes_of_one_sample(file)].append(file)
    for genes, samples in by_genes.items():
        if genes and len(samples) >= _FEWEST_SAMPLES:
            files = [file for file in files if file not in samples]
            files.append(_zipped(sorted(samples), folder / genes))
    return files


def _genes_of_one_sample(file: Arrival) -> str:
    """Return a key of a file's genes if it has the values of a single sample, or else ""."""
    if file.path.stat().st_size <= _LARGEST_SAMPLE:
        with suppress(InputError):
            table = open_table(Source(file.name, file.path))
            at = count_column(table)
            if at and any(map(is_number, table.text(at, 20))) and not is_about_samples(table):
                return digest(sorted(table.text(0)))
    return ""


def _zipped(samples: list[Arrival], path: Path) -> Arrival:
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in zip(distinct(file.name for file in samples), samples, strict=True):
            # The member has no date, so that the same files give the same zip.
            with file.path.open("rb") as source, archive.open(zipfile.ZipInfo(name), "w") as member:
                shutil.copyfileobj(source, member)
    with path.open("rb+") as written:
        os.fsync(written.fileno())
    return Arrival(f"{len(samples)} samples.zip", content_hash(path), path)
