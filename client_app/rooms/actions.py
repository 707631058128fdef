"""The routes that change a room. Each answers only once its change is stored."""

import hashlib
import hmac
import ipaddress
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps

from flask import current_app, redirect, request, url_for
from werkzeug.wrappers import Response

from client_app.api_client import current_api
from client_app.game import room as changes
from client_app.game.replies import ApiError, RefusedError
from client_app.game.room import Room
from client_app.pages import cookies, forms, seats, shelf
from client_app.rooms import flow
from client_app.rooms.blueprint import blueprint
from client_app.store.current import current_store
from service_common.logs import request_id

View = Callable[..., Response]
# The seconds for a move, by the form's value. No choice is None, and no clock is 0.
CLOCK_CHOICES = {"": None, "none": 0, **{str(seconds): seconds for seconds in changes.CLOCKS}}


@blueprint.route("/rooms", methods=["GET", "POST"])
def create() -> Response:
    if request.method != "POST":
        return redirect(url_for(".invite"), 303)
    cookies.require_cookies()
    choices, variant = forms.read_choices(), forms.read_variant()
    clock, nickname = _read_clock(), seats.read_nickname()
    name = request.form.get("form_name") or request_id()
    code = seats.new_code(
        f"{name} {choices.board} {choices.mark} {choices.opener} {clock} {nickname}"
    )
    room = Room(board=choices.board, first=choices.opener, seats={choices.mark: seats.seat(code)})
    room.clock, room.names = clock or None, {choices.mark: nickname} if nickname else {}
    room.store_picture(variant.start, variant)
    current_store().create(code, room, _caller())
    _sit_down(code)
    return redirect(url_for(".room", code=code), 303)


def _read_clock() -> int | None:
    return CLOCK_CHOICES[forms.read_option("clock", CLOCK_CHOICES, "")]


def _sit_down(code: str, carried_secret: str | None = None) -> None:
    seats.sit_down(code, carried_secret)
    if shelf.add(current_store(), code, seats.seat_of(carried_secret or seats.secret(code))):
        cookies.leave_notice("shelf_full")


def _caller() -> str:
    """Name the caller's network without giving its address away."""
    network = request.remote_addr or ""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(network)
        # One home has a whole /64 of IPv6 addresses.
        network = str(
            address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False)
        )
    return hmac.digest(str(current_app.secret_key).encode(), network.encode(), "sha256")[:8].hex()


def action(rule: str) -> Callable[[Callable[..., None]], View]:
    """Register a POST route that changes a room, then shows it."""

    def register(change: Callable[..., None]) -> View:
        @blueprint.route(f"/room/<code:code>/{rule}", methods=["GET", "POST"])
        @wraps(change)
        def view(code: str, **arguments: int) -> Response:
            if request.method == "POST":
                cookies.require_cookies()
                try:
                    change(code, **arguments)
                except RefusedError as refusal:
                    cookies.leave_notice(str(refusal))
                except ApiError:
                    cookies.leave_notice("move_not_checked")
            return redirect(url_for(".room", code=code), 303)

        return view

    return register


@action("join")
def join(code: str) -> None:
    flow.join(current_store(), code, seats.seat(code), seats.read_nickname(), cookies.attempt())
    _sit_down(code)


@blueprint.post("/room/<code:code>/remove")
def remove(code: str) -> Response:
    """Take a room off this browser's list. One that nobody has joined is cancelled."""
    room = current_store().load_all([code]).get(code)
    if room and room.mark_of(seats.seat(code)):
        current_store().delete_if_unused(code, room)
    shelf.remove(code)
    return redirect(url_for("play.games"), 303)


@action("seat")
def carry_seat(code: str) -> None:
    room, secret = current_store().load(code), request.form.get("seat", "")
    if not (mark := room.mark_of(seats.seat_of(secret))):
        raise RefusedError("not_a_seat")
    if (you := room.mark_of(seats.seat(code))) not in (None, mark):
        if you != room.free_to_leave:  # the seat that this browser has would be lost
            raise RefusedError("other_seat")
        _act(code, partial(changes.free_seat, referee=current_api()))
    _sit_down(code, secret)


@action("free")
def free(code: str) -> None:
    _act(code, partial(changes.free_seat, referee=current_api()))


@action("move/<int(signed=True):cell>")
def move(code: str, cell: int) -> None:
    _act(code, partial(changes.move, cell=cell, referee=current_api()), is_move=True)


@action("resign")
def resign(code: str) -> None:
    _act(code, changes.resign)


@action("rematch")
def rematch(code: str) -> None:
    board = forms.read_variant().key if "variant" in request.values else None
    _act(code, partial(changes.rematch, referee=current_api(), board=board, clock=_read_clock()))


@action("takeback")
def takeback(code: str) -> None:
    _act(code, partial(changes.takeback, referee=current_api()))


@action("decline")
def decline(code: str) -> None:
    _act(code, changes.decline)


def _act(code: str, change: flow.Action, is_move: bool = False) -> None:
    version = request.form.get("version")
    # Without a version, the id that a proxy gives a request is all that marks its repeat.
    name = f"{request.path} {version or request_id()}"
    fingerprint = hashlib.sha256(name.encode()).hexdigest()[:12]
    attempt = flow.Attempt(seats.seat(code), version, fingerprint, cookies.attempt())
    flow.act(current_store(), code, attempt, change, is_move)
