"""Judges what a bot answered. Cells here count from 0, however the bot counts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from api_server.engine.coach.analysis import MoveValue
from api_server.engine.coach.reasons import Reason
from api_server.engine.game.board import Board
from api_server.engine.game.record import GameRecord
from api_server.engine.game.rules import Position
from api_server.engine.public import analyze
from api_server.tools.audit.bots import FailureKind
from api_server.tools.audit.walk import Answers, Walk
from api_server.tools.drawing import count

Kind = Literal["can_be_beaten", "throws_away_win", FailureKind, "slow_win"]
WORST_FIRST: tuple[Kind, ...] = get_args(Kind)
HABITS: dict[Reason, tuple[str, str]] = {
    "misses_win": ("Never takes a win in one move", "Sometimes passes up a win in one move"),
    "misses_block": ("Never blocks a threat", "Sometimes fails to block a threat"),
    "allows_fork": ("Never blocks a fork", "Sometimes walks into a fork"),
}


@dataclass
class Finding:
    """One wrong answer. `game` leads to it; None if the bot's own play was not seen to."""

    kind: Kind
    board: str
    mark: str
    move: int | None
    right_moves: list[int]
    reason: Reason | None
    detail: str
    times: int
    asked: int
    game: tuple[int, ...] | None
    symmetry_group: str


@dataclass
class LosingGame:
    """`bad_move` is the place in `moves` where the bot gave the game away."""

    bot_mark: str
    first: str
    moves: tuple[int, ...]
    bad_move: int
    right_moves: list[int]
    reason: Reason | None


@dataclass
class Report:
    sound: bool
    complete: bool
    positions: int
    repeats: int
    calls: int
    games: int
    shortest_loss: LosingGame | None
    patterns: list[str]
    findings: list[Finding]


def judge(walk: Walk) -> Report:
    records = {board: record for board, record in walk.records.items() if record.asked}
    findings = [
        finding
        for board, record in records.items()
        for finding in _findings(board, record, walk.games.get(board))
    ]
    findings.sort(key=lambda f: (WORST_FIRST.index(f.kind), -f.board.count("."), f.board, f.mark))
    return Report(
        sound=all(finding.kind == "slow_win" for finding in findings),
        complete=walk.complete,
        positions=len(records),
        repeats=walk.plan.repeats,
        calls=sum(record.asked for record in records.values()),
        games=walk.count_games(),
        shortest_loss=_losing_game(walk.shortest_loss) if walk.shortest_loss else None,
        patterns=_patterns(records, findings),
        findings=findings,
    )


@cache
def _values(position: Position) -> dict[int, MoveValue]:
    """Each move's value, best first."""
    return {move.cell: move for move in analyze(Board(position, "X", "O")).moves}


def _right_moves(board: Board) -> list[int]:
    return [cell for cell, move in _values(board.position).items() if move.best]


def _fault(board: Board, cell: int) -> Kind | None:
    values = _values(board.position)
    best, played = next(iter(values.values())), values[cell]
    if played.outcome != best.outcome:
        return "can_be_beaten" if played.outcome == "loss" else "throws_away_win"
    return "slow_win" if played.outcome == "win" and not played.best else None


def _findings(board: Board, record: Answers, game: GameRecord | None) -> Iterator[Finding]:
    def finding(kind: Kind, cell: int | None, times: int, detail: str) -> Finding:
        reason = None if cell is None else _values(board.position)[cell].reason
        group = Board(board.position.canonical(), "X", "O").text
        return Finding(
            kind=kind,
            board=board.text,
            mark=board.mover,
            move=cell,
            right_moves=_right_moves(board),
            reason=reason,
            detail=detail,
            times=times,
            asked=record.asked,
            game=game.moves if game else None,
            symmetry_group=group,
        )

    for cell, times in sorted(record.moves.items()):
        if kind := _fault(board, cell):
            yield finding(kind, cell, times, f"a {_values(board.position)[cell].outcome}")
    if record.failure:
        yield finding(record.failure.kind, None, 1, str(record.failure))


def _losing_game(game: GameRecord) -> LosingGame:
    bot = game.board.mover  # the winner moved last
    blunders = [
        (place, _right_moves(board), _values(board.position)[cell].reason)
        for place, (board, cell) in enumerate(zip(game.boards, game.moves, strict=False))
        if board.mover == bot and _fault(board, cell) == "can_be_beaten"
    ]
    return LosingGame(bot, game.boards[0].mover, game.moves, *blunders[-1])


def _patterns(records: dict[Board, Answers], findings: list[Finding]) -> list[str]:
    chances: Counter[Reason | None] = Counter()
    sometimes: Counter[Reason | None] = Counter()
    always: Counter[Reason | None] = Counter()
    wavering = 0
    for board, record in records.items():
        if not record.moves:
            continue
        mistakes = {
            cell: move.reason
            for cell, move in _values(board.position).items()
            if _fault(board, cell) not in (None, "slow_win")
        }
        made = {mistakes[cell] for cell in record.moves if cell in mistakes}
        was_right = not record.moves.keys() <= mistakes.keys()
        chances.update(set(mistakes.values()))
        sometimes.update(made)
        always.update(() if was_right else made)
        wavering += bool(made) and was_right

    patterns = [
        f"{never if always[reason] == chances[reason] else habit} "
        f"(wrong in {sometimes[reason]} of {chances[reason]} such positions)."
        for reason, (never, habit) in HABITS.items()
        if sometimes[reason]
    ]
    if sometimes and not patterns:
        patterns.append("Sees threats and forks, but not the moves that lead to them.")
    if wavering:
        where = count(wavering, "position")
        patterns.append(f"Answers differ between calls: both right and wrong in {where}.")
    if any(finding.kind == "slow_win" for finding in findings):
        patterns.append("Does not always prefer a faster win.")
    return patterns
