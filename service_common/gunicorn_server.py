"""gunicorn as both services run it.

Its workers are gevent ones: sync and threaded workers stop answering once a few dozen connections
sit idle, and browsers open such connections.
"""

import resource
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.ggevent import GeventWorker
from werkzeug import exceptions

from service_common import lifetime

if TYPE_CHECKING:
    from flask import Flask

REFUSALS: dict[type, type[exceptions.HTTPException]] = {
    LimitRequestLine: exceptions.RequestURITooLarge,
    LimitRequestHeaders: exceptions.RequestHeaderFieldsTooLarge,
}
MEMORY_FOLDER = Path("/dev/shm")
FILES_A_CONNECTION = 2  # its own socket, and one to the API
OTHER_FILES = 64


class _TimeLimit:
    """This timer interrupts a request that takes too long, with a 408."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        self._timer = gevent.Timeout(lifetime.REQUEST_SECONDS, exceptions.RequestTimeout)
        self._timer.start()

    def lift(self) -> None:
        self._timer.close()

    def restart(self) -> None:
        if time.monotonic() - self._started > 0.1:  # most bodies come at once, and timers cost
            self.lift()
            self._start()


class Worker(GeventWorker):  # type: ignore[misc]
    """This worker serves connections in turn, drops stalled bodies and closes idle ones to stop."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._idle: set[socket.socket] = set()

    def handle(self, listener: Any, client: socket.socket, addr: Any) -> None:
        # gunicorn sets this on the listener, too late for callers who connect while it starts.
        # Without it each reply's body waits 40 ms for its headers to be acknowledged.
        with suppress(OSError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._idle.add(client)
        try:
            super().handle(listener, client, addr)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: socket.socket, addr: Any) -> None:
        self._idle.discard(sock)
        time_limit = _TimeLimit()
        lifetime.lift_time_limit.set(time_limit.lift)
        lifetime.restart_time_limit.set(time_limit.restart)
        try:
            super().handle_request(listener_name, req, sock, addr)
        finally:
            time_limit.lift()
        if not self.alive:
            raise StopIteration  # gunicorn's signal to close the connection
        # If the next request is here already, nothing else would make this connection wait.
        gevent.sleep(0)
        self._idle.add(sock)

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Answer a request that gunicorn cannot parse with the app's own kind of error."""
        if not isinstance(exc, ParseException):
            super().handle_error(req, client, addr, exc)
            return
        refusal = REFUSALS.get(type(exc), exceptions.BadRequest)()
        with suppress(OSError), gevent.Timeout(1, False):
            client.sendall(_render_refusal(self.wsgi, refusal))
            # Closing on unread input would reset the connection, and the reply could be lost.
            client.shutdown(socket.SHUT_WR)
            while client.recv(65536):
                gevent.sleep(0.001)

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


def _render_refusal(app: "Flask", refusal: exceptions.HTTPException) -> bytes:
    with app.test_request_context():
        response = app.finalize_request(app.handle_user_exception(refusal))
    response.headers.remove("Set-Cookie")  # the caller's own cookies were never read
    response.headers["Connection"] = "close"
    head = f"HTTP/1.1 {response.status}\r\n{response.headers}"
    return head.encode("latin-1") + response.get_data()


class StandardOutputLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        for handler in self.error_log.handlers:
            handler.setStream(sys.stdout)


def _connections_allowed() -> int:
    """Ask for enough open files, and take no more connections than the answer has room for."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = FILES_A_CONNECTION * lifetime.MAX_CONNECTIONS + OTHER_FILES
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return lifetime.MAX_CONNECTIONS
    if most != resource.RLIM_INFINITY:
        wanted = min(wanted, most)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        allowed = wanted
    return max(1, (allowed - OTHER_FILES) // FILES_A_CONNECTION)


class GunicornServer(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, create_app: Callable[[], object], listener: socket.socket, workers: int
    ) -> None:
        self._create_app = create_app
        lifetime.connections_allowed = _connections_allowed()
        self._settings = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": Worker,
            "worker_connections": lifetime.connections_allowed,
            "keepalive": lifetime.IDLE_SECONDS,
            "graceful_timeout": lifetime.SHUTDOWN_SECONDS,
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
