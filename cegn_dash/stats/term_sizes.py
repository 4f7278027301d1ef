"""The sizes of the terms that are tested."""

from typing import Literal, NamedTuple

import numpy as np

from cegn_dash.model.gene_sets import Collection
from cegn_dash.stats.cell_types import holds_cell_types

FEWEST_GENES = 3
"""The smallest term of a small collection."""
MANY_TERMS = 200
"""A collection with more terms is large."""
SMALLEST, LARGEST, LARGEST_SHARE = 10, (50, 500), 0.1
"""The terms of a large collection. The largest is a share of its background, within bounds."""


class TermSizes(NamedTuple):
    """The options `min_term_size` and `max_term_size`."""

    smallest: int | Literal["auto"] = "auto"
    largest: int | Literal["auto", "all"] = "auto"

    def limits(self, collection: Collection, background: int) -> tuple[int, int | None]:
        """Return the fewest and the most analysed genes of a term that is tested.

        A single list is always tested. A large term of an ontology is vague, but a large signature
        of a cell type is not.
        """
        if len(collection.terms) == 1 and not collection.column:
            return 1, None
        large = bool(collection.column) or len(collection.terms) > MANY_TERMS
        smallest = SMALLEST if large else FEWEST_GENES
        if self.smallest != "auto":
            smallest = self.smallest
        if isinstance(self.largest, int):
            return smallest, self.largest
        if self.largest == "all" or not large or holds_cell_types(collection):
            return smallest, None
        largest = int(np.clip(LARGEST_SHARE * background, *LARGEST))
        return smallest, largest if largest > smallest else None
