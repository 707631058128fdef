"""gunicorn as both services run it."""

import resource
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from service_common import lifetime
from service_common.gunicorn_worker import Worker

MEMORY_FOLDER = Path("/dev/shm")
FILES_A_CONNECTION = 2  # its own socket, and one to the API
OTHER_FILES = 64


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
