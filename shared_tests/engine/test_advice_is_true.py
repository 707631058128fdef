"""Every sentence of every 3x3 hint, comment and lesson is true, as the oracle judges it."""

import random
import re
from dataclasses import astuple
from functools import cache, partial
from typing import NamedTuple

import msgspec
import pytest

from api_server.engine import analyze, read_board, review
from api_server.engine.catalogue import PRINCIPLES
from api_server.engine.coach.explainer import explainer_for
from api_server.engine.coach.grades import grade_move
from api_server.engine.search.engine import Engine
from api_server.web.parsing import to_json
from api_server.web.routes.review import ReviewReply
from api_server.web.routes.variants import variants
from client_app.game import replies
from client_app.game.catalogue import CLASSIC, Catalogue
from client_app.game.history import History, roles_for
from client_app.pages import advice, wording
from shared_tests import oracle
from shared_tests.oracle import OTHER, Shape, finishing_cells, preference
from shared_tests.pupils import MEANINGS as RULE_MEANINGS
from tictactoe_tools.advice import hint_in_words, lesson_in_words
from tictactoe_tools.drawing import CellNames

SOLVED = msgspec.structs.replace(CLASSIC, solved=True)
BY_MARK = roles_for(None)
GAMES = pytest.mark.parametrize("shape", [Shape(), Shape(misere=True)], ids=["classic", "misere"])


class Move(NamedTuple):
    text: str
    mark: str
    cell: int
    shape: Shape

    @property
    def after(self):
        return oracle.with_mark(self.text, self.cell, self.mark)

    @property
    def value(self):
        return oracle.move_value(self.text, self.cell, self.mark, self.shape)

    @property
    def best(self):
        return oracle.value(self.text, self.mark, self.shape)

    @property
    def finishes(self):
        return oracle.has_line(self.after, self.mark)

    def threats(self, board=None):
        return finishing_cells(board or self.after, self.mark)

    def their_threats(self, board=None):
        return finishing_cells(board or self.after, OTHER[self.mark])

    def their_forks(self, board):
        replies = (oracle.with_mark(board, c, OTHER[self.mark]) for c in oracle.empty_cells(board))
        return [reply for reply in replies if len(self.their_threats(reply)) > 1]


def named(move, words):
    """The moves that a sentence offers in place of this one."""
    words = words.lower()
    cells = [cell for cell in range(9) if wording.square(SOLVED, cell) in words]
    cells += [int(digit) - 1 for digit in re.findall(r"\d", words)]
    for kind, of_kind in (("corner", (0, 2, 6, 8)), ("side square", (1, 3, 5, 7))):
        cells += [c for c in of_kind if kind in words]
    assert cells
    assert all(move.text[cell] == "." and cell != move.cell for cell in cells)
    return [move._replace(cell=cell) for cell in cells]


def all_named(holds):
    return lambda move, words: all(holds(other, move) for other in named(move, words))


# A pattern that covers a whole sentence, and what must be so for it to be true.
MEANINGS = {
    r"Try .*|Hint: play \d|The game was lost at move \d+, . on \d": lambda m: True,
    "It finishes a line and wins|That finished a line and won|It completes a line": (
        lambda m: m.value == (1, 1)
    ),
    "That finished a line, and here a line loses|it completes a line, which loses": (
        lambda m: m.finishes and m.value == (-1, 1)
    ),
    "(?:It stops|That stopped) @ from finishing a line|It blocks a line": (
        lambda m: m.their_threats(m.text) and not m.their_threats()
    ),
    "(?:It blocks|That blocked) one line, but (?:@ has|@ had|leaves) another": (
        lambda m: 0 < len(m.their_threats()) < len(m.their_threats(m.text))
    ),
    "(?:It gives you|That made) two ways to win at once|It makes two threats at once": lambda m: (
        len(m.threats()) > 1 and m.value == (1, 3)
    ),
    "It makes a line that @ must block|That made a line that @ had to block"
    "|It threatens to win": lambda m: len(m.threats()) == 1 and not m.their_threats(),
    "(?:It stops|That stopped) @ from making two ways to win next"
    "|It keeps the other side from making two threats at once": (
        lambda m: m.their_forks(m.text) and not m.their_forks(m.after)
    ),
    "That missed a win|it passes up a win in one move": (lambda m: m.best == (1, 1) != m.value),
    "That left a line for @ to finish|it leaves a line unblocked": lambda m: m.value == (-1, 2),
    "That let @ make two ways to win|it allows two threats at once": (
        lambda m: m.their_forks(m.after) and m.value == (-1, 4)
    ),
    "That let @ set a trap that ends in two ways to win"
    "|it allows a trap that ends in two threats at once": (
        lambda m: m.value == (-1, 6) and not m.shape.misere
    ),
    "Now @ can make the safe squares run out"
    "|it lets the other side leave only squares that complete a line": (
        lambda m: m.shape.misere and m.value[0] == -1 < m.best[0] and not m.finishes
    ),
    "That let a sure win slip away": lambda m: (m.best[0], m.value[0]) == (1, 0),
    "Every square that is left makes a line(?: for .)?": lambda m: m.best == (-1, 1),
    "(.) finishes the line and wins": lambda m, mark: (mark, m.value) == (m.mark, (1, 1)),
    "Now (.) has two ways to win": lambda m, mark: (
        (mark, m.value) == (m.mark, (1, 3)) and len(m.threats()) > 1
    ),
    "(.) is one move from a line": lambda m, mark: mark == m.mark and m.threats(),
    "(.) must block here": lambda m, mark: (
        (mark, m.their_threats(m.text), m.threats(m.text)) == (m.mark, [m.cell], [])
    ),
    "(.) can block only one of them": lambda m, mark: (
        mark == m.mark and m.cell in m.their_threats(m.text) and m.their_threats()
    ),
    "No other move gives (.) a better result": lambda m, mark: (
        (mark, m.value[0]) == (m.mark, m.best[0])
    ),
    "You can win from here": lambda m: m.value[0] == 1,
    "You can hold a draw|With best play: a draw": lambda m: m.best[0] == 0,
    "With best play: a (win|loss)": lambda m, outcome: oracle.in_words(m.value)[0] == outcome,
    "Even so, @ has a sure way to win": lambda m: m.best[0] == -1,
    r"On move (\d), (.) took (.*)": lambda m, number, mark, name: (
        (int(number), mark, name)
        == (10 - m.text.count("."), m.mark, wording.square(SOLVED, m.cell))
    ),
    "No move was better": lambda m: preference(m.value) == preference(m.best),
    "@ already had a sure way to win": lambda m: m.best[0] == -1,
    "After that move, @ had a sure way to win": lambda m: m.value[0] == -1,
    "(?:A sure way to win was|Playing(?=.*would have won$)) (.*)": all_named(
        lambda other, m: other.value[0] == 1 > m.value[0]
    ),
    "(?:A sure way to draw was|Playing(?=.*held a draw$)) (.*)": all_named(
        lambda other, m: other.value[0] == 0 > m.value[0]
    ),
    "A faster way to win was (.*)": all_named(
        lambda other, m: other.value[0] == m.value[0] == 1 and other.value[1] < m.value[1]
    ),
    "A way to last longer was (.*)": all_named(
        lambda other, m: other.value[0] == m.value[0] == -1 and other.value[1] > m.value[1]
    ),
}


@cache
def meaning_of(sentence, other):
    for pattern, holds in MEANINGS.items():
        if match := re.fullmatch(pattern.replace("@", other), sentence):
            return holds, match.groups()
    raise AssertionError(f"No meaning is known for: {sentence}")


def assert_true(words, move):
    # A rule is true if it leads to a best move, and to none that loses.
    for principle, rule in sorted(PRINCIPLES.items(), key=lambda item: -len(item[1].words)):
        if f"Rule: {rule.words}" in words:
            words = words.replace(f"Rule: {rule.words}", "")
            fitted = [move._replace(cell=c) for c in RULE_MEANINGS[principle](move.text, move.mark)]
            assert min(other.value[0] for other in fitted) >= 0, (principle, move)
            assert move.best in [other.value for other in fitted], (principle, move)
    for sentence in filter(None, map(str.strip, re.split(r"[.!](?: |$)|: (?=it )", words))):
        holds, groups = meaning_of(sentence, OTHER[move.mark])
        assert holds(move, *groups), (sentence, move)


@pytest.fixture(autouse=True)
def _each_position_is_searched_once(monkeypatch):
    """The games share most of their positions, and on 3x3 a search has only one result."""
    solve = cache(partial(Engine.search, Engine()))
    monkeypatch.setattr(Engine, "search", lambda _, position, *limits, **options: solve(position))


@pytest.fixture(autouse=True)
def _the_real_rules(monkeypatch):
    catalogue = msgspec.convert(msgspec.to_builtins(variants()), Catalogue)
    monkeypatch.setattr(advice, "current_catalogue", lambda: catalogue)


def history_of(text, mark):
    """Some history that ends on this board with this side to move."""
    own, others = ([c for c in range(9) if text[c] == side] for side in (mark, OTHER[mark]))
    moves = [cell for pair in zip(others, [*own, None], strict=False) for cell in pair]
    moves = [cell for cell in reversed(moves) if cell is not None]
    return History(SOLVED, OTHER[mark] if len(moves) % 2 else mark, tuple(moves))


@GAMES
def test_every_hint(shape):
    outnumbered = 0
    for text, mark in oracle.unfinished(shape, openers="X"):
        board = read_board(text, mark, misere=shape.misere)
        analysis = analyze(board)
        hint = analysis.hint
        assert hint.cell in hint.equals
        assert set(hint.equals) <= oracle.best_moves(text, mark, shape)
        move = Move(text, mark, hint.cell, shape)
        assert_true(
            advice.hint(history_of(text, mark), replies.Hint(*astuple(hint)), SOLVED.start),
            move,
        )
        assert_true(hint_in_words(analysis, CellNames(board.position.grid)), move)
        outnumbered += hint.effect == "blocks_one_of_several"
    assert outnumbered == (0 if shape.misere else 508)


@GAMES
def test_the_comment_on_every_move(shape):
    engine = Engine()
    for text, mark in oracle.unfinished(shape, openers="X"):
        board = read_board(text, mark, misere=shape.misere)
        result, effects = engine.search(board.position), explainer_for(board.position)
        for cell in board.legal_moves:
            found = grade_move(board, cell, effects.effect_of(cell), result)
            fields = replies.GradedMove.__struct_fields__[1:]
            sent = replies.GradedMove(cell, *(getattr(found, name) for name in fields))
            words = advice.comment(SOLVED, sent).text
            assert_true(words, Move(text, mark, cell, shape))


def games_through_every_blunder(shape):
    """For each move that turns a safe position into a lost one, a game that it decided."""
    rng, games = random.Random(1), {"." * 9: []}
    for text, mark in oracle.unfinished(shape, openers="X"):
        for cell in oracle.empty_cells(text):
            move = Move(text, mark, cell, shape)
            games.setdefault(move.after, [*games[text], cell])
            if move.value[0] < 0 <= move.best[0]:
                moves, board, side = [*games[text], cell], move.after, OTHER[mark]
                while not oracle.winner(board, shape):
                    moves.append(rng.choice(sorted(oracle.best_moves(board, side, shape))))
                    board, side = oracle.with_mark(board, moves[-1], side), OTHER[side]
                yield move, moves


@GAMES
def test_the_lesson_of_every_losing_move(shape):
    for move, moves in games_through_every_blunder(shape):
        found = review(moves, misere=shape.misere)
        assert found.lesson.place == 9 - move.text.count(".")
        board, side = move.after, OTHER[move.mark]
        shown = History(SOLVED, "X", tuple(moves[: found.lesson.place + 1]))
        assert [step.cell for step in found.lesson.steps] == found.lesson.refutation
        for cell, effect, *_ in map(astuple, found.lesson.steps):
            assert cell in oracle.best_moves(board, side, shape)
            _, why = advice.narration(
                shown := shown.then(cell), replies.Step(cell, effect, [], None), BY_MARK, True
            )
            assert_true(why, Move(board, side, cell, shape))
            board, side = oracle.with_mark(board, cell, side), OTHER[side]
        assert oracle.winner(board, shape) == OTHER[move.mark]

        sent = msgspec.json.decode(to_json(ReviewReply.of(found, [])), type=replies.Review)
        history = History(SOLVED, "X", tuple(moves))
        for on_its_move in (False, True):
            assert_true(advice.lesson(history, sent, BY_MARK, 0, on_its_move).text, move)
        assert shape.misere or found.lesson.topic
        assert_true(" ".join(lesson_in_words(found, CellNames(found.board.position.grid))), move)
