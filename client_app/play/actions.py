"""The routes that change a solo game. Each reads its form, calls `flow`, and redirects."""

import re
from collections.abc import Callable
from functools import wraps

from flask import redirect, request, url_for
from werkzeug.wrappers import Response

from client_app.api_client import current_api
from client_app.game.replies import RefusedError
from client_app.game.saved import EARLIER, Choices, Game, Saved
from client_app.pages import cookies, forms
from client_app.play import flow
from client_app.play.views import blueprint

__all__ = ["blueprint"]  # exported from here, so that it has these routes too

View = Callable[..., Response]


def action(rule: str, then: str | None = None) -> Callable[[Callable[..., None]], View]:
    """Register a POST route that changes what is saved, then shows the game."""

    def register(change: Callable[..., None]) -> View:
        @blueprint.route(rule, methods=["GET", "POST"])
        @wraps(change)
        def view(**arguments: int | str) -> Response:
            saved = cookies.load()
            if request.method == "POST":
                cookies.require_cookies()
                before = saved.game
                try:
                    change(saved, **arguments)
                except RefusedError as refusal:
                    cookies.leave_notice(str(refusal))
                else:
                    if before and _was_replaced(saved, before):
                        cookies.leave_notice("put_aside")
                    cookies.save(saved)
            return redirect(url_for(then or (".game" if saved.game else ".home")), 303)

        return view

    return register


def _was_replaced(saved: Saved, before: Game) -> bool:
    """Tell whether `before` was just put aside, other than by a mere change of board."""
    if not (saved.game and saved.kept and saved.kept[0] is before):
        return False
    return before.practice or saved.game.practice or saved.game.variant_key == before.variant_key


@action("/start")
def start(saved: Saved) -> None:
    flow.start(saved, current_api(), forms.read_choices(), forms.read_variant())


@action("/play_from")
def play_from(saved: Saved) -> None:
    forms.read_variant("study.analysis")  # some boards can only be studied
    played = forms.read_history()
    history = played.up_to(request.values.get("retry", len(played.moves), type=int))
    mark = forms.read_mark("player_symbol") or history.to_move
    level = forms.read_level((saved.choices or Choices()).difficulty)
    with forms.refuse_if_illegal(played):
        flow.play_from(saved, current_api(), played, len(history.moves), mark, level)


@action("/rematch")
def rematch(saved: Saved) -> None:
    flow.rematch(saved, current_api(), _current_game(saved))


@action("/move/<int(signed=True):cell>")
def move(saved: Saved, cell: int) -> None:
    first_move_of = request.form.get("first_move_of", "")
    if not saved.game and (first_move_of or "game" not in request.form):
        saved.game = flow.first_game(saved, current_api().catalogue())
        if re.fullmatch("[0-9a-f]{12}", first_move_of):
            saved.game.id = first_move_of  # so that both halves of a double tap get one reply
    flow.move(saved, current_api(), _current_game(saved), cell)


@action("/ai_turn")
def ai_turn(saved: Saved) -> None:
    flow.ask_again(saved, current_api(), _current_game(saved))


@action("/undo")
def undo(saved: Saved) -> None:
    game = _current_game(saved)
    flow.rewind(saved, current_api(), game, game.undo_ply)


@action("/retry/<int:ply>")
def retry(saved: Saved, ply: int) -> None:
    flow.retry(saved, current_api(), _current_game(saved), ply)


@action("/reset")
def reset(saved: Saved) -> None:
    _current_game(saved)  # refuses a stale form
    flow.put_aside(saved)


@action("/restore_game")
def restore_game(saved: Saved) -> None:
    games = saved.games if (wanted := request.form.get("aside")) else saved.kept
    flow.bring_back(saved, next((game for game in games if wanted in (None, game.id)), None))


@action("/remove_game/<game_id>", then=".games")
def remove_game(saved: Saved, game_id: str) -> None:
    flow.remove(saved, game_id)


@action("/resume/<variant>")
def resume(saved: Saved, variant: str) -> None:
    practice = (g for g in saved.games if g.choices.board == variant and g.is_worth_keeping)
    flow.bring_back(saved, saved.waiting_on(variant) or next(practice, None))


@action("/clear_score")
def clear_score(saved: Saved) -> None:
    flow.clear_score(saved, _score_key(saved))


@action("/restore_score")
def restore_score(saved: Saved) -> None:
    flow.bring_back_score(saved, _score_key(saved))


def _score_key(saved: Saved) -> str:
    game = _current_game(saved)
    return EARLIER if EARLIER in request.values else game.choices.score_key


def _current_game(saved: Saved) -> Game:
    """Return the game, and refuse a form drawn for another. A script need not name one."""
    if not (game := saved.game):
        raise RefusedError("no_game")
    now = {"game": game.token, "move_number": str(len(game.moves))}
    if any(request.form.get(name, value) != value for name, value in now.items()):
        raise RefusedError("stale")
    return game
