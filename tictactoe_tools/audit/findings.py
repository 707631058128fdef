"""Judges what a bot answered. Cells here count from 0, however the bot counts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, get_args

from api_server.engine.core.board import Board
from api_server.engine.core.position import canonical
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import Reason
from tictactoe_tools.audit.bots import FailureKind
from tictactoe_tools.audit.patterns import fault_of, is_mistake, patterns, values
from tictactoe_tools.audit.walk import Answers, Walk

Kind = Literal["can_be_beaten", "throws_away_win", FailureKind, "slow_win"]
WORST_FIRST: tuple[Kind, ...] = get_args(Kind)
STANDARD_ERRORS = 2.5  # a lead over a random player that is within so many could be luck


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
    complete: bool
    positions: int
    repeats: int
    calls: int
    games: int
    shortest_loss: LosingGame | None
    patterns: list[str]
    findings: list[Finding]
    fewer_repeats: int  # positions that were too slow to be asked `repeats` times
    skill: float  # 0 for play that is no better than random, and 1 for no mistake

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind != "slow_win"]

    @property
    def faulty_positions(self) -> int:
        return len({(finding.board, finding.mark) for finding in self.faults})


def judge(walk: Walk) -> Report:
    records = {board: record for board, record in walk.records.items() if record.asked}
    findings = [
        finding
        for board, record in records.items()
        for finding in _findings(board, record, walk.games.get(board))
    ]
    findings.sort(key=lambda f: (WORST_FIRST.index(f.kind), -f.board.count("."), f.board, f.mark))
    return Report(
        complete=walk.complete,
        positions=len(records),
        repeats=walk.repeats,
        calls=sum(record.asked for record in records.values()),
        games=walk.count_games(),
        shortest_loss=_shortest(walk.losses) if walk.losses else None,
        patterns=patterns(records),
        findings=findings,
        fewer_repeats=sum(r.asked < walk.repeats and not r.failure for r in records.values()),
        skill=_skill(walk.first_answers()),
    )


def _skill(answers: dict[Board, int | None]) -> float:
    """How many of the mistakes that a random player would make in these positions it avoids."""
    risks = [fmean(is_mistake(board, cell) for cell in board.legal_moves) for board in answers]
    avoided = sum(risks) - sum(cell is None or is_mistake(b, cell) for b, cell in answers.items())
    luck = STANDARD_ERRORS * math.sqrt(sum(risk * (1 - risk) for risk in risks))
    return avoided / sum(risks) if avoided > luck else 0


def _right_moves(board: Board) -> list[int]:
    return [cell for cell, move in values(board.position).items() if move.best]


def _findings(board: Board, record: Answers, game: GameRecord | None) -> Iterator[Finding]:
    def finding(kind: Kind, cell: int | None, times: int, detail: str) -> Finding:
        return Finding(
            kind=kind,
            board=board.text,
            mark=board.mover,
            move=cell,
            right_moves=_right_moves(board),
            reason=None if cell is None else values(board.position)[cell].reason,
            detail=detail,
            times=times,
            asked=record.asked,
            game=game.moves if game else None,
            symmetry_group=Board(canonical(board.position), "X", "O").text,
        )

    for cell, times in sorted(record.moves.items()):
        if kind := fault_of(board, cell):
            yield finding(kind, cell, times, f"a {values(board.position)[cell].outcome}")
    if record.failure:
        yield finding(record.failure.kind, None, 1, str(record.failure))


def _shortest(losses: list[GameRecord]) -> LosingGame:
    game = min(losses, key=lambda game: len(game.moves))
    bot = game.board.mover  # the winner moved last
    blunders = [
        (ply, _right_moves(board), values(board.position)[cell].reason)
        for ply, (board, cell) in enumerate(zip(game.boards, game.moves, strict=False))
        if board.mover == bot and fault_of(board, cell) == "can_be_beaten"
    ]
    return LosingGame(bot, game.boards[0].mover, game.moves, *blunders[-1])
