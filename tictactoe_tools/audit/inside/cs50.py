"""CS50 AI's tictactoe.py: recognising it, and checking its six helpers on every position."""

from collections.abc import Callable, Iterator
from functools import cache
from types import ModuleType
from typing import Any

from api_server.engine.core.board import TIE, Board, reachable_from
from api_server.engine.games.in_a_row.rules import CLASSIC
from tictactoe_tools.audit.convention import Convention
from tictactoe_tools.audit.inside.loading import OutOfTime, describe_error, time_limit
from tictactoe_tools.audit.inside.source import Function

HELPERS = ("player", "actions", "result", "winner", "terminal", "utility")
CALL_SECONDS = 1
ENDLESS = f"did not end in {CALL_SECONDS} s"


def convention_of(
    module: ModuleType, function: Function, file: str, is_certain: bool
) -> Convention | None:
    """The assignment fixes how it is called, so even one that never moves legally is read."""
    names, arguments = vars(module), function.node.args
    fits = {*HELPERS, "initial_state", "X", "O", "EMPTY"} <= names.keys()
    if not is_certain and not (fits and len(arguments.args) - len(arguments.defaults) == 1):
        return None
    x, o, empty = (
        repr(names.get(name, usual)) for name, usual in (("X", "X"), ("O", "O"), ("EMPTY", None))
    )
    return Convention(
        file, "minimax", "minimax(the_board)", "nested", x, o, empty,
        reply="pair0", is_told_its_mark=False, is_cs50=True,
    )  # fmt: skip


def check_helpers(module: ModuleType, how: Convention) -> list[dict[str, Any]]:
    """For each helper that is ever wrong: how often, and on the board with the fewest marks."""
    faults: dict[str, dict[str, Any]] = {}
    hanging = set()
    symbols = {"X": eval(how.x), "O": eval(how.o), " ": eval(how.empty)}

    @cache
    def rows(board: Board) -> list[list[Any]]:
        cells = [symbols[cell] for cell in board.cells]
        return [cells[:3], cells[3:6], cells[6:]]

    for board in reachable_from(Board.new_game(CLASSIC)):
        wrong_here, cells = set(), rows(board)
        for name, more, right, read in _questions(board, symbols, rows):
            if name in hanging or name in wrong_here:
                continue
            problem = _problem(getattr(module, name, None), cells, more, right, read)
            if problem:
                wrong_here.add(name)
                call = f"{name}({', '.join(map(repr, (cells, *more)))})"
                first = {"function": name, "call": call, "problem": problem, "positions": 0}
                faults.setdefault(name, first)["positions"] += 1
                hanging |= {name} if problem == ENDLESS else set()
    return [faults[name] for name in HELPERS if name in faults]


Question = tuple[str, tuple[object, ...], object, Callable[[Any], object]]


def _questions(
    board: Board, symbols: dict[str, Any], rows: Callable[[Board], object]
) -> Iterator[Question]:
    """A helper, its further arguments, the right answer, and how to read its answer."""
    winner = None if board.winner == TIE else board.winner
    yield "winner", (), winner and symbols[winner], lambda found: found or None
    yield "terminal", (), board.game_over, bool
    if board.game_over:  # the assignment lets `player` and `actions` say anything here
        yield "utility", (), {"X": 1, "O": -1, None: 0}[winner], lambda found: found
        return
    pairs = [divmod(cell, 3) for cell in board.legal_moves]
    yield "player", (), symbols[board.mover], lambda found: found
    yield "actions", (), set(pairs), lambda found: set(map(tuple, found))
    for cell, pair in zip(board.legal_moves, pairs, strict=True):
        yield "result", (pair,), rows(board.play(cell)), lambda found: list(map(list, found))


def _problem(
    helper: Any,
    board: list[list[Any]],
    more: tuple[object, ...],
    right: object,
    read: Callable[[Any], object],
) -> str | None:
    given = [list(row) for row in board]
    try:
        with time_limit(CALL_SECONDS):
            found = helper(given, *more)
    except OutOfTime:
        return ENDLESS
    except BaseException as error:
        return describe_error(error)
    if given != board:
        return "changed the board that it was given; it must work on a deep copy"
    try:
        is_right = read(found) == right
    except (TypeError, ValueError):
        is_right = False
    return None if is_right else f"gave {repr(found)[:100]}; right is {right!r}"
