"""From files to the gene sets and assignments that modules are compared with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from cegn_dash.io.assignment import as_assignment
from cegn_dash.io.files import Source
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.ids import distinct
from cegn_dash.model.reading import SheetReading
from cegn_dash.pipeline.inputs import read_sheet


def read_collections(sources: Sequence[Source]) -> tuple[Collection, ...]:
    """Read gene sets, each collection under a name of its own."""
    found = [read_collection(source) for source in sources]
    names = distinct(collection.name for collection in found)
    return tuple(
        replace(collection, name=name) for collection, name in zip(found, names, strict=True)
    )


def read_assignments(
    sources: Mapping[str, Source], genes: "pd.Index[str]"
) -> "dict[str, pd.Series[str]]":
    """Read assignments, and match them with the network's genes."""
    return {
        name: as_assignment(read_sheet(source, SheetReading()), genes)
        for name, source in sources.items()
    }
