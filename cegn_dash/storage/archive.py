"""A project archive: one zip file that the dashboard and the library both open."""

import json
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy.cluster.hierarchy import is_valid_linkage

from cegn_dash.io.files import content_hash
from cegn_dash.model.errors import InputError
from cegn_dash.resampling.run import COUNTS
from cegn_dash.results.result import Result
from cegn_dash.storage.folder import PARTS, ProjectFolder
from cegn_dash.storage.schema import FORMAT, Record, Sharing

MOST_BYTES, MOST_FILES = 20 << 30, 10_000
LOCAL: dict[str, Any] = {"job": None, "history": [], "undone": []}
"""The fields of a record that do not travel, with their empty values."""
_MEMBER = re.compile(
    r"project\.json|(files|evidence)/[0-9a-f]{8,64}"
    r"|(prepared|results)/[0-9a-f]{8,64}/(facts\.json|arrays\.npz)"
)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    MemoryError,
    FileNotFoundError,
)


def pack(project: ProjectFolder, record: Record, target: Path | IO[bytes]) -> None:
    """Write files, settings, results and notes. Who may see it, and its history, stay behind."""
    private = record.model_copy(update={"sharing": Sharing(), **LOCAL})
    used = project.in_use(private)
    used["prepared"] = project.prepared_in_use(used["results"])
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("project.json", private.model_dump_json())
        for path in sorted(path for part in PARTS for path in (project.folder / part).rglob("*")):
            name = path.relative_to(project.folder).as_posix()
            part, key, *_ = name.split("/")
            if _MEMBER.fullmatch(name) and key in used[part]:
                archive.write(path, name, zipfile.ZIP_STORED if path.suffix == ".npz" else None)


def unpack(
    source: Path | IO[bytes], folder: Path, admit: Callable[[int], None] = lambda _: None
) -> ProjectFolder:
    """Unpack an archive and check that all of it is sound. `admit` may refuse its bytes."""
    project = ProjectFolder(folder, cached=False)
    try:
        with zipfile.ZipFile(source) as archive:
            _check_members(archive)
            admit(sum(member.file_size for member in archive.infolist()))
            archive.extractall(folder)
        _check(project)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(
            "This is not a whole project archive. It may be damaged or cut short: export it again."
        ) from None
    return project


def _check_members(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if sum(member.file_size for member in members) > MOST_BYTES or len(members) > MOST_FILES:
        raise InputError(
            f"The archive is too large: the limits are {MOST_BYTES >> 30} GB unpacked and "
            f"{MOST_FILES:,} files."
        )
    for member in members:
        # Either would fail as an OSError, which must go on meaning trouble with our own disk.
        _require(member.header_offset >= 0)
        _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open("project.json") as record:
        if json.loads(record.read(1 << 28))["format"] > FORMAT:
            raise InputError("This archive comes from a newer cegn-dash. Upgrade to open it.")
    for name in archive.namelist():
        if not _MEMBER.fullmatch(name):
            raise InputError(
                f"The archive holds '{name[:80]}', which is no part of a project. "
                "Nothing was opened."
            )


def _check(draft: ProjectFolder) -> None:
    for path in draft.folder.rglob("*.npz"):
        with zipfile.ZipFile(path) as arrays:
            _require(sum(member.file_size for member in arrays.infolist()) <= path.stat().st_size)
    record = draft.read()
    analyses = record.analyses
    setups = [record.setup, *(analysis.setup for analysis in analyses)]
    used = draft.in_use(record)
    _require(all((draft.evidence / name).is_file() for name in used["evidence"]))
    _require(all(found.kind in COUNTS for found in record.evidence))
    for content in used["files"]:
        _require(content_hash(draft.file(content)) == content)
    _require(all(setup.identity for setup in setups))
    for analysis in analyses:
        _require(_consistent(draft.result(analysis, record)))


def _consistent(result: Result) -> bool:
    """Tell whether the arrays fit each other. Compiled kernels trust their indices."""
    genes = len(result.prepared.genes)
    trees = all(
        tree.shape == (genes - 1, 4) and is_valid_linkage(tree)
        for tree in (result.tree, *result.fit.other_trees.values())
    )
    labels = all(
        x.shape == (genes,) and x.dtype == np.int64 and 0 <= x.min() <= x.max() <= genes
        for x in (result.labels, result.fit.unmerged)
    )
    if not (trees and labels):
        return False
    shapes = [(len(result.colors), frame.shape[1]) for frame in result.prepared.sets.values()]
    return [found.values.shape for found in result.fit.components.values()] == shapes


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
