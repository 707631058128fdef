"""Each level's exact odds on 3x3, summed over every choice that it can make."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from api_server.engine.catalogue import LEVELS
from api_server.engine.core.board import Board
from api_server.engine.core.players import Player, random_player
from api_server.engine.games.in_a_row.rules import CLASSIC
from api_server.engine.levels.turn import as_player
from api_server.engine.public import analyze


class Odds(NamedTuple):
    win: Fraction
    loss: Fraction


def odds(player: Player, *, opens: bool, against_perfect: bool) -> Odds:
    """Work out the player's odds as X. A perfect opponent never loses, and wins all it can."""

    @cache
    def from_here(board: Board) -> Odds:
        if board.game_over:
            return Odds(Fraction(board.winner == "X"), Fraction(board.winner == "O"))
        if against_perfect and board.mover == "O":
            return max((from_here(board.play(c)) for c in _safe_moves(board)), key=lambda o: o.loss)
        weights = player(board) if board.mover == "X" else random_player(board)
        win = loss = Fraction()
        for cell, weight in weights.items():
            after = from_here(board.play(cell))
            win += after.win * weight
            loss += after.loss * weight
        total = sum(weights.values())
        return Odds(win / total, loss / total)

    return from_here(Board.new_game(CLASSIC, first="X" if opens else "O"))


@cache
def _safe_moves(board: Board) -> list[int]:
    return [move.cell for move in analyze(board).moves if move.outcome != "loss"]


def odds_table() -> str:
    """Build the table in docs/levels.md. What is neither won nor lost is drawn."""
    lines = [
        "| Level | Role | Beats random play | Loses to random play | Loses to perfect play |",
        "|---|---|---|---|---|",
    ]
    for name, level in LEVELS.items():
        player = as_player(level.strategy)
        for role, opens in (("opens", True), ("replies", False)):
            chances = (
                *odds(player, opens=opens, against_perfect=False),
                odds(player, opens=opens, against_perfect=True).loss,
            )
            cells = [f"{float(chance):.2%} ({chance})" if chance else "0" for chance in chances]
            lines.append(f"| {' | '.join([name, role, *cells])} |")
    return "\n".join(lines)
