"""The boards, levels, rules of thumb and lessons on offer, as the API lists them."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

EMPTY = " "
Winner = Literal["X", "O", "tie"]
DEFAULT_LEVEL = "unbeatable"
_SIZED = re.compile("five-([5-9]|1[0-9]|20)x([5-9]|1[0-9]|20)")


class SmallBoard(Struct):
    cells: Annotated[list[int], Meta(min_length=1)]
    winner: Winner | None = None


class Picture(Struct, kw_only=True):
    """A board as the API sends it. Until the API has seen a move, any empty cell may be tried."""

    board: list[str]
    legal_moves: list[int] | None = None
    winner: Winner | None = None
    winning_line: list[int] | None = None
    fading: list[int] = []
    fading_later: list[int] = []
    overlines: list[int] = []
    safe_cells: list[int] | None = None
    small_boards: Annotated[list[SmallBoard], Meta(max_length=9)] = []
    sends_to: list[list[int]] = []  # for each legal move, the small boards that it leads to

    def boards_after(self, cell: int) -> list[int]:
        """List the small boards in which the reply to this move may be played."""
        return dict(zip(self.legal_moves or (), self.sends_to, strict=False)).get(cell, [])

    def is_open(self, cell: int) -> bool:
        if self.legal_moves is None:
            return cell in range(len(self.board)) and self.board[cell] == EMPTY
        return cell in self.legal_moves


class Variant(Struct):
    key: str
    name: str
    rows: int
    columns: int
    start: Picture
    goal: str = ""
    how_to_play: str = ""
    solved: bool = False  # the top level is proven never to lose
    most_moves: int = 0
    puzzles: list[int] = []  # the lengths of its puzzles

    @classmethod
    def blank(cls, key: str, rows: int, columns: int) -> "Variant":
        """Make a variant that is enough to draw a board while the API cannot describe it."""
        return cls(key, key.capitalize(), rows, columns, Picture(board=[EMPTY] * rows * columns))

    @classmethod
    def sized(cls, key: str) -> "Variant | None":
        """Make the variant for a key such as five-9x9. It can be studied, but not played."""
        if not (size := _SIZED.fullmatch(key)):
            return None
        variant = cls.blank(key, int(size[1]), int(size[2]))
        variant.name, variant.goal = f"{size[1]}x{size[2]}", "Five in a row wins"
        return variant

    def fields(self) -> dict[str, object]:
        """Return the API's fields for this variant. Classic has none, so a record may differ."""
        if _SIZED.fullmatch(self.key):
            return {"rows": self.rows, "columns": self.columns, "win_length": 5}
        return {} if self.key == CLASSIC.key else {"variant": self.key}

    @property
    def is_small(self) -> bool:
        """Tell whether the API can solve this variant while a page waits."""
        return self.size <= 16

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def is_3x3(self) -> bool:
        return self.size == 9

    def has(self, cells: Iterable[int]) -> bool:
        """Tell whether these cells are on the board. Only the API knows which are legal."""
        return all(0 <= cell < self.size for cell in cells)


class Level(Struct):
    key: str
    name: str
    solved_name: str

    def name_on(self, variant: Variant) -> str:
        return self.solved_name if variant.solved else self.name


class Rule(Struct):
    key: str
    words: str
    question: str


class Topic(Struct):
    key: str
    name: str
    questions: int


class Catalogue(Struct):
    variants: list[Variant]
    levels: list[Level]
    principles: list[Rule]
    card: list[str]
    topics: list[Topic]

    def rule(self, key: str | None) -> Rule | None:
        return next((rule for rule in self.principles if rule.key == key), None)

    def topic(self, key: str | None) -> Topic | None:
        return next((topic for topic in self.topics if topic.key == key), None)

    def variant(self, key: str) -> Variant | None:
        return next((variant for variant in self.variants if variant.key == key), None)

    def level_name(self, key: str, variant: Variant) -> str:
        names = (level.name_on(variant) for level in self.levels if level.key == key)
        return next(names, key.capitalize())


# Until the API has answered, there is only what it plays by default.
CLASSIC = Variant.blank("classic", 3, 3)
DEFAULTS_ONLY = Catalogue([CLASSIC], [Level(DEFAULT_LEVEL, "Unbeatable", "Unbeatable")], [], [], [])
