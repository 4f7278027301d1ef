"""Consensus eigengene networks: the gene modules that data sets share. Start with `run`."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Load the interface on first use, so that `cegn --help` does not wait for NumPy."""
    if name == "pl":
        return import_module("cegn_dash.pl")
    if name == "__all__":
        return [*import_module("cegn_dash.api").__all__, "pl"]
    if name.startswith("_") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)
    return getattr(import_module("cegn_dash.api"), name)


def __dir__() -> list[str]:
    return ["__version__", *__getattr__("__all__")]
