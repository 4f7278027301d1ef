"""The Quality screen: how the values were prepared, and how the samples relate."""

from collections import defaultdict
from functools import partial
from typing import get_args

from dash import html

from cegn_dash.figures import samples
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.parameters import Transform
from cegn_dash.model.spelling import in_words
from cegn_dash.model.study import Prepared, Study
from cegn_dash.prep.quality import OUTLIER_Z, Quality, sample_quality
from cegn_dash.tables.preparation import left_out
from cegn_dash.web.components.catalogued import figure_card, table_link
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.parts import (
    Node,
    alert,
    button,
    card,
    columns,
    heading,
    hint,
    link_button,
    notice_list,
    picker,
    row,
    stats,
    tabs,
)
from cegn_dash.web.context import ScreenContext


def render(context: ScreenContext) -> list[Node]:
    """Show how the values were prepared and how the samples relate, and offer to exclude some."""
    study = context.reader.study()
    top = heading(
        "Quality",
        "Which samples and genes go in?",
        link_button("Next: Network", context.link("network"), main=True),
    )
    try:
        prepared = context.prepared
    except InputError as error:
        return [
            top,
            card("Preparation", alert(str(error), level="error"), _options(context, study)),
        ]

    name = context.choice("set", list(prepared.sets))
    quality = sample_quality(context.prepared)[name]
    varied = [column for column in quality.sheet.columns if quality.sheet[column].nunique() > 1]
    bands, colours = tuple(context.several("bands", varied)), context.several("colour", varied)
    colour = next(iter([*colours, *(quality.driver or ())[:1]]), None)
    counts = {"Genes": f"{len(prepared.genes):,}"} | {
        f"Samples in {key}": frame.shape[1] for key, frame in prepared.sets.items()
    }
    notices = [
        n
        for n in prepared.notices[len(study.notices) :]
        if n.level == "warning" or "dropped" not in n.code
    ]
    return [
        top,
        card(
            "Preparation",
            stats(counts),
            _options(context, study),
            *notice_list(notices),
            _dropped(context, prepared),
        ),
        card(
            f"Suggested outliers in {name}",
            _outliers(context, study, name, quality),
            tools=[tabs(context, "set", list(prepared.sets), "Set")],
        ),
        figure_card(
            context,
            partial(samples.sample_tree, set_name=name, bands=bands),
            tools=[picker(context, "bands", varied, "Bands", many=True) if varied else None],
            about="Point at a band for its value.",
        ),
        columns(
            figure_card(
                context,
                partial(samples.principal_components, set_name=name, color_by=colour),
                hint(in_words(str(quality.describe_driver(name)))),
                tools=[
                    picker(context, "colour", varied, colour or "Colour by") if varied else None
                ],
            ),
            figure_card(context, partial(samples.sample_connectivity, set_name=name)),
        ),
        figure_card(context, partial(samples.distributions, set_name=name)),
    ]


def _options(context: ScreenContext, study: Study) -> Node:
    chosen = context.record.setup.parameters.preparation
    everyone = {text: text for text in chosen.exclude_sample}
    for sample, sets in _sets_by_sample(study).items():
        everyone[sample] = f"{sample} in all sets" if len(sets) > 1 else sample
        everyone |= {f"{name}={sample}": f"{sample} in {name}" for name in sets if len(sets) > 1}
    sheet = dict.fromkeys(
        [*chosen.remove, *chosen.protect, *(c for s in study.sheets.values() for c in s.columns)]
    )
    return form(
        _transform(context, chosen.transform),
        option(context, "min_expression"),
        option(context, "zeros"),
        option(context, "contaminants"),
        option(context, "top_genes"),
        option(context, "exclude_sample", choices=everyone, placeholder="Add a sample"),
        option(context, "remove", choices=sheet, placeholder="Add a column") if sheet else None,
        option(context, "protect", choices=sheet, placeholder="Add a column") if sheet else None,
    )


def _transform(context: ScreenContext, chosen: Transform | dict[str, Transform]) -> Node:
    """Return the choice of a transform. It replaces any that single sets have."""
    select = partial(option, context, "transform", choices=get_args(Transform))
    if isinstance(chosen, dict):
        each = ", ".join(f"{transform} in {name}" for name, transform in chosen.items())
        return select(value=None, placeholder=each)
    return select(value=chosen)


def _sets_by_sample(study: Study) -> dict[str, list[str]]:
    """Return the sets that have each id, as the tissues of one animal can."""
    sets = defaultdict(list)
    for name, found in study.sets.items():
        for sample in found.ids:
            sets[sample].append(name)
    return sets


def _exclusions(name: str, sample: str, sets: list[str]) -> list[Node]:
    offers = [("Exclude", sample, sample)]
    if len(sets) > 1:
        offers = [
            ("Exclude", f"{name}={sample}", f"{sample} from {name}"),
            ("From all sets", sample, f"{sample} from all sets"),
        ]
    return [
        button(label, "exclude", key, size="compact-xs", **{"aria-label": f"Exclude {whom}"})
        for label, key, whom in offers
    ]


def _outliers(context: ScreenContext, study: Study, name: str, quality: Quality) -> Node:
    if not quality.outliers:
        return hint(f"No sample's standardised connectivity is below {OUTLIER_Z}.")
    sets = _sets_by_sample(study)
    entries = [
        html.Li(
            [
                html.Strong(sample),
                f"Z = {quality.connectivity[sample]:.1f}",
                *_exclusions(name, sample, sets[sample]) * context.editable,
            ]
        )
        for sample in quality.outliers[:12]
    ]
    about = hint(
        "Worst first. They stay in unless you exclude them, and you can bring them back above."
    )
    return html.Div([about, html.Ul(entries, className="chips")])


def _dropped(context: ScreenContext, prepared: Prepared) -> Node:
    if not prepared.dropped:
        return hint("No gene or sample was left out.")
    head = html.Tr([html.Th(title) for title in ("Left out", "Set", "Reason", "Which")])
    lines = [
        (f"{len(d.ids):,} {d.kind}{'s' * (len(d.ids) > 1)}", d.set, d.reason, listing(d.ids, 3))
        for d in prepared.dropped
    ]
    body = [html.Tr([html.Td(cell) for cell in line]) for line in lines]
    table = html.Table([html.Thead(head), html.Tbody(body)], className="plain")
    return html.Div([table, row(table_link(context, "All that was left out", left_out))])
