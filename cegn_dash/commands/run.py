"""`cegn run`."""

from pathlib import Path
from typing import Any
from warnings import catch_warnings

import click

from cegn_dash.commands.options import by_file, given, options_for, plain_errors, said
from cegn_dash.commands.progress import show_progress
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.notices import AnalysisWarning
from cegn_dash.model.options import EXPORT_NAMES
from cegn_dash.model.parameters import FIELDS, reject_unknown
from cegn_dash.model.reading import READING_FIELDS

PATH = click.Path(path_type=Path)


@click.command()
@click.option("--set", multiple=True, metavar="NAME=FILE", help="A set and its expression matrix.")
@click.option("--expression", type=PATH, help="One matrix, which --split-by may divide into sets.")
@click.option("--samples", type=PATH, multiple=True, help="A sample sheet with traits.")
@click.option("--gene-map", type=PATH, help="Two columns that pair the gene ids of different sets.")
@click.option(
    "--gene-sets", type=PATH, multiple=True, help="A GMT file or a list of genes, for enrichment."
)
@click.option(
    "--sequences", type=PATH, multiple=True, help="A FASTA file of sequences named by gene."
)
@click.option(
    "--motifs", type=PATH, multiple=True, help="JASPAR or MEME matrices to seek in the sequences."
)
@click.option(
    "--assignment",
    multiple=True,
    metavar="NAME=FILE",
    help="Earlier modules to compare with. Named after a set, they stand for its own.",
)
@click.option("--out", type=PATH, help="The folder for the results.")
@click.option("--report", is_flag=True, default=None, help="Also write report.html.")
@click.option(
    "--export", multiple=True, type=click.Choice(list(EXPORT_NAMES)), help="Also write this."
)
@click.option("--config", type=PATH, help="A TOML file of options; those typed here override it.")
@click.option("--cache-dir", type=PATH, help="Keep stages here, so that later runs reuse them.")
@options_for(READING_FIELDS | FIELDS)
def run(config: Path | None, **typed: Any) -> None:
    """Find the modules that sets share, and write them with their eigengene networks."""
    from cegn_dash import api
    from cegn_dash.commands.summary import module_lines
    from cegn_dash.export.config import input_paths, read_config
    from cegn_dash.export.results_folder import check_ready

    with plain_errors():
        options = _combine(read_config(config) if config else {}, given(typed))
        sets, out = options.pop("set"), options.pop("out")
        exports = list(options.pop("export", ()))
        if options.pop("report", False):
            exports.append("report")
        expected = options.pop("provenance", {}).get("sha256", {})
        check_ready(out, exports, input_paths(options | {"set": sets}))
        with show_progress() as progress, catch_warnings(action="ignore", category=AnalysisWarning):
            result = api.run(sets, progress=progress, **options)
            progress("Writing the results", 0)
            api.write(result, out, *exports)
            progress("Writing the results", 1)

    changed = [name for name, own in result.files.hashes.items() if expected.get(name, own) != own]
    if changed:
        click.echo(f"Warning: {listing(changed)} changed since {config} was written.", err=True)
    for notice in result.notices:
        click.echo(said(notice), err=True)
    grey = int((result.labels == 0).sum())
    modules, genes = counted(len(result.colors), "module"), counted(len(result.labels), "gene")
    click.echo(f"{modules} from {genes} ({grey:,} grey), written to {out}")
    for line in module_lines(result):
        click.echo(line)
    for first, second, density, baseline in result.networks.density.itertuples(index=False):
        click.echo(f"{first} and {second}: D = {density:.3f}, against {baseline:.3f} by chance")


def _combine(stored: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    reject_unknown(
        stored, {"provenance", *(str(parameter.name) for parameter in run.params)} - {"config"}
    )
    for name in typed.keys() & {"set", "assignment"}:
        typed[name] = _named_files(f"--{name}", typed[name])
    if typed.keys() & {"set", "expression"}:
        stored = {
            name: value for name, value in stored.items() if name not in ("set", "expression")
        }
    options = stored | typed
    if ("set" in options) == ("expression" in options):
        raise InputError("Give the data either with --set NAME=FILE or with --expression FILE.")
    if "out" not in options:
        raise InputError("Name a folder for the results with --out.")
    if "expression" in options:
        options["set"] = {"all": options.pop("expression")}
    options["samples"] = list(options.get("samples", []))
    names = [*options["set"], *(path.name for path in options["samples"])]
    reading = {name: value for name, value in typed.items() if name in READING_FIELDS}
    return options | by_file(reading, names)


def _named_files(option: str, texts: tuple[str, ...]) -> dict[str, Path]:
    files = {}
    for text in texts:
        name, _, path = text.partition("=")
        if not name or not path:
            raise InputError(
                f"{option} takes NAME=FILE, such as Female=female.csv, but got '{text}'."
            )
        if name in files:
            raise InputError(f"Two files are named '{name}'. Give each {option} a name of its own.")
        files[name] = Path(path).expanduser()
    return files
