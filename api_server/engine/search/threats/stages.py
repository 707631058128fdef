"""The stages of the threat-space search. Each sets one tool to work, and notes what it finds.

A stage may be cut off at any moment. What it has noted by then stays true.
"""

from functools import cached_property

from api_server.engine.core.values import GUESS_LIMIT, WIN, Estimate, Score, Value
from api_server.engine.search.bitboard.root_moves import TacticalRootMoves
from api_server.engine.search.threats.evaluator import EVALUATOR
from api_server.engine.search.threats.patterns import FORK
from api_server.engine.search.threats.prover import (
    ANY_LENGTH,
    Proof,
    Prover,
    Zone,
    cells_of,
    unrefuted_zone,
)
from api_server.engine.search.threats.selective import SelectiveSearch
from api_server.engine.search.threats.shapes import Shapes, shapes_of, strongest

EFFORTS = range(1, 60)
SHORTENING_ROUNDS = 2
FIRST_WIDTH = 40  # how many moves a search for the best move glances at
ROOT_WIDTH = 16  # how many moves any search follows further
CANDIDATES = 3  # how many of those an analysis guesses at in full


class ThreatRootMoves(TacticalRootMoves):
    depth_guessed = 0

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.position)


def order_by_prior(root: ThreatRootMoves) -> None:
    shapes = root.shapes
    priors = EVALUATOR.priors(shapes, strongest(shapes.theirs) == FORK)
    if shapes.my_marks or shapes.their_marks:
        root.order.sort(key=priors.__getitem__, reverse=True)


def prove_a_win(root: ThreatRootMoves, prover: Prover) -> None:
    """Try the attacking moves with more effort each round. Given a win, look for a faster one."""
    shapes, within, rounds_left = root.shapes, ANY_LENGTH, SHORTENING_ROUNDS
    for effort in EFFORTS:
        prover.cut_short = False
        tries = dict(prover.attacks(shapes, effort))
        tries[root.favourite()] = effort
        for cell, effort_left in tries.items():
            if root.value_of(cell).outcome == "unknown":
                proof = prover.try_move(shapes, cell, effort_left, within)
                if proof:
                    within = proof.plies
                    root.prove(cell, Value(lower=_win_score(root, within)), proof.line[1:])
        rounds_left -= within < ANY_LENGTH
        if not (rounds_left and prover.cut_short and root.unproven()):
            return


def prove_losses(root: ThreatRootMoves, prover: Prover) -> None:
    """Look for the opponent's win after a pass, and then after each move."""
    # A mark of one's own never hurts, so while a pass looks safe, every move does.
    shapes = root.shapes
    for effort in EFFORTS:
        prover.cut_short = False
        if threat := prover.attack(shapes.after_pass(), effort):
            _note_losses_outside(threat.zone, root, threat)
            for cell in root.unproven():
                if root.values[cell].outcome == "unknown":
                    _refute(root, prover, cell, effort)
        if not (prover.cut_short and root.unproven()):
            return


def refute_favourites(root: ThreatRootMoves, prover: Prover) -> None:
    """Look for the opponent's win after the move that would be played. If it falls, go on."""
    while root.unproven():
        favourite = root.favourite()
        for effort in EFFORTS:
            prover.cut_short = False
            if _refute(root, prover, favourite, effort):
                break
            if not prover.cut_short:
                return
        else:
            return


def _refute(root: ThreatRootMoves, prover: Prover, cell: int, effort: int) -> bool:
    if proof := prover.attack(root.shapes.play(cell), effort):
        _note_loss(root, cell, proof)
        _note_losses_outside(unrefuted_zone(proof, root.shapes), root, proof)
    return proof is not None


def _note_losses_outside(zone: Zone, root: ThreatRootMoves, proof: Proof) -> None:
    defences = set(cells_of(zone, root.shapes))
    for cell in root.unproven():
        if cell not in defences:
            _note_loss(root, cell, proof)


def _note_loss(root: ThreatRootMoves, cell: int, proof: Proof) -> None:
    root.prove(cell, Value(upper=-_win_score(root, proof.plies + 1)), proof.line)


def _win_score(root: ThreatRootMoves, plies: int) -> Score:
    return WIN + root.position.plies_left() - plies


def look_ahead(root: ThreatRootMoves, selective: SelectiveSearch, every_move: bool) -> None:
    """Guess at the unproven moves by iterative deepening."""
    while root.depth_guessed < root.position.plies_left():
        guesses: dict[int, Estimate] = {}
        try:
            _guess_round(root, selective, every_move, guesses)
        finally:
            root.note_guesses(guesses)
        root.depth_guessed += 1
        if root.value.outcome != "unknown":
            return  # more depth would change no choice
        if abs(root.estimates[root.favourite()].guess) > GUESS_LIMIT:
            return  # it has seen the end, and the prover should have the time


def _guess_round(
    root: ThreatRootMoves,
    selective: SelectiveSearch,
    every_move: bool,
    guesses: dict[int, Estimate],
) -> None:
    """The first round glances at many moves, and later ones follow only the best few."""
    depth = root.depth_guessed
    in_full = CANDIDATES if every_move else 1
    width = ROOT_WIDTH if depth else None if every_move else FIRST_WIDTH
    if not root.position.theirs:
        width = 1  # guesses cannot tell first moves apart, and the centre has the most room
    playable = 0
    for rank, cell in enumerate(root.unproven()):
        to_beat = None
        if depth and rank >= in_full:
            to_beat = sorted(guesses.values())[-in_full].guess
        guesses[cell] = Estimate(selective.guess_move(cell, depth, rank, to_beat))
        playable += not guesses[cell].looks_lost
        if playable == width:
            return
