"""R's serialised objects, as rdata parses them within the limits. No R code is run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType
from rdata.parser._xdr import ParserXDR

from cegn_dash.model.errors import InputError

MOST_ITEMS = 3_000_000
"""Each text in a file becomes an object of some hundred bytes."""


class _Parser(ParserXDR):
    """A parser that counts what it makes: `1:2e9` takes a few bytes in a file."""

    def __init__(self, name: str, data: memoryview) -> None:
        makers = {kind: partial(self._expand, kind, f) for kind, f in DEFAULT_ALTREP_MAP.items()}
        super().__init__(data, expand_altrep=True, altrep_constructor_dict=makers)
        self.name, self.items = name, 0

    def parse_R_object(self, *args: Any, **options: Any) -> RObject:  # noqa: N802
        self._count(1)
        return super().parse_R_object(*args, **options)

    def _expand(self, kind: bytes, make: Callable[[RObject], Any], state: RObject) -> Any:
        if kind.startswith(b"compact"):
            self._count(abs(int(state.value[0])))
        elif kind == b"deferred_string":
            self._count(len(state.value[0].value))
        return make(state)

    def _count(self, items: int) -> None:
        self.items += items
        if self.items > MOST_ITEMS:
            raise InputError(
                f"{self.name} holds more than {MOST_ITEMS:,} texts and other items, which is the "
                "limit. Save only the table that you need, with its values as numbers."
            )


def parse(name: str, data: memoryview) -> RObject:
    """Return the object in the XDR data that follow a file's first line."""
    return _Parser(name, data).parse_all().object


def pairs(node: RObject | None) -> dict[str, RObject]:
    """Return a pairlist by its tags: an object's attributes, or the objects of a workspace."""
    found = {}
    while node is not None and node.info.type is RObjectType.LIST:
        if node.tag is not None:
            found[_text((node.tag.referenced_object or node.tag).value) or ""] = node.value[0]
        node = node.value[1]
    return found


def texts(vector: RObject | None) -> list[str | None]:
    """Return a character vector, with None for NA. Anything else has no texts."""
    is_text = vector is not None and vector.info.type is RObjectType.STR
    return [_text(item) for item in vector.value] if vector is not None and is_text else []


def _text(item: RObject) -> str | None:
    raw: bytes | None = item.value
    return (
        None
        if raw is None
        else raw.decode("cp1252" if item.info.gp & CharFlags.LATIN1 else "utf-8", "replace")
    )
