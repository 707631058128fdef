"""The stages of a search. Each sets one tool to work on the moves, and notes what it finds.

A stage may be cut off at any moment. What it has noted by then stays true.
"""

from api_server.engine.game.bits import holds
from api_server.engine.search.findings import Findings
from api_server.engine.search.lookahead import LookAhead
from api_server.engine.search.prover import Prover
from api_server.engine.search.solver import Solver
from api_server.engine.search.values import DRAW, GUESS_LIMIT, Estimate, Score, Value

MAX_PROOF_DEPTH = 12
ROOT_WIDTH = 16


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
    after = findings.tallies.play(findings.node, cell)
    findings.prove(cell, solver.value(after, -beta, -alpha).for_opponent())


def prove_a_win(findings: Findings, prover: Prover) -> None:
    """Try each forcing move, deeper every round, until a round finds a win."""
    empty, my_tally, their_tally = findings.node
    forcing = findings.tallies.building_cells(my_tally, empty)
    forcing |= findings.tallies.finishing_cells(their_tally, empty)
    for depth in range(MAX_PROOF_DEPTH):
        prover.cut_short = 0
        for cell in findings.unproven():
            after = findings.tallies.play(findings.node, cell)
            if holds(forcing, cell) and (win := prover.defend(after, depth)):
                findings.prove(cell, Value(lower=win))
        if findings.value.outcome == "win" or not prover.cut_short:
            return


def prove_losses(findings: Findings, prover: Prover) -> None:
    """Look for the opponent's win after each move, deeper every round."""
    empty, my_tally, their_tally = findings.node
    after_a_pass = (empty, their_tally, my_tally)
    for depth in range(MAX_PROOF_DEPTH):
        prover.cut_short = 0
        # A mark of one's own never hurts, so if even a pass is safe, every move is.
        if prover.attack(after_a_pass, depth):
            for cell in findings.unproven():
                if win := prover.attack(findings.tallies.play(findings.node, cell), depth):
                    findings.prove(cell, Value(upper=-win))
        if findings.value.outcome != "unknown" or not prover.cut_short:
            return


def look_ahead(findings: Findings, lookahead: LookAhead) -> None:
    """Guess at the unproven moves, one move deeper each round."""
    for depth in range(findings.position.empty.bit_count()):
        guesses: dict[int, Estimate] = {}
        try:
            _guess_round(findings, lookahead, depth, guesses)
        finally:
            # An unfinished round counts too: it began with the last round's favourite.
            findings.estimates.update(guesses)
            unseen = Estimate(-GUESS_LIMIT)
            findings.order.sort(key=lambda cell: guesses.get(cell, unseen), reverse=True)
        if findings.value.outcome != "unknown" or len(findings.unproven()) == 1:
            return  # more depth would change no choice


def _guess_round(
    findings: Findings, lookahead: LookAhead, depth: int, guesses: dict[int, Estimate]
) -> None:
    """The first round looks at every move in full, and later ones only at the best few."""
    playable = 0
    for cell in findings.unproven():
        to_beat = max(guesses.values(), default=None) if depth else None
        guesses[cell] = lookahead.estimate(findings.node, cell, depth, to_beat)
        playable += not guesses[cell].looks_lost
        if depth and playable == ROOT_WIDTH:
            return
