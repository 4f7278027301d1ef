"""`cegn serve` and `cegn worker`."""

import logging
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cegn_dash.commands.options import given, plain_errors
from cegn_dash.model.errors import InputError
from cegn_dash.model.limits import FILE_BYTES

if TYPE_CHECKING:
    from cegn_dash.workspace.workspace import Workspace

data_dir = click.option(
    "--data-dir", type=click.Path(path_type=Path), help="Where projects are kept."
)


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050]")
@data_dir
@click.option(
    "--demo",
    is_flag=True,
    default=None,
    help="Let anyone explore the example and published projects.",
)
def serve(**typed: Any) -> None:
    """Start the dashboard."""
    from waitress.server import create_server

    from cegn_dash.server import create_app
    from cegn_dash.settings import Settings

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with plain_errors():
        settings = Settings.load(**given(typed))
        app = create_app(settings)
        try:
            server: Any = create_server(
                app.server,
                host=settings.host,
                port=settings.port,
                threads=8,
                connection_limit=500,
                max_request_body_size=FILE_BYTES + 1,
                clear_untrusted_proxy_headers=False,  # The application decides whom to believe.
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot listen on {settings.address} ({error}). Try another --port."
            ) from None
    threading.Thread(target=_warm_up, args=[app.server.extensions["cegn"]], daemon=True).start()
    port = int(getattr(server, "effective_port", settings.port))
    address = settings.model_copy(update={"port": port}).address
    click.echo(f"cegn-dash is at http://{address}{settings.prefix} (Ctrl+C stops it)")
    click.echo(f"Projects are kept in {settings.data_dir}")
    server.run()


@click.command()
@data_dir
def worker(**typed: Any) -> None:
    """Do the dashboard's jobs on this machine, where CEGN_REDIS_URL is set."""
    from cegn_dash.server import create_app
    from cegn_dash.settings import Settings
    from cegn_dash.storage.schema import new_id
    from cegn_dash.workspace.jobs.cluster import celery_app

    with plain_errors():
        settings = Settings.load(**given(typed), host="127.0.0.1", demo=False)
        if not settings.redis_url:
            raise InputError(
                "Set CEGN_REDIS_URL, as for the server. Without it, the server needs no worker."
            )
        create_app(settings)  # Dash registers its background callbacks with Celery.
    # One job at a time, which itself uses every core.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    celery_app(settings).worker_main(
        ["worker", "--pool=solo", "--loglevel=INFO", f"--hostname={new_id()[:6]}@%h", *quiet]
    )


def _warm_up(workspace: "Workspace") -> None:
    """Compile the kernels while the user finds the browser, so that the example opens at once."""
    from cegn_dash import api
    from cegn_dash.model.parameters import Parameters
    from cegn_dash.pipeline.run import find_modules
    from cegn_dash.pipeline.runner import Runner
    from cegn_dash.prep.prepare import prepare
    from cegn_dash.workspace.workspace import EXAMPLE_OPTIONS

    options = Parameters.of(EXAMPLE_OPTIONS)
    prepared = prepare(api.example_study(), options.preparation, options.traits)
    with suppress(InputError, OSError):  # A full disk is reported when the user meets it.
        find_modules(prepared, options, Runner(workspace.store), {})
