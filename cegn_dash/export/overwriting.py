"""Which files of an output folder may be replaced: only those that an earlier run left as they are.

summary.json records that, as the hash of each file by its path in the folder.
"""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from cegn_dash.io.files import content_hash
from cegn_dash.model.errors import InputError, listing

SUMMARY, CONFIG = "summary.json", "analysis.toml"


def written_earlier(folder: Path) -> set[str]:
    """Return the files that the last run wrote into a folder, less those changed since.

    The settings count even if they were changed, since editing them is how a run is varied.
    """
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
        recorded = dict(summary["files"]) if "version" in summary else {}
    except (OSError, ValueError, LookupError, TypeError):
        return set()
    if CONFIG not in recorded:
        return set()
    ours = {SUMMARY, CONFIG}
    for name, expected in recorded.items():
        path = folder / str(name)
        inside = path.resolve().is_relative_to(folder.resolve())
        if inside and path.is_file() and content_hash(path) == expected:
            ours.add(name)
    return ours


def protect(
    folder: Path, targets: Collection[str], earlier: Collection[str], inputs: Iterable[Path]
) -> None:
    """Refuse to write files or folders, by name, where an input or a user's own file would go."""
    at_stake = {(folder / name).resolve() for name in (*targets, *earlier)}
    for path in inputs:
        if path.resolve() in at_stake:
            raise InputError(
                f"The results would replace the input {path}. Write them to another folder."
            )
    ours = {*earlier, *(Path(name).parts[0] for name in earlier)}
    foreign = [name for name in sorted(targets) if name not in ours and _taken(folder / name)]
    if foreign:
        raise InputError(
            f"The results would replace {listing(foreign)} in {folder}, which no earlier run "
            "wrote, or which changed since. Move that away, or write to another folder."
        )


def publish(draft: Path, folder: Path, names: Collection[str], earlier: Collection[str]) -> None:
    """Move finished files into place, and remove what the earlier run wrote besides them."""
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (draft / name).replace(folder / name)
    for name in set(earlier) - set(names):
        path = folder / name
        path.unlink(missing_ok=True)
        with suppress(OSError):  # A folder goes with its last file.
            path.parent.rmdir()


def _taken(path: Path) -> bool:
    if path.is_dir():
        return bool(path.suffix) or any(path.iterdir())
    return path.exists() or path.is_symlink()
