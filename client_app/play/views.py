"""The pages of a solo game. They only show it; `actions.py` has the routes that change it."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug.wrappers import Response

from client_app.api.calls import current_api
from client_app.api.replies import ApiError, IllegalError
from client_app.api.variants import DIFFICULTIES, VARIANTS
from client_app.pages import advice, cookies, wording
from client_app.pages.board_view import BoardView
from client_app.play.headline import game_headline
from client_app.play.saved import EARLIER, Game, Saved

blueprint = Blueprint("play", __name__, template_folder="templates")


@blueprint.get("/")
def home() -> str:
    saved = cookies.load()
    return render_template("start.html", saved=saved, variants=VARIANTS, levels=DIFFICULTIES)


@blueprint.get("/game")
def game() -> str | Response:
    saved = cookies.load()
    if not (game := saved.game):
        return redirect(url_for(".home"))
    board = BoardView(game.history, game.winning_line)
    if not game.human_lost:
        return _game_page(saved, game, board)
    try:
        review = current_api().review(game.history)
    except ApiError as error:
        return _game_page(saved, game, board, lesson_trouble=wording.OUTAGES[error.cause])
    except IllegalError:  # a format 1 cookie can hold moves after the end
        return _game_page(saved, game, board)
    lesson = advice.lesson(game.history, review, game.names, game.preset_moves)
    if lesson:
        board.point_out(lesson)
    return _game_page(saved, game, board, lesson=lesson)


@blueprint.get("/hint")
def hint() -> str | Response:
    saved = cookies.load()
    if not (game := saved.game) or not game.awaits_player:
        return redirect(url_for(".game"))
    board = BoardView(game.history)
    try:
        found = current_api().analysis(game.history).hint
    except ApiError as error:
        trouble = f"No hint just now. {wording.OUTAGES[error.cause]} Reference: {error.reference}"
        return _game_page(saved, game, board, trouble=trouble)
    except IllegalError:
        found = None
    if not found:
        return redirect(url_for(".game"))
    board.suggested = [found.index]
    return _game_page(saved, game, board, hint=advice.hint(game.history, found, game.names))


def _game_page(saved: Saved, game: Game, board: BoardView, **extras: object) -> str:
    return render_template(
        "game.html",
        saved=saved,
        game=game,
        board=board,
        headline=game_headline(game),
        outage=wording.OUTAGES[game.outage.cause] if game.outage else None,
        earlier=EARLIER,
        **extras,
    )
