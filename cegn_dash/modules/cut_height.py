"""The height at which a tree is cut."""

from cegn_dash.model.arrays import Floats
from cegn_dash.model.parameters import Cut
from cegn_dash.modules.hybrid_cut import automatic_height


def cut_height(tree: Floats, options: Cut) -> float:
    """Return the height that the options give, or that "auto" means for this tree."""
    if options.cut_height != "auto":
        return options.cut_height
    return 0.99 * float(tree[-1, 2]) if options.cut == "tree" else automatic_height(tree)
