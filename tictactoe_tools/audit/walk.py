"""Asks a bot about every position that an opponent can lead it to."""

import math
import random
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from api_server.engine.core.board import OPPONENTS, Board, reachable_from
from api_server.engine.core.record import GameRecord
from api_server.engine.games.in_a_row.rules import CLASSIC
from tictactoe_tools.audit.bots import Bot, BotError

REPEATS = 24  # a fault that shows one time in four then escapes one audit in a thousand
RESTART_ROUNDS = (8, 16)  # a cache's faults depend on what it was asked first


@dataclass(frozen=True)
class Plan:
    """The command's options. What is found out about a bot narrows them."""

    timeout: float
    patience: float  # seconds that failed calls may take in all
    mark: str | None
    first: str | None  # "bot" or "opponent"
    opener: str | None  # the mark that always opens
    one_based: bool
    repeats: int | None
    all_positions: bool
    seed: int | None
    convention: tuple[str, ...]
    # How long the repeats may take without --repeats: until its answers vary, and once they do.
    seconds: tuple[float, float]
    roles: str = ""  # as in a Convention; any, if it is empty

    def starts(self) -> list[tuple[str, Board]]:
        """The bot's mark and the empty board, for each way a game can begin."""
        return [
            (mark, Board.new_game(CLASSIC, first=opener))
            for mark in self.mark or "XO"
            for who, opener in (("bot", mark), ("opponent", OPPONENTS[mark]))
            if self.first in (None, who) and self.opener in (None, opener)
            if not self.roles or mark + opener in self.roles.split()
        ]


@dataclass
class Answers:
    """What the bot said in one position."""

    asked: int = 0
    quickest: float = math.inf  # in seconds
    moves: Counter[int] = field(default_factory=Counter)
    failure: BotError | None = None


class Walk:
    def __init__(self, bot: Bot, plan: Plan) -> None:
        self.plan, self.repeats = plan, plan.repeats or REPEATS
        self.records: dict[Board, Answers] = {}
        self.complete = False
        self.games: dict[Board, GameRecord] = {}  # a game that leads to each of the bot's turns
        self.losses: list[GameRecord] = []
        self._bot = bot
        self._rng = random.Random(plan.seed)
        self._wasted_seconds = 0.0
        self._has_varied = False

    def run(self, progress: Callable[[], None], cancelled: threading.Event) -> None:
        """Ask in rounds, each in a new order, until every position has had its share."""
        for mark, start in self.plan.starts():
            self._reach(mark, GameRecord.replay(start))
            if self.plan.all_positions:
                for board in reachable_from(start):
                    if board.to_move == mark:
                        self.records.setdefault(board, Answers())
        rounds = 0
        while due := self._due():
            if rounds in RESTART_ROUNDS:
                self._bot.stop()
            self._rng.shuffle(due)
            for board in due:
                self._ask(board, cancelled)
                progress()
                if self._wasted_seconds > self.plan.patience or cancelled.is_set():
                    return
            rounds += 1
        self.complete = True

    def count_games(self) -> int:
        """The finished games that the moves seen so far allow."""

        @cache
        def games_from(mark: str, board: Board) -> int:
            if board.game_over:
                return 1
            return sum(games_from(mark, board.play(cell)) for cell in self._options(mark, board))

        return sum(games_from(mark, start) for mark, start in self.plan.starts())

    def first_answers(self) -> dict[Board, int | None]:
        """Its first move in each position that those lead to. Asking more often changes none."""
        found: dict[Board, int | None] = {}
        due = self.plan.starts()
        for mark, board in due:
            if board.to_move == OPPONENTS[mark]:
                due += [(mark, board.play(cell)) for cell in board.legal_moves]
            elif board in self.records and self.records[board].asked and board not in found:
                cell = found[board] = next(iter(self.records[board].moves), None)
                due += [] if cell is None else [(mark, board.play(cell))]
        return found

    def _due(self) -> list[Board]:
        share = self._seconds_for_each()
        return [
            board
            for board, record in self.records.items()
            if record.asked < self.repeats and not record.failure
            if not record.asked or record.asked * record.quickest <= share
        ]

    def _seconds_for_each(self) -> float:
        """Quick positions get all their repeats, and the slow ones share the time that is left."""
        left = math.inf if self.plan.repeats else self.plan.seconds[self._has_varied]
        costs = sorted(r.quickest * self.repeats for r in self.records.values() if r.moves)
        for number, cost in enumerate(costs):
            if cost > (share := left / (len(costs) - number)):
                return share
            left -= cost
        return math.inf

    def _options(self, mark: str, board: Board) -> Iterable[int]:
        return self.records[board].moves if board.mover == mark else board.legal_moves

    def _ask(self, board: Board, cancelled: threading.Event) -> None:
        record = self.records[board]
        record.asked += 1
        began = self._bot.clock()
        try:
            cells = [self.legal(board, answer) for answer in sorted(self._bot(board))]
        except BotError as error:
            if cancelled.is_set():  # we stopped it ourselves
                record.asked -= 1
                return
            record.failure = error
            spent = self._bot.clock() - began
            self._wasted_seconds += self.plan.timeout if error.kind == "timeout" else spent
            return
        record.quickest = min(record.quickest, self._bot.clock() - began)
        for cell in cells:
            record.moves[cell] += 1
            if record.moves[cell] == 1 and board in self.games:
                self._reach(board.mover, self.games[board].play(cell))
        self._has_varied |= len(record.moves) > 1

    def legal(self, board: Board, answer: int) -> int:
        first = int(self.plan.one_based)
        cell = answer - first
        if not 0 <= cell < board.position.grid.size:
            advice = " (try --one-based)" if answer == board.position.grid.size else ""
            raise BotError("illegal_move", f"chose {answer}, outside {first}-{first + 8}{advice}")
        if cell not in board.legal_moves:
            raise BotError("illegal_move", f"chose {answer}, which is taken")
        return cell

    def _reach(self, mark: str, game: GameRecord) -> None:
        board = game.board
        if board.game_over:
            self.losses += [game] if board.winner == OPPONENTS[mark] else []
            return
        if board.mover == mark:
            if board in self.games:
                return
            self.games[board] = game
            self.records.setdefault(board, Answers())
        for cell in self._options(mark, board):
            self._reach(mark, game.play(cell))
