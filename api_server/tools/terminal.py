"""The terminal game."""

import random
import sys
from collections import Counter
from dataclasses import dataclass

import click

from api_server.engine.game.board import TIE, Board
from api_server.engine.game.notation import OPPONENTS
from api_server.engine.game.players import Player, pick
from api_server.engine.game.record import GameRecord
from api_server.engine.public import analyze, review
from api_server.tools.advice import hint_in_words, lesson_in_words
from api_server.tools.drawing import CellNames, draw, result_in_words

YES, NO, QUIT = ("y", "yes"), ("", "n", "no"), ("q", "quit", "exit")
SMALL_BOARD_REVIEW_MS = 3000  # enough to solve every position of such a game


@dataclass
class Match:
    """Games in a row, with a running score. Without an `ai`, two people play."""

    names: CellNames
    human: str
    ai: Player | None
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
        return f"{mark} ({'you' if mark == self.human else 'AI'})" if self.ai else mark

    def _play_game(self, first: str) -> Board:
        game = GameRecord.replay(Board.new_game(self.names.rules, first))
        undo_length = 2 if self.ai else 1
        while not (board := game.board).game_over:
            if self.ai and board.mover != self.human:
                cell = pick(self.ai(board), random.Random())
                click.echo(f"The AI ({board.mover}) plays {self.names.name(cell)}.")
                game = game.play(cell)
                continue
            click.echo(f"\n{draw(board, self.names, stressed=game.moves[-1:])}\n")
            undo_place = len(game.moves) - undo_length
            answer = self._ask_move(board, can_undo=undo_place >= 0)
            game = game.before(undo_place) if answer is None else game.play(answer)

        click.echo(f"\n{draw(board, self.names, stressed=board.winning_line or ())}\n")
        click.secho(result_in_words(board), bold=True)
        if board.winning_line and (self.ai is None or board.winner != self.human):
            self._explain_loss(game.moves, first)
        return board

    def _ask_move(self, board: Board, can_undo: bool) -> int | None:
        """A legal cell, or None to take a move back."""
        while True:
            text = _ask(f"Player {board.mover}, your move ({self.names.span}): ")
            if text == "undo" and can_undo:
                return None
            if text == "undo":
                click.echo("There is no move to undo.")
            elif text == "hint":
                analysis = analyze(board, time_limit_ms=self.time_limit_ms)
                click.echo(hint_in_words(analysis, self.names))
            else:
                try:
                    cell = self.names.read(text)
                except ValueError as error:
                    click.echo(error)
                    continue
                if cell in board.legal_moves:
                    return cell
                click.echo("That square is taken. Choose an empty one.")

    def _explain_loss(self, moves: tuple[int, ...], first: str) -> None:
        rules = self.names.rules
        limit = max(self.time_limit_ms, SMALL_BOARD_REVIEW_MS if rules.is_small else 0)
        graded = review(moves, first, time_limit_ms=limit, **rules._asdict())
        for line in lesson_in_words(graded, self.names):
            click.echo(line)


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
