"""Ultimate and Vanishing explain themselves, and a review says what each move cost."""

import random

import pytest

from api_server.engine import analyze, review
from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.coach.explainer import explainer_for
from api_server.engine.coach.reviews import HINT_NODES, review_game
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.levels.turn import as_player
from api_server.engine.search.engine import Engine
from shared_tests import oracle, own_terms
from shared_tests.own_terms import ULTIMATE, VANISHING
from shared_tests.playing import play_out

SLIDE = "64,40,39,38,42,36,37,48,54,18,65,34,23,62,15,45,63,27,2,6,9,32,17,35,24,33"
SEESAW = "112,110,126,98,96,111,128,80,127,125,95,97,83,108,109,123,153,78,93,64,94,92,50,77,79"
SEESAW += ",124,76,122,121,107,62,137"


def game_of(key, moves=""):
    cells = map(int, filter(None, moves.split(",")))
    return GameRecord.replay(Board.new_game(VARIANTS[key].start), cells)


def games(key, count):
    medium = as_player(LEVELS["medium"].strategy)
    for seed in range(count):
        yield play_out(game_of(key), dict.fromkeys("XO", medium), random.Random(seed))


@pytest.mark.parametrize(
    ("key", "rules", "share"), [("ultimate", ULTIMATE, 0.8), ("vanishing", VANISHING, 0.6)]
)
def test_a_hints_rule_picks_its_square_and_not_every_square(key, rules, share):
    named = []
    for game in games(key, 12):
        for ply, board in enumerate(game.boards[:-1]):
            hint = analyze(board, time_limit_ms=None, max_nodes=300).hint
            named.append(hint.principle)
            if rule := rules.get(hint.principle):
                picked = [cell for cell in board.legal_moves if rule(game.moves[:ply], cell)]
                assert hint.cell in picked, (game.moves[:ply], hint)
                assert picked != board.legal_moves, (game.moves[:ply], hint)
    assert set(named) >= set(rules)
    assert sum(map(bool, named)) >= share * len(named)


@pytest.mark.parametrize(("key", "rules"), [("ultimate", ULTIMATE), ("vanishing", VANISHING)])
def test_a_term_is_found_only_where_its_words_are_true(key, rules):
    for game in games(key, 4):
        for ply, board in enumerate(game.boards[:-1]):
            for cell in board.legal_moves:
                found = explainer_for(board.position).features_of(cell).keys() & rules.keys()
                assert all(rules[term](game.moves[:ply], cell) for term in found), (ply, cell)


def test_what_a_review_says_of_a_costly_move_is_true_of_it_and_not_of_the_better_one():
    faults = {
        "gives_free_move": lambda m, c: not own_terms.sends_to_open_board(m, c),
        "gives_small_board": own_terms.gives_small_board,
    }
    seen = set()
    for game in games("ultimate", 8):
        found = review(game.moves, variant="ultimate", time_limit_ms=None, max_nodes=5000)
        for ply, move in enumerate(found.moves):
            before = game.moves[:ply]
            assert 0 <= move.cost <= 1
            seen.add(move.fault)
            if fault := faults.get(move.fault):
                assert fault(before, move.cell)
            if rule := ULTIMATE.get(move.missed):
                assert (rule(before, move.better[0]), rule(before, move.cell)) == (True, False)
    assert seen >= set(faults)


def test_where_all_is_proven_a_cost_is_exact():
    for seed in range(40):
        rng, text, moves, costs = random.Random(seed), "." * 9, [], []
        while not oracle.winner(text):
            mark, cell = "XO"[len(moves) % 2], rng.choice(oracle.empty_cells(text))
            costs.append((oracle.value(text, mark)[0] - oracle.move_value(text, cell, mark)[0]) / 2)
            text, moves = oracle.with_mark(text, cell, mark), [*moves, cell]
        assert [move.cost for move in review(moves).moves] == costs


def test_every_move_has_a_cost_however_few_nodes_there_are():
    found = review(SEESAW, variant="gomoku", time_limit_ms=None, max_nodes=1)
    assert not found.cut_short
    assert None not in [move.cost for move in found.moves]


def test_a_steady_slide_is_put_down_to_its_moves():
    found = review_game(Engine(), game_of("ultimate", SLIDE), Limits(), in_full=True)
    marked = {ply + 1: move.fault for ply, move in enumerate(found.moves) if move.better}
    assert marked.items() >= {(17, "gives_small_board"), (21, "gives_free_move")}
    assert (found.lesson.place + 1, marked[25]) == (25, "gives_free_move")


@pytest.mark.slow
def test_the_review_and_the_hint_tell_one_story():
    game = game_of("gomoku", SEESAW)
    moves = review_game(Engine(), game, Limits(), in_full=True).moves
    assert moves[16].outcome == "loss"
    assert (moves[20].verdict, moves[20].missed) == ("better_wins", None)
    suggested = {ply: move.better[0] for ply, move in enumerate(moves) if move.better}
    assert len(suggested) >= 3
    for ply, cell in suggested.items():
        assert analyze(game.boards[ply], time_limit_ms=None, max_nodes=HINT_NODES).hint.cell == cell
