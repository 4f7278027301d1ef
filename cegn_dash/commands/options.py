"""Command-line options made from the option groups, and errors in the command line's words."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, TypeVar, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from cegn_dash.model.errors import InputError
from cegn_dash.model.notices import Notice
from cegn_dash.model.options import detail, spell_options
from cegn_dash.model.parameters import FIELDS
from cegn_dash.model.reading import READING_FIELDS, MatrixReading, SheetReading

Command = TypeVar("Command", bound=Callable[..., Any])

PER_FILE = MatrixReading.model_fields | SheetReading.model_fields
"""Options that take a value for all files, or NAME=value for one."""


class _BadInput(click.ClickException):
    exit_code = 2


def flag(name: str) -> str:
    """Spell an option as the command line does."""
    return "--" + name.replace("_", "-")


def with_flags(message: str) -> str:
    """Spell the options in a message as the command line does."""
    return spell_options(message, FIELDS | READING_FIELDS, flag)


def options_for(fields: Mapping[str, FieldInfo]) -> Callable[[Command], Command]:
    """Add an option for each field. Values stay text, for the groups to validate."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(list(fields.items())):
            command = _option(name, field)(command)
        return command

    return decorate


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the options that the user typed."""
    return {name: value for name, value in values.items() if value not in (None, ())}


def by_file(options: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    """Turn the typed values of per-file options into one value, or a mapping by name."""
    result = dict(options)
    for option in options.keys() & PER_FILE.keys():
        shared: list[str] = []
        own: dict[str, list[str]] = {}
        for text in options[option]:
            name, equals, value = text.partition("=")
            if equals and name in names:
                own.setdefault(name, []).append(value)
            else:
                shared.append(text)
        last = slice(None) if option == "sample_columns" else -1
        if own and shared:
            raise InputError(f"Give `{option}` one value for all files, or NAME=value for each.")
        result[option] = {name: texts[last] for name, texts in own.items()} or shared[last]
    return result


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show bad input as a message with status 2, and no traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        raise _BadInput(with_flags(str(error))) from None


def _option(name: str, field: FieldInfo) -> Callable[[Command], Command]:
    notes = [f"default: {field.default}"] if field.default not in (None, (), {}) else []
    notes += [f"R: {detail(field, 'r')}"] if detail(field, "r") else []
    text = f"{field.description}  [{'; '.join(notes)}]" if notes else field.description
    if field.annotation is bool:
        return click.option(f"{flag(name)}/--no-{flag(name)[2:]}", default=None, help=text)
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    numeric = field.annotation in (int, float)
    return click.option(
        flag(name),
        multiple=name in PER_FILE or name in ("power", "transform") or field.default in ((), {}),
        metavar=f"[{'|'.join(choices)}]" if choices else "NUMBER" if numeric else "VALUE",
        help=text,
    )


def said(notice: Notice) -> str:
    """Return a notice as the commands print it, with its level."""
    return f"{'Warning' if notice.level == 'warning' else 'Note'}: {with_flags(str(notice))}"
