"""What the names of files say: which sample each is of, and what it holds."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

_TYPES = r"txt|tsv|csv|tab|sf|xlsx?|gz|bz2|xz"
_UNITS = r"[fr]pkm|tpm|cpm|norm(?:ali[sz]ed)?"
_CONTENTS = (
    r"(?:feature|read|gene|raw)?counts?|genes?|isoforms?|transcripts?|results?|quant|abundances?"
    rf"|expression|rna[_-]?seq|augmented|aligned|sorted|raw|out|bam|htseq|star|rsem|uq|{_UNITS}"
)
_ENDING = re.compile(rf"((^|[._-])({_CONTENTS})|[._-]?readspergene|\.({_TYPES}))*$", re.I)
_PLAIN_ENDING = re.compile(rf"(\.(genes|isoforms|results|counts?|htseq|{_TYPES}))+$", re.I)
_PAPERWORK = re.compile(
    r"(^|/)(readme|manifest|licen[cs]e|md5sums?|checksums?)[^/]*$"
    r"|\.(summary|log|json|ya?ml|md5?|html|pdf|png|sh|h5|bam|bai|cram|fastq|fq)(\.gz)?$",
    re.I,
)
_TOOLS_OWN = re.compile(r"readspergene|augmented")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def is_paperwork(path: str) -> bool:
    """Tell whether a file's name says that it is no table of values, as a log's does."""
    return bool(_PAPERWORK.search(path))


def ending(path: str) -> str:
    """Return the words that end a file's name and say what it holds, such as `.genes.results`."""
    found = _ENDING.search(PurePosixPath(path).name)
    return found[0] if found else ""


def owner(path: str) -> str:
    """Return a path without its ending: what the files of one sample have in common."""
    return path.removesuffix(ending(path))


def content(path: str) -> str:
    """Return a file's ending without its file type."""
    return re.sub(rf"(\.({_TYPES}))+$", "", ending(path).lower()).strip("._-")


def matching(paths: Sequence[str], pattern: str) -> list[str]:
    """Return the files that a pattern with a `*` means, compressed or not.

    A whole ending comes first: `*.txt` does not mean `S1.fpkm.txt` if there is an `S1.txt`.
    """
    if "*" not in pattern:
        return []
    pattern = pattern.removesuffix(".gz")
    fits = [path for path in paths if fnmatchcase(path.removesuffix(".gz"), pattern)]
    whole = [path for path in fits if f"*{ending(path)}".removesuffix(".gz") == pattern]
    doubled = set(map(owner, fits)) == set(map(owner, whole))
    return whole if doubled else fits


def names_a_unit(path: str) -> bool:
    """Tell whether a file's ending speaks of normalised values."""
    return bool(re.search(_UNITS, content(path)))


def shape(path: str) -> str:
    """Return a path without its numbers, which makes S1.txt and S12.txt.gz alike."""
    return re.sub(r"\d+", "#", path.removesuffix(".gz"))


def sample_name(path: str) -> str:
    """Name a sample after its file, or after its folder where the tool fixes the file's name."""
    file = PurePosixPath(path)
    stem = _PLAIN_ENDING.sub("", file.name)
    return file.parent.name or stem if stem in ("quant", "abundance") else stem


def sample_names(paths: Sequence[str]) -> list[str]:
    """Name samples after their files, or else after the nearest folders that tell them apart.

    The ending that a tool gives is cut, but not the user's own, which a sheet may list. A file that
    is named by a UUID gives way to its folder, which a repository's sample sheet lists.
    """
    alike = len(set(map(content, paths))) == 1 and _TOOLS_OWN.search(content(paths[0]))
    stems = [owner(path) if alike else _PLAIN_ENDING.sub("", path) for path in paths]
    types = {PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", path)).suffix for path in paths}
    if len(types) == 1 and (shared := types.pop())[1:].isalpha():
        stems = [stem.removesuffix(shared) for stem in stems]
    steps = [stem.split("/")[::-1] for stem in stems]
    depth = max(map(len, steps))
    levels = [[own[at] if at < len(own) else "" for own in steps] for at in range(depth)]
    telling = [level for level in levels if all(level) and len(set(level)) == len(paths)]
    if telling:
        return telling[1] if telling[1:] and all(map(_UUID.fullmatch, telling[0])) else telling[0]
    varying = [level for level in reversed(levels) if len(set(level)) > 1]
    return [
        "_".join(filter(None, (level[at] for level in varying))) or sample_name(path)
        for at, path in enumerate(paths)
    ]
