"""The terminal game."""

import random
import sys
from collections import Counter
from dataclasses import dataclass

import click

from api_server.engine.coach.analysis import analyze
from api_server.engine.coach.reviews import review_until
from api_server.engine.game.board import TIE, Board
from api_server.engine.game.notation import OPPONENTS
from api_server.engine.levels import ALWAYS_SOLVED_CELLS, Level, tickets
from api_server.engine.search.limits import MAX_TIME_LIMIT_MS, Deadline
from api_server.tools.drawing import (
    MISTAKES,
    REASONS,
    CellNames,
    draw,
    result_in_words,
    value_in_words,
)

YES, NO, QUIT = ("y", "yes"), ("", "n", "no"), ("q", "quit", "exit")
VERDICTS = {"win": "would have won", "draw": "would have held a draw", "unknown": "looks stronger"}


@dataclass
class Match:
    """Games in a row, with a running score. Without a `level`, two people play."""

    names: CellNames
    human: str
    level: Level | None
    time_limit_ms: int

    def run(self, first: str, alternate: bool) -> None:
        score: Counter[str | None] = Counter()
        click.echo(f"Type a square ({self.names.span}), or hint, undo or quit.")
        if self.names.rules.misere:
            click.echo("Whoever completes a line loses.")
        try:
            while True:
                score[self._play_game(first).winner] += 1
                sides = [f"{self._player(mark)} {score[mark]}" for mark in "XO"]
                click.echo(f"Score: {', '.join(sides)}, draws {score[TIE]}")
                if not _wants_rematch():
                    break
                if alternate:
                    first = OPPONENTS[first]
        except (EOFError, KeyboardInterrupt):
            click.echo()
        click.echo("Thanks for playing!")

    def _player(self, mark: str) -> str:
        return f"{mark} ({'you' if mark == self.human else 'AI'})" if self.level else mark

    def _play_game(self, first: str) -> Board:
        boards = [Board.empty(self.names.rules, first)]
        moves: list[int] = []
        undo_length = 2 if self.level else 1
        while not (board := boards[-1]).game_over:
            if self.level and board.mover != self.human:
                cell = self._ai_move(board, self.level)
            else:
                click.echo(f"\n{draw(board, self.names, stressed=moves[-1:])}\n")
                answer = self._ask_move(board, can_undo=len(moves) >= undo_length)
                if answer is None:
                    del boards[-undo_length:], moves[-undo_length:]
                    continue
                cell = answer
            boards.append(board.play(cell))
            moves.append(cell)

        click.echo(f"\n{draw(board, self.names, stressed=board.winning_line or ())}\n")
        click.secho(result_in_words(board), bold=True)
        if board.winning_line and (self.level is None or board.winner != self.human):
            self._explain_loss(boards, moves)
        return board

    def _ai_move(self, board: Board, level: Level) -> int:
        deadline = Deadline.for_search(self.names.rules, self.time_limit_ms)
        cell = random.choice(tickets(board.position, level, deadline))
        click.echo(f"The AI ({board.mover}) plays {self.names.name(cell)}.")
        return cell

    def _ask_move(self, board: Board, can_undo: bool) -> int | None:
        """A legal cell, or None to take a move back."""
        while True:
            text = _ask(f"Player {board.mover}, your move ({self.names.span}): ")
            if text == "undo" and can_undo:
                return None
            if text == "undo":
                click.echo("There is no move to undo.")
            elif text == "hint":
                click.echo(self._hint(board))
            else:
                try:
                    cell = self.names.read(text)
                except ValueError as error:
                    click.echo(error)
                    continue
                if cell in board.legal_moves:
                    return cell
                click.echo("That square is taken. Choose an empty one.")

    def _hint(self, board: Board) -> str:
        move = analyze(board, time_limit_ms=self.time_limit_ms).moves[0]
        why = f" It {REASONS[move.reason]}." if move.reason else ""
        value = value_in_words(move.outcome, move.plies)
        return f"Hint: play {self.names.name(move.cell)}.{why} With best play: {value}."

    def _explain_loss(self, boards: list[Board], moves: list[int]) -> None:
        rules = self.names.rules
        limit = MAX_TIME_LIMIT_MS if rules.size <= ALWAYS_SOLVED_CELLS else self.time_limit_ms
        review = review_until(boards[0], moves, Deadline.for_search(rules, limit))
        if review.lost_from is None:
            return
        move = review.moves[review.lost_from]
        which = f"move {review.lost_from + 1}, {move.mark} on {self.names.name(move.cell)}"
        if move.best_outcome == "loss":
            click.echo(f"The game was already lost by {which}.")
            return
        why = f": it {REASONS[move.reason]}" if move.reason in MISTAKES else ""
        verdict = VERDICTS[move.best_outcome]
        click.echo(f"The game was lost at {which}{why}.")
        click.echo(f"Playing {self.names.either(move.best_moves)} {verdict}.")


def _ask(prompt: str) -> str:
    click.echo(prompt, nl=False)
    line = sys.stdin.buffer.readline().decode(errors="replace")
    answer = line.strip().lower()
    if not line or answer in QUIT:
        raise EOFError
    return answer


def _wants_rematch() -> bool:
    while (answer := _ask("Play again? (y/n): ")) not in YES + NO:
        click.echo("Type y or n.")
    return answer in YES
