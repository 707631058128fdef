"""Finds where a game on a large board was lost, by working back from its end.

Late positions are quick to prove, so nearly all the effort goes to the few moves around the turn.
"""

from api_server.engine.coach.explainer import explainer_for
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import EarlierChance
from api_server.engine.core.values import UNKNOWN, Value, share_of_points
from api_server.engine.search.engine import Searcher
from api_server.engine.search.general import search_for
from api_server.engine.search.result import SearchResult

# These two are expected points, from 0 to 1.
REAL_CHANCE = 0.3  # a position that looks this good was a chance to recover
HOPELESS = 0.12  # a move that looks worse than this is not worth suggesting
# These are multiples of the nodes that one question gets.
QUICK_LOOK = 0.1
CHOOSING = 0.33
SOLVING = 2  # where the board is small enough to prove which moves hold
SUGGESTING = 1 + CHOOSING  # to choose a move, and put it to the test


class TurnFinder:
    """Finds the losing move with `effort` nodes a question, and keeps each search in `results`."""

    def __init__(self, searcher: Searcher, game: GameRecord, effort: int) -> None:
        self._searcher = searcher
        self._game = game
        self._effort = effort
        self.results: dict[int, SearchResult] = {}

    def find(self, ply: int) -> tuple[int, int | None] | None:
        """Work back from the loser's last move, and give the ply of the one proven to lose.

        With it comes a move instead, if there is one against which the same effort found no win.
        A game that was broken off has none, unless the loser's position is proven lost.
        """
        end, final = len(self._game.moves), UNKNOWN
        if not self._game.board.game_over:
            final = self._search(end, 1, {}).value
            if final.outcome != ("win" if ply + 1 == end else "loss"):
                return None
        played = self._value_of_move(ply, final.for_opponent())
        while True:
            # If a quick look finds every move lost, the winner's move before was a winning one.
            here = self._search(ply, QUICK_LOOK, {self._game.moves[ply]: played})
            # Otherwise that takes a whole question, which must leave enough to suggest a move.
            can_ask = self._searcher.nodes_left >= (1 + SUGGESTING) * self._effort
            earlier = UNKNOWN
            if can_ask or here.value.outcome == "loss":
                earlier = self._move_before(ply, here.value)
            best_points = _expected_points(here, here.ranking[0])
            was_a_chance = best_points >= REAL_CHANCE or self._missed_block(ply)
            if earlier.outcome != "loss" or was_a_chance:
                alternative = self._alternative(ply)
                if self.results[ply].value.outcome != "loss" or ply < 2:
                    return ply, alternative
                earlier = self._move_before(ply, self.results[ply].value)
            ply, played = ply - 2, earlier

    def chance_before(self, ply: int) -> EarlierChance | None:
        """Go back from this ply until the loser has a move that the search cannot refute."""
        for earlier in range(ply - 2, -1, -2):
            if self._searcher.nodes_left < SUGGESTING * self._effort:
                break
            if (cell := self._alternative(earlier)) is not None:
                return EarlierChance(earlier, cell)
        return None

    def _missed_block(self, ply: int) -> bool:
        explainer = explainer_for(self._game.boards[ply].position)
        return explainer.effect_of(self._game.moves[ply]) == "misses_block"

    def _move_before(self, ply: int, value_here: Value) -> Value:
        """Bound the value of the loser's move two plies before this one."""
        return UNKNOWN if ply < 2 else self._value_of_move(ply - 2, value_here.for_opponent())

    def _value_of_move(self, ply: int, reply: Value) -> Value:
        """Bound the value of the move at this ply, given that of the `reply` played to it."""
        if ply + 1 == len(self._game.moves):
            return reply  # no move followed, and any search sees a move that ended the game
        return self._search(ply + 1, 1, {self._game.moves[ply + 1]: reply}).value.for_opponent()

    def _alternative(self, ply: int) -> int | None:
        """Try the other moves that look best, until the winner has no answer to one."""
        position, played = self._game.boards[ply].position, self._game.moves[ply]
        beaten: dict[int, Value] = {}
        if search_for(position).can_solve(position):
            self._search(ply, SOLVING, beaten, every_move=True)
        while True:
            result = self._search(ply, CHOOSING, beaten)
            others = [cell for cell in result.ranking if played not in result.symmetric_to(cell)]
            if not others or result.value_of(cell := others[0]).outcome == "loss":
                return None
            if result.value_of(cell).outcome != "unknown":
                return cell
            # Beating every move here would prove the position lost, so even a poor one is
            # tested, unless that leaves too little to go back with.
            is_only_move = all(result.value_of(other).outcome == "loss" for other in others[1:])
            is_hopeless = _expected_points(result, cell) < HOPELESS and not is_only_move
            needed = self._effort * (1 + SUGGESTING * is_hopeless)
            if self._searcher.nodes_left < needed or not self._searcher.can_search(position):
                return None
            reply = self._searcher.search(position.play(cell), nodes=self._effort, every_move=False)
            if reply.value.outcome != "win":
                return None if is_hopeless or self._searcher.budget.is_cut_short() else cell
            beaten[cell] = reply.value.for_opponent()

    def _search(
        self, ply: int, share: float, known: dict[int, Value], every_move: bool = False
    ) -> SearchResult:
        if before := self.results.get(ply):
            if before.value.outcome != "unknown" and not every_move:
                return before
            known = {c: before.value_of(c).narrowed(known.get(c, UNKNOWN)) for c in before.ranking}
        position, nodes = self._game.boards[ply].position, round(self._effort * share)
        result = self._searcher.search(position, nodes=nodes, every_move=every_move, known=known)
        self.results[ply] = result
        return result


def _expected_points(result: SearchResult, cell: int) -> float:
    return share_of_points(result.value_of(cell), result.estimate_of(cell)) or 0
