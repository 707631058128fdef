"""The pages of a solo game. They only show it; `actions.py` has the routes that change it."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug.wrappers import Response

from client_app.api.calls import current_api, current_catalogue
from client_app.api.replies import ApiError, IllegalError
from client_app.game.catalogue import DEFAULTS_ONLY
from client_app.pages import advice, cookies, wording
from client_app.pages.board_view import BoardView
from client_app.play.saved import EARLIER, Choices, Game, Saved

blueprint = Blueprint("play", __name__, template_folder="templates")


@blueprint.get("/")
def home() -> str:
    is_cut_off = current_catalogue() is DEFAULTS_ONLY
    trouble = wording.NOTICES["defaults_only"] if is_cut_off else None
    return render_template("start.html", saved=cookies.load(), trouble=trouble, default=Choices())


@blueprint.get("/game")
def game() -> str | Response:
    saved = cookies.load()
    if not (game := saved.game):
        return redirect(url_for(".home"))
    board = BoardView.of(game)
    if not game.human_lost:
        return _game_page(saved, game, board)
    try:
        review = current_api().review(board.history)
    except ApiError as error:
        return _game_page(saved, game, board, lesson_trouble=wording.OUTAGES[error.cause])
    except IllegalError:  # a format 1 cookie can hold moves after the end
        return _game_page(saved, game, board)
    lesson = advice.lesson(board.history, review, game.names, game.preset_moves)
    if lesson:
        board.point_out(lesson)
    return _game_page(saved, game, board, lesson=lesson)


@blueprint.get("/hint")
def hint() -> str | Response:
    saved = cookies.load()
    if not (game := saved.game) or not game.awaits_player:
        return redirect(url_for(".game"))
    board = BoardView.of(game)
    try:
        found = current_api().analysis(board.history).hint
    except ApiError as error:
        trouble = f"No hint just now. {wording.OUTAGES[error.cause]} Reference: {error.reference}"
        return _game_page(saved, game, board, trouble=trouble)
    except IllegalError:
        found = None
    if not found:
        return redirect(url_for(".game"))
    board.suggested = [found.index]
    return _game_page(saved, game, board, hint=advice.hint(board.history, found, game.names))


def _game_page(saved: Saved, game: Game, board: BoardView, **extras: object) -> str:
    return render_template(
        "game.html",
        saved=saved,
        game=game,
        board=board,
        headline=_headline(game, board),
        outage=wording.OUTAGES[game.outage.cause] if game.outage else None,
        earlier=EARLIER,
        **extras,
    )


def _headline(game: Game, board: BoardView) -> wording.Headline:
    if len(game.moves) > game.preset_moves:
        detail = wording.last_move(board.history, game.names, game.winner)
    else:
        detail = "The board is set up." if game.moves else "Pick a square."
    if game.outage:
        return wording.Headline("paused", "Game paused", detail if game.moves else "")
    return wording.headline(game.to_move, game.winner, game.names, detail)
