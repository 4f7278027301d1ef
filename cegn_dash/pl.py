"""Figures, one a function, with the choices that the dashboard's screens have.

Each returns a Plotly figure, which a notebook draws. One that a result cannot have raises
`InputError`, with what to do about it.
"""

import inspect
from collections.abc import Callable
from typing import Any

from plotly.graph_objects import Figure

from cegn_dash.catalogue import figures as catalogue
from cegn_dash.charts.theme import for_notebook
from cegn_dash.model.errors import InputError
from cegn_dash.model.signatures import described, keywords

_SUBJECTS = {
    "result": "An analysis.",
    "data": "An analysis, or what `prepare` returns.",
    "study": "The study that it was read as.",
    "scan": "What `scan_powers` returns, or an analysis that chose β itself.",
    "first": "An analysis.",
    "second": "Another analysis of the same genes.",
}


def _public(entry: catalogue.Figure) -> Callable[..., Figure]:
    """Return a figure's function as users call it."""
    own = inspect.signature(entry.make)
    subjects = own.replace(parameters=[own.parameters[name] for name in entry.subjects])

    def draw(*positional: Any, **named: Any) -> Figure:
        given = {name: named.pop(name) for name in entry.subjects if name in named}
        bound = subjects.bind(*positional, **given).arguments
        for name, value in bound.items():
            if not isinstance(value, own.parameters[name].annotation):
                wanted = _SUBJECTS[name][0].lower() + _SUBJECTS[name][1:]
                raise InputError(f"`{name}` is a {type(value).__name__}. Give {wanted}")
        return for_notebook(entry.make(**bound, **entry.checked(named)))

    fields = entry.choices.model_fields
    arguments = [*(f"    {name}: {_SUBJECTS[name]}" for name in entry.subjects), described(fields)]
    example = f"Example:\n    >>> figure = cegn.pl.{entry.name}({entry.example})"
    listed = "\n".join(["Args:", *filter(None, arguments)])
    draw.__doc__ = "\n\n".join([inspect.getdoc(entry.make) or "", listed, example])
    draw.__name__ = draw.__qualname__ = entry.name
    parameters = [*subjects.parameters.values(), *keywords(fields)]
    vars(draw)["__signature__"] = inspect.Signature(parameters, return_annotation=Figure)
    return draw


globals().update({name: _public(entry) for name, entry in catalogue.figures().items()})
__all__ = list(catalogue.figures())
