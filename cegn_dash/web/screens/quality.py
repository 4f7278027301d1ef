"""Quality: which samples and genes go in?"""

from dash import html

from cegn_dash.figures import samples
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.study import Prepared, Study
from cegn_dash.prep.quality import OUTLIER_Z, Quality
from cegn_dash.prep.traits import classify
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.parts import (
    Node,
    alert,
    button,
    card,
    chart_card,
    columns,
    download_link,
    heading,
    hint,
    in_words,
    link_button,
    notice_list,
    picker,
    row,
    stats,
    tabs,
)
from cegn_dash.web.context import ScreenContext

_BANDS = 8


def render(context: ScreenContext) -> list[Node]:
    """Show how the values were prepared and how the samples relate, and offer to exclude some."""
    study = context.desk.study()
    top = heading(
        "Quality",
        "Which samples and genes go in?",
        link_button("Next: Network", context.link("network"), main=True),
    )
    try:
        prepared = context.desk.prepared()
    except InputError as error:
        return [
            top,
            card("Preparation", alert(str(error), level="error"), _options(context, study)),
        ]

    name = context.choice("set", list(prepared.sets))
    quality = context.desk.quality()[name]
    varied = [column for column in quality.sheet.columns if quality.sheet[column].nunique() > 1]
    tested = [c.name for c in classify(quality.sheet, {}) if c.type != "ignore"]
    driver = [quality.driver[0]] if quality.driver else []
    bands = context.several("bands", varied) or list(dict.fromkeys(driver + tested))[:_BANDS]
    colour = next(iter(context.several("colour", varied) + driver), None)
    as_read = study.matrices[study.sets[name].matrix][quality.values.columns]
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
            _outliers(context, quality),
            tools=[tabs(context, "set", list(prepared.sets), "Set")],
        ),
        chart_card(
            context,
            samples.sample_tree(quality, bands),
            tools=[picker(context, "bands", varied, "Bands", many=True) if varied else None],
            about="Numbers run from blue (low) to red (high). Point at a band for its value.",
        ),
        columns(
            chart_card(
                context,
                samples.components(quality, colour),
                hint(in_words(str(quality.describe_driver(name)))),
                tools=[
                    picker(context, "colour", varied, colour or "Colour by") if varied else None
                ],
            ),
            chart_card(context, samples.connectivity(quality)),
        ),
        chart_card(
            context,
            samples.distributions(as_read, quality.values),
            about="Boxes span the quartiles, and whiskers the 5th to the 95th percentile.",
        ),
    ]


def _options(context: ScreenContext, study: Study) -> Node:
    chosen = context.record.setup.parameters.preparation
    everyone = dict.fromkeys(
        [*chosen.exclude_sample, *(s for found in study.sets.values() for s in found.ids)]
    )
    sheet = dict.fromkeys(
        [*chosen.remove, *chosen.protect, *(c for s in study.sheets.values() for c in s.columns)]
    )
    return form(
        option(context, "transform"),
        option(context, "top_genes"),
        option(context, "exclude_sample", choices=everyone, placeholder="Add a sample"),
        option(context, "remove", choices=sheet, placeholder="Add a column") if sheet else None,
        option(context, "protect", choices=sheet, placeholder="Add a column") if sheet else None,
    )


def _outliers(context: ScreenContext, quality: Quality) -> Node:
    if not quality.outliers:
        return hint(f"No sample's standardised connectivity is below {OUTLIER_Z}.")
    entries = [
        html.Li(
            [
                html.Strong(sample),
                f"Z = {quality.connectivity[sample]:.1f}",
                button(
                    "Exclude",
                    "exclude",
                    sample,
                    size="compact-xs",
                    **{"aria-label": f"Exclude {sample}"},
                )
                if context.editable
                else None,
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
    return html.Div(
        [table, row(download_link("All that was left out", context.download("left-out.csv")))]
    )
