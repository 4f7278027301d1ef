"""The command `cegn`."""

import atexit
import gc

import click

from cegn_dash import __version__
from cegn_dash.commands.admin import project, user
from cegn_dash.commands.check import check
from cegn_dash.commands.compile import compile_kernels
from cegn_dash.commands.run import run
from cegn_dash.commands.serve import serve, worker
from cegn_dash.commands.simulate import simulate
from cegn_dash.commands.species import species


@click.group(
    commands=[run, check, simulate, species, serve, worker, user, project, compile_kernels],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="cegn")
def main() -> None:
    """Consensus eigengene networks: the gene modules that data sets share."""
    # The libraries bring a million lasting objects. Looking through them for garbage, while they
    # load and again at exit, would take a fifth of a small run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
