"""analysis.toml: the settings that repeat a run."""

import platform
import tomllib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomli_w

from cegn_dash import __version__
from cegn_dash.export.seeds import seeded_otherwise
from cegn_dash.model.errors import InputError
from cegn_dash.results.result import Result

_PATH_LISTS = ("samples", "gene_sets", "sequences", "motifs")
_PATH_OPTIONS = ("set", "expression", "gene_map", "assignment", "out", "cache_dir", *_PATH_LISTS)


def config_text(result: Result) -> str:
    """Return the inputs and every option, with β as it was resolved.

    A run has one seed, so evidence from any other is left to the provenance.
    """
    powers = set(result.powers.values())
    resolved = {"power": powers.pop() if len(powers) == 1 else result.powers}
    apart = seeded_otherwise(result)
    options = result.files.options() | result.parameters.options() | resolved
    options |= dict.fromkeys(apart, 0)
    kept = {
        name: _plain(value) for name, value in options.items() if value not in (None, [], {}, ())
    }
    versions = {"cegn-dash": __version__, "python": platform.python_version()} | {
        name: version(name) for name in ("numpy", "scipy", "pandas", "numba")
    }
    provenance: dict[str, Any] = {"versions": versions, "sha256": result.files.hashes}
    if apart:
        provenance["other_seeds"] = apart
    return tomli_w.dumps(kept | {"provenance": provenance})


def input_paths(inputs: Mapping[str, Any]) -> list[Path]:
    """Return the files that some options name."""
    named = [*inputs.get("set", {}).values(), *inputs.get("assignment", {}).values()]
    listed = [path for name in _PATH_LISTS for path in inputs.get(name, [])]
    return [path for path in [*named, *listed, inputs.get("gene_map")] if isinstance(path, Path)]


def read_config(path: Path) -> dict[str, Any]:
    """Return a file's options. Names may have dashes, and paths are relative to the file."""
    try:
        content = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as TOML: {error}.") from None
    options = {name.replace("-", "_"): value for name, value in content.items()}
    for name in options.keys() & _PATH_OPTIONS:
        options[name] = _beside(path, name, options[name])
    if not isinstance(options.get("export", []), list):
        options["export"] = [options["export"]]
    if not isinstance(options.get("report", False), bool):
        raise InputError(f"{path}: report should be true or false, without quotes.")
    provenance = options.get("provenance", {})
    if not isinstance(provenance, dict) or not isinstance(provenance.get("sha256", {}), dict):
        raise InputError(f"{path}: provenance is not as a run wrote it. Delete that part.")
    return options


def _beside(config: Path, name: str, value: Any) -> Any:
    if name in ("set", "assignment") and isinstance(value, dict):
        return {key: _beside(config, "a set", item) for key, item in value.items()}
    if name in _PATH_LISTS and isinstance(value, list):
        return [_beside(config, "a file", item) for item in value]
    if name in _PATH_LISTS and isinstance(value, str):
        return [_beside(config, "a file", value)]
    if name in ("set", "assignment") or not isinstance(value, str):
        shape = 'a table of NAME = "path"' if name in ("set", "assignment") else "a path in quotes"
        raise InputError(f"{config}: {name} should be {shape}, but it is {value!r}.")
    return config.parent / Path(value).expanduser()


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value
