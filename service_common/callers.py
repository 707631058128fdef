"""Tells whether the caller of a request is still there to hear the answer."""

import socket
from collections.abc import Callable
from functools import partial

from flask import request


def watch_caller() -> Callable[[], bool]:
    """A function that says whether they have hung up. Under an unknown server it never does."""
    if connection := request.environ.get("gunicorn.socket"):
        return partial(_has_closed, connection)
    has_left: Callable[[], bool] = request.environ.get("waitress.client_disconnected", bool)
    return has_left


def _has_closed(connection: socket.socket) -> bool:
    timeout = connection.gettimeout()
    connection.settimeout(0)
    try:
        return connection.recv(1, socket.MSG_PEEK) == b""
    except (BlockingIOError, ValueError):  # nothing to read; or TLS, which cannot be peeked at
        return False
    except OSError:
        return True
    finally:
        connection.settimeout(timeout)
