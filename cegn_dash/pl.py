"""Figures, one a function, with the choices that the dashboard's screens have.

Each returns a Plotly figure, which a notebook draws. One that a result cannot have raises
`InputError`, with what to do about it.
"""

import inspect
from collections.abc import Callable
from typing import Any

from plotly.graph_objects import Figure

from cegn_dash.catalogue import figures as catalogue
from cegn_dash.catalogue.subjects import SUBJECTS
from cegn_dash.charts.theme import for_notebook
from cegn_dash.model.signatures import described, keywords


def _public(entry: catalogue.Figure) -> Callable[..., Figure]:
    """Return a figure's function as users call it."""
    own = inspect.signature(entry.make)

    def draw(*positional: Any, **named: Any) -> Figure:
        return for_notebook(entry.called(positional, named))

    fields = entry.choices.model_fields
    arguments = [*(f"    {name}: {SUBJECTS[name]}" for name in entry.subjects), described(fields)]
    example = f"Example:\n    >>> figure = cegn.pl.{entry.name}({entry.example})"
    listed = "\n".join(["Args:", *filter(None, arguments)])
    draw.__doc__ = "\n\n".join([inspect.getdoc(entry.make) or "", listed, example])
    draw.__name__ = draw.__qualname__ = entry.name
    parameters = [*(own.parameters[name] for name in entry.subjects), *keywords(fields)]
    vars(draw)["__signature__"] = inspect.Signature(parameters, return_annotation=Figure)
    return draw


globals().update({name: _public(entry) for name, entry in catalogue.figures().items()})
__all__ = list(catalogue.figures())
