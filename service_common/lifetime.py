"""The limits on a request's life, and how an app adjusts them.

Only our own gunicorn worker offers the adjustments. Under any other server, one connection
that stays open would take a whole thread or process away from everybody else.
"""

import os
import signal
import threading
from collections.abc import Callable
from contextvars import ContextVar

IDLE_SECONDS = 5  # to send a request's headers, or between two requests
REQUEST_SECONDS = 15  # to send the body, and as long again for the work and the reply
SHUTDOWN_SECONDS = 7  # compose kills a service after 10
MAX_CONNECTIONS = 5000  # for each worker
STOP_WITH_STDIN = "TICTACTOE_STOP_WITH_STDIN"

# The worker sets these for each request.
lift_time_limit: ContextVar[Callable[[], None] | None] = ContextVar("lift", default=None)
restart_time_limit: ContextVar[Callable[[], None] | None] = ContextVar("restart", default=None)
connections_allowed = MAX_CONNECTIONS  # fewer where the system allows few open files
# The worker calls these when it is told to stop, so that open connections can end.
when_stopping: list[Callable[[], None]] = []


def stop_with_launcher() -> None:
    """Stop this process when `tictactoe serve` dies, which closes our standard input."""

    def wait() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.environ.get(STOP_WITH_STDIN):
        threading.Thread(target=wait, daemon=True).start()
