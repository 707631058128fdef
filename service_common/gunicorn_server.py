"""gunicorn as both services run it.

Workers are gevent ones: sync and threaded workers stop answering once a few dozen
connections sit idle, and browsers open such connections.
"""

import resource
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.workers.ggevent import GeventWorker
from werkzeug.exceptions import RequestTimeout

from service_common import lifetime

IDLE_SECONDS = 5  # to send a request's headers, or between two requests
REQUEST_SECONDS = 15  # to send the body and take the reply
SHUTDOWN_SECONDS = 7  # compose kills a service after 10
MEMORY_FOLDER = Path("/dev/shm")


class Worker(GeventWorker):  # type: ignore[misc]
    """Also drops a stalled body, and does not wait for idle connections when stopping."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._idle: set[socket.socket] = set()

    def handle(self, listener: Any, client: socket.socket, addr: Any) -> None:
        self._idle.add(client)
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: socket.socket, addr: Any) -> None:
        self._idle.discard(sock)
        with gevent.Timeout(REQUEST_SECONDS, RequestTimeout) as time_limit:
            lifetime.lift_time_limit.set(time_limit.cancel)
            super().handle_request(listener_name, req, sock, addr)
        if not self.alive:
            raise StopIteration  # gunicorn's signal to close the connection
        self._idle.add(sock)

    def handle_exit(self, sig: int, frame: Any) -> None:
        super().handle_exit(sig, frame)
        for callback in lifetime.when_stopping:
            gevent.spawn(callback)
        # A moment later, so that a request on its way still arrives.
        gevent.spawn_later(0.5, self._close_idle)

    def _close_idle(self) -> None:
        for client in list(self._idle):
            # Through a twin: on the socket itself, gevent would fail the waiting read loudly.
            with suppress(OSError), client.dup() as twin:
                twin.shutdown(socket.SHUT_RD)


class StandardOutputLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        for handler in self.error_log.handlers:
            handler.setStream(sys.stdout)


def _allow_enough_open_files() -> None:
    """Each connection is an open file, and many systems start a process with room for 1,024."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * lifetime.MAX_CONNECTIONS
    if most != resource.RLIM_INFINITY:
        wanted = min(wanted, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


class GunicornServer(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, create_app: Callable[[], object], listener: socket.socket, workers: int
    ) -> None:
        self._create_app = create_app
        _allow_enough_open_files()
        self._settings = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": Worker,
            "worker_connections": lifetime.MAX_CONNECTIONS,
            "keepalive": IDLE_SECONDS,
            "graceful_timeout": SHUTDOWN_SECONDS,
            "logger_class": StandardOutputLogger,
            "loglevel": "warning",
            # Every instance would share one path for this socket.
            "control_socket_disable": True,
            # gunicorn trusts local callers' forwarded headers; TRUSTED_PROXIES decides instead.
            "forwarded_allow_ips": "",
            "secure_scheme_headers": {},
            # The heartbeat file needs a writable folder, even in a read-only container.
            "worker_tmp_dir": str(MEMORY_FOLDER) if MEMORY_FOLDER.is_dir() else None,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        return self._create_app()
