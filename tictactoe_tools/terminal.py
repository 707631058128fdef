"""Plays a match in the terminal."""

import sys

import click

from tictactoe_tools.advice import (
    analysis_in_words,
    clue_in_words,
    hint_in_words,
    lesson_in_words,
    lesson_on_the_board,
)
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.drawing import CellNames, draw, draw_advice, result_in_words
from tictactoe_tools.sitting import Adviser, Sitting

YES, NO, QUIT = ("y", "yes"), ("", "n", "no"), ("q", "quit", "exit")
HELP = """To move, type a square in any of these ways:
{squares}
You can also type:
  clue      a question that leads to a good move
  hint      a good move, and why
  analyze   what every move leads to
  undo      take your move back; after a loss, go back to the losing move
  quit      leave the game"""


class Terminal:
    def __init__(self, match: Sitting, names: CellNames) -> None:
        self._match = match
        self._names = names
        self._adviser = Adviser(match.setup)

    def run(self) -> None:
        click.echo(f"Type a square ({self._names.span}), or clue, hint, undo, help or quit.")
        click.echo(self._match.setup.start.how_to_play())
        try:
            while True:
                try:
                    self._play_to_the_end()
                    self._show_result()
                except BotError as failure:
                    click.echo(self._match.forfeit(failure))
                if not self._goes_on():
                    break
        except (EOFError, KeyboardInterrupt):
            click.echo()
        finally:
            self._adviser.close()
        click.echo("Thanks for playing!")

    def _play_to_the_end(self) -> None:
        match = self._match
        while not match.board.game_over:
            if match.awaits_ai:
                cell = self._adviser.move(match.game)
                click.echo(f"The AI ({match.board.mover}) plays {self._names.name(cell)}.")
                match.play(cell)
                continue
            click.echo(f"\n{draw(match.board, self._names, stressed=match.game.moves[-1:])}\n")
            prompt = f"Player {match.board.mover}, your move ({self._names.span}): "
            while not self._obey(_ask(prompt)):
                pass

    def _obey(self, text: str) -> bool:
        """Carry out a typed command or move, and tell whether it changed the board."""
        match, names = self._match, self._names
        if text == "undo":
            return self._undo()
        if text in ("help", "?"):
            click.echo(HELP.format(squares=names.ways_to_type()))
        elif text == "clue":
            clue = clue_in_words(self._adviser.analysis(match.game))
            click.echo(clue or "There is no clue for this position. Type hint for the best move.")
        elif text == "hint":
            self._show_hint()
        elif text in ("analyze", "analyse"):
            click.echo(analysis_in_words(match.board, self._adviser.analysis(match.game), names))
        else:
            return self._move(text)
        return False

    def _show_hint(self) -> None:
        analysis = self._adviser.analysis(self._match.game)
        click.echo(hint_in_words(analysis, self._names))
        if (hint := analysis.hint) and hint.lines:
            drawing = draw_advice(self._match.board, self._names, [hint.cell], hint.lines)
            click.echo(f"\n{drawing}\n")

    def _move(self, text: str) -> bool:
        try:
            cell = self._names.read(text)
        except ValueError as error:
            click.echo(error)
            return False
        refusal = self._match.refusal(cell, self._names)
        # So that a player who swapped the row and the column sees it.
        echo = "" if text.isdecimal() else f"You chose {self._names.in_full(cell)}."
        if said := "\n".join(filter(None, (echo, refusal))):
            click.echo(said)
        if not refusal:
            self._match.play(cell)
        return not refusal

    def _undo(self) -> bool:
        match = self._match
        was_over, ply = match.board.game_over, match.undo_ply
        if ply is None or not match.undo():
            click.echo("There is no move to undo.")
            return False
        if was_over:
            click.echo(f"Back to before move {ply + 1}. The score stays as it is.")
        return True

    def _show_result(self) -> None:
        match = self._match
        click.echo(f"\n{draw(match.board, self._names, stressed=match.board.winning_line or ())}\n")
        click.secho(result_in_words(match.board), bold=True)
        if match.has_lesson:
            match.review = self._adviser.review(match.game)
            lesson = lesson_in_words(match.review, self._names)
            for line in lesson + lesson_on_the_board(match.game, match.review, self._names):
                click.echo(line)
            if match.undo_ply is not None:
                click.echo("Type undo to go back and try another move.")
        click.echo(match.score_in_words())

    def _goes_on(self) -> bool:
        while (answer := _ask("Play again? (y/n): ")) not in YES + NO:
            if answer != "undo":
                click.echo("Type y or n, or undo to go back into this game.")
            elif self._undo():
                return True
        if answer in YES:
            self._match.next_game()
        return answer in YES


def _ask(prompt: str) -> str:
    click.echo(prompt, nl=False)
    line = sys.stdin.buffer.readline().decode(errors="replace")
    answer = line.strip().lower()
    if not line or answer in QUIT:
        raise EOFError
    return answer
