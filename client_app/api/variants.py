"""The boards and levels on offer. Their keys are stored in cookies, so they never change."""

from typing import NamedTuple

NUMBERS = {3: "three", 4: "four", 5: "five"}


class Variant(NamedTuple):
    key: str
    name: str
    side: int
    win_length: int
    misere: bool = False
    solved: bool = True  # the API proves every move within its default time

    @property
    def size(self) -> int:
        return self.side**2

    @property
    def line_name(self) -> str:
        return f"{NUMBERS[self.win_length]} in a row"

    @property
    def goal(self) -> str:
        return f"{self.line_name.capitalize()} {'loses' if self.misere else 'wins'}"

    def level_name(self, difficulty: str) -> str:
        if difficulty == "unbeatable" and not self.solved:
            return "Strongest"
        return difficulty.capitalize()


VARIANTS = {
    variant.key: variant
    for variant in (
        Variant("classic", "Classic", 3, 3),
        Variant("4x4", "4x4", 4, 4),
        Variant("5x5", "5x5 with four", 5, 4, solved=False),
        Variant("gomoku", "Gomoku 15x15", 15, 5, solved=False),
        Variant("misere", "Misère", 3, 3, misere=True),
    )
}
DIFFICULTIES = ("easy", "medium", "hard", "unbeatable")
