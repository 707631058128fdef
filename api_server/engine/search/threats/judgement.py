"""Learnt rules of thumb: who stands better, and which moves deserve a look. None is a proof.

Each crossing has a worth and an appeal, for the mover and for the other side. There is one
set for calm positions and one for those where the mover faces a fork. `make weights` learns
them from the engine's games against itself.
"""

import json
from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import TypedDict
from zlib import adler32

from api_server.engine.search.threats.patterns import FORK
from api_server.engine.search.threats.shapes import Shapes
from api_server.engine.search.values import Score

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WORTH_FLOOR = -64  # a worth must fit in a byte, counted from here
MAX_APPEAL = 127  # two appeals must fit in a byte
APPEAL_UNIT = 8  # this much more appeal makes a move e times as likely to be the best


class WeightSet(TypedDict):
    my_worth: list[int]
    their_worth: list[int]
    my_appeal: list[int]
    their_appeal: list[int]


class LearntWeights(TypedDict):
    calm: WeightSet
    pressed: WeightSet
    initiative: list[list[int]]  # by the strength of the mover's best cell, then the other's


def _tables(mine: list[int], theirs: list[int], floor: int = 0) -> list[bytes]:
    """Each side's weights as a table for `bytes.translate`."""
    return [bytes(n - floor for n in numbers).ljust(256, b"\0") for numbers in (mine, theirs)]


class Judgement:
    def __init__(self, weights: LearntWeights) -> None:
        sets = weights["calm"], weights["pressed"]  # so that False picks one, and True the other
        self._worths = [_tables(s["my_worth"], s["their_worth"], WORTH_FLOOR) for s in sets]
        self._appeals = [_tables(s["my_appeal"], s["their_appeal"]) for s in sets]
        self._initiative = weights["initiative"]

    def weigh(self, shapes: Shapes, my_strength: int, their_strength: int) -> Score:
        """The mover's lead: the worth of its cells, less that of the other side's."""
        my_worth, their_worth = self._worths[their_strength == FORK]
        # The low half of an Adler checksum is the sum of the bytes, and far quicker than `sum`.
        mine = adler32(shapes.mine.translate(my_worth)) & 0xFFFF
        theirs = adler32(shapes.theirs.translate(their_worth)) & 0xFFFF
        return mine - theirs + self._initiative[my_strength][their_strength]

    def appeals(self, shapes: Shapes, is_pressed: bool) -> bytes:
        """Each cell's appeal. It is 0 for a taken cell, and for one that builds on nothing."""
        my_appeal, their_appeal = self._appeals[is_pressed]
        # Adding two long integers adds all their bytes in one step.
        mine = int.from_bytes(shapes.mine.translate(my_appeal))
        theirs = int.from_bytes(shapes.theirs.translate(their_appeal))
        return (mine + theirs).to_bytes(len(shapes.mine))

    def candidates(self, shapes: Shapes, is_pressed: bool) -> tuple[list[int], bytes]:
        """The moves worth a thought, the most appealing first, and each cell's appeal."""
        appeals = self.appeals(shapes, is_pressed)
        cells: Iterable[int] = compress(shapes.layout.cells, appeals)
        if is_pressed:
            cells = shapes.answers_to(shapes.their_forks())
        return sorted(cells, key=appeals.__getitem__, reverse=True), appeals


JUDGEMENT = Judgement(json.loads(WEIGHTS_FILE.read_text()))
