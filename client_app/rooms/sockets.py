"""The WebSocket of a room. It only says that something changed; the page then asks what."""

import json
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import simple_websocket
from flask import Response, abort, request

from client_app.game.history import OTHER
from client_app.hosting.security import is_from_this_site
from client_app.pages import seats
from client_app.rooms.blueprint import blueprint, current_hub
from client_app.rooms.hub import Hub, Listener
from client_app.store.current import current_store
from client_app.store.rooms import WATCHER, NoRoomError, RoomStatus
from service_common import lifetime

SOCKETS_A_SEAT = 20
WATCHERS_A_ROOM = 200
SOCKETS_SHARE = 0.8  # of a worker's connections; the rest are kept for pages
# Each side hears from the other this often, so it notices a connection that died in silence.
KEEP_ALIVE_SECONDS = 40  # proxies often drop a connection after 60 s of quiet
LONGEST_MESSAGE = 1024
GOING_AWAY = 1001


class TakenOver(Response):
    """The socket has been used and closed, so gunicorn must write nothing more to it."""

    def __call__(self, *_arguments: Any) -> Iterable[bytes]:
        raise StopIteration  # gunicorn's signal to drop the connection


@blueprint.route("/room/<code:code>/live", websocket=True)
def live(code: str) -> Response:
    # A browser sends our cookies with any site's handshake, and applies no CORS to it.
    if not is_from_this_site():
        abort(403)
    hub, store = current_hub(), current_store()
    role = store.load(code).mark_of(seats.seat(code)) or WATCHER
    if not (lift_time_limit := lifetime.lift_time_limit.get()):
        abort(501)  # the page then asks for the state every few seconds
    if hub.is_stopping or hub.sockets >= SOCKETS_SHARE * lifetime.connections_allowed:
        abort(503)

    listener = Listener(code, role)
    hub.add(listener)  # before the first look, so that no change can fall in between
    try:
        if not (elsewhere := store.statuses([code], apart_from_worker=hub.worker).get(code)):
            raise NoRoomError
        visitors = elsewhere.visitors + hub.visitors(code)
        if visitors[role] > (WATCHERS_A_ROOM if role == WATCHER else SOCKETS_A_SEAT):
            abort(429)
        connection = _accept(listener)
        lift_time_limit()
        _serve(connection, listener, RoomStatus(elsewhere.version, visitors), hub)
    finally:
        hub.remove(listener)
    return TakenOver()


def _accept(listener: Listener) -> Any:
    # Compression would cost each socket far more memory than all its messages.
    environ = {k: v for k, v in request.environ.items() if k != "HTTP_SEC_WEBSOCKET_EXTENSIONS"}
    try:
        return simple_websocket.Server(
            environ,
            ping_interval=KEEP_ALIVE_SECONDS,
            max_message_size=LONGEST_MESSAGE,
            event_class=lambda: listener.wake,  # one event for both the hub and the browser
        )
    except Exception:  # the library has several errors for a malformed handshake
        abort(400)


def _serve(connection: Any, listener: Listener, at_first: RoomStatus, hub: Hub) -> None:
    sent, repeat_at = "", 0.0
    with suppress(simple_websocket.ConnectionClosed, OSError):
        while not hub.is_stopping:
            visitors = at_first.visitors if listener.visitors is None else listener.visitors
            present = [mark for mark in OTHER if visitors[mark] and mark != listener.role]
            version = max(at_first.version, listener.version)
            message = json.dumps({"version": version, "present": present})
            if message != sent or time.monotonic() >= repeat_at:
                connection.send(message)
                sent, repeat_at = message, time.monotonic() + KEEP_ALIVE_SECONDS
            listener.wake.wait(max(0, repeat_at - time.monotonic()))
            listener.wake.clear()
            while connection.receive(timeout=0) is not None:
                pass  # what the browser sends is ignored
        connection.close(GOING_AWAY)
    with suppress(OSError):
        connection.sock.shutdown(socket.SHUT_RDWR)  # ends the library's reader
    connection.thread.join(1)
