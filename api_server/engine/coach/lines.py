"""Explains a game that is decided by its `lines()`: its threats, its forks and their lines."""

from functools import cached_property
from typing import ClassVar

from api_server.engine.coach.explainer import Explainer
from api_server.engine.core.bits import (
    Bits,
    bits_of,
    has_several,
    holds,
    listed,
    members,
    only_member,
)
from api_server.engine.core.position import Position, after_pass, parts_of
from api_server.engine.core.results import Effect, Fault, Line, Step
from api_server.engine.search.bitboard.tactics import Tactics
from api_server.engine.search.bitboard.tallies import Node


class LineExplainer(Explainer):
    """This explainer reads the tactics of a SolverSearch, so its game must have one."""

    # Against the best defence, a win always ends in a fork.
    fault_of_a_loss: ClassVar[Fault | None] = "allows_trap"
    is_quick = True

    @cached_property
    def _tactics_and_node(self) -> tuple[Tactics, Node]:
        tactics: Tactics = parts_of(self.position).search.tactics
        return tactics, tactics.node(self.position)

    def leaves_a_win(self, cell: int, among: Bits) -> bool:
        return self.threats.blocks != 1 << cell

    def quiet_effect_of(self, cell: int) -> Effect | None:
        tactics, node = self._tactics_and_node
        empty, their_tally, my_tally = after = tactics.play(node, cell)
        threats = tactics.threats(after).blocks
        if has_several(threats):
            return "forks"
        # A threat leaves the other side one reply, so only a fork on that cell counts.
        if tactics.their_forks((empty, my_tally, their_tally)) & (threats or empty):
            return "allows_fork"
        if threats:
            return "threat"
        return "blocks_fork" if tactics.their_forks(node) else None

    def lines_of(self, cell: int, effect: Effect | None) -> list[Line]:
        position, after, lines = self.position, self.position.play(cell), []
        match effect:
            case "wins" | "completes_line":
                lines = open_lines(after_pass(after), 0)
            case "misses_win":
                lines = open_lines(position, 1)
            case "blocks" | "blocks_one_of_several" | "misses_block":
                lines = open_lines(after_pass(position), 1)
            case "forks" | "threat":
                lines = open_lines(after_pass(after), 1)
            case "allows_fork":
                # Where the move made a threat, they fork by blocking it.
                lines = _lines_of_a_fork(after, threats_after(position, cell))
            case "blocks_fork":
                lines = _lines_of_a_fork(after_pass(position), 1 << cell)
        return [listed(line) for line in lines]

    def step(self, cell: int, effect: Effect | None) -> Step:
        """Describe a move, and call a block a fork if it is both."""
        is_whole_block = effect == "blocks" and not finishing_cells(self.position.play(cell))
        is_fork = is_whole_block and has_several(threats_after(self.position, cell))
        return super().step(cell, "forks" if is_fork else effect)


def open_lines(position: Position, lacking: int) -> list[Bits]:
    """List the lines that the mover can still complete, and that lack just this many marks."""
    mine, theirs = position.mine, position.theirs
    return [
        line
        for line in position.lines_for(mine)
        if not line & theirs and (line & ~mine).bit_count() == lacking
    ]


def finishing_cells(position: Position) -> Bits:
    """Find the cells where the mover would complete a line."""
    return bits_of({only_member(line & position.empty) for line in open_lines(position, 1)})


def threats_after(position: Position, cell: int) -> Bits:
    """Find the cells where the mover would threaten to complete a line after taking this one."""
    return finishing_cells(after_pass(position.play(cell)))


def fork_cells(position: Position) -> Bits:
    """Find the cells where the mover would make two threats at once."""
    threatening = {c for line in open_lines(position, 2) for c in members(line & position.empty)}
    return bits_of(cell for cell in threatening if has_several(threats_after(position, cell)))


def _lines_of_a_fork(position: Position, preferred: Bits) -> list[Bits]:
    forks = fork_cells(position)
    cell = next(members(forks & preferred or forks), None)
    return [line for line in open_lines(position, 2) if cell is not None and holds(line, cell)]
