"""Our AI on standard input and output, for Gomocup's managers and for CodinGame's referee."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import takewhile

import click

from api_server.engine import InputError, choose_move
from api_server.engine.catalogue import DEFAULT_LEVEL, VARIANTS
from api_server.engine.core.bits import bits_of
from api_server.engine.core.board import Board
from api_server.engine.core.grid import MAX_SIDE, Grid
from api_server.engine.core.record import GameRecord
from api_server.engine.games.in_a_row.exact import ExactRow
from api_server.engine.games.in_a_row.rules import InARow
from tictactoe_tools.options import difficulty_option

RULES = {0: InARow, 1: ExactRow}  # by the protocol's number; the others are renju and the like
OWN, OTHER = 1, 2
THINKING_SHARE, SPARE_MS = 0.8, 20  # a search runs a little over its limit
MOVES_TO_COME = 15
CODINGAME_MS = 100


def _best_cell(board: Board, level: str, allowed_ms: int, max_nodes: int | None = None) -> int:
    milliseconds = max(1, int(THINKING_SHARE * allowed_ms) - SPARE_MS)
    return choose_move(board, level, time_limit_ms=milliseconds, max_nodes=max_nodes).cell


class Brain:
    """Answers Gomocup's commands: https://plastovicka.github.io/protocl2en.htm"""

    def __init__(self, level: str, lines: Iterator[str]) -> None:
        self._level, self._lines = level, lines
        self._info = {"timeout_turn": 1000, "time_left": 2**31, "rule": 0, "max_node": 0}
        self._grid: Grid | None = None
        self._stones: dict[int, int] = {}

    def obey(self, command: str, argument: str) -> str | None:
        """Raise ValueError, with words for the manager, if the command cannot be carried out."""
        match command:
            case "START":
                self._start(_numbers(argument, 1) * 2)
            case "RECTSTART":
                self._start(_numbers(argument, 2))
            case "RESTART":
                self._stones.clear()
            case "TAKEBACK":
                self._stones.pop(self._cell(*_numbers(argument, 2)), None)
            case "INFO":  # which is never answered
                key, _, value = argument.lower().partition(" ")
                if value.removeprefix("-").isdecimal():
                    self._info[key] = int(value)
                return None
            case "BEGIN" | "TURN" | "BOARD":
                if command == "TURN":
                    self._place(*[*_numbers(argument, 2), OTHER])
                if command == "BOARD":
                    self._stones.clear()
                    for line in list(takewhile(lambda line: line.upper() != "DONE", self._lines)):
                        self._place(*_numbers(line, 3))
                return self._move()
            case "ABOUT":
                return f'name="tictactoe", version="{version("tictactoe-services")}"'
            case _:
                return "UNKNOWN command"
        return "OK"

    def _start(self, sides: list[int]) -> None:
        if not 5 <= min(sides) <= max(sides) <= MAX_SIDE:
            raise ValueError(f"a side must be from 5 to {MAX_SIDE}")
        self._grid, self._stones = Grid(sides[1], sides[0], 5), {}
        for rules in RULES.values():  # their tables are built now, while no clock runs
            opened = rules(self._grid).play(self._grid.size // 2)
            _best_cell(Board.new_game(opened), DEFAULT_LEVEL, 50)

    def _cell(self, column: int, row: int) -> int:
        if not (self._grid and 0 <= column < self._grid.columns and 0 <= row < self._grid.rows):
            raise ValueError("that point is off the board" if self._grid else "send START first")
        return row * self._grid.columns + column

    def _place(self, column: int, row: int, owner: int) -> None:
        if (cell := self._cell(column, row)) in self._stones or owner not in (OWN, OTHER):
            raise ValueError("a stone must be 1 or 2, on an empty point")
        self._stones[cell] = owner

    def _move(self) -> str:
        info = self._info
        if not self._grid or info["rule"] not in RULES:
            raise ValueError("send START first, and a rule of 0 or 1")
        marks = (bits_of(c for c in self._stones if self._stones[c] == by) for by in (OWN, OTHER))
        board = Board.new_game(RULES[info["rule"]](self._grid, *marks))
        allowed_ms = min(info["timeout_turn"], info["time_left"] // MOVES_TO_COME)
        cell = _best_cell(board, self._level, allowed_ms, info["max_node"] or None)
        self._stones[cell] = OWN
        return f"{cell % self._grid.columns},{cell // self._grid.columns}"


def _numbers(text: str, count: int) -> list[int]:
    parts = text.replace(",", " ").split()
    if len(parts) != count or not all(map(str.isdecimal, parts)):
        raise ValueError(f"that needs {count} whole numbers")
    return list(map(int, parts))


def speak_gomocup(level: str, lines: Iterator[str]) -> None:
    brain = Brain(level, lines)
    for line in takewhile(lambda line: line.upper() != "END", lines):
        command, _, argument = line.partition(" ")
        try:
            answer = brain.obey(command.upper(), argument.strip())
        except ValueError as error:
            answer = f"ERROR {error}"
        if answer:
            click.echo(answer)


def speak_codingame(level: str, lines: Iterator[str]) -> None:
    """The referee never names its game, so it is the first that allows just the moves it lists."""
    squares: list[list[int]] = []
    for last in lines:
        squares += [] if last.split() == ["-1", "-1"] else [_numbers(last, 2)]
        (count,) = _numbers(next(lines, ""), 1)
        legal = sorted(_numbers(next(lines, ""), 2) for _ in range(count))
        for start in (VARIANTS[key].start for key in ("classic", "ultimate_count")):
            side = start.grid.columns
            with suppress(InputError):
                cells = (row * side + column for row, column in squares)
                board = GameRecord.replay(Board.new_game(start), cells).board
                if legal == [list(divmod(cell, side)) for cell in board.legal_moves]:
                    break
        else:
            raise ValueError("the moves that it lists fit neither Classic nor Ultimate")
        squares.append(list(divmod(_best_cell(board, level, CODINGAME_MS), side)))
        click.echo(" ".join(map(str, squares[-1])))


PROTOCOLS = {"gomocup": speak_gomocup, "codingame": speak_codingame}


@click.command()
@click.option(
    "--protocol", type=click.Choice(list(PROTOCOLS)), default="gomocup", show_default=True
)
@difficulty_option
def engine(protocol: str, difficulty: str) -> None:
    """Play on standard input and output, under somebody else's referee."""
    lines = (line.decode(errors="replace").strip() for line in sys.stdin.buffer)
    try:
        PROTOCOLS[protocol](difficulty, filter(None, lines))
    except ValueError as error:
        raise click.ClickException(f"The referee's input cannot be read: {error}.") from None
