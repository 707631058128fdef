"""Finds where a game on a large board was lost, by working back from its end.

Late positions are quick to prove, so nearly all the effort goes to the few moves around the turn.
"""

from typing import NamedTuple

from api_server.engine.games.record import GameRecord
from api_server.engine.search.engine import Inquiry
from api_server.engine.search.result import SearchResult
from api_server.engine.search.values import UNKNOWN, Value, share_of_points

# Shares of the points.
REAL_CHANCE = 0.3  # a position that looks this good was a chance to recover
HOPELESS = 0.12  # a move that looks worse than this is not worth suggesting
# Shares of the effort.
GLANCE = 0.1
CHOOSING = 0.33
SUGGESTING = 1 + CHOOSING  # to choose a move, and put it to the test


class LosingMove(NamedTuple):
    place: int  # of the loser's move that is proven to lose
    alternative: int | None  # a move instead, against which the same effort found no win


class Chance(NamedTuple):
    """A move that the loser could have made. It looks better, and no win against it was found."""

    place: int
    cell: int


class TurnFinder:
    """`effort` is the nodes for each question. `results` keeps every search, by its place."""

    def __init__(self, inquiry: Inquiry, game: GameRecord, effort: int) -> None:
        self._inquiry = inquiry
        self._game = game
        self._effort = effort
        self.results: dict[int, SearchResult] = {}

    def find(self, place: int) -> LosingMove:
        """Begin at the loser's last move."""
        played = self._value_of_move(place, UNKNOWN)
        while True:
            # If a glance finds every move lost, the winner's move before was a winning one.
            here = self._search(place, GLANCE, {self._game.moves[place]: played})
            # Otherwise that takes a whole question, which must leave enough to suggest a move.
            can_ask = self._inquiry.nodes_left >= (1 + SUGGESTING) * self._effort
            earlier = UNKNOWN
            if can_ask or here.value.outcome == "loss":
                earlier = self._move_before(place, here.value)
            if earlier.outcome != "loss" or _chances(here, here.ranking[0]) >= REAL_CHANCE:
                alternative = self._alternative(place)
                if self.results[place].value.outcome != "loss" or place < 2:
                    return LosingMove(place, alternative)
                earlier = self._move_before(place, self.results[place].value)
            place, played = place - 2, earlier

    def chance_before(self, place: int) -> Chance | None:
        """Where no move stood the test, go further back until one does."""
        for earlier in range(place - 2, -1, -2):
            if self._inquiry.nodes_left < SUGGESTING * self._effort:
                break
            if (cell := self._alternative(earlier)) is not None:
                return Chance(earlier, cell)
        return None

    def _move_before(self, place: int, value_here: Value) -> Value:
        """The value of the loser's previous move."""
        return UNKNOWN if place < 2 else self._value_of_move(place - 2, value_here.for_opponent())

    def _value_of_move(self, place: int, reply: Value) -> Value:
        """`reply` is what is known of the move that was played next."""
        if place + 1 == len(self._game.moves):
            return UNKNOWN  # it ended the game, as any search will see
        return self._search(place + 1, 1, {self._game.moves[place + 1]: reply}).value.for_opponent()

    def _alternative(self, place: int) -> int | None:
        """Try the other moves that look best, until the winner has no answer to one."""
        position, played = self._game.boards[place].position, self._game.moves[place]
        beaten: dict[int, Value] = {}
        while True:
            result = self._search(place, CHOOSING, beaten)
            others = [cell for cell in result.ranking if played not in result.twins_of(cell)]
            if not others or result.value_of(cell := others[0]).outcome == "loss":
                return None
            if result.value_of(cell).outcome != "unknown":
                return cell
            # Beating every move here would prove the position lost, so even a poor one is
            # tested, unless that leaves too little to go back with.
            is_hopeless = _chances(result, cell) < HOPELESS
            needed = self._effort * (1 + SUGGESTING * is_hopeless)
            if self._inquiry.nodes_left < needed or not self._inquiry.can_search(position):
                return None
            reply = self._inquiry.search(position.play(cell), nodes=self._effort, every_move=False)
            if reply.value.outcome != "win":
                return None if is_hopeless else cell
            beaten[cell] = reply.value.for_opponent()

    def _search(self, place: int, share: float, known: dict[int, Value]) -> SearchResult:
        if before := self.results.get(place):
            if before.value.outcome != "unknown":
                return before
            known = {c: before.value_of(c).narrowed(known.get(c, UNKNOWN)) for c in before.ranking}
        position, nodes = self._game.boards[place].position, round(self._effort * share)
        result = self._inquiry.search(position, nodes=nodes, every_move=False, known=known)
        self.results[place] = result
        return result


def _chances(result: SearchResult, cell: int) -> float:
    return share_of_points(result.value_of(cell), result.estimate_of(cell)) or 0
