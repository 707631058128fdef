"""Opens a game or a board from elsewhere, and saves a game as SGF."""

import json
import re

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

    def ask_again(status: int, problems: list[str], url: str | None = None) -> tuple[str, int]:
        page = render_template("open.html", text=text, usual=usual, problems=problems, url=url)
        return page, status

    if len(json.dumps(text, ensure_ascii=False).encode(errors="replace")) > LONGEST_TEXT:
        return ask_again(400, [gettext("That is too long. Give one game, without its comments.")])
    try:
        found = current_api().record(text, usual)
    except IllegalError as error:
        return ask_again(400, [re.sub(r" \(moves\[\d+\]\)", "", str(error))])
    except ApiError as error:
        return ask_again(503, [str(wording.OUTAGES[error.cause])])
    if found.warnings:
        return ask_again(200, found.warnings, _address_of(found))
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
