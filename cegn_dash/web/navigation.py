"""The screens of a project, in the order of the side bar."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from cegn_dash.model.errors import InputError
from cegn_dash.web.components.parts import Node, empty, heading, link_button
from cegn_dash.web.components.status import resampling_elsewhere, stale_banner
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens import (
    analyses,
    data,
    eigengene_networks,
    export,
    history,
    module_detail,
    network_settings,
    quality,
    stability,
    traits,
    tree_cutting,
)


class Screen(NamedTuple):
    """A screen's title, its view, and what it cannot do without."""

    title: str
    render: Callable[[ScreenContext], list[Node]]
    needs: Literal["nothing", "data", "result"]
    listed: bool = True
    """Whether the side bar has it."""


SCREENS = {
    "data": Screen("Data", data.render, "nothing"),
    "quality": Screen("Quality", quality.render, "data"),
    "network": Screen("Network", network_settings.render, "data"),
    "modules": Screen("Modules", tree_cutting.render, "result"),
    "networks": Screen("Eigengene networks", eigengene_networks.render, "result"),
    "traits": Screen("Traits", traits.render, "result"),
    "module": Screen("Module", module_detail.render, "result"),
    "stability": Screen("Stability", stability.render, "result"),
    "analyses": Screen("Analyses", analyses.render, "result"),
    "export": Screen("Export", export.render, "result"),
    "history": Screen("History", history.render, "nothing", listed=False),
}


def render(context: ScreenContext) -> list[Node]:
    """Draw a screen, or say what must happen first."""
    if context.screen not in SCREENS:
        return [empty("There is no such screen", "Choose one in the side bar.")]
    screen = SCREENS[context.screen]
    if screen.needs == "result" and context.record.current is None:
        if context.job and context.job.active and context.job.kind == "run":
            waiting = empty(
                "The analysis is running",
                "The results will appear here. You may close this tab meanwhile.",
            )
        elif not context.editable:
            waiting = empty("Nothing has been run yet", "The results will appear here.")
        else:
            start = "network" if context.record.setup.with_role("matrix") else "data"
            waiting = empty(
                "Nothing has been run yet",
                "Add your data, then press Run on the Network screen.",
                link_button(f"Go to {SCREENS[start].title}", context.link(start), main=True),
            )
        return [heading(screen.title, ""), waiting]
    try:
        return [
            stale_banner(context) if screen.needs == "result" else None,
            resampling_elsewhere(context) if screen.needs == "result" else None,
            *screen.render(context),
        ]
    except InputError as error:
        if context.visitor_cut:
            links = [link_button("Back to the saved cut", context.without_visitor_cut())]
        else:
            others = [name for name in ("data", "quality") if name != context.screen]
            links = [link_button(SCREENS[name].title, context.link(name)) for name in others]
        return [heading(screen.title, ""), empty("This cannot be shown", str(error), *links)]
