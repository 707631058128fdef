"""What the rooms' routes share: the blueprint, the hub and the error pages."""

import gc

from flask import Blueprint, Flask, Response, current_app, request, url_for
from flask_babel import gettext
from werkzeug.routing import BaseConverter

from client_app.pages import cookies
from client_app.pages.errors import error_page
from client_app.pages.wording import TROUBLES
from client_app.rooms.hub import Hub
from client_app.store.database import StoreError
from client_app.store.rooms import KEPT_DAYS, NoRoomError, Store, TooManyRoomsError
from service_common import lifetime
from service_common.logs import log_error

blueprint = Blueprint("rooms", __name__, template_folder="templates")


class CodeConverter(BaseConverter):
    """Whatever cannot be a code is an unknown room too, such as a link that was cut short."""

    regex = "[A-Za-z0-9_-]{1,64}"


class TrailConverter(BaseConverter):
    """This matches what sticks to a link's end in a chat, such as a full stop or a bracket."""

    regex = r"[^\w-]+"
    part_isolating = False


def init_app(app: Flask, store: Store) -> None:
    app.extensions["room_hub"] = hub = Hub(store)
    lifetime.when_stopping.append(hub.stop)
    # With thousands of sockets open, a full garbage collection stops a worker for up to 0.2 s.
    # A higher threshold lets a request's objects die young, so that those become rare.
    gc.set_threshold(20_000)
    app.url_map.converters.update(code=CodeConverter, trail=TrailConverter)
    app.register_blueprint(blueprint)


def current_hub() -> Hub:
    hub: Hub = current_app.extensions["room_hub"]
    return hub


@blueprint.errorhandler(NoRoomError)
def _no_room(_error: NoRoomError) -> Response:
    log_error(404, "no such room")
    message = gettext(
        "Check that the link is whole. A game is removed %(days)d days after its last move.",
        days=KEPT_DAYS,
    )
    return error_page(404, gettext("There is no such game"), message)


@blueprint.errorhandler(TooManyRoomsError)
def _too_many(_error: TooManyRoomsError) -> Response:
    log_error(429, "the caller has made ROOMS_PER_CALLER rooms in a day")
    message = gettext(
        "Too many games were made from your network today. Use one again, or try tomorrow."
    )
    response = error_page(429, gettext("That is a lot of games"), message)
    response.headers["Retry-After"] = "3600"
    return response


@blueprint.errorhandler(StoreError)
def _store_trouble(error: StoreError) -> Response:
    log_error(503, str(error))
    code = (request.view_args or {}).get("code")
    message = f"{TROUBLES[error.trouble]} {gettext('You can still play the AI.')}"
    if code and request.method == "POST":
        message = f"{gettext('That did not get through.')} {message}"
        cookies.leave_notice("not_stored")
    if code:
        message += " " + gettext("This page will carry on by itself.")
    retry = url_for(".room", code=code) if code else None
    return error_page(503, gettext("Please try again"), message, retry_by_itself=retry)
