"""From an HTTP request to a checked schema, and from a schema to a response."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from flask import Response, current_app, request

from api_server.engine.errors import InputError, quote
from api_server.web.fields import Asked
from service_common.bodies import read_body

MAX_BODY_BYTES = 64 * 1024
MAX_WARNINGS = 10

RequestType = TypeVar("RequestType", bound=Asked)


def read(schema: type[RequestType]) -> tuple[RequestType, list[str]]:
    """The request's fields, and a warning for each that the schema does not know."""
    from_query = request.method != "POST"
    fields = request.args.to_dict() if from_query else _json_object(schema)
    try:
        parsed = msgspec.convert(fields, schema, strict=not from_query)
    except msgspec.ValidationError as error:
        raise _explain(error, schema, fields) from None
    known = schema.__struct_fields__
    return parsed, [
        f"The field {quote(name)} is not known, so it was ignored."
        for name in fields
        if name not in known
    ]


def settle_warnings(asked: Asked, warnings: Sequence[str]) -> list[str]:
    """The warnings to send, kept few. A strict request is refused instead."""
    if warnings and asked.strict:
        raise InputError("strict", f"{warnings[0]} Correct that, or leave strict out.")
    if len(warnings) <= MAX_WARNINGS:
        return list(warnings)
    shown = MAX_WARNINGS - 1
    return [*warnings[:shown], f"There are {len(warnings) - shown} more warnings."]


def reply(body: object, status: int = 200) -> Response:
    response = Response(msgspec.json.encode(body) + b"\n", status, content_type="application/json")
    if current_app.config["ANY_ORIGIN"] and request.method != "OPTIONS":
        # flask-cors would take a tenth of a move's CPU to find this, and now passes it by.
        response.headers.add("Access-Control-Allow-Origin", "*")
    return response


def _json_object(schema: type[Asked]) -> dict[str, Any]:
    """The body as JSON, whatever its Content-Type."""
    body = read_body(MAX_BODY_BYTES)
    try:
        encoding = json.detect_encoding(body)
        fields = msgspec.json.decode(body if encoding == "utf-8" else body.decode(encoding))
    except UnicodeError:
        problem = "The body is not valid UTF-8."
    except RecursionError:
        problem = "The body is nested too deeply."
    except msgspec.ValidationError:
        problem = "The body holds a number that is too large."
    except msgspec.DecodeError as error:
        problem = f"The body is not valid JSON ({error})." if body else "The body is empty."
    else:
        if isinstance(fields, dict):
            return fields
        problem = "The body is JSON, but not an object."
    example = json.dumps(schema.example)
    raise InputError("invalid_json", f"{problem} Send a JSON object such as {example}")


def _explain(
    error: msgspec.ValidationError, schema: type[Asked], fields: Mapping[str, Any]
) -> InputError:
    # msgspec names the field as `$.name`, or as `name` where it is missing.
    name = re.findall(r"`\$?\.?(\w+)[^`]*`", str(error))[-1]
    remedy = f"Send {_descriptions(schema)[name]}"
    if name not in fields:
        return InputError("missing_field", f"{name} is missing. {remedy}")
    return InputError("invalid_field", f"{name} cannot be {_shown(fields[name])}. {remedy}")


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "this list" if isinstance(value, list) else "an object"
    return json.dumps(value) if value is None or isinstance(value, bool) else quote(value)


@cache
def _descriptions(schema: type[Asked]) -> dict[str, str]:
    properties = msgspec.json.schema(schema)["$defs"][schema.__name__]["properties"]
    texts = {name: field["description"] for name, field in properties.items()}
    return {name: text[0].lower() + text[1:] for name, text in texts.items()}
