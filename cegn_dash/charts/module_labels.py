"""The labels of modules: their colour and, where a user has given one, their name."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from cegn_dash.charts.chart import LETTER, plain
from cegn_dash.modules.colors import color_hex, titled

ModuleNames = Mapping[str, str]
"""A result's `names`, by colour. They fit none but that result's own modules."""
UNNAMED: ModuleNames = MappingProxyType({})
SHORT, WHOLE = 24, 80
"""The most letters of a name on an axis, and on hover."""


def shortened(color: str, names: ModuleNames, most: int = SHORT) -> str:
    """Return a module's title as unescaped text, with so many letters of its name."""
    name = " ".join(names.get(color, "").split())
    return titled(color, name if len(name) <= most else f"{name[: most - 1].rstrip()}…")


def module_label(color: str, names: ModuleNames, most: int = SHORT) -> str:
    """Return a module's label. A long name is cut, but never its colour."""
    text = shortened(color, names, most)
    return plain(text, len(text)) if color in names else plain(color)


def square(color: str) -> str:
    """Return a square of a module's colour."""
    return f'<span style="color:{color_hex(color)}">■</span>'


def swatches(colors: Iterable[str], names: ModuleNames) -> list[str]:
    """Return each module's label with a square of its colour."""
    return [
        f"{module_label(color, names) if color in names else plain(color, 30)} {square(color)}"
        for color in colors
    ]


def module_axis_title(color: str, names: ModuleNames, quantity: str) -> str:
    """Return an axis title such as 'blue score'. A name takes a line of its own."""
    return f"{module_label(color, names)}{'<br>' if color in names else ' '}{quantity}"


def room_for_names(colors: Iterable[str], names: ModuleNames) -> int:
    """Return the pixels by which names lengthen the longest of some modules' labels."""
    lengths = [(len(shortened(color, names)), len(color)) for color in colors] or [(0, 0)]
    named, bare = map(max, zip(*lengths, strict=True))
    return int(LETTER * (named - bare))
