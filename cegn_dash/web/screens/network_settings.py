"""The Network screen: the power scan, the network's settings, and Run."""

from functools import partial
from typing import Any

from cegn_dash.figures.calibration import calibration
from cegn_dash.figures.power_scan import power_scan
from cegn_dash.model.errors import counted
from cegn_dash.model.progress import duration
from cegn_dash.pipeline.plan import Scan
from cegn_dash.pipeline.resources import needs
from cegn_dash.prep.quality import sample_quality
from cegn_dash.web import ids
from cegn_dash.web.components.catalogued import figure_card
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.inputs import Field
from cegn_dash.web.components.parts import (
    Node,
    alert,
    button,
    card,
    empty,
    folded,
    heading,
    link_button,
    notice_list,
)
from cegn_dash.web.context import ScreenContext

_ADVANCED_CUT = ("cut", "deep_split", "min_module_size", "pam", "prune")


def render(context: ScreenContext) -> list[Node]:
    """Show the scan and the options, and offer to run."""
    prepared, parameters = context.prepared, context.record.setup.parameters
    names, genes = list(prepared.sets), len(prepared.genes)
    scan = context.scan
    need = needs(genes, len(names), ranked=parameters.consensus.calibration == "full")
    cost = (
        f"{counted(genes, 'gene')} in {counted(len(names), 'set')}: "
        f"expect roughly {duration(need.seconds)}, {need.memory / 2**30:.1f} GB of memory "
        f"and {max(need.disk / 2**30, 0.1):.1f} GB of disk."
    )
    return [
        heading("Network", "Which power β?", *_buttons(context)),
        card("Settings", *_options(context, names, scan), about=cost),
        _scan(context, scan),
        figure_card(context, calibration, optional=True) if context.record.up_to_date else None,
    ]


def _buttons(context: ScreenContext) -> list[Node]:
    record = context.record
    running = context.job is not None and context.job.active and context.job.kind == "run"
    onward = link_button("Next: Modules", context.link("modules"), main=True)
    if record.current and not context.editable:
        return [onward]
    if record.up_to_date:
        return [button("Rebuild", "start", "rebuild", disabled=running), onward]
    return [
        button("Run", "start", "run", variant="filled", disabled=running or not context.editable)
    ]


def _options(context: ScreenContext, names: list[str], scan: Scan | None) -> list[Node]:
    power = context.record.setup.parameters.network.power
    if isinstance(power, dict):
        beta = option(context, "power", value="", placeholder="one for each set")
    else:
        automatic = f"auto ({scan.power})" if scan else "auto"
        beta = option(context, "power", value=power, placeholder=automatic)
    heights = option(context, "cut_height"), option(context, "merge_cut_height")
    return [
        form(option(context, "network_type"), beta, *heights),
        folded(
            "Other kinds of modules: exclusive, generalised, PLS, k-means",
            *_methods(context, names),
        ),
        folded("Advanced options", *_advanced(context, names)),
    ]


def _advanced(context: ScreenContext, names: list[str]) -> list[Node]:
    chosen = context.record.setup.parameters
    threshold, power = chosen.network.hard_threshold or "", chosen.network.power
    controls = [
        option(context, "correlation", explain=True),
        option(context, "hard_threshold", explain=True, placeholder="none", value=threshold),
    ]
    per_set = []
    if len(names) > 1:
        references = _with_chosen(names, chosen.consensus.reference_set)
        controls += [
            option(context, "calibration", explain=True),
            option(
                context, "reference_set", choices=references, placeholder=names[0], explain=True
            ),
            option(context, "consensus_quantile", explain=True),
        ]
        for name in names:
            own = power.get(name, "") if isinstance(power, dict) else ""
            label = f"β for {name}"
            per_set.append(
                option(context, "power", key=name, label=label, value=own, placeholder="as above")
            )
    controls += [option(context, name, explain=True) for name in _ADVANCED_CUT]
    return [form(*controls), form(*per_set)]


def _methods(context: ScreenContext, names: list[str]) -> list[Node]:
    """Offer the other kinds of modules. One that no longer applies stays until it is undone."""
    chosen = context.record.setup.parameters
    method, settings = chosen.method, chosen.alongside.set_settings
    several, generalised = len(names) > 1, method.consensus != "overlap"
    controls = []
    if several or generalised or method.exclusive_to:
        sets = _with_chosen(names, *method.exclusive_to)
        controls += [
            option(context, "exclusive_to", choices=sets, explain=True),
            option(context, "consensus", explain=True),
            option(context, "set_modules", explain=True),
        ]
    if not several or method.finder != "wgcna":
        controls += [
            option(context, "finder", explain=True),
            option(context, "clusters", explain=True),
        ]
    alone = names if several and (chosen.alongside.set_modules or generalised) else []
    own = [
        _settings(context, name, settings.get(name, {})) for name in _with_chosen(alone, *settings)
    ]
    return [form(*controls, option(context, "both_signs", explain=True)), form(*own)]


def _with_chosen(names: list[str], *chosen: str | None) -> list[str]:
    return list(dict.fromkeys([*names, *filter(None, chosen)]))


def _settings(context: ScreenContext, name: str, settings: dict[str, Any]) -> Node:
    return Field(
        id=ids.option("set_settings", name),
        label=f"Settings for the own modules of {name}",
        saved=", ".join(f"{key}={value}" for key, value in settings.items()),
        placeholder="deep_split=3, power=14",
        disabled=not context.editable,
        error=None,
    )


def _scan(context: ScreenContext, scan: Scan | None) -> Node:
    if context.record.setup.parameters.network.hard_threshold is not None:
        return empty(
            "An unweighted network has no β",
            "Clear `hard_threshold` under Advanced options to use a power.",
        )
    if scan is None:
        if context.job and context.job.active:
            return empty(
                "The scan of powers is on its way", "You need not wait: Run chooses β by itself."
            )
        again = button("Scan the powers", "start", "scan", disabled=not context.editable)
        return empty(
            "The powers have not been scanned",
            "The scan shows how scale-free each β makes the network.",
            again,
        )
    power = context.record.setup.parameters.network.power
    if isinstance(power, dict):
        chosen = list(power.values())
    else:
        chosen = [scan.power if power == "auto" else power]
    poor = scan.reason.level == "warning"
    text = str(scan.reason) if poor else f"Suggested: {scan.reason}"
    suggestion = alert(text, level=scan.reason.level)
    drivers = [
        found.describe_driver(name)
        for name, found in sample_quality(context.prepared).items()
        if poor
    ]
    about = "Click a point to choose that β."
    return figure_card(
        context,
        partial(power_scan, powers=tuple(chosen)),
        suggestion,
        *notice_list(drivers),
        about=about,
    )
