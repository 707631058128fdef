"""The learnt evaluation and move priors: who stands better, and which moves deserve a search.

Each crossing (see patterns.py) has a worth and a prior, for the mover and for the other side.
There is one set for quiet positions, and one for those where the mover faces a fork.
`make weights` learns them from the engine's games against itself. None of it is a proof.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypedDict
from zlib import adler32

from api_server.engine.core.values import Score
from api_server.engine.search.threats.patterns import FORK
from api_server.engine.search.threats.shapes import Shapes

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WORTH_FLOOR = -64  # a worth must fit in a byte, counted from here
MAX_PRIOR, MAX_BONUS = 117, 20  # two priors and a bonus must fit in a byte
PRIOR_UNIT = 8  # a prior that is this much higher makes a move e times as likely to be the best


class WeightSet(TypedDict):
    my_worth: list[int]
    their_worth: list[int]
    my_prior: list[int]
    their_prior: list[int]


class LearntWeights(TypedDict):
    quiet: WeightSet
    threatened: WeightSet
    initiative: list[list[int]]  # by the strength of the mover's best cell, then the other's


def _tables(mine: list[int], theirs: list[int], floor: int = 0) -> list[bytes]:
    """Turn each side's weights into a table for `bytes.translate`."""
    return [bytes(n - floor for n in numbers).ljust(256, b"\0") for numbers in (mine, theirs)]


class Evaluator:
    def __init__(self, weights: LearntWeights) -> None:
        sets = weights["quiet"], weights["threatened"]  # indexed by `is_threatened`
        self._worths = [_tables(s["my_worth"], s["their_worth"], WORTH_FLOOR) for s in sets]
        self._priors = [_tables(s["my_prior"], s["their_prior"]) for s in sets]
        self._initiative = weights["initiative"]

    def evaluate(self, shapes: Shapes, my_strength: int, their_strength: int) -> Score:
        """The mover's lead: the worth of its cells, less that of the other side's."""
        my_worth, their_worth = self._worths[their_strength == FORK]
        # The low half of an Adler checksum is the sum of the bytes, and far quicker than `sum`.
        mine = adler32(shapes.mine.translate(my_worth)) & 0xFFFF
        theirs = adler32(shapes.theirs.translate(their_worth)) & 0xFFFF
        return mine - theirs + self._initiative[my_strength][their_strength]

    def priors(self, shapes: Shapes, is_threatened: bool) -> bytes:
        """Each cell's prior. It is 0 for a taken cell, and for one that builds on nothing."""
        my_prior, their_prior = self._priors[is_threatened]
        # Adding two long integers adds all their bytes in one step.
        mine = int.from_bytes(shapes.mine.translate(my_prior))
        theirs = int.from_bytes(shapes.theirs.translate(their_prior))
        return (mine + theirs).to_bytes(len(shapes.mine))

    def candidates(
        self, shapes: Shapes, is_threatened: bool, bonuses: Sequence[int] = b""
    ) -> Iterator[tuple[int, int]]:
        """Yield the candidate moves, each with its prior and any bonus, the most likely first."""
        priors = self.priors(shapes, is_threatened)
        ranks = (int.from_bytes(priors) + int.from_bytes(bonuses)).to_bytes(len(priors))
        if is_threatened:
            answers = shapes.answers_to(shapes.their_forks())
            for cell in sorted(answers, key=ranks.__getitem__, reverse=True):
                yield cell, ranks[cell]
            return
        # Only the first few are usually wanted, so the cells themselves are not sorted.
        for rank in sorted(set(ranks), reverse=True):
            cell = ranks.find(rank)
            while cell >= 0:
                if priors[cell]:
                    yield cell, rank
                cell = ranks.find(rank, cell + 1)


EVALUATOR = Evaluator(json.loads(WEIGHTS_FILE.read_text()))
