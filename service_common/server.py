"""Serving an app: under gunicorn, or under waitress on Windows, where gunicorn does not run."""

import errno
import os
import socket
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from service_common import lifetime
from service_common.addresses import address
from service_common.settings import API_PORT, number_setting

if TYPE_CHECKING:
    from flask import Flask

AppFactory = Callable[[], "Flask"]


def listen(host: str, port: int, flag: str, variable: str) -> socket.socket:
    """Open the port, or say how to choose another."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        remedy = f"Choose another with {flag}, or set {variable}, as in: make run {variable}=8080"
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is already in use. {remedy}"
            if port == API_PORT:
                message += "\nOn macOS, AirPlay Receiver holds port 5000; it can be turned off."
        elif error.errno == errno.EACCES:
            message = f"This user may not open port {port}. {remedy}"
        else:
            message = f"Cannot listen on {host!r}. Give --host one of this machine's addresses."
        raise click.ClickException(message) from None


def worker_count() -> int:
    return number_setting("WEB_CONCURRENCY", default=2, lowest=1, highest=256)


def serve(name: str, create_app: AppFactory, listener: socket.socket) -> None:
    """Serve until told to stop. Each worker calls `create_app` for itself."""
    workers = worker_count()
    click.echo(f"{name} is on {address(*listener.getsockname()[:2])}")
    lifetime.stop_with_launcher()
    if sys.platform == "win32":
        serve_with_waitress(create_app, listener)
    else:
        # gunicorn reads this variable as it is imported, and fails on an empty one.
        os.environ["WEB_CONCURRENCY"] = str(workers)
        from service_common.gunicorn_server import GunicornServer

        GunicornServer(create_app, listener, workers).run()


def serve_with_waitress(create_app: AppFactory, listener: socket.socket) -> None:
    import waitress

    waitress.serve(
        create_app(),
        sockets=[listener],
        server_name=listener.getsockname()[0],  # as under gunicorn; a room's link depends on it
        threads=32,
        connection_limit=500,  # Windows can watch 512 sockets at once
        channel_timeout=lifetime.IDLE_SECONDS,
        cleanup_interval=1,
        # waitress takes a whole body in before the app sees it. The apps' own limits are lower.
        max_request_body_size=256 * 1024,
        max_request_header_size=32 * 1024,
        channel_request_lookahead=1,  # so that a search can tell when its caller has left
        clear_untrusted_proxy_headers=False,  # TRUSTED_PROXIES decides instead
    )
