"""From files and their options to a study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cegn_dash.io.files import Source, open_table
from cegn_dash.io.matrix import as_matrix
from cegn_dash.io.sheet import as_sheet
from cegn_dash.model.errors import InputError
from cegn_dash.model.reading import Assembly, MatrixReading, SheetReading
from cegn_dash.model.study import Matrix, Sheet, Study, resolve
from cegn_dash.prep.assemble import assemble, check_set_names


def read_sheet(source: Source, reading: SheetReading) -> Sheet:
    """Read a sample sheet or a gene map."""
    table = open_table(source, reading.samples_worksheet, sheet=True)
    return as_sheet(table, reading.samples_id_column)


def read_matrix(source: Source, reading: MatrixReading, sheets: Sequence[Sheet]) -> Matrix:
    """Read an expression matrix."""
    return as_matrix(open_table(source, reading.worksheet), reading, sheets)


def load_study(
    sets: Mapping[str, Source],
    samples: Sequence[Source],
    gene_map: Source | None,
    options: Mapping[str, Any],
) -> Study:
    """Read and match everything. A reading option has one value, or one for each file by name."""
    check_set_names(list(sets))
    assembly = Assembly.pick(options)
    if assembly.split_by and len(sets) > 1:
        raise InputError(f"`split_by` divides one matrix into sets, but there are {len(sets)}.")
    sheet_names = [source.name for source in samples]
    sheets = [
        read_sheet(source, SheetReading.pick(_own(options, SheetReading, source.name, sheet_names)))
        for source in samples
    ]
    matrices = {
        name: read_matrix(
            source, MatrixReading.pick(_own(options, MatrixReading, name, list(sets))), sheets
        )
        for name, source in sets.items()
    }
    mapping = read_sheet(gene_map, SheetReading()) if gene_map else None
    study = assemble(matrices, sheets, mapping, assembly)

    sources = [*sets.values(), *samples, *([gene_map] if gene_map else [])]
    if not all(isinstance(source.data, Path) for source in sources):
        return study
    inputs = {
        "set": {name: source.data.resolve() for name, source in sets.items()},
        "samples": [source.data.resolve() for source in samples],
        "gene_map": gene_map.data.resolve() if gene_map else None,
    }
    return replace(study, inputs=inputs | dict(options))


def _own(
    options: Mapping[str, Any],
    group: type[MatrixReading | SheetReading],
    name: str,
    names: list[str],
) -> dict[str, Any]:
    own = {}
    for option in options.keys() & group.model_fields.keys():
        value = options[option]
        if not isinstance(value, Mapping):
            own[option] = value
            continue
        by_name = {resolve(key, names, option, "one of the inputs"): v for key, v in value.items()}
        if name in by_name:
            own[option] = by_name[name]
    return own
