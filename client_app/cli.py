"""The `tictactoe-web` command."""

from typing import TYPE_CHECKING

import click

from client_app.hosting.settings import Settings
from service_common import server
from service_common.settings import WEB_PORT, host_option, port_option

if TYPE_CHECKING:
    from flask import Flask


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tictactoe-services", prog_name="tictactoe-web")
@host_option
@port_option("--port", "WEB_PORT", WEB_PORT)
@click.option("--api-url", metavar="URL", help="Where the API is.  [env var: API_BASE_URL]")
def main(host: str, port: int, api_url: str | None) -> None:
    """Run the web client alone."""
    settings = Settings.from_environment(api_url)

    def load() -> "Flask":
        # Imported in the worker, after gevent has patched the sockets that requests uses.
        from client_app.factory import create_app

        return create_app(settings)

    listener = server.listen(host, port, "--port", "WEB_PORT")
    click.echo(f"Games with friends are kept in {settings.rooms_place}")
    server.serve("The web client", load, listener)
