"""The files of a drop that make one matrix together."""

from collections.abc import Iterator
from pathlib import Path

from cegn_dash.io import matrix_market
from cegn_dash.io.archives import Archive
from cegn_dash.io.file_names import is_paperwork
from cegn_dash.io.files import read_member
from cegn_dash.io.sample_files import Family, Member, largest_family
from cegn_dash.workspace.projects.roles import is_about_samples

_FEWEST_SAMPLES = 3
_LARGEST_SAMPLE = 64 << 20


def bundles(files: dict[str, Path]) -> Iterator[tuple[str, list[str]]]:
    """Yield a title and the paths for each Matrix Market trio and each family of samples.

    Strays and doubtful files go with the samples, so that reading the zip tells of them.
    """
    left = dict(files)
    for matrix in matrix_market.matrices(list(files)):
        if lists := matrix_market.name_files(list(left), matrix):
            paths = [matrix, *lists, *filter(_is_no_upload, left)]
            left = {path: file for path, file in left.items() if path not in paths}
            yield matrix.rpartition("/")[0].rpartition("/")[2] or matrix.partition(".")[0], paths
    if len(left) < _FEWEST_SAMPLES:
        return
    archive = Archive("The upload", {path: file.read_bytes for path, file in left.items()})
    members = [
        read_member(archive, path) if file.stat().st_size <= _LARGEST_SAMPLE else Member(path)
        for path, file in left.items()
    ]
    members = [m for m in members if not (m.table and is_about_samples(m.table))]
    families = _families(members)
    taken = {member for family in families for member in family.members}
    for family in families:
        others = [member for member in members if member not in taken]
        strays = _strays(family, others)
        taken.update(strays)
        paths = [member.path for member in (*family.members, *strays)]
        folders = {path.partition("/")[0] for path in paths}
        yield folders.pop() if len(folders) == 1 else f"{len(family.members)} samples", paths


def _families(members: list[Member]) -> list[Family]:
    """Return the families that are sets of their own, such as those of two species."""
    families = []
    while (family := largest_family(members)) and len(family.members) >= _FEWEST_SAMPLES:
        families.append(family)
        members = [member for member in members if not family.accompanies(member)]
    return families


def _strays(family: Family, others: list[Member]) -> list[Member]:
    """Return the files that are no upload of their own, as a sheet or a list of gene sets is."""
    doubts = set(family.doubts(others))
    return [
        other
        for other in others
        if family.accompanies(other)
        or family.resembles(other)
        or (other in doubts and not other.layout.values and len(other.header) < 20)
        or _is_no_upload(other.path)
    ]


def _is_no_upload(path: str) -> bool:
    """Tell whether a file is paperwork. A JSON file that is in no folder may hold gene sets."""
    return is_paperwork(path) and ("/" in path or not path.endswith(".json"))
