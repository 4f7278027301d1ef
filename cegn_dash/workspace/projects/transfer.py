"""A project as one zip file that another installation can import."""

import json
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

import numpy as np
from scipy.cluster.hierarchy import is_valid_linkage

from cegn_dash.export.config import content_hash
from cegn_dash.model.errors import InputError
from cegn_dash.results.result import Result
from cegn_dash.storage.disk import staged
from cegn_dash.storage.schema import FORMAT, Record, Sharing, new_id
from cegn_dash.workspace.projects.project import PARTS, Project
from cegn_dash.workspace.workspace import Workspace

MOST_BYTES, MOST_FILES = 20 << 30, 10_000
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


def export_project(project: Project, target: Path | IO[bytes]) -> None:
    """Write files, settings, results and notes. Who may see the project stays behind."""
    with (
        project.locked() as record,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(
            "project.json",
            record.model_copy(update={"sharing": Sharing(), "job": None}).model_dump_json(),
        )
        for path in sorted(path for part in PARTS for path in (project.folder / part).rglob("*")):
            if _MEMBER.fullmatch(name := path.relative_to(project.folder).as_posix()):
                archive.write(path, name, zipfile.ZIP_STORED if path.suffix == ".npz" else None)


def import_project(workspace: Workspace, source: Path | IO[bytes], owner: str) -> Project:
    """Make a new project of an archive, once all of it is known to be sound."""
    project = workspace.project(new_id())
    try:
        with zipfile.ZipFile(source) as archive, staged(project.folder) as draft:
            _check_members(archive)
            workspace.check_quota(owner, sum(member.file_size for member in archive.infolist()))
            archive.extractall(draft)
            record = _checked(Project(draft, workspace.store))
            record.sharing, record.job = Sharing(owner=owner), None
            (draft / "project.json").write_text(record.model_dump_json(), "utf-8")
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
            raise InputError("This archive comes from a newer cegn-dash. Upgrade to import it.")
    for name in archive.namelist():
        if not _MEMBER.fullmatch(name):
            raise InputError(
                f"The archive holds '{name[:80]}', which is no part of a project. "
                "Nothing was imported."
            )


def _checked(draft: Project) -> Record:
    record = draft.read()
    analyses = [*record.recent, *record.saved]
    setups = [record.setup, *(analysis.setup for analysis in analyses)]
    for content in {file.sha256 for setup in setups for file in setup.files}:
        _require(content_hash(draft.file(content)) == content)
    for path in draft.folder.rglob("*.npz"):
        with zipfile.ZipFile(path) as arrays:
            _require(sum(member.file_size for member in arrays.infolist()) <= path.stat().st_size)
    _require(all(setup.key for setup in setups))
    for analysis in analyses:
        _require(_consistent(draft.result(analysis)))
    return record


def _consistent(result: Result) -> bool:
    """Compiled kernels trust their indices, so those are checked here."""
    genes = len(result.prepared.genes)
    trees = all(
        tree.shape == (genes - 1, 4) and is_valid_linkage(tree)
        for tree in (result.tree, *result.other_trees.values())
    )
    labels = all(
        x.shape == (genes,) and x.dtype == np.int64 and 0 <= x.min() <= x.max() <= genes
        for x in (result.labels, result.unmerged)
    )
    if not (trees and labels):
        return False
    shapes = [(len(result.colors), frame.shape[1]) for frame in result.prepared.sets.values()]
    return [found.values.shape for found in result.components.values()] == shapes


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
