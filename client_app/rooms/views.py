"""A room's pages. They never change it: chat apps fetch a link in order to preview it."""

import secrets

from flask import render_template, request, url_for
from flask_babel import gettext

from client_app.api.calls import current_catalogue
from client_app.api.replies import ApiError
from client_app.game.history import OTHER, Mark, Roles, roles_for
from client_app.pages import advice, cookies, wording
from client_app.pages.board_view import BoardView
from client_app.rooms import seats
from client_app.rooms.blueprint import blueprint, current_hub, current_store
from client_app.rooms.links import link_to
from client_app.rooms.room import Room
from client_app.study.address import Reviewed
from client_app.study.reviews import StillSearchingError, review_of


@blueprint.app_template_global()
def room_form_name() -> str:
    """Roles one drawing of the "Play a friend" form, so that sending it twice makes one room."""
    seats.browser_key()
    return secrets.token_hex(8)


@blueprint.get("/room/<code:code>")
def room(code: str) -> str:
    room, you = _visit(code)
    path = url_for(".room", code=code)
    page = {
        "code": code,
        "room": room,
        "you": you,
        "link": link_to(path),
        "private_link": link_to(f"{path}?seat={seats.secret(code)}"),
        "notice_text": cookies.take_notice().text,
    }
    carried = request.args.get("seat", "")
    if not you and (mark := room.mark_of(seats.seat_of(carried))):
        return render_template("carry.html", **page, secret=carried, mark=mark)
    if carried and not room.mark_of(seats.seat_of(carried)):
        page["notice_text"] = wording.NOTICES["not_a_seat"]
    if room.is_waiting:
        return render_template("invitation.html", **page, variant=room.variant(current_catalogue()))

    board, roles = BoardView.of(room), roles_for(you, "friend")
    return render_template(
        "room.html",
        **page,
        **_lesson(room, roles, board),
        board=board,
        headline=wording.headline(room.to_move, room.winner, roles, _news(room, roles, board)),
        friend_is_here=bool(you and OTHER[you] in _present(code)),
        asks_to_resign="resign" in request.args and not room.winner,
        review=Reviewed(board.history, you, room=code).url(),
    )


@blueprint.get("/room/<code:code>/state")
def state(code: str) -> dict[str, object]:
    room, you = _visit(code)
    return {
        "version": room.version,
        "variant": room.board,
        "first": room.first,
        "moves": room.moves,
        "board": room.picture(current_catalogue()).board,
        "to_move": room.to_move,
        "winner": room.winner,
        "winning_line": room.winning_line or None,
        "waiting": room.is_waiting,
        "you": you,
        "resigned": room.resigned,
        "offer": (offer := room.open_offer) and {"kind": offer.kind, "by": offer.by},
        "score": {"X": 0, "O": 0, "tie": 0, **room.score},
        "present": [mark for mark in _present(code) if mark != you],
    }


def _visit(code: str) -> tuple[Room, Mark | None]:
    room = current_store().load(code)
    you = room.mark_of(seats.seat(code))
    if you and "poll" in request.args:
        current_hub().polled(code, you)
    return room, you


def _present(code: str) -> list[str]:
    status = current_store().statuses([code]).get(code)
    return [mark for mark in OTHER if status and status.visitors[mark]]


def _news(room: Room, roles: Roles, board: BoardView) -> str:
    if room.resigned and room.winner:
        return wording.say(wording.GAVE_UP, roles, OTHER[room.winner])
    if room.just_took_back:
        return gettext("Both players agreed to go back.")
    if room.moves:
        return wording.last_move(board.history, roles, room.winner)
    return wording.say(wording.OPENS, roles, room.first)


def _lesson(room: Room, roles: Roles, board: BoardView) -> dict[str, object]:
    if room.winner not in OTHER or room.resigned:
        return {}
    try:
        lesson = advice.lesson(board.history, review_of(board.history), roles)
    except StillSearchingError as searching:
        return {"searching": searching}
    except ApiError as error:
        return {"lesson_trouble": wording.OUTAGES[error.cause]}
    if lesson and lesson.ply is not None:
        board.blame(lesson.ply)
    return {"lesson": lesson}
