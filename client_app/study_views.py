"""The review and the analysis board. Neither changes the game."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from client_app import cookies, forms, wording
from client_app.api import Analysis, ApiError, current_api
from client_app.board_view import BoardView
from client_app.game import Line
from client_app.variants import VARIANTS
from client_app.wording import Headline

blueprint = Blueprint("study", __name__)
blueprint.add_app_template_global(forms.line_fields)
blueprint.add_app_template_global(wording.place)


@blueprint.app_template_global()
def analysis_url(line: Line) -> str:
    return url_for("study.analysis", **forms.line_fields(line))  # type: ignore[arg-type]


@blueprint.get("/review")
def review() -> str | Response:
    game = cookies.load().game
    if not game or not game.winner or not game.moves:
        return redirect(url_for("play.game"))
    line = game.line
    found = current_api().review(line)
    lost_from = found.lost_from if game.human_lost else None
    step = request.args.get("step", (lost_from or 0) + 1, type=int)
    step = max(1, min(step, len(line.moves)))
    move = found.moves[step - 1]
    board = BoardView(
        line.up_to(step),
        winning_line=game.winning_line if step == len(line.moves) else (),
        suggested=move.best_moves if wording.advises_otherwise(move) else (),
        blunder=move.index if step - 1 == found.lost_from else None,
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
            f"Move {step} of {len(line.moves)}",
            f"{move.mark} played {wording.place(line.variant, move.index)}.",
        ),
        comment=wording.comment(line.up_to(step - 1), move),
        lesson=None if lost_from is None else wording.lesson(line, found),
        lost_from=lost_from,
    )


@blueprint.get("/analysis")
def analysis() -> str:
    line = forms.read_line()
    try:
        found = current_api().analysis(line)
    except ApiError as error:
        if error.code in ("invalid_board", "strict"):
            raise forms.bad_address(
                "It has moves after the game had ended. Take the last ones off the address."
            ) from None
        raise
    board = BoardView(
        line,
        found.winning_line or (),
        suggested=[move.index for move in found.moves if move.best],
        values={move.index: move for move in found.moves},
    )
    return render_template(
        "analysis.html",
        line=line,
        board=board,
        headline=_analysis_headline(line, found),
        over=found.winner is not None,
        game=cookies.load().game,
        variants=VARIANTS,
    )


def _analysis_headline(line: Line, found: Analysis) -> Headline:
    if found.winner == "tie":
        return Headline("draw", "It's a draw", "The board is full.")
    if found.winner or not found.evaluation:
        return Headline("win", f"{found.winner} wins", f"{line.variant.goal}.")
    detail = f"With best play: {wording.value(found.evaluation)}."
    return Headline(line.to_move, f"{line.to_move} to move", detail)
