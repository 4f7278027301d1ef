"""The signatures and help of the library's functions, made from the options' declarations."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from cegn_dash.model.options import detail
from cegn_dash.model.reading import MatrixReading, SheetReading

Function = TypeVar("Function", bound=Callable[..., Any])

_PER_FILE = MatrixReading.model_fields | SheetReading.model_fields
_PLACE = "    **options: Each option."
"""The line of a docstring that the options take the place of."""


def with_options(
    fields: Mapping[str, FieldInfo], *, more: bool = False
) -> Callable[[Function], Function]:
    """Show options in the signature and the help of a function that takes them as `**options`.

    With `more`, the signature goes on to say that it takes others too.
    """

    def show(function: Function) -> Function:
        own = inspect.signature(function)
        *named, rest = own.parameters.values()
        parameters = [*named, *keywords(fields), *[rest] * more]
        vars(function)["__signature__"] = own.replace(parameters=parameters)
        others = "\n    **options: Any other option of `run`, which has no effect here." * more
        text = inspect.getdoc(function) or ""
        function.__doc__ = text.replace(_PLACE, described(fields) + others)
        return function

    return show


def keywords(fields: Mapping[str, FieldInfo]) -> list[inspect.Parameter]:
    """Return a keyword-only parameter for each option."""
    parameters = []
    for name, field in fields.items():
        kind = _spelled(field.annotation)
        kind += f" | Mapping[str, {kind}]" * (field is _PER_FILE.get(name))
        only = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(name, only, default=field.default, annotation=kind))
    return parameters


def described(fields: Mapping[str, FieldInfo]) -> str:
    """Return the options' lines for the Args of a docstring."""
    lines = []
    for name, field in fields.items():
        in_r = f" In R: {detail(field, 'r')}." if detail(field, "r") else ""
        text = f"{name}: {field.description}{in_r}"
        lines.append(textwrap.fill(text, 88, initial_indent=" " * 4, subsequent_indent=" " * 8))
    return "\n".join(lines)


def _spelled(annotation: Any) -> str:
    """Write the type of what an option accepts."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _spelled(parts[0])
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, parts))}]"
    if origin in (Union, UnionType):
        return " | ".join(map(_spelled, parts))
    if origin is dict:
        return f"Mapping[str, {_spelled(parts[1])}]"
    if origin is tuple and parts[-1] is ...:
        return "str | Sequence[str]" if parts[0] is str else f"Sequence[{_spelled(parts[0])}]"
    if origin is tuple:
        return f"tuple[{', '.join(map(_spelled, parts))}]"
    return "None" if annotation is NoneType else str(annotation.__name__)
