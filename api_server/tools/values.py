"""`tictactoe analyze`: an analysis, drawn."""

from api_server.engine.coach.analysis import Analysis, MoveValue
from api_server.engine.game.board import Board
from api_server.tools.drawing import REASONS, CellNames, draw, result_in_words, value_in_words

LISTED_MOVES = 16
LETTERS = {"win": "W", "draw": "D", "loss": "L", "unknown": "?"}


def describe(board: Board, analysis: Analysis) -> str:
    names = CellNames(board.position.rules, start=0)
    if analysis.evaluation is None:
        return f"{draw(board, names, {})}\n\nThe game is over. {result_in_words(board)}"
    moves = analysis.moves
    lines = [
        f"{board.mover} to move: {value_in_words(*analysis.evaluation)}.",
        "",
        draw(board, names, {move.cell: _label(move) for move in moves}),
        "",
        "W wins, D draws, L loses, ? is not proven; * is best. Moves of both sides are counted.",
        "",
    ]
    for move in moves[:LISTED_MOVES]:
        value = value_in_words(move.outcome, move.plies)
        reason = REASONS.get(move.reason, "")
        lines.append(
            f"{'*' * move.best:1} cell {names.name(move.cell):4}{value:20}{reason}".rstrip()
        )
    if len(moves) > LISTED_MOVES:
        lines.append(f"  and {len(moves) - LISTED_MOVES} more; --json has them all")
    return "\n".join([*lines, "", f"Best line: {' '.join(map(names.name, analysis.best_line))}"])


def _label(move: MoveValue) -> str:
    return f"{'*' * move.best}{LETTERS[move.outcome]}{move.plies or ''}"
