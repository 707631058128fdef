"""`tictactoe analyze`: an analysis, drawn."""

from api_server.engine.coach.analysis import Analysis, MoveValue
from api_server.engine.games.board import Board
from tictactoe_tools.drawing import (
    EFFECTS,
    CellNames,
    draw,
    estimate_in_words,
    result_in_words,
    value_in_words,
)

LISTED_MOVES = 16
WIDEST_WITH_DISTANCES = 9  # a wider board would not fit in 80 columns
LETTERS = {"win": "W", "draw": "D", "loss": "L", "unknown": "?"}


def describe(board: Board, analysis: Analysis, names: CellNames) -> str:
    if analysis.evaluation is None:
        return f"{draw(board, names, {})}\n\nThe game is over. {result_in_words(board)}"
    moves, evaluation = analysis.moves, analysis.evaluation
    advised = analysis.hint.equals if analysis.hint else []
    proven = moves[0].proven_best
    is_wide = names.grid.columns > WIDEST_WITH_DISTANCES
    lines = [
        f"{board.mover} to move: {value_in_words(*evaluation, evaluation.plies_exact)}.",
        "",
        draw(board, names, {move.cell: _label(move, advised, names) for move in moves}),
        "",
        f"W wins, D draws, L loses, {'.' if is_wide else '?'} is not proven; "
        f"* {'is' if proven else 'looks'} best. "
        "Moves of both sides are counted.",
        "",
    ]
    if not is_wide and any(move.plies_exact is False for move in moves):
        lines.insert(-1, "<= means in at most that many moves.")
    for move in moves[:LISTED_MOVES]:
        value = value_in_words(move.outcome, move.plies, move.plies_exact)
        if move.outcome == "unknown" and move.estimate is not None:
            value = estimate_in_words(move.estimate)
        reason = EFFECTS.get(move.effect, "")
        star = "*" if move.cell in advised else " "
        lines.append(f"{star} cell {names.name(move.cell):4}{value:19} {reason}".rstrip())
    if len(moves) > LISTED_MOVES:
        lines.append(f"  and {len(moves) - LISTED_MOVES} more")
    line = " ".join(map(names.name, analysis.best_line))
    return "\n".join([*lines, "", f"{'Best' if proven else 'Suggested'} line: {line}"])


def _label(move: MoveValue, advised: list[int], names: CellNames) -> str:
    if names.grid.columns > WIDEST_WITH_DISTANCES:
        return "*" if move.cell in advised else LETTERS[move.outcome].replace("?", ".")
    at_most = "<=" if move.plies_exact is False else ""
    return f"{'*' * (move.cell in advised)}{LETTERS[move.outcome]}{at_most}{move.plies or ''}"
