"""A line of best play, put on the board one numbered stone at a time."""

from collections.abc import Sequence

from flask_babel import gettext

from client_app.api_client import current_api
from client_app.game.catalogue import EMPTY
from client_app.game.history import OTHER, History, Roles
from client_app.game.replies import Step
from client_app.pages import advice
from client_app.pages.board_view import BoardView
from client_app.pages.wording import Headline


def played_out(
    mistake: History, steps: Sequence[Step], stones: int, roles: Roles
) -> tuple[BoardView, Headline, advice.Advice]:
    """Show the position after a mistake, with the first `stones` moves of what follows."""
    line = [step.index for step in steps[:stones]]
    shown = mistake._replace(moves=(*mistake.moves, *line))
    state = current_api().state(shown)
    # In some games a mark can leave the board, and its square can be played again.
    numbered = [cell if state.board[cell] != EMPTY else -1 for cell in line]
    board = BoardView(shown, state, numbered=numbered, lines=steps[stones - 1].lines)
    board.safe = state.safe_cells or ()
    board.blame(len(mistake.moves) - 1)
    title = gettext("What follows: %(number)d of %(total)d", number=stones, total=len(steps))
    detail, said = advice.narration(shown, steps[stones - 1], roles, is_winners=stones % 2 == 1)
    if state.winner == "tie":
        said = gettext("It ends in a draw. The win is gone.")
    elif stones == len(steps) and not state.winner:
        mark = mistake.to_move
        said = gettext("%(mark)s can win from here, but we had no time to list how.", mark=mark)
    elif outlook := board.outlook or advice.safe_squares(shown.to_move, state):
        has_reason = steps[stones - 1].effect or (stones % 2 and steps[stones - 1].principle)
        said = f"{said} {outlook}" if has_reason else outlook
    return board, Headline(OTHER[shown.to_move], title, detail), advice.Advice(said)
