"""The report: one HTML file that opens offline."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cegn_dash.export.charts import LEGENDS, left_out, sections
from cegn_dash.export.config import input_files
from cegn_dash.export.images import page_width
from cegn_dash.export.methods_text import methods_paragraph, powers_text, references
from cegn_dash.export.module_table import module_table
from cegn_dash.export.templating import render
from cegn_dash.figures.theme import figure
from cegn_dash.model.options import spell_options
from cegn_dash.model.parameters import FIELDS
from cegn_dash.model.reading import READING_FIELDS
from cegn_dash.modules.colors import color_hex
from cegn_dash.results.result import Result
from cegn_dash.stats.stability import RULE

TOP_ROWS = 25
_FIELDS = FIELDS | READING_FIELDS
_TRUST = "verdict h_index h_index_jaccard random_h_index size_p z_summary preservation_fdr".split()
_HEADINGS = {
    "color": "Module",
    "other": "Other module",
    "meta_module": "Meta-module",
    "h_index": "H-index",
    "h_index_jaccard": "H-index, Jaccard",
    "random_h_index": "H-index, random sets",
    "z_summary": "Zsummary",
}


def html_report(
    result: Result,
    title: str = "Consensus eigengene networks",
    notes: Mapping[str, tuple[str, str]] | None = None,
) -> str:
    """Return the inputs, settings, notices, every figure and the main tables as one page.

    `notes` holds a user's name and remarks for modules, by colour.
    """
    from plotly.offline import get_plotlyjs

    charts, paragraph = sections(result), methods_paragraph(result)
    tables = _tables(result, notes or {})
    return render(
        "report.html",
        title=title,
        result=result,
        files=input_files(result),
        paragraph=paragraph,
        references=references(paragraph),
        notices=_notices(result),
        settings=_settings(result),
        tables={name: table.map(_cell) for name, table in tables.items() if not table.empty},
        heading_of=_heading,
        rule=RULE,
        sections=charts,
        legends=LEGENDS,
        not_drawn=left_out(result),
        figures={
            chart.name: figure(chart, "print") for found in charts.values() for chart in found
        },
        page_width=page_width,
        color_hex=color_hex,
        plotly=get_plotlyjs(),
    )


def _notices(result: Result) -> list[tuple[str, str]]:
    def title(option: str) -> str:
        return f"“{_FIELDS[option].title}”"

    notices = (*result.notices, *result.enrichment.notices)
    return [(notice.level, spell_options(str(notice), _FIELDS, title)) for notice in notices]


def _settings(result: Result) -> list[tuple[str, str]]:
    options = result.inputs | result.parameters.options()
    if options["power"] == "auto" and not options["hard_threshold"]:
        options["power"] = f"auto, which gave {powers_text(result)}"
    return [
        (str(field.title), _setting(options[name]))
        for name, field in _FIELDS.items()
        if options.get(name) not in (None, [], {}, ())
    ]


def _setting(value: Any) -> str:
    """Unlike a table's numbers, a setting keeps all its digits."""
    if isinstance(value, dict):
        return ", ".join(f"{key} = {_setting(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_setting, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _tables(result: Result, notes: Mapping[str, tuple[str, str]]) -> dict[str, pd.DataFrame]:
    modules = module_table(result)
    meaning = [name for name in modules.columns if name.startswith("top_")]
    trust = [name for name in _TRUST if name in modules]
    named = [(color, *note) for color, note in notes.items()]
    closest = result.traits.dropna().sort_values("p", kind="stable")
    return {
        "Modules": modules.drop(columns=meaning + trust),
        "Names and notes": pd.DataFrame(named, columns=["color", "name", "notes"]),
        "What the modules follow and hold": modules[["color", *meaning]],
        "How far the modules can be trusted": modules[["color", *trust] if trust else []],
        "Preservation of the eigengene networks": result.networks.density,
        "Pairs of modules that differ most": result.networks.differences.head(TOP_ROWS),
        "The closest modules and traits": closest.head(TOP_ROWS),
        "The top terms of each module": _top_terms(result),
    }


def _top_terms(result: Result) -> pd.DataFrame:
    if not result.collections:
        return pd.DataFrame()
    terms = result.enrichment.modules
    sure = terms[terms["fdr"] < 0.05].sort_values("p", kind="stable")
    best = sure.groupby("color").head(3).sort_index()
    return best[["color", "term", "overlap", "term_size", "odds_ratio", "p", "fdr"]]


def _heading(column: str) -> str:
    """What follows a colon is the name of a set, which stays as it is."""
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
