"""From an HTTP request to a checked schema, and from a schema to a response."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

import msgspec
from flask import Response, current_app, request

from api_server.engine.errors import FieldError, InputError, quote
from api_server.web.fields import Asked
from service_common.bodies import read_body

# What other programs call our fields. Spelling alone would not lead from these to the right one.
OTHER_NAMES = {
    "difficulty": ("level", "strength"),
    "to_move": ("player", "current_player", "next_player", "turn", "side", "ai_symbol"),
    "variant": ("game", "rules", "mode"),
    "rows": ("size", "board_size", "height"),
    "columns": ("width",),
    "board": ("grid", "cells", "squares", "state", "position"),
    "moves": ("history",),
    "text": ("board", "moves", "record", "file"),
    "last_move": ("move",),
    "opponent_symbol": ("human", "human_symbol", "player_symbol", "x_symbol", "o_symbol"),
    "ai_symbol": ("ai", "computer", "x_symbol", "o_symbol"),
}

RequestType = TypeVar("RequestType", bound=Asked)


def read(schema: type[RequestType]) -> RequestType:
    """Read the request's fields. Refuse an unknown one, which might change the question."""
    from_query = request.method != "POST"
    if request.query_string and not from_query:
        raise FieldError("A POST takes no fields in its URL. Move them into the JSON body.")
    fields = _query() if from_query else _json_object(schema)
    check_names(fields, schema.__struct_fields__)
    try:
        return msgspec.convert(fields, schema, strict=not from_query)
    except msgspec.ValidationError as error:
        raise _explain(error, schema, fields) from None


def check_names(names: Iterable[str], known: Sequence[str]) -> None:
    """Refuse the first name that is not known, and point to the nearest that is."""
    for name in names:
        if name not in known:
            spellings = {*known, *(other for ours in known for other in OTHER_NAMES.get(ours, ()))}
            close = get_close_matches(name[:40].lower(), spellings, n=1, cutoff=0.75)
            meant = [ours for ours in known if ours in close]
            meant = meant or [ours for ours in known if {*close} & {*OTHER_NAMES.get(ours, ())}]
            remedy = f"Did you mean {' or '.join(meant)}? If not, remove" if meant else "Remove"
            raise FieldError(
                f"The field {quote(name)} is not known. {remedy} it. "
                f"This route takes {', '.join(known) or 'no fields'}."
            )


def settle_warnings(asked: Asked, warnings: Sequence[str]) -> list[str]:
    """Return the warnings to send, or refuse a strict request that has any."""
    if warnings and asked.strict:
        raise InputError("strict", f"{warnings[0]} Correct that, or leave strict out.")
    return list(warnings)


def to_json(body: object) -> bytes:
    """The engine's results are sent as they are, except that the API calls a `cell` an `index`."""
    return msgspec.json.encode(body).replace(b'"cell"', b'"index"')


def reply(body: object, status: int = 200) -> Response:
    response = Response(to_json(body) + b"\n", status, content_type="application/json")
    if current_app.config["ANY_ORIGIN"] and request.method != "OPTIONS":
        # flask-cors skips a reply that has this header, which saves a tenth of a move's CPU.
        response.headers.add("Access-Control-Allow-Origin", "*")
    return response


def _query() -> dict[str, Any]:
    for name, values in request.args.lists():
        if len(values) > 1:
            raise FieldError(f"The field {quote(name)} is given {len(values)} times. Give it once.")
    return request.args.to_dict()


def _json_object(schema: type[Asked]) -> dict[str, Any]:
    """Read the body as a JSON object, whatever its Content-Type."""
    body = read_body(schema.most_bytes)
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
    return FieldError(f"{name} cannot be {_describe_value(fields[name])}. {remedy}")


def _describe_value(value: object) -> str:
    if isinstance(value, list | dict):
        return "this list" if isinstance(value, list) else "an object"
    return json.dumps(value) if value is None or isinstance(value, bool) else quote(value)


@cache
def _descriptions(schema: type[Asked]) -> dict[str, str]:
    properties = msgspec.json.schema(schema)["$defs"][schema.__name__]["properties"]
    texts = {name: field["description"] for name, field in properties.items()}
    return {name: text[0].lower() + text[1:] for name, text in texts.items()}
