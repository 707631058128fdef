"""Tells a line of best play, move by move."""

from collections.abc import Iterable
from typing import NamedTuple

from api_server.engine.coach.explainer import Effect, Effects
from api_server.engine.coach.lines import Line, finishing_cells, lines_to_draw, threats_after
from api_server.engine.core.bits import has_several
from api_server.engine.core.position import Position
from api_server.engine.games.in_a_row.classic import Principle
from api_server.engine.games.in_a_row.gomoku import is_gomoku, name_move
from api_server.engine.search.threats.search import is_k_in_a_row


class Step(NamedTuple):
    cell: int
    effect: Effect | None
    lines: list[Line]
    principle: Principle | None = None  # in Gomoku's words


def steps_of(position: Position, line: Iterable[int]) -> list[Step]:
    steps = []
    for cell in line:
        effect, after = Effects(position).of(cell), position.play(cell)
        # A block can be a fork too, and then that is the news.
        is_block = effect == "blocks" and is_k_in_a_row(position) and not finishing_cells(after)
        if is_block and has_several(threats_after(position, cell)):
            effect = "forks"
        word, lines = name_move(position, cell, effect) if is_gomoku(position) else (None, [])
        steps.append(Step(cell, effect, lines or lines_to_draw(position, cell, effect), word))
        position = after
    return steps
