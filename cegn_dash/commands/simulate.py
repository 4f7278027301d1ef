"""`cegn simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cegn_dash.commands.options import flag, given, plain_errors
from cegn_dash.commands.run import PATH
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.options import spell_options

if TYPE_CHECKING:
    import pandas as pd

    from cegn_dash.simulation.study import Simulation


@click.command()
@click.option("--out", type=PATH, required=True, help="The folder for the sets and their truth.")
@click.option("--genes", type=int, help="The number of genes.  [default: 3000]")
@click.option("--samples", metavar="N,N,...", help="The samples of each set.  [default: 55,65]")
@click.option("--noise", type=float, help="The standard deviation of added noise.  [default: 0.0]")
@click.option("--seed", type=int, help="The same seed gives the same study.  [default: 1]")
@click.option("--blocks", type=int, help="Blocks of 2 to 4 correlated modules.  [default: 5]")
@click.option("--smallest-module", type=int, help="The fewest genes in a module.  [default: 50]")
@click.option("--absent", type=float, help="The share of modules that a set lacks.  [default: 0.2]")
def simulate(out: Path, **typed: Any) -> None:
    """Write a simulated study, with the modules that were planted in it."""
    from cegn_dash.io.csv_writer import write_csv
    from cegn_dash.simulation import study

    options = given(typed)
    if "samples" in options:
        options["samples"] = options["samples"].split(",")
    with plain_errors():
        try:
            truth = study.simulate(**options)
        except InputError as error:
            raise InputError(spell_options(str(error), typed, flag)) from None
        tables = {out / f"{name}.csv": table for name, table in _tables(truth).items()}
        if taken := [path.name for path in tables if path.exists() or path.is_symlink()]:
            raise InputError(f"{out} already holds {listing(taken)}. Give --out another folder.")
        try:
            out.mkdir(parents=True, exist_ok=True)
            for path, table in tables.items():
                with path.open("xb") as file:
                    write_csv(table, file)
        except OSError as error:
            raise InputError(f"--out cannot be written to {out}: {error.strerror}.") from None

    click.echo(
        f"{counted(len(truth.sets), 'set')} of {counted(len(truth.modules), 'gene')} with "
        f"{len(truth.presence)} modules ({len(truth.shared)} in every set), written to {out}"
    )


def _tables(truth: "Simulation") -> dict[str, "pd.DataFrame"]:
    import pandas as pd

    seeds = pd.concat(truth.eigengenes, names=["set"]).reindex(columns=truth.presence.index)
    return {name: frame.reset_index() for name, frame in truth.sets.items()} | {
        "samples": truth.samples,
        "true_modules": truth.modules.reset_index(),
        "true_presence": truth.presence.reset_index(),
        "true_eigengenes": seeds.reset_index(),
    }
