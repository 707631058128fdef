"""Opens a game or a board from elsewhere, and saves a game as SGF."""

import json
import re
from collections.abc import Sequence

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug.wrappers import Response as BaseResponse

from client_app.api.calls import current_api
from client_app.api.replies import ApiError, IllegalError, Pasted
from client_app.pages import forms, wording

LONGEST_TEXT = 50_000  # the API's limit, in characters

blueprint = Blueprint("records", __name__, template_folder="templates")


@blueprint.post("/analysis")
def open_record() -> BaseResponse | tuple[str, int]:
    data = request.files["file"].read() if "file" in request.files else b""
    text = data.decode(json.detect_encoding(data), "replace") or request.form.get("text", "")
    return opened(text)


def opened(text: str) -> BaseResponse | tuple[str, int]:
    """On to its page. Any doubt is shown first, beside the text, which can then be corrected."""
    usual = forms.read_studied_variant()

    def ask_again(
        status: int, problem: object, details: Sequence[str] = (), url: str | None = None
    ) -> tuple[str, int]:
        page = {"text": text, "usual": usual, "problem": problem, "details": details, "url": url}
        return render_template("open.html", **page), status

    if len(json.dumps(text, ensure_ascii=False).encode(errors="replace")) > LONGEST_TEXT:
        return ask_again(400, gettext("That is too long. Give one game, without its comments."))
    try:
        found = current_api().record(text, usual)
    except IllegalError as error:
        code, message = error.args
        problem = wording.UNREADABLE.get(code, wording.UNREADABLE["invalid_record"])
        return ask_again(400, problem, [re.sub(r" \(moves\[\d+\]\)", "", message)])
    except ApiError as error:
        return ask_again(503, wording.OUTAGES[error.cause])
    if found.warnings:
        doubt = gettext("We may have read it in another way than you meant. Check the board.")
        return ask_again(200, doubt, found.warnings, _address_of(found))
    return redirect(_address_of(found), 303)


def _address_of(found: Pasted) -> str:
    variant = found.variant or f"five-{found.rows}x{found.columns}"
    if found.moves is None:
        return url_for(
            "study.analysis", variant=variant, board="".join(found.board).replace(" ", ".")
        )
    moves = ",".join(map(str, found.moves))
    return url_for("study.review", variant=variant, first=found.first, moves=moves)


@blueprint.get("/game.sgf")
def save_record() -> Response:
    history = forms.read_history()
    moves = ",".join(map(str, history.moves))
    try:
        found = current_api().record(moves, history.variant, history.first)
    except IllegalError:
        raise forms.illegal_address(history) from None
    headers = {"Content-Disposition": f"attachment; filename={history.variant.key}.sgf"}
    return Response(found.sgf, mimetype="application/x-go-sgf", headers=headers)
