"""A short course in the classic game, and a test whose pass is a proof.

A quiz keeps no state. Its questions follow from a seed and from the answers so far.
"""

import random
from collections.abc import Generator, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from api_server.engine.coach.analysis import proven_line
from api_server.engine.coach.explainer import explainer_for, fitting, steps_of
from api_server.engine.coach.grades import grade_move
from api_server.engine.coach.lines import fork_cells
from api_server.engine.core.bits import Bits, listed
from api_server.engine.core.board import Board
from api_server.engine.core.grid import symmetries
from api_server.engine.core.limits import NO_LIMITS
from api_server.engine.core.position import Position, after_pass, canonical
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import GradedMove, Line, Principle, Step
from api_server.engine.games.in_a_row.classic import RULES
from api_server.engine.games.in_a_row.rules import CLASSIC
from api_server.engine.games.in_a_row.topics import CARD, TEST, TOPICS, Idea
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.result import SearchResult

NEW_GAME = GameRecord.replay(Board.new_game(CLASSIC))
_ENGINE = Engine()
_solved = cache(_ENGINE.search)
_canonical = cache(canonical)


class Question(NamedTuple):
    game: GameRecord
    right: Sequence[int]
    principle: Principle | None = None  # the rule that is being practised; the test names none
    is_example: bool = False  # the first of its rule, to be shown with its answer

    @property
    def by_the_rule(self) -> Sequence[int]:
        position = self.game.board.position
        return listed(_rule_cells(position, self.principle)) if self.principle else ()

    def lines(self, answer: int | None = None) -> list[Line]:
        """List the lines that show the rule at work. Unanswered, `force` shows the danger."""
        position, cells = self.game.board.position, self.by_the_rule
        explainer = explainer_for(position)
        if self.principle == "force" and answer is None:
            forks = listed(fork_cells(after_pass(position)))
            return [line for cell in forks for line in explainer.lines_of(cell, "blocks_fork")]
        cell = answer if answer in cells else min(cells, default=None)
        return [] if cell is None else explainer.illustrate(cell, self.principle, None)


class Answer(NamedTuple):
    question: Question
    move: GradedMove
    steps: list[Step]  # how a wrong answer plays out

    @property
    def is_right(self) -> bool:
        return self.move.cell in self.question.right


Questions = Generator[Question, int, None]  # each answer is sent back in


def take_quiz(
    topic: str, seed: int, answers: Iterable[int]
) -> tuple[Answer | None, Question | None]:
    """Mark the last answer, and give the next question. A wrong answer ends the quiz."""
    rng = random.Random(seed)
    questions = _test(rng) if topic == TEST else _lesson_questions(TOPICS[topic].ideas, rng)
    question: Question | None = next(questions)
    last = None
    for cell in answers:
        if not question:
            break
        question.game.play(cell)  # refuses a square that is taken
        last = question, cell
        try:
            question = questions.send(cell) if cell in question.right else None
        except StopIteration:
            question = None
    return last and _mark_answer(*last), question


def _rule_cells(position: Position, principle: Principle) -> Bits:
    return fitting(RULES[principle], position)


def _mark_answer(question: Question, cell: int) -> Answer:
    board = question.game.board
    effect = explainer_for(board.position).effect_of(cell)
    move = grade_move(board, cell, effect, _solved(board.position))
    after = board.position.play(cell)
    line = () if cell in question.right else proven_line(Searcher(_ENGINE, NO_LIMITS), after)
    return Answer(question, move, steps_of(after, line))


def _test(rng: random.Random) -> Questions:
    """Walks every game that the pupil can now be led into, as X and then as O.

    The pupil is taken to win where they can, and else to block. Where no move loses, every
    move is followed. Everywhere else they are asked, and so is their opening. So whoever
    is never wrong has shown a safe move for all that can happen to them.
    """
    to_visit, seen = [*_after_each_move(NEW_GAME, rng), NEW_GAME], set()
    while to_visit:
        game = to_visit.pop()
        position = game.board.position
        if game.board.game_over or _canonical(position) in seen or _rule_cells(position, "win"):
            continue
        seen.add(_canonical(position))
        moves = listed(_rule_cells(position, "block"))
        if not moves:
            moves = _moves_with_outcome(_solved(position), ("win", "draw"))
            if len(moves) < len(position.moves()) or not game.moves:
                moves = ((yield Question(game, moves)),)
        for cell in moves:
            to_visit += _after_each_move(game.play(cell), rng)


def _after_each_move(game: GameRecord, rng: random.Random) -> list[GameRecord]:
    """Play each legal move, in random order so that tries meet different symmetric positions."""
    moves = game.board.legal_moves
    return [game.play(cell) for cell in rng.sample(moves, len(moves))]


def _moves_with_outcome(result: SearchResult, outcomes: Sequence[str]) -> tuple[int, ...]:
    return tuple(cell for cell in result.ranking if result.value_of(cell).outcome in outcomes)


def _sound_moves(position: Position) -> tuple[int, ...]:
    return _moves_with_outcome(_solved(position), [_solved(position).value.outcome])


def _lesson_questions(ideas: Iterable[Idea], rng: random.Random) -> Questions:
    asked: set[Position] = set()
    for idea in ideas:
        plainest, *others = _exercises(idea)
        others = rng.sample(others, len(others))
        # Or a pupil could learn that the answer is always the centre.
        pool = [plainest, *sorted(others, key=lambda g: _sound_moves(g.board.position) == (4,))]
        for number in range(idea.questions):
            moves = pool[number % len(pool)].moves
            turned = [
                GameRecord.replay(NEW_GAME.board, [symmetry[cell] for cell in moves])
                for symmetry in symmetries(NEW_GAME.board.position.grid)
            ]
            game = rng.choice([g for g in turned if g.board.position not in asked] or turned)
            asked.add(game.board.position)
            right = _sound_moves(game.board.position)
            yield Question(game, right, idea.principle, is_example=number == 0)


@cache
def _exercises(idea: Idea) -> list[GameRecord]:
    """Find the games in which the idea's rule is the first on the card to apply, and is right.

    If there are some in which nothing else will do, only those are used.
    """
    found, clear_cut = [], []
    rules = [rule for rule in RULES if rule in (*CARD, idea.principle)]
    for game in _every_position():
        position = game.board.position
        first = next((rule for rule in rules if _rule_cells(position, rule)), None)
        if len(game.moves) not in idea.marks or first != idea.principle:
            continue
        by_the_rule, right = set(listed(_rule_cells(position, first))), _sound_moves(position)
        if by_the_rule <= set(right) and _solved(position).value.outcome != "loss":
            found.append(game)
            if len(by_the_rule) == len(right):
                clear_cut.append(game)
    return clear_cut if len(clear_cut) >= idea.questions else found


@cache
def _every_position() -> list[GameRecord]:
    """List one game for each unfinished position, up to symmetry."""
    games, seen = [NEW_GAME], set()
    for game in games:
        for after in map(game.play, game.board.legal_moves):
            if not after.board.game_over and _canonical(after.board.position) not in seen:
                seen.add(_canonical(after.board.position))
                games.append(after)
    return games
