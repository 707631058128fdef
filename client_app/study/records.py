"""Opens a game or a board from elsewhere, and saves a game as SGF."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask_babel import format_decimal, gettext
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wrappers import Response as BaseResponse

from client_app.api_client import current_api
from client_app.game.catalogue import CLASSIC, Variant
from client_app.game.history import OTHER
from client_app.game.replies import ApiError, IllegalError, Pasted
from client_app.pages import forms, wording

LONGEST_TEXT = 50_000  # the API's limit, in characters
Page = tuple[str, int]

blueprint = Blueprint("records", __name__, template_folder="templates")


@blueprint.post("/analysis")
def open_record() -> BaseResponse | Page:
    data = request.files["file"].read() if "file" in request.files else b""
    text = data.decode(json.detect_encoding(data), "replace") or request.form.get("text", "")
    return open_text(text)


@blueprint.errorhandler(RequestEntityTooLarge)
def too_long(_: Exception | None = None, text: str = "", usual: Variant = CLASSIC) -> Page:
    problem = gettext(
        "That is too long. Give one game of up to %(count)s characters, without its comments.",
        count=format_decimal(LONGEST_TEXT),
    )
    return render_template("open.html", text=text, usual=usual, problem=problem), 413


def open_text(text: str) -> BaseResponse | Page:
    """Read a record and redirect to its page, or show any doubt beside the text to correct."""
    usual = forms.read_studied_variant()

    def ask_again(
        status: int, problem: object, details: Sequence[str] = (), **urls: object
    ) -> Page:
        page = {"text": text, "usual": usual, "problem": problem, "details": details, **urls}
        return render_template("open.html", **page), status

    if len(text) > LONGEST_TEXT:
        return too_long(text=text[: 2 * LONGEST_TEXT], usual=usual)
    try:
        # The keys count a small board's squares from 1, and the API counts them from 0.
        if usual.is_small and (from_1 := _address_if_legal(f"cells from 1: {text}", usual)):
            from_0 = _address_if_legal(f"cells from 0: {text}", usual)
            question = gettext("Which number is the top left square?")
            return ask_again(200, question, from_1=from_1, from_0=from_0)
        found = current_api().record(text, usual)
    except IllegalError as error:
        code, message = error.args
        problem = wording.UNREADABLE.get(code, wording.UNREADABLE["invalid_record"])
        return ask_again(400, problem, [re.sub(r" \(moves\[\d+\]\)", "", message)])
    except ApiError as error:
        return ask_again(503, wording.OUTAGES[error.cause])
    if found.moves is None and _is_out_of_turn(found):  # our pages could only show the other turn
        return ask_again(400, wording.UNREADABLE["invalid_board"], found.warnings)
    if found.warnings:
        doubt = gettext("We may have read it in another way than you meant. Check the board.")
        return ask_again(200, doubt, found.warnings, url=_address_of(found))
    return redirect(_address_of(found), 303)


def _address_if_legal(text: str, usual: Variant) -> str | None:
    with suppress(IllegalError):
        if (found := current_api().record(text, usual)).moves:
            return _address_of(found)
    return None


def _is_out_of_turn(found: Pasted) -> bool:
    mover = found.to_move
    return bool(mover and found.board.count(mover) > found.board.count(OTHER[mover]))


def _address_of(found: Pasted) -> str:
    variant = found.variant or f"five-{found.rows}x{found.columns}"
    if found.moves is None:
        board = "".join(found.board).replace(" ", ".")
        # Where the counts are level, the side to move is the one that opened.
        return url_for("study.analysis", variant=variant, first=found.to_move, board=board)
    moves = ",".join(map(str, found.moves))
    return url_for("study.review", variant=variant, first=found.first, moves=moves)


@blueprint.get("/game.sgf")
def save_record() -> Response:
    history = forms.read_history()
    moves = f"cells from 0: {','.join(map(str, history.moves))}"
    with forms.refuse_if_illegal(history):
        found = current_api().record(moves, history.variant, history.first)
    headers = {"Content-Disposition": f"attachment; filename={history.variant.key}.sgf"}
    return Response(found.sgf, mimetype="application/x-go-sgf", headers=headers)
