"""Groups of options. The command line, the TOML file and the forms all derive from their fields."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from cegn_dash.model.errors import InputError

Export = Literal[
    "report", "methods", "excel", "gmt", "h5ad", "newick", "networks", "figures", "r", "archive"
]
EXPORT_NAMES: dict[Export, str] = {
    "report": "report.html",
    "methods": "methods.txt",
    "excel": "tables.xlsx",
    "gmt": "modules.gmt",
    "h5ad": "result.h5ad",
    "newick": "gene-tree.nwk",
    "networks": "networks",
    "figures": "figures",
    "r": "r",
    "archive": "project.cegn.zip",
}
"""The file or folder that each export makes besides the tables."""


class Group(BaseModel):
    """Frozen options that belong to one step."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> Self:
        """Build the group from those of the options that are its own."""
        own = {name: value for name, value in options.items() if name in cls.model_fields}
        try:
            return cls(**own)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            expected = detail(cls.model_fields[name], "expects")
            problem = error.errors()[0]["msg"].removeprefix("Input ").removeprefix("Value error, ")
            advice = f"should be {expected}" if expected else problem
            raise InputError(f"`{name}` {advice}, but it is {own[name]!r}.") from None


def option(
    default: Any, title: str, text: str, *, r: str = "", expects: str = "", **bounds: Any
) -> Any:
    """Declare an option: its label, its help, R's name for it and, in words, what it accepts."""
    extra: dict[str, Any] = {"r": r, "expects": expects}
    return Field(default, title=title, description=text, json_schema_extra=extra, **bounds)


def detail(field: FieldInfo, name: str) -> str:
    """Return the `r` or `expects` that a field was declared with."""
    extra = field.json_schema_extra
    return str(extra[name]) if isinstance(extra, dict) else ""


def spell_options(message: str, names: Collection[str], spell: Callable[[str], str]) -> str:
    """Rewrite the `option` names in a message as one interface spells them."""
    return re.sub(r"`(\w+)`", lambda m: spell(m[1]) if m[1] in names else m[0], message)


def as_mapping(value: Any) -> Any:
    """Read NAME=value texts as a mapping, and leave anything else for the field to judge."""
    texts = [value] if isinstance(value, str) else value
    if isinstance(texts, list | tuple) and all("=" in str(text) for text in texts):
        return dict(str(text).rsplit("=", 1) for text in texts)
    return texts[0] if isinstance(texts, list | tuple) and len(texts) == 1 else value


Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
]
"""Several names, or one on its own."""
