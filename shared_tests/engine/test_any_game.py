"""The plain search, the levels and the coach on games that have no fast path."""

import random
from dataclasses import dataclass, replace
from functools import cache

import pytest

from api_server.engine import InputError, analyze, catalogue, choose_move, read_board, review
from api_server.engine.catalogue import VARIANTS, Variant
from api_server.engine.coach.explainer import explainer_for
from api_server.engine.core.bits import bits_of
from api_server.engine.core.board import Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import DRAWN, LOST, Ending, Position
from api_server.engine.core.values import WIN
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.games.misere.rules import Misere
from api_server.engine.search.engine import Engine
from api_server.engine.search.general import threats_in
from shared_tests import oracle
from shared_tests.oracle import claimed

NO_LIMIT = {"time_limit_ms": None}


class PlainRows(InARow):
    """The same rules. As a subclass it has no fast path."""


class PlainMisere(Misere):
    pass


@dataclass(frozen=True)
class Fading(InARow):
    """Only the last six marks stay, and after ten moves it is a draw."""

    order: tuple[int, ...] = ()
    played: int = 0

    def play(self, cell):
        order = (cell, *self.order[:5])
        mine, theirs = bits_of(order[1::2]), bits_of(order[::2])
        return replace(self, mine=mine, theirs=theirs, order=order, played=self.played + 1)

    def ending(self):
        return super().ending() or (None if self.plies_left() else Ending(DRAWN))

    def plies_left(self):
        return 10 - self.played


class KeepApart(Position):
    """No mark may touch another side by side, and whoever cannot move has lost. It has no lines."""

    def moves(self):
        taken = [divmod(cell, 3) for cell in range(9) if not self.empty >> cell & 1]
        return [
            cell
            for cell in range(9)
            if all(abs(cell // 3 - row) + abs(cell % 3 - column) > 1 for row, column in taken)
        ]

    def ending(self):
        return None if self.moves() else Ending(LOST)

    def goal(self):
        return "The last move wins"


class ExactlyThree(InARow):
    def completed_lines(self, marks):
        lines = super().completed_lines(marks)
        return [a for a in lines if all((a & b).bit_count() != 2 for b in lines)]


@pytest.fixture(autouse=True)
def _in_the_catalogue(monkeypatch):
    starts = [PlainRows(), PlainMisere(), Fading(), KeepApart(), ExactlyThree(Grid(4, 4, 3))]
    for start in starts:
        name = type(start).__name__
        monkeypatch.setitem(catalogue.VARIANTS, name, Variant(name, start))


@cache
def true_score(position):
    """Minimax with nothing added."""
    if ending := position.ending():
        return ending.result * (WIN + position.plies_left())
    return max(-true_score(position.play(cell)) for cell in position.moves())


def random_game(start, seed):
    rng, boards, moves = random.Random(seed), [Board.new_game(start)], []
    while not boards[-1].game_over:
        moves.append(rng.choice(boards[-1].legal_moves))
        boards.append(boards[-1].play(moves[-1]))
    return boards, moves


@pytest.mark.parametrize("rules", [PlainRows, PlainMisere])
def test_on_every_3x3_position_it_agrees_with_the_oracle_and_the_fast_path(rules):
    shape = oracle.Shape(misere=rules is PlainMisere)
    engine = Engine()
    for text, mark in reversed(oracle.unfinished(shape, openers="X")):
        position = read_board(text, mark, variant=rules.__name__).position
        result = engine.search(position)
        claims = {cell: claimed(result.evaluation_of(cell)) for cell in result.ranking}
        assert claims == oracle.evaluations(text, mark, shape), text
        assert all(result.value_of(cell).is_exact for cell in claims)
        if text.count(".") > 1:
            fast = read_board(text, mark, misere=shape.misere).position
            assert threats_in(position).wins == threats_in(fast).wins
            effects, fast_effects = explainer_for(position), explainer_for(fast)
            for cell in claims:
                effect, in_full = effects.effect_of(cell), fast_effects.effect_of(cell)
                needs_depth = in_full in ("forks", "allows_fork", "threat", "blocks_fork")
                is_last_chance = text.count(".") == 2 and effect is None
                assert effect == (None if needs_depth or is_last_chance else in_full), (text, cell)


@pytest.mark.parametrize("start", [PlainRows(), PlainMisere(), Fading(), KeepApart()], ids=range(4))
@pytest.mark.parametrize("every_move", [True, False])
def test_cut_off_at_any_moment_it_claims_nothing_false(start, every_move):
    outcomes = set()
    for seed in range(4):
        for board in random_game(start, seed)[0][2:-1]:
            position, engine = board.position, Engine()
            for nodes in (0, 7, 30, 150, 900, None):
                result = engine.search(position, Limits(nodes=nodes), every_move=every_move)
                for cell in position.moves():
                    lower, upper = result.value_of(cell)
                    assert lower <= -true_score(position.play(cell)) <= upper, (position, cell)
                outcomes.add(result.value.outcome)
            chosen = {-true_score(position.play(cell)) for cell in result.choices}
            assert chosen == {true_score(position)}
    assert {"unknown", "win"} < outcomes


def test_a_rule_set_that_differs_by_a_little_gets_no_claim_from_the_fast_path():
    board = read_board("XX.X/OO../...O/....", variant="ExactlyThree", to_move="X")
    found = {move.cell: move for move in analyze(board, max_nodes=2000, **NO_LIMIT).moves}
    assert (found[2].outcome, found[2].reason) == ("loss", "misses_block")
    assert choose_move(board, "medium").cell == 6


@pytest.mark.parametrize("key", ["PlainRows", "PlainMisere", "Fading", "KeepApart"])
@pytest.mark.slow
def test_a_review_blames_a_move_that_lost_and_shows_how(key):
    lessons = 0
    for seed in range(8):
        boards, moves = random_game(VARIANTS[key].start, seed)
        found = review(moves, variant=key, max_nodes=30_000, **NO_LIMIT)
        assert bool(found.lesson) == (found.board.winner != "tie")
        if lesson := found.lesson:
            board = boards[lesson.place]
            assert true_score(boards[lesson.place + 1].position) > 0
            assert all(true_score(board.position.play(cell)) <= 0 for cell in lesson.better)
            assert bool(lesson.better) == (true_score(board.position) >= 0)
            for cell in (moves[lesson.place], *lesson.refutation):
                board = board.play(cell)
            assert board.winner == found.board.winner
            lessons += 1
    assert lessons > 3


def test_no_reason_speaks_of_lines_in_a_game_that_has_none():
    analysis = analyze(read_board("X../.../..O", variant="KeepApart"))
    assert {(move.cell, move.reason) for move in analysis.moves} == {(c, None) for c in (2, 4, 6)}


def test_a_move_that_the_rules_forbid_is_told_what_they_allow():
    with pytest.raises(
        InputError, match=r"not allow it now. The cells that .* are 2, 4, 5, 6, 7, 8"
    ):
        review([0, 1], variant="KeepApart")


def test_a_game_that_remembers_its_order_takes_no_board_with_marks():
    assert read_board("." * 9, variant="Fading").position == Fading()
    with pytest.raises(InputError, match="Send its moves"):
        read_board("X........", variant="Fading")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"variant": "chess"}, 'no variant "chess"; use one of classic, 4x4'),
        ({"variant": ["classic"]}, "no variant"),
        ({"variant": "4x4", "rows": 5}, "has rows 4, not 5"),
        ({"variant": "gomoku", "win_length": 4}, "has win_length 5, not 4"),
        ({"variant": "classic", "misere": True}, "has misere false, not true"),
        ({"variant": "misere", "misere": False}, "has misere true, not false"),
    ],
)
def test_an_unknown_or_contradicted_variant_is_refused(fields, words):
    for call in (lambda: review([], **fields), lambda: read_board("." * 9, **fields)):
        with pytest.raises(InputError, match=words) as refusal:
            call()
        assert refusal.value.code == "invalid_shape"


def test_a_variant_is_the_same_game_as_its_shape():
    assert read_board("." * 25, variant="5x5", rows=5) == read_board("." * 25, win_length=4)
    assert review([4, 0], variant="misere") == review([4, 0], misere=True) != review([4, 0])


@pytest.mark.parametrize(("worse", "better"), [([0, 1], [0, 7]), ([12], [0])])
def test_in_misere_fewer_safe_cells_and_more_open_lines_look_worse(worse, better):
    guesses = [
        Misere(Grid(5, 5, 3), bits_of(cells), 1 << 24).heuristic() for cells in (worse, better)
    ]
    assert guesses[0] < guesses[1]
