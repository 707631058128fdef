"""Finds where a game on a large board was lost, by working back from its end.

Late positions are quick to prove, so nearly all the effort goes to the few moves around the turn.
"""

from typing import NamedTuple

from api_server.engine.game.record import GameRecord
from api_server.engine.search.engine import Inquiry
from api_server.engine.search.result import SearchResult
from api_server.engine.search.values import UNKNOWN, Value, share_of_points

REAL_CHANCE = 0.3  # of the points: a position that looks this good was a chance to recover
GLANCE = 0.1  # of the effort


class LosingMove(NamedTuple):
    place: int  # of the loser's move that is proven to lose
    alternative: int | None  # a move instead, against which the same effort found no win


class TurnFinder:
    """`effort` is the nodes for each question. `results` keeps every search, by its place."""

    def __init__(self, inquiry: Inquiry, game: GameRecord, effort: int) -> None:
        self._inquiry = inquiry
        self._game = game
        self._effort = effort
        self.results: dict[int, SearchResult] = {}

    def find(self, place: int) -> LosingMove:
        """Begin at the loser's last move."""
        played = self._value_of_move(place, UNKNOWN, self._effort)
        while True:
            # If a glance finds every move lost, the winner's move before was a winning one.
            here = self._search(place, played, round(self._effort * GLANCE))
            earlier = self._move_before(place, here.value)
            if earlier.outcome != "loss" or _had_a_chance(here):
                alternative = self._alternative(place, played)
                if self.results[place].value.outcome != "loss" or place < 2:
                    return LosingMove(place, alternative)
                earlier = self._move_before(place, self.results[place].value)
            place, played = place - 2, earlier

    def _move_before(self, place: int, value_here: Value) -> Value:
        """The value of the loser's previous move."""
        if place < 2:
            return UNKNOWN
        return self._value_of_move(place - 2, value_here.for_opponent(), self._effort)

    def _value_of_move(self, place: int, reply: Value, nodes: int) -> Value:
        """`reply` is what is known of the move that was played next."""
        if place + 1 == len(self._game.moves):
            return UNKNOWN  # it ended the game, as any search will see
        return self._search(place + 1, reply, nodes).value.for_opponent()

    def _alternative(self, place: int, played: Value) -> int | None:
        """Try the moves that look best, until the winner has no answer to one."""
        position = self._game.boards[place].position
        known = {self._game.moves[place]: played}
        while True:
            result = self._search(place, played, self._effort // 3, known)
            cell = result.ranking[0]
            if result.value_of(cell).outcome != "unknown":
                return None if result.value.outcome == "loss" else cell
            if self._inquiry.nodes_left < self._effort or not self._inquiry.can_search(position):
                return None
            reply = self._inquiry.search(position.play(cell), nodes=self._effort, every_move=False)
            if reply.value.outcome != "win":
                guess = result.estimate_of(cell)
                return None if guess is None or guess.looks_lost else cell
            known[cell] = reply.value.for_opponent()

    def _search(
        self, place: int, played: Value, nodes: int, known: dict[int, Value] | None = None
    ) -> SearchResult:
        position = self._game.boards[place].position
        known = {self._game.moves[place]: played, **(known or {})}
        if before := self.results.get(place):
            if before.value.outcome != "unknown":
                return before
            known = {c: before.value_of(c).narrowed(known.get(c, UNKNOWN)) for c in before.ranking}
        result = self._inquiry.search(position, nodes=nodes, every_move=False, known=known)
        self.results[place] = result
        return result


def _had_a_chance(result: SearchResult) -> bool:
    best = result.ranking[0]
    return (share_of_points(result.value_of(best), result.estimate_of(best)) or 0) >= REAL_CHANCE
