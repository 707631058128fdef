"""What a bot's faults have in common. Each sentence says only what was counted."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Literal

from api_server.engine.core.bits import members
from api_server.engine.core.board import Board
from api_server.engine.core.grid import lines_of
from api_server.engine.core.position import Position
from api_server.engine.core.results import MoveValue, Reason
from api_server.engine.public import analyze
from tictactoe_tools.audit.walk import Answers
from tictactoe_tools.drawing import count

Fault = Literal["can_be_beaten", "throws_away_win", "slow_win"]
Records = dict[Board, Answers]
HABITS: dict[Reason, tuple[str, str]] = {
    "misses_win": ("Never takes a win in one move", "Sometimes passes up a win in one move"),
    "misses_block": ("Never blocks a threat", "Sometimes fails to block a threat"),
    "allows_fork": ("Never blocks a fork", "Sometimes walks into a fork"),
}
LINE_NAMES: dict[tuple[int, ...], str] = {
    (0, 1, 2): "top row",
    (3, 4, 5): "middle row",
    (6, 7, 8): "bottom row",
    (0, 3, 6): "left column",
    (1, 4, 7): "middle column",
    (2, 5, 8): "right column",
    (0, 4, 8): "diagonal from the top left",
    (2, 4, 6): "diagonal from the top right",
}
ENOUGH_TO_TELL = 3


@cache
def values(position: Position) -> dict[int, MoveValue]:
    """Each move's value, best first."""
    return {move.cell: move for move in analyze(Board(position, "X", "O")).moves}


def fault_of(board: Board, cell: int) -> Fault | None:
    found = values(board.position)
    best, played = next(iter(found.values())), found[cell]
    if played.outcome != best.outcome:
        return "can_be_beaten" if played.outcome == "loss" else "throws_away_win"
    return "slow_win" if played.outcome == "win" and not played.best else None


def is_mistake(board: Board, cell: int) -> bool:
    return fault_of(board, cell) not in (None, "slow_win")


def patterns(records: Records) -> list[str]:
    records = {board: record for board, record in records.items() if record.moves}
    mistakes = [(b, cell) for b in records for cell in records[b].moves if is_mistake(b, cell)]
    found = [*_one_mark(records, mistakes), *_one_line(records, mistakes), *_habits(records)]
    if mistakes and all(not board.position.mine for board, _ in mistakes):
        found.insert(0, "Every fault is its first move of a game.")
    else:
        found += _depth(mistakes)
    if wavering := sum(not all(is_mistake(b, c) for c in records[b].moves) for b in dict(mistakes)):
        found.append(
            f"Answers differ between calls: both right and wrong in {count(wavering, 'position')}."
        )
    if any(fault_of(b, cell) == "slow_win" for b in records for cell in records[b].moves):
        found.append("Does not always prefer a faster win.")
    return found


def _one_mark(records: Records, mistakes: list[tuple[Board, int]]) -> Iterator[str]:
    marks = {board.mover for board, _ in mistakes}
    if len(marks) == 1 and len(mistakes) >= ENOUGH_TO_TELL:
        (mark,) = marks
        if others := [board for board in records if board.mover != mark]:
            yield (
                f"Every fault is as {mark}; it was right in all {len(others)} positions as "
                f"{others[0].mover}."
            )


def _urgent_lines(board: Board) -> set[str]:
    """The lines that the mover can finish, or else those that must be blocked."""
    grid = board.position.grid
    for marks in (board.position.mine, board.position.theirs):
        lines = [line for line in lines_of(grid) if (line & marks).bit_count() == 2]
        if lines := [line for line in lines if line & board.position.empty]:
            return {LINE_NAMES[tuple(members(line))] for line in lines}
    return set()


def _one_line(records: Records, mistakes: list[tuple[Board, int]]) -> Iterator[str]:
    missed = [
        _urgent_lines(board)
        for board, cell in mistakes
        if values(board.position)[cell].reason in ("misses_win", "misses_block")
    ]
    if len(missed) < ENOUGH_TO_TELL:
        return
    line, times = Counter(name for lines in missed for name in lines).most_common(1)[0]
    elsewhere = sum(bool(lines := _urgent_lines(board)) and line not in lines for board in records)
    # With a line unseen, a search also misjudges a few positions further on.
    if times >= 0.9 * len(missed) and elsewhere > len(missed):
        yield (
            f"{times} of its {len(missed)} missed wins and blocks are on the {line}. "
            "Check that it knows that line."
        )


def _habits(records: Records) -> Iterator[str]:
    chances: Counter[Reason | None] = Counter()
    sometimes: Counter[Reason | None] = Counter()
    always: Counter[Reason | None] = Counter()
    for board, record in records.items():
        moves = values(board.position)
        wrong = {cell: moves[cell].reason for cell in moves if is_mistake(board, cell)}
        made = {wrong[cell] for cell in record.moves if cell in wrong}
        chances.update(set(wrong.values()))
        sometimes.update(made)
        always.update(made if record.moves.keys() <= wrong.keys() else ())
    for reason, (never, habit) in HABITS.items():
        if sometimes[reason]:
            words = never if always[reason] == chances[reason] else habit
            yield f"{words} (wrong in {sometimes[reason]} of {chances[reason]} such positions)."


def _depth(mistakes: list[tuple[Board, int]]) -> Iterator[str]:
    """A mistake shows once one can see the loss that follows it, or the win that it misses."""
    depths = []
    for board, cell in mistakes:
        found = values(board.position)
        best, played = next(iter(found.values())), found[cell]
        depths.append(min(move.plies for move in (best, played) if move.plies))
    if depths and (least := min(depths)) > 2:
        sees = "Sees threats and forks, but not the moves that lead to them. " if least > 4 else ""
        yield (
            f"{sees}Every fault takes {least} or more moves to show, "
            "as with a limit on depth or no search."
        )
