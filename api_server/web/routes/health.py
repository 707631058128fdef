"""GET /health"""

from typing import Literal

from msgspec import Struct

from api_server.web.endpoints import endpoint


class Health(Struct):
    """The process is up."""

    status: Literal["ok"]


@endpoint("GET")
def health() -> Health:
    """Say that the process is up."""
    return Health("ok")
