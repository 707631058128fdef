"""The review and the analysis board. All that they show is in their addresses."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug.wrappers import Response

from client_app.api_client import current_api, current_catalogue
from client_app.game.catalogue import CLASSIC
from client_app.game.history import History, roles_for
from client_app.game.replies import Analysis
from client_app.game.saved import Choices, Game
from client_app.pages import advice, cookies, forms, seats, wording
from client_app.pages.address import Reviewed, room_in_address
from client_app.pages.board_view import BoardView
from client_app.pages.playout import played_out
from client_app.pages.wording import Headline
from client_app.reviews import StillSearchingError, review_of
from client_app.study import chances, records

CANDIDATES = 3
CARRIED_FIELDS = ("player_symbol", "difficulty", "room")

blueprint = Blueprint("study", __name__, template_folder="templates")
blueprint.add_app_template_global(forms.history_fields)
blueprint.add_app_template_global(wording.square_label)
blueprint.add_app_template_global(wording.chance)
blueprint.add_app_template_filter(wording.listed)
blueprint.add_app_template_global(room_in_address)


@blueprint.app_template_global()
def review_url(game: Game) -> str:
    return Reviewed.of(game).url()


@blueprint.app_template_global()
def analysis_url(history: History) -> str:
    """Link to a position's analysis, keeping the chosen mark, level and room."""
    fields = forms.position_fields(history)
    fields |= {name: request.args[name] for name in CARRIED_FIELDS if request.args.get(name)}
    return url_for("study.analysis", **fields)  # type: ignore[arg-type]


@blueprint.get("/review")
def review() -> str | Response:
    game = cookies.load().game
    if "moves" in request.args:
        reviewed = Reviewed.from_address()
    elif game and game.winner:
        reviewed = Reviewed.of(game)
    else:
        return redirect(url_for("play.game"))
    history, roles = reviewed.history, reviewed.roles
    if not history.moves or not history.in_order:
        return redirect(analysis_url(history))
    try:
        with forms.refuse_if_illegal(history):
            found = review_of(history, seats.visitor())
    except StillSearchingError as searching:
        return _searching_page(reviewed, searching)

    lesson = None
    if reviewed.room or found.winner != reviewed.you:
        lesson = advice.lesson(history, found, roles, reviewed.set_up, on_its_move=True)
    blamed = lesson.ply if lesson else None
    step = request.args.get("step", (reviewed.set_up if blamed is None else blamed) + 1, type=int)
    step = max(1, min(step, len(history.moves)))
    ply, shown = step - 1, history.up_to(step)
    move = found.moves[ply]

    detail = wording.last_move(shown, roles)
    stones = 0  # how many moves of the lesson's forced line are shown
    if ply < reviewed.set_up:
        comment = advice.Advice(gettext("Nobody played this move."))
        detail = gettext("The board is set up.")
    elif lesson and ply == blamed:
        comment = lesson
        stones = max(0, min(request.args.get("line", 0, type=int), len(lesson.steps)))
    else:
        comment = advice.comment(history.variant, move)
    board = BoardView(shown, current_api().state(shown))
    board.point_out(comment)
    title = gettext("Move %(number)d of %(total)d", number=step, total=len(history.moves))
    headline = Headline(move.mark, title, detail)
    if stones:
        board, headline, comment = played_out(shown, comment.steps, stones, roles)
    return render_template(
        "review.html",
        reviewed=reviewed,
        # Retry acts on the game in the cookie if that is this game, and else starts a new one.
        game=game if game and Reviewed.of(game).history == history else None,
        moves=found.moves,
        step=step,
        board=board,
        grades=wording.GRADES,
        labels=chances.labels(found.moves, reviewed.set_up, blamed),
        costliest=chances.costliest(found.moves, reviewed.set_up),
        retry_ply=lesson.retry_ply if lesson and blamed == ply else ply,
        missed_win=reviewed.missed_win(found.moves, ply),
        chart=chances.chart(found.moves, reviewed.set_up),
        stones=stones,
        cut_short=found.cut_short or found.is_first_look,
        first_look=found.is_first_look,
        headline=headline,
        comment=comment,
        lesson=lesson,
    )


def _searching_page(reviewed: Reviewed, searching: StillSearchingError) -> str:
    history = reviewed.history
    with forms.refuse_if_illegal(history):
        board = BoardView(history, current_api().state(history))
    detail = wording.last_move(history, reviewed.roles)
    headline = Headline("analysis", gettext("Looking at the game"), detail)
    return render_template(
        "searching.html", reviewed=reviewed, board=board, headline=headline, searching=searching
    )


@blueprint.get("/analysis")
def analysis() -> ResponseReturnValue:
    drawing = request.args.get("board")
    if drawing and forms.is_drawing(forms.read_studied_variant(), drawing):
        return records.open_text(drawing)
    saved = cookies.load()
    choices = (saved.game or saved).choices or Choices()
    if forms.names_a_position():
        history = forms.read_history()
    else:
        history = History(current_catalogue().variant(choices.board) or CLASSIC, "X", ())
    with forms.refuse_if_illegal(history):
        found = current_api().analysis(history)
    candidates = [
        move for move in found.moves[:CANDIDATES] if move.outcome == "unknown" and move.estimate
    ]
    if found.evaluation and found.evaluation.outcome != "unknown":
        candidates = []  # a proven move leaves no room for guesses
    board = BoardView(
        history,
        found,
        suggested=found.hint.equals if found.hint else (),
        values={move.index: move for move in found.moves},
        numbered=[move.index for move in candidates],
    )
    return render_template(
        "analysis.html",
        history=history,
        board=board,
        headline=_analysis_headline(history, found),
        candidates=candidates,
        proven=bool(found.moves and found.moves[0].proven_best),
        over=found.winner is not None,
        mark=forms.read_mark("player_symbol"),
        level=request.args.get("difficulty", choices.difficulty),
    )


def _analysis_headline(history: History, found: Analysis) -> Headline:
    if not found.evaluation:
        return wording.headline(None, found.winner, roles_for(None), gettext("The game is over."))
    detail = wording.prospect(history.to_move, found.evaluation)
    return Headline(history.to_move, gettext("%(mark)s to move", mark=history.to_move), detail)
