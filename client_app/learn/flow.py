"""What an answer does to a pupil's progress. Nothing here knows Flask, forms or pages."""

from collections.abc import Callable
from contextlib import suppress

from client_app.game.replies import IllegalError, Question, Quiz, RefusedError
from client_app.game.saved import Attempt, Saved

TEST = "test"
Ask = Callable[[str, int, list[int]], Quiz]


def current_question(saved: Saved, ask: Ask, topic: str) -> tuple[Attempt, Question]:
    """Return the pupil's attempt at this quiz, and the question that comes next."""
    attempt = saved.attempts.get(topic, Attempt())
    with suppress(IllegalError):
        if question := ask(topic, attempt.seed, attempt.answers).question:
            return attempt, question
    # These answers were to another release's questions.
    question = ask(topic, attempt.seed, []).question
    assert question, "every quiz has a first question"
    return Attempt(attempt.seed), question


def answer(saved: Saved, ask: Ask, topic: str, cell: int, token: str | None) -> Attempt | None:
    """Record the pupil's answer. Return the attempt if there is a verdict to show."""
    before, _ = current_question(saved, ask, topic)
    if token not in (None, before.token):
        raise RefusedError("stale_question")
    attempt = Attempt(before.seed, [*before.answers, cell])
    try:
        quiz = ask(topic, attempt.seed, attempt.answers)
    except IllegalError:
        raise RefusedError("taken") from None
    if not (quiz.answer and quiz.answer.is_right):
        # A lesson asks again. In the test only a clean pass counts.
        saved.attempts[topic] = Attempt(before.seed + 1) if topic == TEST else before
        return attempt
    saved.attempts[topic] = attempt
    if not quiz.question:
        del saved.attempts[topic]
        saved.passed.add(topic)
    return None if topic == TEST else attempt
