"""Shows a Sitting, and takes its moves, in the terminal."""

import sys

import click

from tictactoe_tools import advice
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
    def __init__(self, sitting: Sitting, names: CellNames) -> None:
        self._sitting = sitting
        self._names = names
        self._adviser = Adviser(sitting.setup)

    def run(self) -> None:
        click.echo(f"Type a square ({self._names.span}), or clue, hint, undo, help or quit.")
        click.echo(self._sitting.setup.start.how_to_play())
        try:
            while True:
                try:
                    self._play_to_the_end()
                    self._show_result()
                except BotError as failure:
                    click.echo(self._sitting.forfeit(failure))
                if not self._goes_on():
                    break
        except (EOFError, KeyboardInterrupt):
            click.echo()
        finally:
            self._adviser.close()
        click.echo("Thanks for playing!")

    def _play_to_the_end(self) -> None:
        sitting = self._sitting
        while not sitting.board.game_over:
            if sitting.awaits_ai:
                cell = self._adviser.move(sitting.game)
                click.echo(f"The AI ({sitting.board.mover}) plays {self._names.name(cell)}.")
                sitting.play(cell)
                continue
            click.echo(f"\n{draw(sitting.board, self._names, stressed=sitting.game.moves[-1:])}\n")
            prompt = f"Player {sitting.board.mover}, your move ({self._names.span}): "
            while not self._obey(_ask(prompt)):
                pass

    def _obey(self, text: str) -> bool:
        """Carry out a typed command or move, and tell whether it changed the board."""
        sitting, names = self._sitting, self._names
        if text == "undo":
            return self._undo()
        if text in ("help", "?"):
            click.echo(HELP.format(squares=names.ways_to_type()))
        elif text == "clue":
            clue = advice.clue_in_words(self._adviser.analysis(sitting.game))
            click.echo(clue or "There is no clue for this position. Type hint for the best move.")
        elif text == "hint":
            self._show_hint()
        elif text in ("analyze", "analyse"):
            analysis = self._adviser.analysis(sitting.game)
            click.echo(advice.analysis_in_words(sitting.board, analysis, names))
        else:
            return self._move(text)
        return False

    def _show_hint(self) -> None:
        analysis = self._adviser.analysis(self._sitting.game)
        click.echo(advice.hint_in_words(analysis, self._names))
        if (hint := analysis.hint) and hint.lines:
            drawing = draw_advice(self._sitting.board, self._names, [hint.cell], hint.lines)
            click.echo(f"\n{drawing}\n")

    def _move(self, text: str) -> bool:
        try:
            cell = self._names.read(text)
        except ValueError as error:
            click.echo(error)
            return False
        if not text.isdecimal():  # so that a player who swapped the row and the column sees it
            click.echo(f"You chose {self._names.in_full(cell)}.")
        if refusal := self._sitting.refusal(cell, self._names):
            click.echo(refusal)
            return False
        self._sitting.play(cell)
        return True

    def _undo(self) -> bool:
        was_over = self._sitting.board.game_over
        if not self._sitting.undo():
            click.echo("There is no move to undo.")
            return False
        if was_over:
            number = len(self._sitting.game.moves) + 1
            click.echo(f"Back to before move {number}. The score stays as it is.")
        return True

    def _show_result(self) -> None:
        sitting, names = self._sitting, self._names
        click.echo(f"\n{draw(sitting.board, names, stressed=sitting.board.winning_line or ())}\n")
        click.secho(result_in_words(sitting.board), bold=True)
        if sitting.has_lesson:
            sitting.review = self._adviser.review(sitting.game)
            lesson = advice.lesson_in_words(sitting.review, names)
            for line in lesson + advice.lesson_on_the_board(sitting.game, sitting.review, names):
                click.echo(line)
            if sitting.undo_ply is not None:
                click.echo("Type undo to go back and try another move.")
        click.echo(sitting.score_in_words())

    def _goes_on(self) -> bool:
        while (answer := _ask("Play again? (y/n): ")) not in YES + NO:
            if answer != "undo":
                click.echo("Type y or n, or undo to go back into this game.")
            elif self._undo():
                return True
        if answer in YES:
            self._sitting.next_game()
        return answer in YES


def _ask(prompt: str) -> str:
    click.echo(prompt, nl=False)
    line = sys.stdin.buffer.readline().decode(errors="replace")
    answer = line.strip().lower()
    if not line or answer in QUIT:
        raise EOFError
    return answer
