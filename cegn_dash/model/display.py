"""The summaries that studies and results show in a notebook."""

from collections.abc import Iterable
from html import escape

import pandas as pd

from cegn_dash.model.notices import Notice

_MOST_ROWS = 30


def html_summary(heading: str, table: pd.DataFrame, notices: Iterable[Notice]) -> str:
    """Return a heading, a table and any warnings as HTML, with users' text escaped."""
    warnings = [f"<li>{escape(str(n))}</li>" for n in notices if n.level == "warning"]
    body = table.to_html(index=False, border=0, max_rows=_MOST_ROWS) if len(table) else ""
    listed = f"<ul>{''.join(warnings)}</ul>" if warnings else ""
    return f"<div><p><strong>{escape(heading)}</strong></p>{body}{listed}</div>"
