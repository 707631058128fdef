"""The course's questions, and the proof that its test gives, against the oracle."""

import random
from functools import partial

import pytest

from api_server.engine.games.in_a_row.course import take_quiz
from api_server.engine.games.in_a_row.topics import CARD, TEST, TOPICS
from shared_tests import oracle
from shared_tests.oracle import OTHER
from shared_tests.pupils import (
    MEANINGS,
    as_answered,
    by_the_card,
    can_be_beaten,
    forks,
    safe_moves,
)


def sit(topic, seed, choices):
    """Whether the pupil passed, and each question with their answer."""
    rng, asked = random.Random(seed), []
    while True:
        answer, question = take_quiz(topic, seed, [cell for _, cell in asked])
        if not question:
            return answer.is_right, asked
        board = question.game.board
        asked.append((question, rng.choice(choices(board.text, board.mover))))


def sit_the_test(seed, choices):
    passed, asked = sit(TEST, seed, choices)
    return passed, as_answered([(question.game.board.text, cell) for question, cell in asked])


@pytest.mark.parametrize("pupil", [safe_moves, partial(by_the_card, card=CARD)])
def test_a_perfect_pupil_passes_and_what_they_answered_cannot_lose(pupil):
    for seed in range(12):
        passed, player = sit_the_test(seed, pupil)
        assert (passed, can_be_beaten(player)) == (True, False)


@pytest.mark.slow
def test_a_careless_pupil_passes_exactly_when_their_answers_cannot_lose():
    rng, results = random.Random(1), set()

    def careless(text, mark):
        return oracle.empty_cells(text) if rng.random() < 0.1 else safe_moves(text, mark)

    for seed in range(30):
        passed, player = sit_the_test(seed, careless)
        assert passed != can_be_beaten(player)
        results.add(passed)
    assert results == {True, False}


def test_no_question_but_the_opening_could_be_left_out():
    _, asked = sit(TEST, 1, safe_moves)
    answers = [(question.game.board.text, cell) for question, cell in asked]
    for number in range(1, len(answers)):
        assert can_be_beaten(as_answered(answers[:number] + answers[number + 1 :]))


def test_a_guesser_does_not_pass():
    assert not any(
        sit(TEST, seed, lambda text, _: oracle.empty_cells(text))[0] for seed in range(200)
    )


@pytest.mark.parametrize("topic", TOPICS)
def test_a_lesson_asks_what_its_rule_answers_on_turned_boards(topic):
    second_boards, card = set(), [*CARD[:3], "trap"] if topic == "fork" else CARD
    for seed in range(20):
        passed, asked = sit(topic, seed, partial(by_the_card, card=card))
        assert (passed, len(asked)) == (True, sum(idea.questions for idea in TOPICS[topic].ideas))
        second_boards.add(asked[1][0].game.board.text)
        for question, _ in asked:
            text, mark = question.game.board.text, question.game.board.mover
            values = oracle.move_values(text, mark)
            best = [cell for cell in values if values[cell][0] == oracle.value(text, mark)[0]]
            assert sorted(question.right) == best
            assert list(question.by_the_rule) == MEANINGS[question.principle](text, mark)
            if question.principle == "force" and question.is_example:  # as its words say
                dots = {cell for line in question.lines() for cell in line if text[cell] == "."}
                assert sorted(dots - set(question.right)) == forks(text, OTHER[mark])
    assert len(second_boards) > 3


def test_the_answers_to_the_block_lesson_are_not_all_the_centre():
    for seed in range(20):
        _, asked = sit("block", seed, partial(by_the_card, card=CARD))
        assert [question.right for question, _ in asked].count((4,)) <= 1


@pytest.mark.parametrize("topic", [*TOPICS, TEST])
def test_a_wrong_answer_is_played_out_with_best_play(topic):
    wrong = 0
    for seed in range(15):
        _, asked = sit(topic, seed, lambda text, _: oracle.empty_cells(text))
        answer, _ = take_quiz(topic, seed, [cell for _, cell in asked])
        if answer.is_right:
            continue
        wrong += 1
        before = answer.question.game.board
        text, mark = oracle.with_mark(before.text, answer.move.cell, before.mover), before.opponent
        for step in answer.steps:
            assert step.cell in oracle.best_moves(text, mark)
            text, mark = oracle.with_mark(text, step.cell, mark), OTHER[mark]
        assert answer.move.fault
        assert oracle.winner(text) == before.opponent or (
            oracle.winner(text) == "tie" and oracle.value(before.text, before.mover)[0] == 1
        )
    assert wrong
