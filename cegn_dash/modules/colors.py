"""R's module colours, as `labels2colors`. The table holds its answers for the labels 1 to 435."""

import csv
from importlib.resources import files

import numpy as np

from cegn_dash.model.arrays import Array, Ints

GREY = "grey"
_HEX = {
    row["name"]: row["hex"]
    for row in csv.DictReader((files(__package__) / "colors.csv").read_text("utf-8").splitlines())
}
_NAMES = list(_HEX)


def color_name(label: int) -> str:
    """Return a module's colour. Past the table, names repeat as turquoise.1 and so on."""
    if label == 0:
        return GREY
    lap, position = divmod(label - 1, len(_NAMES))
    return f"{_NAMES[position]}.{lap}" if lap else _NAMES[position]


def color_names(labels: Ints) -> Array:
    """Return the colour of each of many labels."""
    return np.array([color_name(k) for k in range(labels.max(initial=0) + 1)], object)[labels]


def titled(color: str, name: str) -> str:
    """Return a module's name with its colour in brackets, or its colour if it has no name."""
    return f"{name} ({color})" if name else color


def color_hex(name: str) -> str:
    """Return the RGB value that R gives a module colour, and grey's for any other name."""
    return _HEX.get(name.partition(".")[0], "#BEBEBE")
