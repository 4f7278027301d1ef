"""The report: one HTML file that opens offline."""

from typing import Any

import pandas as pd

from cegn_dash.catalogue.figures import not_drawn, report_charts
from cegn_dash.catalogue.tables import report_tables
from cegn_dash.charts.theme import page_width, themed
from cegn_dash.export.methods_text import methods_paragraph, powers_text, references
from cegn_dash.export.seeds import seeds_text
from cegn_dash.export.templating import render
from cegn_dash.model.parameters import FIELDS
from cegn_dash.model.reading import READING_FIELDS
from cegn_dash.model.spelling import in_words
from cegn_dash.modules.colors import color_hex
from cegn_dash.results.result import Result
from cegn_dash.stats.stability import RULE

_HEADINGS = {
    "color": "Module",
    "module_name": "Name",
    "other": "Other module",
    "other_name": "Its name",
    "meta_module": "Meta-module",
    "h_index": "H-index, paper",
    "h_index_jaccard": "H-index, Jaccard",
    "random_h_index": "Random genes, paper",
    "random_h_index_jaccard": "Random genes, Jaccard",
    "preservation_fdr": "FDR of change between sets (small: changed)",
    "z_summary": "Zsummary",
    "low": "95% from",
    "high": "to",
    "proportional_p": "Proportional hazards, p",
}


def html_report(result: Result, title: str = "Consensus eigengene networks") -> str:
    """Return the inputs, settings, notices, every figure and the main tables as one page."""
    from plotly.offline import get_plotlyjs

    charts, paragraph = report_charts(result), methods_paragraph(result)
    return render(
        "report.html",
        title=title,
        result=result,
        files=result.files.hashes,
        paragraph=paragraph,
        references=references(paragraph),
        notices=[(notice.level, in_words(str(notice))) for notice in result.notices],
        settings=_settings(result),
        tables={name: table.map(_cell) for name, table in report_tables(result).items()},
        heading_of=_heading,
        rule=RULE,
        sections=charts,
        not_drawn=not_drawn(result),
        figures={
            chart.name: themed(chart, "print") for found in charts.values() for chart in found
        },
        page_width=page_width,
        color_hex=color_hex,
        plotly=get_plotlyjs(),
    )


def _settings(result: Result) -> list[tuple[str, str]]:
    options = result.files.options() | result.parameters.options() | {"seed": seeds_text(result)}
    if options["power"] == "auto" and not options["hard_threshold"]:
        options["power"] = f"auto, which gave {powers_text(result)}"
    return [
        (str(field.title), _setting(options[name]))
        for name, field in (FIELDS | READING_FIELDS).items()
        if options.get(name) not in (None, [], {}, ())
    ]


def _setting(value: Any) -> str:
    """Write a setting, which unlike a table's numbers keeps all its digits."""
    if isinstance(value, dict):
        return ", ".join(f"{key} = {_setting(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_setting, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _heading(column: str) -> str:
    """Write a column's heading. What follows a colon is a set's name, and stays as it is."""
    name, colon, own = column.partition(":")
    words = _HEADINGS.get(name, name.replace("_", " ").replace("fdr", "FDR"))
    if len(words.split()[0]) > 1:  # The symbols r, p, n and z keep their case.
        words = words[0].upper() + words[1:]
    return words + colon + own


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 999 else f"{value:,.0f}"
    return str(value)
