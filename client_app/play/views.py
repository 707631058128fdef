"""The pages of a solo game. They only show it; `actions.py` has the routes that change it."""

import time
from contextlib import suppress
from datetime import timedelta

from flask import Blueprint, redirect, render_template, request, url_for
from flask_babel import format_timedelta, gettext
from msgspec.structs import replace
from werkzeug.wrappers import Response

from client_app.api_client import current_api, current_catalogue
from client_app.game.catalogue import DEFAULTS_ONLY, EMPTY
from client_app.game.replies import ApiError, IllegalError, Review
from client_app.game.saved import EARLIER, Choices, Game, Saved
from client_app.pages import advice, cookies, forms, seats, shelf, wording
from client_app.pages.address import Reviewed
from client_app.pages.board_view import BoardView
from client_app.pages.wording import Headline
from client_app.play import flow, ladder
from client_app.reviews import StillSearchingError, review_of
from client_app.store.current import current_store
from client_app.store.database import StoreError
from client_app.store.rooms import KEPT_DAYS

blueprint = Blueprint("play", __name__, template_folder="templates")
blueprint.add_app_template_global(ladder.rungs)


@blueprint.app_template_global()
def time_since(moment: int) -> str:
    ago = timedelta(seconds=max(60, time.time() - moment))
    return str(format_timedelta(-ago, granularity="minute", add_direction=True))


@blueprint.app_template_global()
def chooser_facts(saved: Saved) -> list[object]:
    """List all that the chooser shows of what is saved. The game in play has no picture there."""
    keys = sorted({*saved.scores, *saved.cleared_scores, *saved.earned})
    facts: list[object] = [(key, best) for key in keys if (best := saved.best_result(key))]
    for game in saved.games:
        if game is saved.waiting_on(game.choices.board):
            facts.append((game.choices, game is saved.game or (game.letters, *game.moves)))
    return facts


@blueprint.app_template_global()
def start_url(choices: Choices, **changes: str) -> str:
    """Return the address that starts a game with these choices and changes. X opens it."""
    fields = {
        "variant": choices.board,
        "player_symbol": choices.mark,
        "difficulty": choices.difficulty,
        "mode": "two_player" if choices.two_player else "ai",
    }
    return url_for("play.start", **fields | changes)  # type: ignore[arg-type]


@blueprint.get("/")
def home() -> str:
    seats.browser_key()  # in place before any room is made, so that a repeated request makes one
    return _present_game(*_load_game())


@blueprint.get("/game")
def game() -> str | Response:
    saved = cookies.load()
    return _present_game(saved, saved.game) if saved.game else redirect(url_for(".home"))


def _present_game(saved: Saved, game: Game) -> str:
    board = BoardView.of(game)
    if not (game.human_lost or game.retried):
        return _game_page(saved, game, board)
    try:
        lesson, review = _lesson_of(game, board)
    except StillSearchingError as searching:
        return _game_page(saved, game, board, searching=searching)
    except ApiError as error:
        return _game_page(saved, game, board, lesson_trouble=wording.OUTAGES[error.cause])
    except IllegalError:  # a format 1 cookie can hold moves after the end
        return _game_page(saved, game, board)
    missed_win = Reviewed.of(game).missed_win(review.moves) if game.winner else None
    return _game_page(
        saved, game, board, lesson=lesson, first_look=review.is_first_look, missed_win=missed_win
    )


def _lesson_of(game: Game, board: BoardView) -> tuple[advice.Advice | None, Review]:
    """Get the advice on a loss, or on a move that is being retried, and mark it on the board."""
    played, ply = board.history._replace(moves=(*game.moves, *game.retried)), len(game.moves)
    review = review_of(played, seats.visitor())
    lesson = advice.lesson(played, review, game.roles, game.preset_moves)
    if game.retried and not (lesson and lesson.retry_ply == ply):
        lesson = advice.taken_back(played.variant, review.moves[ply], ply)
    if lesson and lesson.ply is not None and game.retried:
        board.blunder = played.moves[lesson.ply]
        board.suggested, board.lines = lesson.squares, lesson.lines
    elif lesson and lesson.ply is not None:
        board.blame(lesson.ply)
    return lesson, review


@blueprint.get("/hint")
def hint() -> str | Response:
    saved, game = _load_game()
    board = BoardView.of(game)
    try:
        analysis = current_api().analysis(board.history) if game.awaits_player else None
    except ApiError as error:
        return _game_page(saved, game, board, hint_trouble=error)
    except IllegalError:
        analysis = None
    if not (analysis and (found := analysis.hint)):
        return redirect(url_for(".game"))
    with suppress(StillSearchingError, ApiError, IllegalError):
        # After a retry the review has seen further, so its square stands.
        lesson = game.retried and _lesson_of(game, BoardView.of(game))[0]
        if lesson and lesson.squares and found.index not in lesson.squares:
            return _present_game(saved, game)
    board.safe = analysis.safe_cells or ()
    if "ask" in request.args and (question := advice.question(found.principle)):
        return _game_page(saved, game, board, hint=question, is_asking=True)
    board.suggested, board.lines = [found.index], found.lines
    return _game_page(saved, game, board, hint=advice.hint(board.history, found, analysis))


@blueprint.get("/new")
def new() -> str:
    saved, game = _load_game()
    trouble = wording.NOTICES["defaults_only"] if current_catalogue() is DEFAULTS_ONLY else None
    choices = game.choices
    if "difficulty" in request.args:
        choices = replace(choices, difficulty=forms.read_level())
    return render_template("new.html", saved=saved, choices=choices, trouble=trouble)


@blueprint.get("/games")
def games() -> str:
    saved = cookies.load()
    unfinished = [game for game in saved.games if game.is_worth_keeping]
    waiting = [game for game in unfinished if game is saved.waiting_on(game.choices.board)]
    others = [game for game in unfinished if game not in waiting]
    try:
        rooms, gone = shelf.list_rooms(current_store())
    except StoreError as error:
        trouble = wording.TROUBLES[error.trouble]
        return render_template("games.html", waiting=waiting, others=others, trouble=trouble)
    if gone:
        shelf.keep_only(rooms)
    return render_template(
        "games.html",
        waiting=waiting,
        others=others,
        rooms=rooms,
        gone=gone,
        most_rooms=shelf.MOST_ROOMS,
        kept_days=KEPT_DAYS,
    )


def _load_game() -> tuple[Saved, Game]:
    saved = cookies.load()
    return saved, saved.game or flow.first_game(saved, current_catalogue())


def _game_page(saved: Saved, game: Game, board: BoardView, **extras: object) -> str:
    return render_template(
        "game.html",
        saved=saved,
        game=game,
        choices=game.choices,
        board=board,
        headline=_headline(game, board),
        level_above=ladder.level_above(game, current_catalogue()),
        outages=wording.OUTAGES,
        earlier=EARLIER,
        # Only the front door asks, so that no solo move waits for the store.
        rooms_that_wait=request.endpoint == "play.home" and shelf.rooms_that_wait(current_store()),
        **extras,
    )


def _headline(game: Game, board: BoardView) -> Headline:
    if ladder.has_held_the_top(game, current_catalogue()):
        if board.variant.solved:
            return Headline("star", gettext("A perfect draw!"), gettext("Nobody can do better."))
        return Headline("star", gettext("A great draw!"), gettext("You held our best level."))
    if game.winner == "tie" and game.practice and game.rewinds and game.player_mark:
        detail = gettext("Well done: this time you held the draw.")
    elif game.winner == "tie" and EMPTY in board.picture.board:
        detail = gettext("The limit of %(number)d moves is reached.", number=len(game.moves))
    elif len(game.moves) > game.preset_moves:
        detail = wording.last_move(board.history, game.roles, game.winner)
    elif game.moves:
        detail = gettext("The board is set up.")
    else:
        detail = wording.say(wording.OPENS, game.roles, game.first)
    if game.outage:
        return Headline("paused", gettext("Game paused"), detail)
    return wording.headline(game.to_move, game.winner, game.roles, detail)
