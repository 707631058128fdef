"""The boards and levels on offer. Their keys are stored in cookies, so they never change."""

from typing import NamedTuple


class Variant(NamedTuple):
    key: str
    name: str
    goal: str
    side: int
    win_length: int
    misere: bool = False
    solved: bool = True  # the API proves every move within its default time

    @property
    def size(self) -> int:
        return self.side**2

    def level_name(self, difficulty: str) -> str:
        if difficulty == "unbeatable" and not self.solved:
            return "Strongest"
        return difficulty.capitalize()


VARIANTS = {
    variant.key: variant
    for variant in (
        Variant("classic", "Classic", "Three in a row wins", 3, 3),
        Variant("4x4", "4x4", "Four in a row wins", 4, 4),
        Variant("5x5", "5x5 with four", "Four in a row wins", 5, 4, solved=False),
        Variant("gomoku", "Gomoku 15x15", "Five in a row wins", 15, 5, solved=False),
        Variant("misere", "Misère", "Three in a row loses", 3, 3, misere=True),
    )
}
DIFFICULTIES = ("easy", "medium", "hard", "unbeatable")
