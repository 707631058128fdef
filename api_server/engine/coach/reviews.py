"""A grade for each move of a game, and the lesson to take from a loss."""

import math
from dataclasses import replace
from functools import partial

from api_server.engine.coach.analysis import proven_line
from api_server.engine.coach.costs import Results, check_suggestions
from api_server.engine.coach.explainer import explainer_for, steps_of
from api_server.engine.coach.grades import grade_move, unsearched_move, with_suggestion
from api_server.engine.coach.turning import TurnFinder
from api_server.engine.core.board import TIE
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import (
    EarlierChance,
    Effect,
    GradedMove,
    Lesson,
    Review,
    Verdict,
)
from api_server.engine.core.values import UNKNOWN, Value
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.general import search_for

GRADING_SHARE = 0.9  # the rest is for the lesson's refutation

# On a large board the time is turned into a count of nodes, so that a game always gets the
# same review. The rate is about half of what a server manages.
NODES_PER_SECOND = 25_000
SETTING_UP_SECONDS = 0.1  # the work that no node accounts for
NODES_WITHOUT_LIMIT = 2_000_000
NODES_IN_FULL = 70_000
HINT_NODES = 60_000
GLANCE_NODES = 3000  # for each move of a review in full
LONGEST_SECONDS = 60
TURN_SHARE = 0.85  # for finding the turn; the rest is spread over the other moves
QUESTION_SHARE = 0.2  # for each question about the turn
SHORTENING_SHARE = 0.2
FEWEST_NODES = 200  # setting a search up costs about this much, so a smaller one is not begun


def review_game(
    engine: Engine,
    game: GameRecord,
    limits: Limits,
    in_full: bool = False,
    gave_up: str | None = None,
) -> Review:
    """Grade a game. With `in_full`, a large board gets fixed node counts and a long time limit.

    A side that `gave_up` gets a lesson too, if its position is proven lost.
    """
    other = {game.board.mover: game.board.opponent, game.board.opponent: game.board.mover}
    winner = game.board.winner or (gave_up and other[gave_up])
    winner = None if winner == TIE else winner
    search = search_for(game.board.position)
    if search.is_small:
        searcher = Searcher(engine, limits._replace(nodes=None) if in_full else limits)
        review = _review_by_solving(searcher, game, winner)
    else:
        if in_full:
            limits = limits._replace(seconds=LONGEST_SECONDS, nodes=NODES_IN_FULL)
        nodes = limits.nodes or _nodes_within(limits.seconds)
        searcher = Searcher(engine, limits._replace(nodes=nodes))
        hinting = limits._replace(nodes=HINT_NODES) if in_full else None
        review = _review_from_the_turn(searcher, game, winner, nodes, hinting)
    return replace(review, cut_short=not search.ignores_limits and searcher.budget.is_cut_short())


def _nodes_within(seconds: float) -> int:
    searching = max(seconds - SETTING_UP_SECONDS, seconds / 4)
    return math.ceil(min(searching * NODES_PER_SECOND, NODES_WITHOUT_LIMIT))


def _review_by_solving(searcher: Searcher, game: GameRecord, winner: str | None) -> Review:
    results: Results = {}
    effects = _effects(searcher, game)
    with searcher.part(GRADING_SHARE) as grading:
        _search_every_move(grading, game, results, fewest=0)
    moves = _grade_moves(game, effects, results)
    ply = _losing_ply(moves, winner)
    if ply is None:
        return Review(game.board, moves)
    return _with_lesson(game, moves, ply, proven_line(searcher, game.boards[ply + 1].position))


def _review_from_the_turn(
    searcher: Searcher, game: GameRecord, winner: str | None, nodes: int, hinting: Limits | None
) -> Review:
    effects = _effects(searcher, game)
    last = len(game.moves) - 1 - (winner == game.board.opponent)  # the loser's last ply
    with searcher.part(TURN_SHARE) as turning:
        finder = TurnFinder(turning, game, math.ceil(nodes * QUESTION_SHARE))
        turn = finder.find(last) if winner and last >= 0 else None
        chance = finder.chance_before(turn[0]) if turn and turn[1] is None else None
    results = finder.results
    refutation = _shortest_refutation(searcher, game, results, turn[0] + 1) if turn else []
    _search_every_move(searcher, game, results, GLANCE_NODES if hinting else FEWEST_NODES)

    # Only a move that was put to the test may be suggested, or a block that needs no test.
    tested = dict([turn] if turn else []) | ({chance.place: chance.cell} if chance else {})
    suggested = check_suggestions(game, results, tested, hinting)
    moves = _grade_moves(game, effects, results)
    for place, move in enumerate(moves):
        if place in suggested or move.fault != "misses_block":
            position, is_chance = game.boards[place].position, place in tested
            moves[place] = with_suggestion(move, position, suggested.get(place), is_chance)
    if not turn:
        return Review(game.board, moves)
    if chance:
        better = moves[chance.place].better
        chance = EarlierChance(chance.place, better[0]) if better else None
    return replace(_with_lesson(game, moves, turn[0], refutation), earlier_chance=chance)


def _shortest_refutation(
    searcher: Searcher, game: GameRecord, results: Results, start: int
) -> list[int]:
    followed = _refutation(searcher, game, results, start)
    with searcher.part(SHORTENING_SHARE) as shortening:  # the winner may have taken a long way
        direct = proven_line(shortening, game.boards[start].position)
    replay = partial(GameRecord.replay, game.boards[start])
    whole = [line for line in (followed, direct) if replay(line).board.game_over]
    return min(whole, key=len, default=followed)


def _with_lesson(
    game: GameRecord, moves: list[GradedMove], ply: int, refutation: list[int]
) -> Review:
    move = moves[ply]
    # In a game that was lost from the start, holding out longer is not the lesson.
    was_lost = move.best_outcome == "loss"
    kind: Verdict = "already_lost" if was_lost else move.verdict
    better = [] if was_lost else move.better
    turning_point = ply if move.grade == "mistake" else None
    after = game.boards[ply + 1].position
    topic = explainer_for(after).topic_for(move.missed, ply)
    lesson = Lesson(ply, kind, better, refutation, steps_of(after, refutation), topic)
    return Review(game.board, moves, turning_point, ply, lesson)


def _refutation(searcher: Searcher, game: GameRecord, results: Results, start: int) -> list[int]:
    """Follow the game for as long as its moves are the proof, and then the proof's own line."""
    line: list[int] = []
    for ply in range(start, len(game.moves) + (not game.board.game_over)):
        if results[ply].value.outcome == "unknown":
            return line + proven_line(searcher, game.boards[ply].position)
        line.append(cell := results[ply].ranking[0])
        if (cell,) != game.moves[ply : ply + 1] or results[ply].proof_after(cell):
            after = game.boards[ply].position.play(cell)
            return [*line, *(results[ply].proof_after(cell) or proven_line(searcher, after))]
    return line


def _search_every_move(searcher: Searcher, game: GameRecord, results: Results, fewest: int) -> None:
    """Fill in the `results` that are missing. Only the clock denies a move its `fewest` nodes."""
    is_small, end = search_for(game.board.position).is_small, len(game.moves)
    value_after = UNKNOWN
    # Last move first: endings are quick to prove, and their proofs serve the earlier moves.
    for ply in reversed(range(end + (not is_small and not game.board.game_over))):
        position = game.boards[ply].position
        known = dict.fromkeys(game.moves[ply : ply + 1], value_after.for_opponent())
        searcher.budget.allow(fewest)
        if ply in results:
            results[ply] = results[ply].knowing(known)
        elif ply >= end - 1 or searcher.can_search(position):  # any search shows how a game ended
            nodes = None if is_small else max(fewest, searcher.nodes_left // (ply + 1))
            results[ply] = searcher.search(position, nodes=nodes, every_move=is_small, known=known)
        value_after = results[ply].value if ply in results else Value(lower=-value_after.upper)


def _grade_moves(
    game: GameRecord, effects: list[Effect | None], results: Results
) -> list[GradedMove]:
    graded, value_after = [], UNKNOWN
    for ply, cell in reversed(list(enumerate(game.moves))):
        board, effect = game.boards[ply], effects[ply]
        if result := results.get(ply):
            graded.append(grade_move(board, cell, effect, result, results.get(ply + 1)))
        else:
            graded.append(unsearched_move(board, cell, effect, value_after.for_opponent()))
        # Where nothing was searched, another move may have been better than the one played.
        value_after = result.value if result else Value(lower=-value_after.upper)
    return graded[::-1]


def _effects(searcher: Searcher, game: GameRecord) -> list[Effect | None]:
    """Say what each move does. This comes before any search, which may use up all the time."""
    explainers = [explainer_for(board.position) for board in game.boards]
    is_quick = explainers[0].is_quick or search_for(game.board.position).is_small
    return [
        explainer.effect_of(cell) if is_quick or not searcher.budget.is_cut_short() else None
        for explainer, cell in zip(explainers, game.moves, strict=False)
    ]


def _losing_ply(moves: list[GradedMove], winner: str | None) -> int | None:
    if not winner or (moves and moves[-1].mark == winner and moves[-1].outcome != "win"):
        return None
    lost_from = None
    for ply, move in reversed(list(enumerate(moves))):
        if move.mark != winner:
            if move.outcome == "loss":
                lost_from = ply
            if move.best_outcome != "loss":
                break
    return lost_from
