"""The card that shows which of each trait's values were read as missing."""

from cegn_dash.model.errors import counted
from cegn_dash.results.sample_design import SampleDesign
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import Node, card

_COLUMNS = {
    "trait": Column("Trait"),
    "type": Column("Type"),
    "known": Column("Known", "count"),
    "missing": Column("Missing", "count"),
    "marks": Column("Read as missing", "wide"),
}


def missing_card(design: SampleDesign, *more: Node, tools: tuple[Node, ...] = ()) -> Node:
    """List the columns of the sheet that lack a value, with their marks."""
    every = design.missing
    if every.empty:
        return None
    gappy = every[every["missing"] > 0]
    about = f"Values are missing in {len(gappy) or 'none'} of {counted(len(every), 'column')}."
    table = grid("missing_values", gappy, _COLUMNS, height=290) if len(gappy) else None
    return card("Missing values of traits", table, *more, tools=tools, about=about)
