"""Threat-space search (VCT). A win found here is certain; finding none proves nothing.

The attacker tries a few likely moves, and the defender every move that could matter:

- after a four, the block;
- after an open three, each cell that spoils it, and each four of the defender's own;
- after any other move, the defender first passes (a null move). If that loses, the proof's
  relevance zone holds every cell where a mark could have changed it, and all those are tried.

Unlikely moves and wide defences use up `effort`, so the search goes deep along narrow lines.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import compress
from math import log
from typing import NamedTuple

from api_server.engine.core.bits import has_several, holds, members, only_member
from api_server.engine.core.grid import MAX_SIDE
from api_server.engine.core.limits import Budget
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats import patterns
from api_server.engine.search.threats.evaluator import EVALUATOR, PRIOR_UNIT
from api_server.engine.search.threats.fours import victory_by_fours
from api_server.engine.search.threats.patterns import (
    DOUBLE_THREE,
    FORCES_AND_BUILDS,
    FORK,
    STRENGTH,
)
from api_server.engine.search.threats.shapes import Shapes, strongest

# A set of cells with one byte a cell, so that a translated board can be added to it whole.
Zone = int
MAX_CELLS = MAX_SIDE**2
EVERYWHERE: Zone = int.from_bytes(b"\1" * MAX_CELLS)
ANY_LENGTH = 255

# What each thing costs in effort.
FOUR_MOVE = 0.3
FORCING_MOVE = 0.7
QUIET_MOVE = 2.5
PASS = 1.5  # so that a quiet move must threaten something simple
WIDE = 0.1  # times the logarithm of the number of defences
RANK = 0.5  # times the logarithm of the move's place in the order
FOLLOW_UP = 1.4  # only a double threat can win with less than this left
LOWER_PRIOR = 0.25
POOR_PROSPECTS = 0.004  # for each point that the attacker's lead falls short of a winning one
WINNING_LEAD = 100
HELD_BEFORE = 4  # the prior that a defence gains by holding elsewhere in the search
# By a move's strength: its cost, and what must be left after it.
PRICES = {
    patterns.QUIET: (QUIET_MOVE, FOLLOW_UP),
    patterns.THREATENS: (FORCING_MOVE, FOLLOW_UP),
    **dict.fromkeys([patterns.FORCES, FORCES_AND_BUILDS], (FOUR_MOVE, FOLLOW_UP)),
    **dict.fromkeys([DOUBLE_THREE, patterns.FOUR_AND_THREE, FORK], (FORCING_MOVE, 0)),
}


class Proof(NamedTuple):
    line: tuple[int, ...]  # both sides' moves to the end, against the defence that lasts longest
    zone: Zone  # one more defending mark anywhere else would change nothing

    @property
    def plies(self) -> int:
        return len(self.line)


# A proof or None, and the effort and the length that were allowed.
ProverTable = TranspositionTable[tuple[Proof | None, float, int]]


class Prover:
    """Proves wins by threats. `idea_for` may name a hash move, which is tried but not trusted."""

    def __init__(
        self,
        table: ProverTable,
        budget: Budget,
        idea_for: Callable[[Shapes], int | None] = lambda _: None,
    ) -> None:
        self._idea_for = idea_for
        self._table = table
        self._budget = budget
        self._times_held = [0] * MAX_CELLS
        self.cut_short = False  # whether more effort could find more

    def attack(
        self, shapes: Shapes, effort: float, within: int = ANY_LENGTH, killer: int | None = None
    ) -> Proof | None:
        """Prove a win for the side to move in at most `within` plies (an OR node).

        The `killer` is the move that beat the defence before, and will often beat this one too.
        """
        if shapes.my_fives:
            return Proof((only_member(shapes.my_fives),), _zone_of(members(shapes.my_fives)))
        if within < 3:
            return None
        if shapes.their_fives:
            if has_several(shapes.their_fives):
                return None
            # A forced block costs nothing, or counter-threats would hide every long win.
            return self.try_move(shapes, only_member(shapes.their_fives), effort, within)
        self._budget.spend_node()
        key = shapes.key()
        proof, effort_spent, length_tried = self._table.get(key, (None, -1.0, 0))
        if proof and proof.plies <= within:
            return proof
        if effort_spent >= effort and length_tried >= within and not proof:
            self.cut_short = True
            return None

        found = self._prove_vcf(shapes, within)
        if not found and within >= 5:
            for cell, effort_left in self.attacks(shapes, effort, killer):
                if found := self.try_move(shapes, cell, effort_left, within):
                    break
        if found or not proof:
            self._table.store(key, (found, effort, within))
        return found

    def attacks(
        self, shapes: Shapes, effort: float, killer: int | None = None
    ) -> Iterator[tuple[int, float]]:
        """Yield the attacking moves that this effort pays for, each with the effort left."""
        if killer is not None and effort >= FORCING_MOVE and STRENGTH[shapes.mine[killer]]:
            yield killer, effort - FORCING_MOVE
        if effort >= FORCING_MOVE:
            my_strength, their_strength = strongest(shapes.mine), strongest(shapes.theirs)
            lead = EVALUATOR.evaluate(shapes, my_strength, their_strength)
            effort -= POOR_PROSPECTS * max(0, WINNING_LEAD - lead)
        if effort < FORCING_MOVE:
            self.cut_short = True
            return
        if (idea := self._idea_for(shapes)) is not None:
            yield idea, effort - FORCING_MOVE
        if effort < FOUR_MOVE + FOLLOW_UP and my_strength < DOUBLE_THREE:
            self.cut_short = True
            return
        top_prior = 0
        candidates = EVALUATOR.candidates(shapes, their_strength == FORK)
        for rank, (cell, prior) in enumerate(candidates, 1):
            top_prior = top_prior or prior
            effort_left = effort - RANK * log(rank) - LOWER_PRIOR * (top_prior - prior) / PRIOR_UNIT
            cost, follow_up = PRICES[STRENGTH[shapes.mine[cell]]]
            if effort_left >= cost + follow_up:
                yield cell, effort_left - cost
            else:
                self.cut_short = True
                if effort_left < FORCING_MOVE:
                    return

    def try_move(self, shapes: Shapes, cell: int, effort: float, within: int) -> Proof | None:
        """Prove a win that begins with this move, which must not complete a line itself."""
        if proof := self._defend(shapes.play(cell), effort, within - 1):
            zone = proof.zone | _zone_of([cell]) | _counter_fours(shapes)
            return Proof((cell, *proof.line), zone)
        return None

    def _prove_vcf(self, shapes: Shapes, within: int) -> Proof | None:
        if strongest(shapes.mine) < FORCES_AND_BUILDS:
            return None
        chain = victory_by_fours(shapes, self._budget)
        if not chain or len(chain) + 2 > within:
            return None
        zone = _zone_of(chain)
        for ply, cell in enumerate(chain):
            if ply % 2 == 0:
                zone |= _counter_fours(shapes)
            shapes = shapes.play(cell)
        end = _too_many_to_block(shapes)
        return Proof((*chain, *end.line), zone | end.zone)

    def _defend(self, shapes: Shapes, effort: float, within: int) -> Proof | None:
        """Prove that every defence of the side to move fails (an AND node)."""
        if shapes.my_fives:
            return None
        if has_several(shapes.their_fives):
            return _too_many_to_block(shapes)
        if within < 4:
            return None
        if shapes.their_fives:
            return self._beat_all(shapes, [only_member(shapes.their_fives)], 0, effort, within)
        if strongest(shapes.mine) == FORK:
            return None
        if forks := shapes.their_forks():
            # Where nothing answers the forks, one try shows how they win.
            defences = shapes.answers_to(forks) or forks[0][:1]
            if not (proof := self._beat_all(shapes, defences, 0, effort, within)):
                return None
            # One more mark where the defender has a three would give it a four to answer with.
            zone = _zone_where(shapes.mine, patterns.MAKES_THREE)
            zone |= _zone_of(cell for fork in forks for cell in fork)
            return Proof(proof.line, proof.zone | zone)
        if threat := self.attack(shapes.after_pass(), effort - PASS, within - 1):
            # A move outside the zone loses as the pass did, and one such move stands for all.
            defences = cells_of(threat.zone, shapes)
            proof = self._beat_all(shapes, defences, EVERYWHERE, effort, within)
            elsewhere = cells_of(EVERYWHERE ^ threat.zone, shapes)
            if proof and elsewhere and threat.plies >= proof.plies:
                return Proof((elsewhere[0], *threat.line), EVERYWHERE)
            return proof
        return None

    def _beat_all(
        self, shapes: Shapes, defences: Collection[int], zone: Zone, effort: float, within: int
    ) -> Proof | None:
        """Win against each of these defences. The likeliest to hold is tried first."""
        if len(defences) > 1:
            priors = EVALUATOR.priors(shapes, strongest(shapes.theirs) == FORK)
            held = self._times_held
            defences = sorted(defences, key=lambda c: -priors[c] - HELD_BEFORE * log(1 + held[c]))
            effort -= WIDE * log(len(defences))
        line: tuple[int, ...] = ()
        killer, unbeaten, needs_no_zone = None, EVERYWHERE, zone == EVERYWHERE
        for cell in defences:
            if not holds(unbeaten, 8 * cell):
                continue
            if not (proof := self.attack(shapes.play(cell), effort, within - 1, killer)):
                self._times_held[cell] += len(defences) > 1
                return None
            if proof.plies >= len(line):
                line = (cell, *proof.line)
            killer, zone = proof.line[0], zone | proof.zone | _zone_of([cell])
            if needs_no_zone:
                unbeaten &= unrefuted_zone(proof, shapes)
        return Proof(line, zone)


def unrefuted_zone(proof: Proof, shapes: Shapes) -> Zone:
    """Find the other defences that the proof against one defence may not beat.

    It would win against both marks together if the second lay outside its zone, and so it wins
    against the second alone. That fails where a mark can harm its own side.
    """
    return EVERYWHERE if shapes.layout.goal.is_exact else proof.zone


def _too_many_to_block(shapes: Shapes) -> Proof:
    fives = tuple(members(shapes.their_fives))
    return Proof(fives[:2], _zone_of(fives))


def cells_of(zone: Zone, shapes: Shapes) -> list[int]:
    """The zone's empty cells."""
    taken = shapes.my_marks | shapes.their_marks
    cells = compress(shapes.layout.cells, zone.to_bytes(MAX_CELLS, "little"))
    return [cell for cell in cells if not holds(taken, cell)]


def _zone_of(cells: Iterable[int]) -> Zone:
    zone = 0
    for cell in cells:
        zone |= 1 << 8 * cell
    return zone


def _zone_where(crossings: bytearray, fact: bytes) -> Zone:
    return int.from_bytes(crossings.translate(fact), "little")


def _counter_fours(shapes: Shapes) -> Zone:
    """Find the cells where one more mark would give the waiting side a four."""
    return _zone_where(shapes.theirs, patterns.MAKES_FOUR)
