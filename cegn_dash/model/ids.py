"""Matching of gene and sample ids between files. Ids themselves always stay as typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from cegn_dash.model.errors import InputError, listing

_FILE_ENDINGS = re.compile(
    r"([._]?(aligned|sortedbycoord|sorted|out|readspergene|counts?|genes|results)"
    r"|\.(bam|sam|cram|cel|fastq|fq|gz|txt|tab|tsv|csv|sf))+$"
)


def folded(text: str) -> str:
    """Return an id without regard to letter case, spaces and the Unicode form."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def mangled(text: str) -> str:
    """Return an id without what R's make.names changes: an X before a digit, and the signs."""
    dotted = re.sub(r"[\W_]+", ".", unicodedata.normalize("NFKC", text).casefold())
    return re.sub(r"^x(?=[\d.])", "", dotted)


def _bare(text: str) -> str:
    """Return an id without a folder, a sequencing file's ending or an Ensembl version."""
    name = re.split(r"[/\\]", text.casefold())[-1]
    name = name if text.casefold().endswith((".bam", ".sam", ".cram", ".cel", ".gz")) else text
    stem = _FILE_ENDINGS.sub("", name.casefold()) if "." in name else name
    return mangled(re.sub(r"^(ens[a-z]*\d+)\.\d+$", r"\1", stem))


def match_ids(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """Map our ids to theirs: exactly, then by looser spellings that fit one id on each side."""
    left, right = dict.fromkeys(filter(None, ours)), dict.fromkeys(filter(None, theirs))
    matches = {name: name for name in left if name in right}
    for spelling in (folded, mangled, _bare):
        if len(matches) == min(len(left), len(right)):
            break
        taken, candidates = set(matches.values()), unambiguous(right, spelling)
        for key, name in unambiguous(left, spelling).items():
            other = candidates.get(key)
            if other and name not in matches and other not in taken and not _opposed(name, other):
                matches[name] = other
    return matches


def _opposed(first: str, second: str) -> bool:
    """Tell whether two ids that match loosely have opposite signs.

    CD4+ may have become CD4. in R, but it is never CD4-.
    """
    fewer, more = sorted((first, second), key=lambda name: name.count("+"))
    return more.count("+") > fewer.count("+") and fewer.count(".") <= more.count(".")


def unambiguous(names: Iterable[str], spelling: Callable[[str], str]) -> dict[str, str]:
    """Return names by their loose spelling, where only one name has it."""
    keys = {name: spelling(name) for name in names}
    counts = Counter(keys.values())
    return {key: name for name, key in keys.items() if counts[key] == 1 and key.strip(".")}


def words(name: str) -> list[str]:
    """Split a column name into lower-case words: LocusLinkID gives locus, link, id."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats among names: x, x (2), x (3)."""
    seen: dict[str, None] = {}
    counts: Counter[str] = Counter()
    for name in names:
        counts[name] += 1
        while (numbered := name if counts[name] == 1 else f"{name} ({counts[name]})") in seen:
            counts[name] += 1
        seen[numbered] = None
    return list(seen)


def resolve(wanted: str, names: Iterable[str], option: str, what: str) -> str:
    """Find the name that an option refers to, in any letter case, or say which names there are."""
    known = list(names)
    found = match_ids([wanted], known)
    if not found:
        choices = f"Choose from {listing(known, 12)}." if known else "There is none to choose from."
        raise InputError(f"`{option}` names '{wanted}', which is not {what}. {choices}")
    return found[wanted]
