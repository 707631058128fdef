"""Error pages: what happened, and what to do now."""

from flask import Flask, Response, make_response, render_template, request
from flask_babel import gettext
from flask_babel import lazy_gettext as _l
from werkzeug.exceptions import BadHost, HTTPException, SecurityError

from client_app.game.replies import ApiError
from client_app.pages.wording import OUTAGES
from service_common.logs import REQUEST_ID_HEADER, log_error, request_id

_USE_THE_BUTTONS = _l("Nothing was changed. Use the buttons on the page.")
HTTP_ERRORS = {
    403: (_l("That came from another site"), _USE_THE_BUTTONS),
    404: (_l("There is no such page"), _l("Check the address, or go back to the game.")),
    413: (_l("That was too much to send"), _USE_THE_BUTTONS),
    414: (_l("That address is too long"), _l("Check that it was copied only once.")),
    431: (_l("Your browser sent too much"), _l("Clear this site's cookies, and try again.")),
}
OTHER_ERROR = (_l("That did not work"), _USE_THE_BUTTONS)


class PageError(Exception):
    """A request that cannot be met, with the words for its page."""

    def __init__(self, title: str, message: str, way_out: str = "play.home") -> None:
        super().__init__(message)
        self.title = title
        self.way_out = way_out


def init_app(app: Flask) -> None:
    app.register_error_handler(PageError, _bad_request)
    app.register_error_handler(ApiError, _outage)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _bug)


def _bad_request(error: PageError) -> Response:
    log_error(400, str(error))
    return error_page(400, error.title, str(error), error.way_out)


def _outage(error: ApiError) -> Response:
    return error_page(
        503, gettext("Please try again"), f"{OUTAGES[error.cause]} {gettext('Your game is safe.')}"
    )


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    log_error(status, error.name)
    if isinstance(error, BadHost | SecurityError):  # no page can link to that host
        return Response(gettext("That is not a host's name."), status, mimetype="text/plain")
    title, message = HTTP_ERRORS.get(status, OTHER_ERROR)
    response = error_page(status, str(title), str(message))
    response.headers.update(dict(error.get_headers()))
    return response


def _bug(error: Exception) -> Response:
    log_error(500, repr(error), error)
    return error_page(500, gettext("Something went wrong"), gettext("Your game is safe."))


def error_page(
    status: int,
    title: str,
    message: str,
    way_out: str = "play.home",
    retry_by_itself: str | None = None,
) -> Response:
    page = render_template(
        "error.html",
        title=title,
        message=message,
        way_out=way_out,
        retry=retry_by_itself or (status >= 500 and request.method == "GET" and request.url),
        retry_by_itself=retry_by_itself,
        reference=request_id() if status >= 500 else None,
    )
    return make_response(page, status, {REQUEST_ID_HEADER: request_id()})
