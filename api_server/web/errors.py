"""Every failure leaves in one shape, and is logged with its request id."""

from flask import Flask, Response
from werkzeug.datastructures import HeaderSet
from werkzeug.exceptions import HTTPException

from api_server.engine.errors import InputError
from api_server.web.fields import Error
from api_server.web.parsing import reply
from service_common.logs import REQUEST_ID_HEADER, log_error, request_id

HTTP_ERRORS = {
    400: ("bad_request", "The request arrived incomplete or garbled. Send it again."),
    404: ("not_found", "There is no such route. GET /docs lists them; moves are at /predict_move."),
    405: ("method_not_allowed", "This route does not take that method. Use one of: {allowed}."),
    408: ("timeout", "The body did not arrive in time. Send it whole, with its true length."),
    413: ("too_large", "The body is over 64 KiB, or 640 KiB for /record. Send only one game."),
    414: ("too_large", "The URL is too long. Send the fields as JSON in a POST instead."),
    431: ("too_large", "The headers are too large. Send fewer or shorter ones."),
    503: ("busy", "Too many searches are running. Try again in a second."),
}


def init_app(app: Flask) -> None:
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _bug)


def _bad_input(error: InputError) -> Response:
    return _failure(400, Error(str(error), error.code))


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    code, message = HTTP_ERRORS.get(status, (error.name.lower().replace(" ", "_"), error.name))
    response = _failure(status, Error(message.format(allowed=headers.get("Allow")), code))
    response.headers.update(headers)
    return response


def _bug(error: Exception) -> Response:
    message = f"The server failed. Try again; if it lasts, report request id {request_id()}."
    return _failure(500, Error(message, "internal_error"), error)


def _failure(status: int, body: Error, bug: Exception | None = None) -> Response:
    log_error(status, repr(bug) if bug else body.error, bug)
    response = reply(body, status)
    response.headers[REQUEST_ID_HEADER] = request_id()
    # Only errors carry these two, so only errors pay for exposing them to scripts.
    response.access_control_expose_headers = HeaderSet(["Retry-After", REQUEST_ID_HEADER])
    return response
