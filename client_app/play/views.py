"""Starting and playing a game. A POST changes it and redirects; a GET only shows it."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps

from flask import Blueprint, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from client_app import advice, cookies, forms, wording
from client_app.api import current_api
from client_app.board_view import BoardView
from client_app.errors import PageError
from client_app.history import OTHER
from client_app.play.saved import Game, Outage, Saved
from client_app.replies import ApiError, IllegalError, Reply, State
from client_app.variants import DIFFICULTIES, VARIANTS
from service_common.logs import request_id

blueprint = Blueprint("play", __name__, template_folder="templates")
blueprint.add_app_template_global(cookies.take_notice)

View = Callable[..., Response]


class RefusedError(Exception):
    """An action that changes nothing. Its argument is a key of wording.NOTICES."""


def action(rule: str) -> Callable[[Callable[..., None]], View]:
    """A POST route that changes what is saved, then shows the game."""

    def register(change: Callable[..., None]) -> View:
        @blueprint.route(rule, methods=["GET", "POST"])
        @wraps(change)
        def view(**arguments: int) -> Response:
            saved = cookies.load()
            if request.method == "POST":
                if cookies.are_blocked():
                    raise PageError(
                        "Cookies are turned off",
                        "Your game is kept in a cookie. Allow cookies for this site and try again.",
                    )
                try:
                    change(saved, **arguments)
                except RefusedError as refusal:
                    cookies.leave_notice(str(refusal))
                else:
                    cookies.save(saved)
            return redirect(url_for(".game" if saved.game else ".home"), 303)

        return view

    return register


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
    lesson = lost_from = None
    if game.human_lost:
        with suppress(ApiError, IllegalError):  # the result stands without its lesson
            review = current_api().review(game.history)
            if review.lesson:
                lost_from = review.lesson.place
                lesson = advice.lesson(game.history, review, game.names)
                board.blunder, board.suggested = game.moves[lost_from], lesson.squares
    return _game_page(saved, game, board, lesson=lesson and lesson.text, lost_from=lost_from)


@blueprint.get("/hint")
def hint() -> str | Response:
    saved = cookies.load()
    if not (game := saved.game) or not game.awaits_player:
        return redirect(url_for(".game"))
    board = BoardView(game.history)
    try:
        found = current_api().analysis(game.history).hint
    except ApiError as error:
        trouble = f"No hint just now. {wording.OUTAGES[error.cause]} Reference: {request_id()}"
        return _game_page(saved, game, board, trouble=trouble)
    except IllegalError:
        found = None
    if not found:
        return redirect(url_for(".game"))
    board.suggested = [found.index]
    return _game_page(saved, game, board, hint=advice.hint(game.history, found, game.names))


@blueprint.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}


@blueprint.get("/favicon.ico")
def favicon() -> Response:
    return redirect(url_for("static", filename="icon.svg"))


@action("/start")
def start(saved: Saved) -> None:
    saved.choices = choices = forms.read_choices()
    _begin(saved, Game(choices, choices.mark if choices.player_opens else OTHER[choices.mark]))


@action("/play_from")
def play_from(saved: Saved) -> None:
    history = forms.read_history()
    try:
        # Asked first, so that the game in progress is given up only for one that can be played.
        if current_api().state(history).winner:
            raise RefusedError("nothing_to_play")
    except IllegalError:
        raise forms.illegal_address(history) from None
    choices = replace(
        saved.choices, board=history.variant.key, mark=history.to_move, two_player=False
    )
    moves = list(history.moves)
    game = Game(choices, history.first, moves=moves, preset_moves=len(moves), practice=bool(moves))
    _begin(saved, game)


@action("/rematch")
def rematch(saved: Saved) -> None:
    previous = _current_game(saved)
    _begin(saved, Game(previous.choices, OTHER[previous.first]))


@action("/move/<int(signed=True):cell>")
def move(saved: Saved, cell: int) -> None:
    game = _current_game(saved)
    if not game.awaits_player:
        raise RefusedError("over" if game.winner else "waiting")
    if not 0 <= cell < game.variant.size:
        raise RefusedError("off_board")
    if cell in game.moves:
        raise RefusedError("taken")
    game.moves.append(cell)
    _consult_api(saved, game)


@action("/ai_turn")
def ai_turn(saved: Saved) -> None:
    game = _current_game(saved)
    if game.outage:
        _consult_api(saved, game)


@action("/undo")
def undo(saved: Saved) -> None:
    game = _current_game(saved)
    _rewind(game, game.undo_place)


@action("/retry/<int:place>")
def retry(saved: Saved, place: int) -> None:
    _rewind(_current_game(saved), place)


@action("/reset")
def reset(saved: Saved) -> None:
    _current_game(saved)
    saved.game = None


@action("/clear_score")
def clear_score(saved: Saved) -> None:
    _current_game(saved)
    saved.score = {}


def _current_game(saved: Saved) -> Game:
    if not saved.game:
        raise RefusedError("no_game")
    if forms.is_stale(saved.game):
        raise RefusedError("stale")
    return saved.game


def _rewind(game: Game, place: int | None) -> None:
    if place is None or not game.can_rewind(place):
        raise RefusedError("no_undo")
    game.rewind(place)


def _begin(saved: Saved, game: Game) -> None:
    saved.game = game
    if not game.is_human(game.history.to_move):
        _consult_api(saved, game)


def _consult_api(saved: Saved, game: Game) -> None:
    """One call says whether the game has ended and, on the AI's turn, brings its move."""
    history, api = game.history, current_api()
    state: State
    try:
        if game.is_human(history.to_move):
            state = api.state(history)
        else:
            # Seeded by the game, so both halves of a double click get the same reply.
            state = api.reply(history, game.choices.difficulty, seed=int(game.id, 16))
    except IllegalError:
        # Release 1 could store set-up moves that came after the end. Such a move is taken back.
        if not game.moves:
            raise ApiError("nonsense") from None
        game.moves.pop()
        game.preset_moves = min(game.preset_moves, len(game.moves))
        _consult_api(saved, game)
        return
    except ApiError as error:
        game.outage = Outage(error.cause, request_id())
        return
    if isinstance(state, Reply) and state.ai_move_index is not None:
        game.moves.append(state.ai_move_index)
    game.outage, game.winner, game.winning_line = None, state.winner, state.winning_line or []
    saved.record_result(game)


def _game_page(saved: Saved, game: Game, board: BoardView, **extras: object) -> str:
    return render_template(
        "game.html",
        game=game,
        score=saved.score,
        board=board,
        headline=wording.game_headline(game),
        outage=wording.OUTAGES[game.outage.cause] if game.outage else None,
        **extras,
    )
