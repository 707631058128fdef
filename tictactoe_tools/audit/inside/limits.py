"""Limits against accidents, so that one bot cannot stall a class. This is no sandbox."""

import itertools
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

MEMORY_BYTES = 2 * 1024**3
FILE_BYTES = 16 * 1024**2
MOST_CHILDREN = 32


def _limit_processes() -> None:
    """A bot may start a few processes, and those none. The system's own limit spares root."""
    host, started = os.getpid(), itertools.count(1)

    def counted(start: Callable[..., object]) -> Callable[..., object]:
        def counted_start(*arguments: object, **options: object) -> object:
            if next(started) > MOST_CHILDREN or os.getpid() != host:
                raise OSError("the audit lets a bot start no more processes")
            return start(*arguments, **options)

        return counted_start

    for owner, name in ((os, "fork"), (subprocess.Popen, "__init__")):
        if hasattr(owner, name):
            setattr(owner, name, counted(getattr(owner, name)))


def apply() -> None:
    _limit_processes()
    if sys.platform != "win32":
        import resource

        for kind, limit in (
            (resource.RLIMIT_AS, MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, FILE_BYTES),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # macOS refuses some
                resource.setrlimit(kind, (limit, limit))
