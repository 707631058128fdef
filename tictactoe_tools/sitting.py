"""Games in a row, with a score. It shows nothing and reads no keys: the terminal and window do."""

import random
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from threading import Lock

from api_server.engine.catalogue import DEFAULT_LEVEL, LEVELS
from api_server.engine.coach.analysis import analyze_position
from api_server.engine.coach.reviews import review_game
from api_server.engine.core.board import EMPTY, OPPONENTS, TIE, Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.players import pick
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import Analysis, Review
from api_server.engine.levels.turn import Turn
from api_server.engine.search.engine import Engine
from tictactoe_tools.drawing import CellNames
from tictactoe_tools.matches.referee import Entrant, checked

REVIEW_SECONDS = 3  # at least; enough to solve every position of a small board's game


@dataclass(frozen=True)
class Setup:
    start: Position
    human: str = "X"
    level: str | None = DEFAULT_LEVEL  # None for two people
    first: str | None = None  # None: X opens the first game, and then the sides take turns
    limits: Limits = Limits(seconds=0.5)  # noqa: RUF009 (a tuple cannot change)
    against: Entrant | None = None  # it plays in place of the level


class Adviser:
    """The adviser runs a sitting's searches. It changes no sitting, so any thread may use it."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._engine = Engine()
        self._analysed: tuple[Board, Analysis] | None = None
        self._seats = ExitStack()
        self._known_moves: tuple[int, ...] | None = None  # to the bot that is seated, if one is
        self._seat_is_in_use = Lock()

    def close(self) -> None:
        self._seats.close()

    def _bots_move(self, bot: Entrant, game: GameRecord) -> int:
        """Ask the bot, which sits down afresh for a new game or after an undo."""
        known_moves, self._known_moves = self._known_moves, None  # in case it fails
        if known_moves != game.moves[:-1]:
            self.close()
            self._seat = self._seats.enter_context(bot.sit(random.Random()))
        cell = self._seat(GameRecord.replay(Board.new_game(self._setup.start), game.moves))
        self._known_moves = (*game.moves, checked(cell, game.board))
        return cell

    def move(self, game: GameRecord) -> int:
        """Choose the opponent's move. Raise BotError if it is a bot, and fails."""
        if self._setup.against:
            with self._seat_is_in_use:
                return self._bots_move(self._setup.against, game)
        assert self._setup.level is not None, "two people have no AI to move"
        turn = Turn(game.board.position, self._engine, self._setup.limits)
        return pick(LEVELS[self._setup.level].strategy(turn), random.Random())

    def analysis(self, game: GameRecord) -> Analysis:
        """Analyse the position, or reuse its last analysis, so that a hint agrees with it."""
        analysed, board = self._analysed, game.board
        if not analysed or analysed[0] != board:
            analysed = board, analyze_position(self._engine, board.position, self._setup.limits)
        self._analysed = analysed
        return analysed[1]

    def review(self, game: GameRecord) -> Review:
        limits = self._setup.limits
        limits = limits._replace(seconds=max(limits.seconds, REVIEW_SECONDS))
        return review_game(self._engine, game, limits, in_full=True)


@dataclass
class Sitting:
    setup: Setup
    score: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._begin(self.setup.first or "X")

    def _begin(self, first: str) -> None:
        self.game = GameRecord.replay(Board.new_game(self.setup.start, first))
        self.is_counted = False  # a game that is taken back and finished again counts once
        self.is_forfeited = False  # by a bot that failed
        self.review: Review | None = None  # of the finished game, once it has been asked for

    def next_game(self) -> None:
        self._begin(self.setup.first or OPPONENTS[self.game.boards[0].mover])

    @property
    def board(self) -> Board:
        return self.game.board

    def is_human(self, mark: str) -> bool:
        return self.setup.level is None or mark == self.setup.human

    @property
    def is_over(self) -> bool:
        return self.board.game_over or self.is_forfeited

    @property
    def awaits_ai(self) -> bool:
        return not self.is_over and not self.is_human(self.board.mover)

    @property
    def has_lesson(self) -> bool:
        """Tell whether a person has lost the game."""
        winner = self.board.winner
        return winner is not None and winner != TIE and self.is_human(OPPONENTS[winner])

    def refusal(self, cell: int, names: CellNames) -> str | None:
        """Say why a person may not take this square, or return None if they may."""
        if cell in self.board.legal_moves:
            return None
        is_empty = self.board.cells[cell] == EMPTY
        if not (is_empty or cell in self.board.fading):
            return "That square is taken. Choose an empty one."
        return (
            f"That square cannot be played: {self.board.position.why_not(cell)}.\n"
            f"Choose {names.some_of(self.board.legal_moves)}."
        )

    def play(self, cell: int) -> None:
        self.game = self.game.play(cell)
        if self.board.winner:
            self._count(self.board.winner)

    def _count(self, winner: str) -> None:
        self.score[winner] += not self.is_counted
        self.is_counted = True

    def forfeit(self, failure: Exception) -> str:
        self._count(self.setup.human)
        self.is_forfeited = True
        return f"The bot {failure}. So the game is yours."

    @property
    def undo_ply(self) -> int | None:
        """Return the ply that undo goes back to: the losing move, or else a person's last."""
        if self.setup.against and not self.setup.against.takes_openings:
            return None  # it cannot be told of a position
        if self.review and (lesson := self.review.lesson):
            retried = self.review.earlier_chance or lesson
            return None if lesson.kind == "already_lost" else retried.place
        movers = enumerate(board.mover for board in self.game.boards[:-1])
        return max((ply for ply, mark in movers if self.is_human(mark)), default=None)

    def undo(self) -> bool:
        """Go back to before `undo_ply`, and tell whether there was a move to take back."""
        if (ply := self.undo_ply) is None:
            return False
        self.game, self.review, self.is_forfeited = self.game.before(ply), None, False
        return True

    def player_name(self, mark: str) -> str:
        if self.setup.level is None:
            return mark
        opponent = "bot" if self.setup.against else "AI"
        return f"{mark} ({'you' if self.is_human(mark) else opponent})"

    def score_in_words(self) -> str:
        sides = ", ".join(f"{self.player_name(mark)} {self.score[mark]}" for mark in "XO")
        return f"Score: {sides}, draws {self.score[TIE]}"
