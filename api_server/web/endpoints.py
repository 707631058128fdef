"""Declares routes. A view's annotations say what it takes and what it gives back.

The same annotations parse the request and make the OpenAPI document, so the two agree.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, get_type_hints

from flask import Blueprint, Response, request
from msgspec import Struct

from api_server.web.fields import Asked
from api_server.web.parsing import check_names, read, reply
from service_common.cacheable import CacheableReply

View = TypeVar("View", bound=Callable[..., Struct])


class Endpoint(NamedTuple):
    name: str
    summary: str
    methods: tuple[str, ...]
    request: type[Asked] | None
    reply: type[Struct]


blueprint = Blueprint("game", __name__)
ENDPOINTS: list[Endpoint] = []


def endpoint(*methods: str, constant: bool = False) -> Callable[[View], View]:
    """Serve a view at its own name. It takes nothing, or the request as `asked`.

    A `constant` view runs once, and callers may cache its reply.
    """

    def declare(view: View) -> View:
        name, types = view.__name__, get_type_hints(view)
        request_type = types.get("asked")

        cached = CacheableReply(view)

        def respond() -> Response:
            if constant:
                check_names(request.args, known=())
                return cached.respond()
            return reply(view(read(request_type)) if request_type else view())

        blueprint.add_url_rule(f"/{name}", name, respond, methods=methods)
        ENDPOINTS.append(Endpoint(name, view.__doc__ or "", methods, request_type, types["return"]))
        return view

    return declare
