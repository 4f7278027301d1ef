"""The files that a user drops together. They wait apart until the last has arrived."""

import hashlib
import os
import re
import shutil
import time
import zipfile
from collections import Counter
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

from cegn_dash.io.archives import is_litter
from cegn_dash.io.files import content_hash
from cegn_dash.model.errors import InputError
from cegn_dash.model.limits import SAMPLES, check_bytes
from cegn_dash.storage.disk import staged
from cegn_dash.storage.schema import new_id
from cegn_dash.workspace.projects.bundles import bundles
from cegn_dash.workspace.projects.project import Project

_DEEPEST = 8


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
    """Write a file beside the others of its drop. The name may be a path in a dropped folder."""
    given = PureWindowsPath(name)
    steps = [given.name] if given.anchor or ".." in given.parts else given.parts[-_DEEPEST:]
    name = "/".join(step[:200] for step in steps) or "file"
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
    """Return a drop's files. Those that make one matrix together become one zip."""
    found = []
    for label in sorted(folder.glob("*.name")):
        content, _, name = label.read_text("utf-8").partition(" ")
        found.append(Arrival(name, content, label.with_suffix("")))
    found = [file for file in found if not is_litter(file.name)] or found
    files = dict(zip(_distinct_paths(found), found, strict=True))
    zips = []
    for at, (title, paths) in enumerate(bundles({path: file.path for path, file in files.items()})):
        zips.append(_zipped(title, {path: files.pop(path) for path in paths}, folder / f"{at}.zip"))
    return [*(file._replace(name=PurePosixPath(file.name).name) for file in files.values()), *zips]


def _distinct_paths(files: list[Arrival]) -> list[str]:
    """Put files of one name into numbered folders, which leaves their endings as they are."""
    counts, seen = Counter(file.name for file in files), Counter[str]()
    paths = []
    for file in files:
        seen[file.name] += 1
        paths.append(f"file {seen[file.name]}/{file.name}" if counts[file.name] > 1 else file.name)
    return paths


def _zipped(title: str, files: dict[str, Arrival], path: Path) -> Arrival:
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in sorted(files.items()):
            # The member has no date, so that the same files give the same zip.
            with file.path.open("rb") as source, archive.open(zipfile.ZipInfo(name), "w") as member:
                shutil.copyfileobj(source, member)
    with path.open("rb+") as written:
        os.fsync(written.fileno())
    return Arrival(f"{title}.zip", content_hash(path), path)


def with_member(project: Project, bundle: Path, name: str, file: Path) -> Arrival:
    """Put a copy of a zip into a project, with one more file or another version of one."""
    draft = project.file(f".{new_id()}.part")
    with zipfile.ZipFile(bundle) as old, zipfile.ZipFile(draft, "w") as archive:
        places = [path for path in old.namelist() if PurePosixPath(path).name == name]
        place = places[0] if len(places) == 1 else name
        for path in (path for path in old.namelist() if path != place):
            archive.writestr(zipfile.ZipInfo(path), old.read(path))
        archive.writestr(zipfile.ZipInfo(place), file.read_bytes())
    content = content_hash(draft)
    with staged(project.file(content)) as target:
        draft.replace(target)
    return Arrival(name, content, project.file(content))
