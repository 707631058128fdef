"""POST /puzzle"""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from api_server.engine.catalogue import VARIANTS, puzzles_of, variant_named
from api_server.engine.coach.puzzles import Judge, Status
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits, OutOfBudgetError
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import FieldError
from api_server.engine.search.engine import Engine
from api_server.web.endpoints import endpoint
from api_server.web.fields import Asked, VariantKey
from api_server.web.searches import MAX_TIME_LIMIT_MS, busy, search_slot

SEEKING_NODES = 30_000
MOST_NODES = 100_000  # a puzzle of ours needs far fewer, but one from a game may not


class PuzzleRequest(Asked, kw_only=True):
    """A puzzle, and the answers so far."""

    example: ClassVar[dict[str, Any]] = {"variant": "ultimate", "wins_in": 2, "seed": 7}

    variant: Annotated[
        VariantKey | None,
        Meta(description=f"One of {', '.join(VARIANTS)}. It is classic by default."),
    ] = None
    wins_in: Annotated[
        int | None,
        Meta(description="A whole number of the solver's own moves, from the variant's puzzles."),
    ] = None
    seed: Annotated[
        int | None, Meta(description="A whole number. The same one brings the same puzzle.")
    ] = None
    moves: Annotated[
        list[int] | None,
        Meta(description="A list of cells: a game of your own, in place of wins_in and seed."),
    ] = None
    answers: Annotated[
        list[int] | None, Meta(description="A list of the solver's cells so far, as numbers.")
    ] = None


class PuzzleReply(Struct):
    """The game that leads to the puzzle, and how the attempt stands."""

    moves: list[int]
    wins_in: int
    line: list[int]
    status: Status
    warnings: list[str]


@endpoint("POST")
def puzzle(asked: PuzzleRequest) -> PuzzleReply:
    """Set a puzzle with a forced win, and mark the answers to it."""
    key = "classic" if asked.variant is None else asked.variant
    start, bank = Board.new_game(variant_named(key).start), puzzles_of(key)
    game = GameRecord.replay(start, _moves_of(asked, key))
    with search_slot(start.position, MAX_TIME_LIMIT_MS, MOST_NODES, is_move=True) as limits:
        judge, longest = Judge(limits), max(bank, default=1)
        try:
            wins_in = asked.wins_in or _own_length(game.board.position, judge, longest, limits)
            if not wins_in:
                raise FieldError(f"We find no win in {longest} moves or fewer. Send other moves.")
            line, status = judge.mark(game, wins_in, asked.answers or [])
        except OutOfBudgetError:
            if judge.budget.is_cut_short():
                raise busy() from None
            raise FieldError("That win takes too long to prove. Send other moves.") from None
    return PuzzleReply(list(game.moves), wins_in, line, status, warnings=[])


def _own_length(position: Position, judge: Judge, longest: int, limits: Limits) -> int | None:
    """Proving that there is no win can take long, so the ordinary search must first find one."""
    if position.ending():
        return None
    found = Engine().search(position, limits._replace(nodes=SEEKING_NODES), every_move=False)
    is_short = found.value.outcome == "win" and (found.evaluation.plies or 0) <= 2 * longest
    return judge.wins_in(position, longest) if is_short else None


def _moves_of(asked: PuzzleRequest, key: str) -> list[int]:
    bank = puzzles_of(key)
    if asked.moves is not None:
        if asked.wins_in is not None or asked.seed is not None:
            raise FieldError("moves is a puzzle of your own, so leave wins_in and seed out.")
        return asked.moves
    if not bank:
        raise FieldError(f"{key} has no puzzles. /variants says which games have some.")
    if not (games := bank.get(asked.wins_in or 0)):
        raise FieldError(f"For {key}, send a wins_in from {min(bank)} to {max(bank)}.")
    return list(map(int, games[(asked.seed or 0) % len(games)].split()))
