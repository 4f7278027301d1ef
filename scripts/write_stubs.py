"""Write the stubs that show editors options, figures and tables: python -m scripts.write_stubs

The functions get their signatures when they are imported, which an editor does not do.
"""

import inspect
import re
import subprocess
import sys
from pathlib import Path

from cegn_dash import api, pl

PACKAGE = Path(api.__file__).parent
_HEAD = """# Written by scripts/write_stubs.py. Do not edit.
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from pandas import DataFrame
"""


def stubs() -> dict[Path, str]:
    """Return the text of each stub, by its path."""
    with_options = [name for name in api.__all__ if "__signature__" in vars(getattr(api, name))]
    generated = [*with_options, "table"]
    others = [name for name in api.__all__ if name not in generated]
    package = [
        "from cegn_dash import pl as pl",
        *(f"from cegn_dash.api import {name} as {name}" for name in others),
        "__version__: str",
        f"__all__ = {[*api.__all__, 'pl']}",
        *(_function(getattr(api, name)) for name in generated),
    ]
    figures = [
        "from plotly.graph_objects import Figure",
        "from cegn_dash.api import Prepared, Result, Scan, Study",
        f"__all__ = {pl.__all__}",
        *(_function(getattr(pl, name)) for name in pl.__all__),
    ]
    texts = {PACKAGE / "__init__.pyi": package, PACKAGE / "pl.pyi": figures}
    return {path: _tidied("\n".join([_HEAD, *lines]), path) for path, lines in texts.items()}


def _function(function) -> str:
    signature = inspect.signature(function)
    parts = []
    for p in signature.parameters.values():
        if p.kind is p.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        default = (
            "" if p.default is p.empty else " = ..." if callable(p.default) else f" = {p.default!r}"
        )
        parts.append(f"{'**' * (p.kind is p.VAR_KEYWORD)}{p.name}: {_type(p.annotation)}{default}")
    head = f"def {function.__name__}({', '.join(parts)}) -> {_type(signature.return_annotation)}:"
    return head + f'\n"""{function.__doc__}\n"""'.replace("\n", "\n    ")


def _type(annotation) -> str:
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.sub(r"(\w+\.)+(?=\w)", "", text)


def _tidied(text: str, path: Path) -> str:
    for step in (["check", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--no-cache", "--stdin-filename", str(path)]
        text = subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", check=True
        ).stdout
    return text


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text, "utf-8")
