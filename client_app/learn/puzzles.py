"""The puzzles' pages. An address holds a puzzle and the answers so far, so any can be shared."""

from datetime import date
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask_babel import gettext, ngettext
from werkzeug.wrappers import Response

from client_app.api_client import current_api, current_catalogue
from client_app.game.catalogue import Variant
from client_app.game.history import OTHER, History, roles_for
from client_app.game.replies import ApiError, IllegalError, Puzzle
from client_app.game.saved import Saved
from client_app.pages import cookies, forms, wording
from client_app.pages.board_view import BoardView
from client_app.pages.errors import PageError
from client_app.pages.wording import Headline

EACH_LENGTH = 4  # after solving so many, a player goes on to longer ones
NAMING_FIELDS = ("variant", "wins_in", "seed", "moves", "first")

blueprint = Blueprint("puzzles", __name__, template_folder="templates")


@blueprint.app_template_global()
def next_puzzle(saved: Saved, variant: Variant) -> dict[str, Any]:
    """Give the fields of the puzzle that this player has come to."""
    solved = saved.puzzles_solved.get(variant.key, 0)
    wins_in = variant.puzzles[min(solved // EACH_LENGTH, len(variant.puzzles) - 1)]
    return {"variant": variant.key, "wins_in": str(wins_in), "seed": str(solved)}


@blueprint.get("/puzzles")
def overview() -> str:
    if not (variants := [variant for variant in current_catalogue().variants if variant.puzzles]):
        raise ApiError("down", "")
    day = date.today().toordinal()
    variant = variants[day % len(variants)]
    daily = {"variant": variant.key, "wins_in": variant.puzzles[:2][-1], "seed": day}
    return render_template("puzzles.html", saved=cookies.load(), variants=variants, daily=daily)


@blueprint.get("/puzzle")
def puzzle() -> str:
    start, found = _marked(request.args.getlist("a", type=int))
    history = start._replace(moves=(*start.moves, *found.line))
    board = BoardView(history, current_api().state(history))
    if found.status == "failed":
        board.blame(len(start.moves) + (len(found.line) - 1) // 2 * 2)
    headline, message = _words(start, found, board)
    return render_template(
        "puzzle.html",
        which=_which(),
        saved=cookies.load(),
        start=start,
        found=found,
        board=board,
        headline=headline,
        message=message,
        celebrates=found.status == "solved",
    )


@blueprint.post("/puzzle/<int:cell>")
def answer(cell: int) -> Response:
    """Take one more answer. Solving the puzzle that a player has come to takes them on."""
    cookies.require_cookies()
    answers, saved = request.values.getlist("a", type=int), cookies.load()
    try:
        start, found = _marked([*answers, cell])
    except PageError:
        cookies.leave_notice("not_an_answer")
    else:
        answers.append(cell)
        is_next = start.variant.puzzles and _which() == next_puzzle(saved, start.variant)
        if is_next and found.status == "solved":
            saved.puzzles_solved[start.variant.key] = int(_which()["seed"]) + 1
            cookies.save(saved)
    cookies.note_attempt()
    return redirect(url_for(".puzzle", **_which(), a=answers), 303)


def _which() -> dict[str, Any]:
    return {name: request.values[name] for name in NAMING_FIELDS if name in request.values}


def _marked(answers: list[int]) -> tuple[History, Puzzle]:
    """Ask the API for the puzzle in the address: one of its own, or a position from a game."""
    own = forms.read_history()
    which: dict[str, object] = {"moves": own.moves}
    if "moves" not in request.values:
        which = {name: request.values.get(name, type=int) for name in ("wins_in", "seed")}
    try:
        found = current_api().puzzle(own.variant, answers, **which)
    except IllegalError:
        problem = gettext("Check the address, or pick another puzzle.")
        raise PageError(
            gettext("That puzzle cannot be shown"), problem, "puzzles.overview"
        ) from None
    return own._replace(moves=tuple(found.moves)), found


def _words(start: History, found: Puzzle, board: BoardView) -> tuple[Headline, str]:
    mark, roles = start.to_move, roles_for(start.to_move, "mark")
    left = found.wins_in - (len(found.line) + 1) // 2
    detail = wording.last_move(board.history, roles) if board.history.moves else ""
    if found.status == "solved":
        return Headline("star", gettext("Solved!"), detail), gettext("No defence could stop that.")
    if found.status == "failed":
        said = gettext("Now you cannot force a win in the moves that are left.")
        if board.picture.winner == OTHER[mark]:
            said = gettext("That loses.")
        return Headline("loss", gettext("Not that one"), detail), said
    goal = ngettext("Win in %(num)d move.", "Win in %(num)d moves.", left)
    title = gettext("You are %(mark)s", mark=mark)
    return Headline(mark, title, detail), f"{gettext('Right!') if found.line else ''} {goal}"
