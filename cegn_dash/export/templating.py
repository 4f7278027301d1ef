"""The rendering of the templates beside this file."""

from functools import cache
from typing import TYPE_CHECKING, Any

from cegn_dash import __version__
from cegn_dash.model.errors import counted

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: Any) -> str:
    """Return a template's text. In an HTML template, the values are escaped."""
    return _environment().get_template(template).render(version=__version__, **values)


def series(words: Any) -> str:
    """Write 'a, b and c'."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else str(last)


@cache
def _environment() -> "Environment":
    import jinja2  # A run without text to write need not wait for it.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cegn_dash.export"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"counted": counted, "series": series, "number": "{:,g}".format}
    return environment
