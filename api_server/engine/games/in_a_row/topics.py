"""What the course teaches, and in which order."""

from typing import NamedTuple

from api_server.engine.core.results import Principle

# Whoever plays by the first of these that applies, and otherwise anywhere, cannot lose.
CARD: tuple[Principle, ...] = ("win", "block", "fork", "stop_fork", "force", "centre", "corner")
TEST = "test"


class Idea(NamedTuple):
    principle: Principle
    questions: int  # the first is an example
    marks: range = range(3, 7)  # how many are on the board


class Topic(NamedTuple):
    name: str
    ideas: tuple[Idea, ...]


TOPICS = {
    "win": Topic("Win", (Idea("win", 3),)),
    "block": Topic("Block", (Idea("block", 3),)),
    "fork": Topic("Make a fork", (Idea("fork", 4), Idea("trap", 3, range(2, 6)))),
    "stop_fork": Topic("Stop a fork", (Idea("stop_fork", 3), Idea("force", 4))),
    "open": Topic("Go first", (Idea("centre", 3, range(0, 3, 2)), Idea("corner", 2, range(2, 3)))),
    "reply": Topic("Go second", (Idea("centre", 3, range(1, 2)), Idea("corner", 2, range(1, 2)))),
}


def topic_for(missed: Principle | None, ply: int) -> str | None:
    """Name the lesson that teaches the rule which was missed at this ply."""
    if missed in ("centre", "corner"):
        return "reply" if ply % 2 else "open"
    lessons = {idea.principle: key for key, topic in TOPICS.items() for idea in topic.ideas}
    return lessons.get(missed) if missed else None
