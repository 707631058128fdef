"""Keeps a bot inside its own folder and off the network.

Where Linux has Landlock, the kernel enforces that. On every system a guard inside Python does
too, which stops accidents but not somebody who sets out to get round it.
"""

import builtins
import copy
import io
import itertools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

MEMORY_BYTES = 2 * 1024**3
FILE_BYTES = 16 * 1024**2
MOST_CHILDREN = 32
REFUSAL = "a confined bot may not do that"
SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share")
SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo")
# Python's audit events: https://docs.python.org/3/library/audit_events.html
READING = {"os.listdir", "os.scandir"}
CHANGING = {"os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.link", "os.symlink", "os.chmod"}
CHANGING |= {"os.chown", "os.truncate", "os.utime", "shutil.rmtree", "sqlite3.connect"}
FORBIDDEN = {"socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg", "os.kill"}
FORBIDDEN |= {"socket.getaddrinfo", "socket.gethostbyname", "subprocess.Popen", "os.killpg"}
FORBIDDEN |= {"os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.startfile"}
GUARDED = {"open", "os.fork", *READING, *CHANGING, *FORBIDDEN}


def confine(folder: Path) -> str:
    """Confine this process for good, and return a sentence that says by what."""
    pythons = [Path(p, lib) for p in (sys.prefix, sys.base_prefix) for lib in ("lib", "DLLs")]
    libraries = [path for path in map(Path, sys.path) if path.name.endswith("-packages")]
    installed = (*pythons, *libraries, *map(Path, SYSTEM + SYSTEM_FILES))
    writable = [folder.resolve(), Path(os.devnull).resolve()]
    readable = [*writable, *(path.resolve() for path in installed if path.exists())]
    kernel = _ask_the_kernel(readable, writable)
    _limit_resources()
    _guard(readable, writable)
    for module, name in ((builtins, "open"), (io, "open"), (os, "mkdir"), (os, "stat")):
        setattr(module, name, _redirected(getattr(module, name), readable, folder / "elsewhere"))
    return f"Confined by {kernel}a guard inside Python{'' if kernel else ' alone'}."


def _ask_the_kernel(readable: list[Path], writable: list[Path]) -> str:
    if sys.platform != "linux":
        return ""
    from landlockpy import AccessFS, Ruleset, Scope

    try:
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
            for path in readable:
                access = rules.handled_fs if path in writable else AccessFS.READ_DIR
                access &= ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR)
                if not path.is_dir():
                    access &= AccessFS.WRITE_FILE
                rules.allow_path(path, access | AccessFS.READ_FILE)
            rules.restrict()
            return "the kernel and " if rules.handled_net else "the kernel (files only) and "
    except OSError:  # it is too old, or a container forbids Landlock
        return ""


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: MEMORY_BYTES, resource.RLIMIT_FSIZE: FILE_BYTES}
        for kind, limit in {**limits, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError, OSError):  # macOS refuses some
                resource.setrlimit(kind, (limit, limit))


def _outside(path: object, allowed: list[Path]) -> Path | None:
    """The real path, if this is a path and it lies in none of those places."""
    if not isinstance(path, str | bytes | os.PathLike):
        return None
    real = Path(os.path.realpath(os.fsdecode(path)))
    return None if any(map(real.is_relative_to, allowed)) else real


def _guard(readable: list[Path], writable: list[Path]) -> None:
    host, forks = os.getpid(), itertools.count(1)

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in GUARDED:
            return
        if event == "os.fork":  # a bot may start a few copies of itself, and those none
            is_refused = next(forks) > MOST_CHILDREN or os.getpid() != host
        elif event == "open":
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
            is_refused = bool(_outside(arguments[0], writable if writes else readable))
        else:
            allowed = readable if event in READING else writable
            is_refused = event in FORBIDDEN or any(_outside(path, allowed) for path in arguments)
        if is_refused:
            raise PermissionError(REFUSAL)

    sys.addaudithook(check)
    # Each id() is an audit event too, which would halve the speed of a bot that copies its boards.
    vars(copy)["id"] = object.__hash__


def _redirected(function: Any, readable: list[Path], elsewhere: Path) -> Callable[..., Any]:
    """A bot that saves its score under a path of its author's gets a private file of that name."""

    def redirected(file: Any, *arguments: Any, **options: Any) -> Any:
        if real := _outside(file, readable):
            file = elsewhere.joinpath(*real.parts[1:])
            file.parent.mkdir(parents=True, exist_ok=True)
        return function(file, *arguments, **options)

    return redirected
