"""The input files that the arguments of a library call or a command name."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cegn_dash.io.files import fingerprint
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import resolve
from cegn_dash.model.input_files import InputFile, InputFiles, Role, Source
from cegn_dash.model.reading import Assembly, MatrixReading, SheetReading
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.pipeline.motifs import HALF_GIVEN


def study_files(sets: Any, samples: Any, gene_map: Any, options: Mapping[str, Any]) -> InputFiles:
    """Return a study's files. A reading option has one value, or one for each file by name."""
    assembly = Assembly.pick(options)
    named = sets if isinstance(sets, Mapping) else {"all": sets}
    matrices = [_file(data, "matrix", f"The matrix '{name}'", name) for name, data in named.items()]
    sheets = [
        _file(data, "sheet", f"Sample sheet {k}") for k, data in enumerate(_listed(samples), 1)
    ]
    files = (
        *_with_reading(matrices, [file.set_name for file in matrices], MatrixReading, options),
        *_with_reading(sheets, [file.source.name for file in sheets], SheetReading, options),
        *(_file(data, "gene_map", "The gene map") for data in _listed(gene_map)),
    )
    return InputFiles(tuple(map(_extracted, files)), assembly)


def reference_files(gene_sets: Any, assignments: Mapping[str, Any]) -> list[InputFile]:
    """Return the files that modules are compared with."""
    collections = enumerate(_listed(gene_sets), 1)
    return [_file(data, "gene_sets", f"gene sets {k}") for k, data in collections] + [
        _extracted(_file(data, "assignment", f"The assignment '{name}'", name))
        for name, data in assignments.items()
    ]


def motif_files(sequences: Any, motifs: Any) -> list[InputFile]:
    """Return the files of sequences and of motifs, which come together or not at all."""
    given: dict[Role, list[Any]] = {"sequences": _listed(sequences), "motifs": _listed(motifs)}
    if any(given.values()) and not all(given.values()):
        raise InputError(str(HALF_GIVEN))
    files = [_file(data, role, role) for role, listed in given.items() for data in listed]
    if wrong := [file.role for file in files if file.sha256 is None]:
        raise InputError(f"Give the {wrong[0]} as the path of a file, or a list of paths.")
    return files


def _file(data: Any, role: Role, label: str, set_name: object = "") -> InputFile:
    """Hash a file and copy a table, so that a saved result cannot hold later changes to them."""
    source = Source.of(data, label)
    if isinstance(source.data, Path):
        content = fingerprint(source)
        return InputFile(
            source._replace(data=source.data.resolve()), role, str(set_name), {}, content
        )
    if isinstance(data, pd.DataFrame):
        source = source._replace(data=data.copy())
    return InputFile(source, role, str(set_name))


def _extracted(file: InputFile) -> InputFile:
    """Replace an AnnData object by the table that is read from it, which may be far smaller."""
    if not hasattr(file.source.data, "obs_names"):
        return file
    table = Reader(InputFiles()).table(file)
    return replace(file, source=file.source._replace(data=table))


def _with_reading(
    files: list[InputFile],
    names: list[str],
    group: type[MatrixReading | SheetReading],
    options: Mapping[str, Any],
) -> list[InputFile]:
    own: dict[str, dict[str, Any]] = {name: {} for name in names}
    for option in options.keys() & group.model_fields.keys() if files else ():
        value = options[option]
        for name, item in (
            value if isinstance(value, Mapping) else dict.fromkeys(names, value)
        ).items():
            own[resolve(name, own, option, "one of the inputs")][option] = item
    return [
        replace(file, reading=group.pick(own[name]).model_dump(mode="json", exclude_defaults=True))
        for file, name in zip(files, names, strict=True)
    ]


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]
