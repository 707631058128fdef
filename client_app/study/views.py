"""The review and the analysis board. Neither changes the game."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from client_app import advice, cookies, forms, wording
from client_app.api import current_api
from client_app.board_view import BoardView
from client_app.history import History
from client_app.replies import Analysis, IllegalError
from client_app.variants import VARIANTS
from client_app.wording import Headline

blueprint = Blueprint("study", __name__, template_folder="templates")
blueprint.add_app_template_global(forms.history_fields)
blueprint.add_app_template_global(wording.square_label)


@blueprint.app_template_global()
def analysis_url(history: History) -> str:
    fields = forms.history_fields(history)
    if not history.in_order:
        fields["board"] = "".join(history.cells).replace(" ", ".")
        del fields["moves"]
    return url_for("study.analysis", **fields)  # type: ignore[arg-type]


@blueprint.get("/review")
def review() -> str | Response:
    game = cookies.load().game
    if not game or not game.winner or not game.moves:
        return redirect(url_for("play.game"))
    history = game.history
    try:
        found = current_api().review(history)
    except IllegalError:
        raise forms.illegal_address(history) from None
    lost_from = found.lesson.place if found.lesson and game.human_lost else None
    step = request.args.get("step", (lost_from or 0) + 1, type=int)
    step = max(1, min(step, len(history.moves)))
    move = found.moves[step - 1]
    comment = advice.comment(history.up_to(step - 1), move, game.names)
    board = BoardView(
        history.up_to(step),
        winning_line=game.winning_line if step == len(history.moves) else (),
        suggested=comment.squares,
        blunder=move.index if step - 1 == lost_from else None,
    )
    return render_template(
        "review.html",
        game=game,
        moves=found.moves,
        step=step,
        board=board,
        grades=wording.GRADES,
        headline=Headline(
            move.mark,
            f"Move {step} of {len(history.moves)}",
            f"{move.mark} took {wording.square(history.variant, move.index)}.",
        ),
        comment=comment.text,
        lesson=None if lost_from is None else advice.lesson(history, found, game.names).text,
        lost_from=lost_from,
    )


@blueprint.get("/analysis")
def analysis() -> str:
    history = forms.read_history()
    try:
        found = current_api().analysis(history)
    except IllegalError:
        raise forms.illegal_address(history) from None
    board = BoardView(
        history,
        found.winning_line or (),
        suggested=found.hint.equals if found.hint else (),
        values={move.index: move for move in found.moves},
    )
    return render_template(
        "analysis.html",
        history=history,
        board=board,
        headline=_analysis_headline(history, found),
        proven=bool(found.moves and found.moves[0].proven_best),
        over=found.winner is not None,
        game=cookies.load().game,
        variants=VARIANTS,
    )


def _analysis_headline(history: History, found: Analysis) -> Headline:
    if found.winner == "tie":
        return Headline("draw", "It's a draw", "The board is full.")
    if found.winner or not found.evaluation:
        return Headline("win", f"{found.winner} wins", f"{history.variant.goal}.")
    detail = wording.prospect(history.to_move, found.evaluation)
    return Headline(history.to_move, f"{history.to_move} to move", detail)
