"""Logs on standard output, tied together by a request id."""

import logging
import re
import secrets
import sys

from flask import g, request

REQUEST_ID_HEADER = "X-Request-ID"
_SAFE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_log = logging.getLogger("tictactoe")


def log_to_standard_output(name: str = _log.name, level: int = logging.INFO) -> None:
    if not (log := logging.getLogger(name)).handlers:
        handler = logging.StreamHandler(sys.stdout)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(handler)
        log.setLevel(level)


def request_id() -> str:
    """Return the caller's id for this request if it is harmless, or else a new one."""
    if "request_id" not in g:
        sent = request.headers.get(REQUEST_ID_HEADER, "")
        g.request_id = sent if _SAFE_ID.fullmatch(sent) else secrets.token_hex(6)
    return str(g.request_id)


def log_error(status: int, cause: str, bug: BaseException | None = None) -> None:
    """Log one line for a failed request. %r keeps a caller's text from forging lines."""
    _log.log(
        logging.ERROR if status >= 500 else logging.INFO,
        "request_id=%s status=%d request=%r cause=%r",
        request_id(),
        status,
        f"{request.method} {request.path}"[:100],
        cause[:400],
        exc_info=bug,
    )


def log_background_error(cause: str) -> None:
    """Log an error in work that belongs to no request."""
    _log.error("cause=%r", cause[:400])
