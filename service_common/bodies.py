"""Reading a request's body, within a limit."""

from flask import request
from werkzeug.exceptions import ClientDisconnected, HTTPException, RequestEntityTooLarge

from service_common import lifetime


def read_body(limit: int) -> bytes:
    """Read the body, or refuse a long one. MAX_CONTENT_LENGTH would cut a chunked one short."""
    if (promised := request.content_length or 0) > limit:
        raise RequestEntityTooLarge
    try:
        body = request.stream.read(limit + 1)
    except HTTPException:
        raise
    except Exception:  # each server has its own errors for malformed chunks
        raise ClientDisconnected from None
    if len(body) > limit:
        raise RequestEntityTooLarge
    if len(body) < promised:
        raise ClientDisconnected
    if restart_time_limit := lifetime.restart_time_limit.get():
        restart_time_limit()  # a slow sender must not use up the time for the work
    return body
