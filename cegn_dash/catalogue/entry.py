"""What the catalogue's figures and tables have in common."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, TypeVar

from pydantic import create_model

from cegn_dash.catalogue.subjects import SUBJECTS, check_subjects
from cegn_dash.model.errors import InputError
from cegn_dash.model.options import Group
from cegn_dash.model.parameters import reject_unknown

Made = TypeVar("Made")


class NothingToShow(InputError):  # noqa: N818
    """The error for a figure or table that this result cannot have, with what to do about it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}".strip()


@dataclass(frozen=True)
class Entry(Generic[Made]):
    """A function in the catalogue.

    Its positional parameters are its subjects, such as `result`. Its keyword-only ones are its
    choices, which have defaults and fit in JSON, so that a link can name them. Unlike the function
    itself, `make` adds the names of modules to the numbers.
    """

    make: Callable[..., Made]

    @property
    def name(self) -> str:
        """The function's name."""
        return self.make.__name__

    @cached_property
    def subjects(self) -> list[str]:
        """The names of what it is made from."""
        parameters = inspect.signature(self.make).parameters.values()
        return [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY]

    @cached_property
    def choices(self) -> type[Group]:
        """Its choices, as a group of options."""
        parameters = inspect.signature(self.make).parameters.values()
        own: Any = {
            p.name: (p.annotation, p.default) for p in parameters if p.kind is p.KEYWORD_ONLY
        }
        return create_model(self.name, __base__=Group, **own)

    def checked(self, choices: Mapping[str, Any]) -> dict[str, Any]:
        """Validate the choices that a user or a link gave. None stands for a choice's default."""
        reject_unknown(choices, self.choices.model_fields)
        return dict(self.choices.pick({k: v for k, v in choices.items() if v is not None}))

    def called(self, positional: Sequence[Any], named: Mapping[str, Any]) -> Made:
        """Make it from the arguments of a user's call, once they are checked."""
        own = inspect.signature(self.make)
        subjects = own.replace(parameters=[own.parameters[name] for name in self.subjects])
        given = {name: value for name, value in named.items() if name in self.subjects}
        try:
            bound = subjects.bind(*positional, **given).arguments
        except TypeError:
            wanted = " ".join(f"`{name}`: {SUBJECTS[name]}" for name in self.subjects)
            raise InputError(
                f"Call {self.name}({', '.join(self.subjects)}), with any choices by name. {wanted}"
            ) from None
        for name, value in bound.items():
            check_subjects(own.parameters[name].annotation, **{name: value})
        choices = {name: value for name, value in named.items() if name not in given}
        return self.make(*bound.values(), **self.checked(choices))


def import_all(package: str) -> None:
    """Import every file of a package, so that its functions enter the catalogue."""
    for module in pkgutil.iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
