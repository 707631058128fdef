"""Says what a move does, in any game. A game may bring a subclass that speaks in its own terms."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import ClassVar, NamedTuple

from api_server.engine.core.bits import EVERYTHING, Bits, bits_of, holds, members
from api_server.engine.core.position import Position, parts_of
from api_server.engine.core.results import Effect, Fault, Line, Principle, Reason, Step
from api_server.engine.search.general import search_for
from api_server.engine.search.one_move import FEW_MOVES, Threats, winning_replies
from api_server.engine.search.result import SearchResult

HARMFUL: tuple[Effect, ...] = (
    "misses_win",
    "misses_block",
    "allows_win",
    "allows_fork",
    "completes_line",
)
# These principles need no rules of a game's own, so they serve in any game.
BASICS: dict[Effect | None, Principle] = {"wins": "win", "blocks": "block", "forks": "fork"}


class Rule(NamedTuple):
    """A rule puts a principle into words, and may say which moves follow it."""

    words: str
    question: str  # leads to the move, and does not give it away
    fits: Callable[[Position], Bits] = lambda _: 0  # for a rule of thumb, the moves that follow it
    shows: Effect | None = None  # the effect whose lines illustrate it


class Named(NamedTuple):
    principle: Principle | None
    lines: list[Line]


class Explainer:
    """Explains the moves of one position, by playing them and the replies to them."""

    # For a tiny game, the rules to play by, in order. One is given only where it is proven right.
    rules_of_thumb: ClassVar[Mapping[Principle, Rule]] = {}
    # The game's own words for what a move does, which `name_move` chooses from.
    terms: ClassVar[Mapping[Principle, Rule]] = {}
    slight_terms: ClassVar[tuple[Principle, ...]] = ()  # too slight to account for a sure win
    fault_of_a_loss: ClassVar[Fault | None] = None  # what every losing move can be said to allow
    is_quick: ClassVar[bool] = False  # even on a large board

    def __init__(self, position: Position) -> None:
        self.position = position

    @cached_property
    def threats(self) -> Threats:
        return search_for(self.position).threats(self.position, lines_only=True)

    def effect_of(self, cell: int) -> Effect | None:
        """Say what the move does. Where several effects hold, give the most pressing."""
        wins, losses, blocks = self.threats
        if holds(losses, cell):
            return "completes_line"
        if wins:
            return "wins" if holds(wins, cell) else "misses_win"
        if holds(blocks, cell):
            return "blocks_one_of_several" if self.leaves_a_win(cell, EVERYTHING) else "blocks"
        if blocks and self.leaves_a_win(cell, blocks):
            return "misses_block"
        return self.quiet_effect_of(cell)

    def quiet_effect_of(self, cell: int) -> Effect | None:
        """Say what a move does in a position with nothing to win or to block."""
        is_affordable = len(self.position.moves()) <= FEW_MOVES
        return "allows_win" if is_affordable and self.leaves_a_win(cell, EVERYTHING) else None

    def leaves_a_win(self, cell: int, among: Bits) -> bool:
        return bool(winning_replies(self.position, cell, lines_only=True, among=among))

    def lines_of(self, cell: int, effect: Effect | None) -> list[Line]:
        """List the lines that show this effect of a move."""
        position, ends = self.position, []
        if effect in ("wins", "misses_win"):
            ends = [position.play(win) for win in members(self.threats.wins)]
        elif effect in ("misses_block", "allows_win"):
            after = position.play(cell)
            ends = [after.play(win) for win in members(winning_replies(position, cell, True))]
        elif effect == "blocks":
            others = (c for c in position.moves() if winning_replies(position, c, True, 1 << cell))
            ends = [position.play(other).play(cell) for other in islice(others, 1)]
        lines = (ending.line for end in ends if (ending := end.ending()))
        return [line for line in lines if line and bits_of(line) in position.lines()]

    def name_move(self, cell: int, effect: Effect | None) -> Named:
        """Choose one of `terms` for a move, good or bad, with the lines that show it."""
        return Named(None, [])

    def describe(self, cell: int, effect: Effect | None) -> Principle | None:
        return self.name_move(cell, effect).principle or BASICS.get(effect)

    def contrast(self, played: int, better: int) -> tuple[Fault | None, Principle | None]:
        """Name a fault that only the played move has, and a term that only the better one has."""
        did, instead = (self.describe(cell, self.effect_of(cell)) for cell in (played, better))
        return None, None if did == instead else instead

    def by_principle(self, principles: Mapping[int, Principle | None]) -> list[int]:
        """Sort these cells, so that the one with the most basic principle comes first."""
        in_order = [*BASICS.values(), *self.rules_of_thumb, *self.terms, None]
        return sorted(principles, key=lambda cell: in_order.index(principles[cell]))

    def principle_of(
        self, result: SearchResult, cell: int, effect: Effect | None
    ) -> Principle | None:
        """Name the principle behind a move, if the move is among the best and does not lose."""
        if cell not in result.leaders or result.value_of(cell).outcome == "loss":
            return None
        if not self.rules_of_thumb:
            return self.describe(cell, effect)
        # A rule that fits a worse move too would lead a player astray.
        outcomes = {move: result.value_of(move).outcome for move in result.ranking}
        worse = bits_of(move for move in outcomes if outcomes[move] != outcomes[cell])
        for principle, rule in self.rules_of_thumb.items():
            if holds(cells := fitting(rule, self.position), cell) and not cells & worse:
                return principle
        return None

    def illustrate(
        self, cell: int, principle: Principle | None, effect: Effect | None
    ) -> list[Line]:
        """List the lines of the move's principle, or of its effect if it has no principle."""
        if principle in self.terms:
            return self.name_move(cell, effect).lines
        rule = self.rules_of_thumb.get(principle or "")
        return self.lines_of(cell, rule.shows if rule else effect)

    def step(self, cell: int, effect: Effect | None) -> Step:
        """Describe one move of a principal variation."""
        principle, lines = self.name_move(cell, effect)
        return Step(cell, effect, lines or self.lines_of(cell, effect), principle)

    @staticmethod
    def topic_for(missed: Principle | None, ply: int) -> str | None:
        """Name the lesson of the game's course that teaches the rule missed at this ply."""
        return None


def explainer_for(position: Position) -> Explainer:
    explainer: Explainer = (parts_of(position).explainer or Explainer)(position)
    return explainer


@cache  # only tiny games have rules of thumb
def fitting(rule: Rule, position: Position) -> Bits:
    return rule.fits(position)


def reason_for(effect: Effect | None) -> Reason | None:
    if effect == "wins_small_board" or effect == "allows_win":
        return None
    return "blocks" if effect == "blocks_one_of_several" else effect


def steps_of(position: Position, line: Iterable[int]) -> list[Step]:
    """Describe a principal variation, move by move."""
    steps = []
    for cell in line:
        explainer = explainer_for(position)
        steps.append(explainer.step(cell, explainer.effect_of(cell)))
        position = position.play(cell)
    return steps
