"""A room's pages. They take no seat and make no move: chat apps fetch links to preview them."""

import secrets
from typing import Any

from flask import redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug.wrappers import Response

from client_app.api_client import current_catalogue
from client_app.game.history import OTHER, Mark, Roles, roles_for
from client_app.game.replies import ApiError
from client_app.game.room import CLOCKS, Room
from client_app.pages import advice, cookies, forms, seats, shelf, wording
from client_app.pages.address import Reviewed
from client_app.pages.board_view import BoardView
from client_app.pages.wording import Headline
from client_app.reviews import StillSearchingError, review_of
from client_app.rooms import flow
from client_app.rooms.blueprint import blueprint, current_hub
from client_app.rooms.links import link_to
from client_app.store.current import current_store


@blueprint.app_template_global()
def room_status(room: Room, you: Mark | None) -> str:
    return wording.headline(room.to_move, room.winner, roles_for(you, "friend"), "").title


blueprint.add_app_template_global(seats.last_nickname)
blueprint.context_processor(lambda: {"clocks": CLOCKS})


@blueprint.get("/invite")
def invite() -> str:
    seats.browser_key()
    return render_template(
        "invite.html",
        chosen=forms.read_variant(),
        form_name=secrets.token_hex(8),  # so that sending the form twice makes one room
    )


@blueprint.get("/room/<code:code><trail:trail>")
def room_with_a_trail(code: str, trail: str) -> Response:
    return redirect(url_for(".room", code=code))


@blueprint.get("/room/<code:code>")
def room(code: str) -> str | Response:
    room, you = _visit(code)
    path = url_for(".room", code=code)
    page: dict[str, Any] = {"code": code, "room": room, "you": you}
    if carried := request.args.get("seat", "").rstrip(".)/"):
        mark = room.mark_of(seats.seat_of(carried))
        if mark and mark != you and you in (None, room.free_to_leave):
            return render_template("carry.html", **page, secret=carried, mark=mark)
        if mark != you or not mark:
            cookies.leave_notice("other_seat" if mark else "not_a_seat")
        return redirect(path)  # the secret must not stay in the address
    page.update(
        link=link_to(path),
        private_link=link_to(f"{path}?seat={seats.secret(code)}"),
        notice_text=cookies.take_notice().text,
    )
    if you and shelf.add(current_store(), code, room.seats[you]):
        page["notice_text"] = wording.NOTICES["shelf_full"]
    if room.is_waiting:
        return render_template("invitation.html", **page, variant=room.variant(current_catalogue()))

    board, headline, reviewed = _game_in(room, code, you)
    return render_template(
        "room.html",
        **page,
        **_lesson(room, reviewed.roles, board),
        board=board,
        headline=headline,
        friend_is_here=bool(you and OTHER[you] in _present(code)),
        rooms_that_wait=shelf.rooms_that_wait(current_store(), apart_from=code),
        asks_to_resign="resign" in request.args and not room.winner,
        review=reviewed.url(),
    )


@blueprint.get("/room/<code:code>/games")
def series(code: str) -> str:
    room, you = _visit(code)
    earlier = current_store().earlier_games(code)
    games = [_game_in(game, code, you) for game in (*earlier, room) if game.winner]
    return render_template("series.html", code=code, you=you, games=games)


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
        "names": room.names,
        "resigned": room.resigned,
        "clock": room.clock,
        "seconds_left": room.seconds_left,
        "timed_out": room.timed_out,
        "offer": (offer := room.open_offer) and {"kind": offer.kind, "by": offer.by},
        "offered_variant": offer and offer.board,
        "offered_clock": offer and offer.clock,
        "waits_for_you": room.waits_for(you),
        "score": {"X": 0, "O": 0, "tie": 0, **room.score},
        "present": [mark for mark in _present(code) if mark != you],
    }


def _visit(code: str) -> tuple[Room, Mark | None]:
    room = flow.load_room(current_store(), code)
    you = room.mark_of(seats.seat(code))
    if you and "poll" in request.args:
        current_hub().note_poll(code, you)
    return room, you


def _present(code: str) -> list[str]:
    status = current_store().statuses([code]).get(code)
    return [mark for mark in OTHER if status and status.visitors[mark]]


def _game_in(room: Room, code: str, you: Mark | None) -> tuple[BoardView, Headline, Reviewed]:
    board = BoardView.of(room)
    reviewed = Reviewed(board.history, you, room=code, timed_out=room.timed_out)
    if reviewed.early_end:
        news = reviewed.early_end
    elif room.just_took_back:
        news = gettext("Both players agreed to go back.")
    elif room.moves:
        news = wording.last_move(board.history, reviewed.roles, room.winner)
    else:
        news = wording.say(wording.OPENS, reviewed.roles, room.first)
    return board, wording.headline(room.to_move, room.winner, reviewed.roles, news), reviewed


def _lesson(room: Room, roles: Roles, board: BoardView) -> dict[str, object]:
    if room.winner not in OTHER or not room.moves:
        return {}
    try:
        review = review_of(board.history, seats.visitor())
    except StillSearchingError as searching:
        return {"searching": searching}
    except ApiError as error:
        return {"lesson_trouble": wording.OUTAGES[error.cause]}
    if (lesson := advice.lesson(board.history, review, roles)) and lesson.ply is not None:
        board.blame(lesson.ply)
    return {"lesson": lesson, "first_look": review.is_first_look}
