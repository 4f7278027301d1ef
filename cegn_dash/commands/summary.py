"""The lines on each module that `cegn run` prints."""

from cegn_dash.model.errors import counted
from cegn_dash.model.thresholds import MODULES_SHOWN
from cegn_dash.results.result import Result
from cegn_dash.tables.module_table import hub_names, suggestions

HUBS = 3


def module_lines(result: Result) -> list[str]:
    """Return a line such as 'blue, T cells?: SLAMF6, LCK, CD247' for the largest modules."""
    suggested = suggestions(result)
    names = suggested | result.names
    lines = [
        f"{', '.join(filter(None, [color, names.get(color)]))}: {', '.join(hubs[:HUBS])}"
        for color, hubs in zip(result.colors[:MODULES_SHOWN], hub_names(result), strict=False)
    ]
    if more := len(result.colors) - len(lines):
        lines.append(f"module_table.csv has {counted(more, 'more module')}.")
    if suggested:
        lines.append("A name with a question mark is suggested by the module's enriched terms.")
    return lines
