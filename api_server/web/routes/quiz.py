"""POST /quiz"""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta, Struct

from api_server.engine.core.results import GradedMove, Line, Principle, Step
from api_server.engine.games.in_a_row import course
from api_server.engine.games.in_a_row.topics import TEST, TOPICS, topic_for
from api_server.web.endpoints import endpoint
from api_server.web.fields import Asked

QUIZZES = (*TOPICS, TEST)
if TYPE_CHECKING:
    Quiz = str
else:
    Quiz = Literal[QUIZZES]


class QuizRequest(Asked, kw_only=True):
    """A lesson of the course, or its test, and the answers so far."""

    example: ClassVar[dict[str, Any]] = {"topic": "test", "answers": [4]}

    topic: Annotated[Quiz, Meta(description=f"One of {', '.join(QUIZZES)}.")]
    seed: Annotated[
        int | None, Meta(description="A whole number. The same one brings the same questions.")
    ] = None
    answers: Annotated[
        list[int] | None, Meta(description="A list of the cells chosen so far, one a question.")
    ] = None


class Question(Struct):
    """A classic game that X opened, and in a lesson the rule to practise, with its cells."""

    moves: list[int]
    principle: Principle | None
    is_example: bool
    cells: list[int]
    lines: list[Line]

    @classmethod
    def of(cls, question: course.Question, answer: int | None = None) -> Self:
        cells, lines = list(question.by_the_rule), question.lines(answer)
        return cls(list(question.game.moves), question.principle, question.is_example, cells, lines)


class Answer(Struct):
    """If it is wrong, `steps` play it out, and `topic` is the lesson that would help."""

    question: Question
    move: GradedMove
    is_right: bool
    steps: list[Step]
    topic: str | None

    @classmethod
    def of(cls, answer: course.Answer) -> Self:
        question, move, steps = answer
        return cls(
            Question.of(question, move.cell),
            move,
            answer.is_right,
            steps,
            topic_for(move.missed, len(question.game.moves)),
        )


class QuizReply(Struct):
    """The last answer, and the next question. There is none at the end, or after a wrong one."""

    answer: Answer | None
    question: Question | None
    warnings: list[str]


@endpoint("POST")
def quiz(asked: QuizRequest) -> QuizReply:
    """Mark the answers to a lesson or to the final test, and ask the next question."""
    answer, question = course.take_quiz(asked.topic, asked.seed or 0, asked.answers or [])
    return QuizReply(
        Answer.of(answer) if answer else None,
        Question.of(question) if question else None,
        warnings=[],
    )
