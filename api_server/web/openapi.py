"""The OpenAPI document, made from the routes' declarations, and the page that shows it."""

import tomllib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, redirect, render_template, url_for
from werkzeug.wrappers import Response as BaseResponse

from api_server.web.endpoints import ENDPOINTS, Endpoint
from api_server.web.errors import HTTP_ERRORS
from api_server.web.fields import Error
from api_server.web.parsing import reply

# Only Swagger UI's files are wanted; importing their package would slow the start.
_swagger = find_spec("flask_swagger_ui")
assert _swagger is not None
blueprint = Blueprint(
    "docs",
    __name__,
    template_folder="templates",
    static_folder=Path(str(_swagger.origin)).with_name("dist"),
    static_url_path="/docs/static",
)

ERRORS = {
    400: "Bad input. The message names the cause and the remedy.",
    **{status: HTTP_ERRORS[status][1] for status in (408, 413, 503)},
    500: "A fault of the server's. The message holds a request id to quote.",
}


@blueprint.get("/")
def home() -> BaseResponse:
    return redirect(url_for(".docs"))


@blueprint.get("/docs")
def docs() -> str:
    return render_template("docs.html")


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return reply(document())


@cache
def document() -> dict[str, Any]:
    types = [kind for route in ENDPOINTS for kind in (route.request, route.reply) if kind]
    _, components = msgspec.json.schema_components(
        [*types, Error], ref_template="#/components/schemas/{name}"
    )
    words = tomllib.loads(Path(__file__).with_name("reply_fields.toml").read_text("utf-8"))
    for kind, schema in components.items():
        for name, field in schema.get("properties", {}).items():
            if "description" not in field:
                field["description"] = words.get(kind, {}).get(name) or words["any"][name]
            # Generators take a field that has a default for one that is always sent.
            if field.get("default", ...) is None:
                del field["default"]
    paths = {
        f"/{route.name}": {
            method.lower(): _operation(route, method, components) for method in route.methods
        }
        for route in ENDPOINTS
    }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Tic-tac-toe API",
            "version": "1",
            "description": "Stateless. Cells count from 0, row by row.",
        },
        "paths": paths,
        "components": {"schemas": components},
    }


def _operation(route: Endpoint, method: str, components: dict[str, Any]) -> dict[str, Any]:
    responses = {"200": {"description": route.reply.__doc__, "content": _json(route.reply)}}
    for status in sorted(ERRORS) if route.request else ():
        responses[str(status)] = {"description": ERRORS[status], "content": _json(Error)}
    operation: dict[str, Any] = {
        "operationId": route.name,
        "summary": route.summary,
        "responses": responses,
    }
    if route.request and method == "POST":
        content = _json(route.request, example=route.request.example)
        operation["requestBody"] = {"required": True, "content": content}
    elif route.request:
        body = components[route.request.__name__]
        operation["operationId"] += "_by_url"
        operation["summary"] = f"{route.summary} The fields go in the URL."
        operation["parameters"] = _query_parameters(body, route.request.example)
    return operation


def _json(schema: type, **extra: object) -> dict[str, Any]:
    reference = {"$ref": f"#/components/schemas/{schema.__name__}"}
    return {"application/json": {"schema": reference, **extra}}


def _query_parameters(body: dict[str, Any], example: dict[str, Any]) -> list[dict[str, Any]]:
    """A body's fields as parameters. A URL holds no list or null: each takes its first type."""
    return [
        {
            "name": name,
            "in": "query",
            "required": name in body["required"],
            "description": field["description"],
            "schema": field["anyOf"][0],
            **({"example": example[name]} if name in example else {}),
        }
        for name, field in body["properties"].items()
    ]
