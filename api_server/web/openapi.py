"""The OpenAPI document, made from the schemas, and the interactive page that shows it."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, redirect, render_template, url_for
from werkzeug.wrappers import Response as BaseResponse

from api_server.web import routes, schemas
from api_server.web.errors import HTTP_ERRORS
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

POST_ROUTES = (
    (routes.predict_move, schemas.MoveRequest, schemas.MoveReply),
    (routes.game_state, schemas.StateRequest, schemas.GameState),
    (routes.analyze, schemas.AnalysisRequest, schemas.AnalysisReply),
    (routes.review, schemas.ReviewRequest, schemas.ReviewReply),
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
    types = [schema for _, *pair in POST_ROUTES for schema in pair]
    _, components = msgspec.json.schema_components(
        [*types, schemas.Health, schemas.Error], ref_template="#/components/schemas/{name}"
    )
    paths: dict[str, Any] = {}
    for view, asked, answered in POST_ROUTES:
        body = _json(asked, example=schemas.REQUEST_EXAMPLES[asked])
        paths[f"/{view.__name__}"] = {
            "post": {
                "operationId": view.__name__,
                "summary": view.__doc__,
                "requestBody": {"required": True, "content": body},
                "responses": _responses(answered, ERRORS),
            }
        }
    paths["/analyze"]["get"] = {
        "operationId": "analyze_by_url",
        "summary": "The same, with the position in the URL.",
        "parameters": _query_parameters(components[schemas.AnalysisRequest.__name__]),
        "responses": _responses(schemas.AnalysisReply, ERRORS),
    }
    paths["/health"] = {
        "get": {
            "operationId": "health",
            "summary": routes.health.__doc__,
            "responses": _responses(schemas.Health, {}),
        }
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


def _json(schema: type, **extra: object) -> dict[str, Any]:
    reference = {"$ref": f"#/components/schemas/{schema.__name__}"}
    return {"application/json": {"schema": reference, **extra}}


def _responses(success: type, errors: dict[int, str]) -> dict[str, Any]:
    return {
        "200": {"description": success.__doc__, "content": _json(success)},
        **{
            str(status): {"description": text, "content": _json(schemas.Error)}
            for status, text in sorted(errors.items())
        },
    }


def _query_parameters(body: dict[str, Any]) -> list[dict[str, Any]]:
    """A body's fields as parameters. A URL holds no list or null: each takes its first type."""
    example = schemas.REQUEST_EXAMPLES[schemas.AnalysisRequest]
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
