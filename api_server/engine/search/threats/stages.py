"""The stages of the fast path. Each sets one tool to work on the moves, and notes what it finds.

A stage may be cut off at any moment. What it has noted by then stays true.
"""

from api_server.engine.core.values import DRAW, GUESS_LIMIT, WIN, Estimate, Score, Value
from api_server.engine.search.bitboard.root_moves import BitboardFindings as Findings
from api_server.engine.search.bitboard.solver import Solver
from api_server.engine.search.threats.evaluator import JUDGEMENT
from api_server.engine.search.threats.patterns import FORK
from api_server.engine.search.threats.prover import (
    ANY_LENGTH,
    Proof,
    Prover,
    Zone,
    cells_of,
    left_open_by,
)
from api_server.engine.search.threats.selective import LookAhead
from api_server.engine.search.threats.shapes import strongest

EFFORTS = range(1, 60)
SHORTENING_ROUNDS = 2
FIRST_WIDTH = 40  # how many moves a search for the best move glances at
ROOT_WIDTH = 16  # and how many any search follows further
CANDIDATES = 3  # how many of those an analysis guesses at in full


def solve_every_move(findings: Findings, solver: Solver) -> None:
    for cell in findings.order:
        _solve(findings, solver, cell)


def solve_best_moves(findings: Findings, solver: Solver) -> None:
    """Showing that a move is no better than the best so far is cheaper than solving it."""
    leader, *others = findings.order
    _solve(findings, solver, leader)
    for cell in others:
        # A move that only equals the leader matters if it is just as promising.
        bar = findings.values[leader].lower
        needed = bar if findings.promise(cell) == findings.promise(leader) else bar + 1
        if _scores_at_least(findings, solver, cell, needed):
            _solve(findings, solver, cell)
            if findings.values[cell].lower > bar:
                leader = cell


def _solve(findings: Findings, solver: Solver, cell: int) -> None:
    # Yes-or-no questions prune best, so settle the outcome before the distance.
    if not _scores_at_least(findings, solver, cell, DRAW + 1):
        _scores_at_least(findings, solver, cell, DRAW)
    if not (value := findings.values[cell]).is_exact:
        _search_between(findings, solver, cell, value.lower, value.upper)


def _scores_at_least(findings: Findings, solver: Solver, cell: int, score: Score) -> bool:
    value = findings.values[cell]
    if value.lower < score <= value.upper:
        _search_between(findings, solver, cell, score - 1, score)
    return findings.values[cell].lower >= score


def _search_between(
    findings: Findings, solver: Solver, cell: int, alpha: Score, beta: Score
) -> None:
    after = findings.tactics.play(findings.node, cell)
    findings.prove(cell, solver.value(after, -beta, -alpha).for_opponent())


def order_by_appeal(findings: Findings) -> None:
    shapes = findings.shapes
    appeals = JUDGEMENT.appeals(shapes, strongest(shapes.theirs) == FORK)
    if shapes.my_marks or shapes.their_marks:
        findings.order.sort(key=appeals.__getitem__, reverse=True)


def prove_a_win(findings: Findings, prover: Prover) -> None:
    """Try the attacking moves with more effort each round. Given a win, look for a faster one."""
    shapes, within, rounds_left = findings.shapes, ANY_LENGTH, SHORTENING_ROUNDS
    for effort in EFFORTS:
        prover.cut_short = False
        tries = dict(prover.attacks(shapes, effort))
        tries[findings.favourite()] = effort
        for cell, effort_left in tries.items():
            if findings.value_of(cell).outcome == "unknown":
                proof = prover.try_move(shapes, cell, effort_left, within)
                if proof:
                    win = _win_score(findings, proof.plies)
                    findings.prove(cell, Value(lower=win), proof.line[1:])
                    within = proof.plies
        rounds_left -= within < ANY_LENGTH
        if not (rounds_left and prover.cut_short and findings.unproven()):
            return


def prove_losses(findings: Findings, prover: Prover) -> None:
    """Look for the opponent's win after a pass, and then after each move."""
    # A mark of one's own never hurts, so while a pass looks safe, every move does.
    shapes = findings.shapes
    for effort in EFFORTS:
        prover.cut_short = False
        if threat := prover.attack(shapes.passed(), effort):
            _note_losses_outside(threat.zone, findings, threat)
            for cell in findings.unproven():
                if findings.values[cell].outcome == "unknown":
                    _refute(findings, prover, cell, effort)
        if not (prover.cut_short and findings.unproven()):
            return


def refute_favourites(findings: Findings, prover: Prover) -> None:
    """Look for the opponent's win after the move that would be played. If it falls, go on."""
    while findings.unproven():
        favourite = findings.favourite()
        for effort in EFFORTS:
            prover.cut_short = False
            if _refute(findings, prover, favourite, effort):
                break
            if not prover.cut_short:
                return
        else:
            return


def _refute(findings: Findings, prover: Prover, cell: int, effort: int) -> bool:
    if proof := prover.attack(findings.shapes.play(cell), effort):
        _note_loss(findings, cell, proof)
        _note_losses_outside(left_open_by(proof, findings.shapes), findings, proof)
    return proof is not None


def _note_losses_outside(zone: Zone, findings: Findings, proof: Proof) -> None:
    defences = set(cells_of(zone, findings.shapes))
    for cell in findings.unproven():
        if cell not in defences:
            _note_loss(findings, cell, proof)


def _note_loss(findings: Findings, cell: int, proof: Proof) -> None:
    findings.prove(cell, Value(upper=-_win_score(findings, proof.plies + 1)), proof.line)


def _win_score(findings: Findings, plies: int) -> Score:
    return WIN + findings.position.plies_left() - plies


def look_ahead(findings: Findings, guesser: LookAhead, every_move: bool) -> None:
    """Guess at the unproven moves, one move deeper each round."""
    while findings.depth_guessed < findings.position.plies_left():
        guesses: dict[int, Estimate] = {}
        try:
            _guess_round(findings, guesser, every_move, guesses)
        finally:
            findings.note_guesses(guesses)
        findings.depth_guessed += 1
        if findings.value.outcome != "unknown":
            return  # more depth would change no choice
        if abs(findings.estimates[findings.favourite()].guess) > GUESS_LIMIT:
            return  # it has seen the end, and the prover should have the time


def _guess_round(
    findings: Findings, guesser: LookAhead, every_move: bool, guesses: dict[int, Estimate]
) -> None:
    """The first round glances at many moves, and later ones follow only the best few."""
    depth = findings.depth_guessed
    in_full = CANDIDATES if every_move else 1
    width = ROOT_WIDTH if depth else None if every_move else FIRST_WIDTH
    if not findings.position.theirs:
        width = 1  # guesses cannot tell first moves apart, and the centre has the most room
    playable = 0
    for rank, cell in enumerate(findings.unproven()):
        to_beat = None
        if depth and rank >= in_full:
            to_beat = sorted(guesses.values())[-in_full].guess
        guesses[cell] = Estimate(guesser.guess_move(cell, depth, rank, to_beat))
        playable += not guesses[cell].looks_lost
        if playable == width:
            return
