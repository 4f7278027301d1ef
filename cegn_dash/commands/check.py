"""`cegn check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from cegn_dash.commands.options import by_file, given, options_for, plain_errors, said
from cegn_dash.commands.run import PATH
from cegn_dash.model.errors import InputError
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Design, Preparation, Traits
from cegn_dash.model.reading import READING_FIELDS


@click.command()
@click.argument("file", type=PATH)
@click.option("--samples", type=PATH, multiple=True, help="A sample sheet to match against it.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--write", type=PATH, help="Save the matrix as read: ids first, genes in rows.")
@options_for({name: field for name, field in READING_FIELDS.items() if name != "split_by"})
def check(
    file: Path, samples: tuple[Path, ...], as_json: bool, write: Path | None, **typed: Any
) -> None:
    """Show how an expression matrix is read."""
    import pandas as pd

    from cegn_dash.io.csv_writer import write_csv
    from cegn_dash.pipeline.arguments import study_files
    from cegn_dash.pipeline.inputs import Reader
    from cegn_dash.prep.assemble import assemble
    from cegn_dash.prep.missing import missing_values
    from cegn_dash.prep.prepare import prepare
    from cegn_dash.prep.quality import outlier_notices, sample_quality
    from cegn_dash.prep.scale import recognise
    from cegn_dash.results.design_notices import design_notices
    from cegn_dash.results.sample_design import SampleDesign

    with plain_errors():
        if write and write.resolve() in {path.resolve() for path in (file, *samples)}:
            raise InputError(f"--write would replace the input {write}. Name another file.")
        reader = Reader(study_files(file, samples, None, by_file(given(typed), [])))
        sheets = reader.sheets()
        matrix = reader.matrix(reader.files.files[0], sheets)
        study = assemble({"all": matrix}, sheets, None, reader.files.assembly)
        values = study.matrices["all"]
        if write:
            write_csv(values.reset_index(allow_duplicates=True), write)

        try:
            prepared = prepare(study, Preparation(), Traits())
            quality = sample_quality(prepared)
            outliers = quality["all"].outliers
            notices = [*prepared.notices, *outlier_notices(quality)]
        except InputError as error:
            outliers = []
            notices = [*study.notices, Notice("no-network", str(error), level="warning")]
        sheet = pd.concat(study.sheets, names=["set", "sample"])
        design = SampleDesign(sheet, None, ("all",), ("all",), Design(), {}, ())
        columns = design.columns
        notices += design_notices(design)
        gaps = missing_values(sheet, columns).query("missing > 0")

    findings = {
        "genes": len(values),
        "samples": values.shape[1],
        "genes_in": matrix.genes_in,
        "id_column": matrix.id_column,
        "annotation_columns": list(matrix.annotation),
        "sample_columns": list(values),
        "missing_values": int(values.isna().to_numpy().sum()),
        "scale": recognise(values.to_numpy()),
        "outliers": outliers,
        "traits": {column.name: column.type for column in columns},
        "missing_in_traits": dict(zip(gaps["trait"], gaps["marks"], strict=True)),
    }
    if as_json:
        click.echo(json.dumps(findings | {"notices": list(map(asdict, notices))}, indent=2))
        return
    for name, value in findings.items():
        click.echo(f"{name.replace('_', ' ').capitalize() + ':':20}{_brief(value)}")
    for notice in notices:
        click.echo(said(notice))


def _brief(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({kind})" for name, kind in value.items()) or "none"
    if isinstance(value, list):
        return (", ".join(value[:10]) + ", ..." * (len(value) > 10)) or "none"
    return str(value)
