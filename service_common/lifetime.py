"""Lets a request outlive the worker's time limit, and learn when the worker stops.

Only our own gunicorn worker offers this. Under any other server, one connection that stays
open would take a whole thread or process away from everybody else.
"""

from collections.abc import Callable
from contextvars import ContextVar

MAX_CONNECTIONS = 5000  # for each worker

# The worker sets this for each request. Calling it lifts that request's time limit.
lift_time_limit: ContextVar[Callable[[], None] | None] = ContextVar("lift", default=None)
# The worker calls these when it is told to stop, so that open connections can end.
when_stopping: list[Callable[[], None]] = []
