"""The window: it shows a Sitting, and passes on what the player does."""

import tkinter as tk
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from tkinter import messagebox, ttk

from api_server.engine.core.board import EMPTY, OPPONENTS
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import Analysis, Review
from tictactoe_tools.advice import clue_in_words, hint_in_words, lesson_in_words
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.drawing import CellNames, result_in_words
from tictactoe_tools.sitting import Adviser, Setup, Sitting
from tictactoe_tools.window.background import Background
from tictactoe_tools.window.board import PAGE, BoardCanvas, Picture
from tictactoe_tools.window.choices import Choices

MESSAGE_LINES = 5  # a fixed height, so that the board never moves under the mouse


class GameWindow:
    def __init__(self, root: tk.Tk, setup: Setup) -> None:
        self._root = root
        self._background = Background(root)
        self._scores: defaultdict[Setup, Counter[str]] = defaultdict(Counter)
        setup = replace(setup, limits=setup.limits._replace(stop=self._background.is_unwanted))
        self._begin(setup)
        self._lay_out(setup)
        self._carry_on()

    def _begin(self, setup: Setup) -> None:
        self.sitting = Sitting(setup, self._scores[replace(setup, first=None)])
        self._adviser = Adviser(setup)
        self._names = CellNames(setup.start.grid)

    def _lay_out(self, setup: Setup) -> None:
        root = self._root
        root.title("Tic-tac-toe")
        root.configure(background=PAGE, padx=8, pady=8)
        root.minsize(440, 520)
        style = ttk.Style(root)
        if style.theme_use() == "default":
            style.theme_use("clam")
        for kind in ("TFrame", "TLabel"):
            style.configure(kind, background=PAGE)

        self.choices = Choices(root, setup, self._change_setup)
        self.headline = ttk.Label(root, font=("TkDefaultFont", 16, "bold"), anchor="center")
        self.canvas = BoardCanvas(root, Picture(self.sitting.board), self._choose)
        self.message = tk.Label(root, height=MESSAGE_LINES, background=PAGE, foreground="black")
        self.message.bind("<Configure>", lambda e: self.message.configure(wraplength=e.width - 8))
        bar = ttk.Frame(root)
        self.score = ttk.Label(root, anchor="center")
        self.buttons: dict[str, ttk.Button] = {}
        actions: dict[str, Callable[[], None]] = {
            "Hint": self._hint,
            "Undo": self._undo,
            "New game": self._new_game,
        }
        for label, action in actions.items():
            self.buttons[label] = button = ttk.Button(bar, text=label, underline=0, command=action)
            button.pack(side="left", expand=True, fill="x", padx=3)
            for key in (label[0], label[0].lower()):
                root.bind(f"<Key-{key}>", partial(_press, button))
        parts = self.choices, self.headline, self.canvas, self.message, bar, self.score
        for row, part in enumerate(parts):
            part.grid(row=row, sticky="nsew", pady=3)
        root.rowconfigure(2, weight=1)
        root.columnconfigure(0, weight=1)

    def _choose(self, cell: int) -> None:
        sitting = self.sitting
        if sitting.is_over or sitting.awaits_ai:
            return
        if refusal := sitting.refusal(cell, self._names):
            self._show(refusal)
        else:
            self._play(cell)

    def _play(self, cell: int) -> None:
        self.sitting.play(cell)
        self._carry_on()

    def _ask_opponent(self, game: GameRecord) -> int | BotError:
        try:
            return self._adviser.move(game)
        except BotError as failure:
            return failure

    def _hear_opponent(self, answer: int | BotError) -> None:
        if isinstance(answer, BotError):
            self._show(self.sitting.forfeit(answer))
        else:
            self._play(answer)

    def close(self) -> None:
        self._adviser.close()

    def _carry_on(self, message: str = "") -> None:
        """Show the changed board, drop any search of the old one, and start what is due."""
        sitting = self.sitting
        self._background.cancel()
        self._has_asked = False  # the first press of Hint brings a question
        if sitting.awaits_ai:
            self._background.start(partial(self._ask_opponent, sitting.game), self._hear_opponent)
        elif sitting.has_lesson:
            self._background.start(partial(self._adviser.review, sitting.game), self._show_lesson)
            message = "Looking for the losing move..."
        self._show(message or self._what_happened())
        self.canvas.focus_set()

    def _what_happened(self) -> str:
        game, goal = self.sitting.game, self.sitting.setup.start.how_to_play()
        if not game.moves:
            digits = "1 to 9, or " if self._names.grid.size == 9 else ""
            return f"{goal}\nClick a square, or use {digits}the arrow keys and Enter."
        mover = self.sitting.player_name(game.board.opponent)
        return f"{goal}\n{mover} took {self._names.name(game.moves[-1])}."

    def _hint(self) -> None:
        self._background.start(partial(self._adviser.analysis, self.sitting.game), self._show_hint)
        self._show("Looking for a good move...")

    def _show_hint(self, analysis: Analysis) -> None:
        if not self._has_asked and (clue := clue_in_words(analysis)):
            self._show(f"{clue} Press Hint again for the square.")
        elif hint := analysis.hint:
            self._show(hint_in_words(analysis, self._names), [hint.cell], lines=hint.lines)
        self._has_asked = True

    def _show_lesson(self, review: Review) -> None:
        self.sitting.review = review
        words = lesson_in_words(review, self._names)
        if self.sitting.undo_ply is not None:
            words.append("Undo goes back to that move.")
        cell, *later = self.sitting.game.moves[review.lost_from :]
        is_on_board = review.lesson and cell not in later and review.board.cells[cell] != EMPTY
        self._show(" ".join(words), blunder=cell if is_on_board else None)

    def _undo(self) -> None:
        review = self.sitting.review
        if not self.sitting.undo():
            return
        advice = "Try another move. The score stays as it is." if self.sitting.is_counted else ""
        self._carry_on(advice)
        if review and (lesson := review.lesson):
            # Only now is the board the one on which the better squares were better.
            better = [chance.cell] if (chance := review.earlier_chance) else lesson.better
            words = " ".join([*lesson_in_words(review, self._names), advice])
            self._show(words, better, lines=() if chance else review.moves[lesson.place].lines)

    def _new_game(self) -> None:
        if self._may_leave_game():
            self.sitting.next_game()
            self._carry_on()

    def _change_setup(self, setup: Setup) -> None:
        if setup != self.sitting.setup and self._may_leave_game():
            self.close()
            self._begin(setup)
            self._carry_on()
        self.choices.show(self.sitting.setup)
        self.canvas.focus_set()

    def _may_leave_game(self) -> bool:
        sitting = self.sitting
        if sitting.is_over or sitting.undo_ply is None:
            return True
        return messagebox.askokcancel("New game", "Leave this game unfinished?", parent=self._root)

    def _show(
        self,
        message: str,
        suggested: Sequence[int] = (),
        blunder: int | None = None,
        lines: Sequence[Sequence[int]] = (),
    ) -> None:
        sitting = self.sitting
        last = sitting.game.moves[-1] if sitting.game.moves else None
        self.canvas.show(Picture(sitting.board, last, suggested, blunder, lines))
        self.headline.configure(text=self._headline())
        self.message.configure(text=message)
        self.score.configure(text=sitting.score_in_words())
        awaits_lesson = sitting.has_lesson and sitting.review is None
        usable = {
            "Hint": not (sitting.is_over or self._background.is_busy),
            "Undo": sitting.undo_ply is not None and not awaits_lesson,
        }
        for label, is_usable in usable.items():
            self.buttons[label].configure(state="normal" if is_usable else "disabled")

    def _headline(self) -> str:
        sitting, board = self.sitting, self.sitting.board
        if sitting.awaits_ai:
            return "The AI is thinking..."
        if sitting.setup.level is None:
            return result_in_words(board) if board.game_over else f"{board.mover}'s turn"
        if board.winner in OPPONENTS or sitting.is_forfeited:
            return "The AI wins" if sitting.has_lesson else "You win!"
        return "It's a draw!" if board.game_over else f"Your turn ({board.mover})"


def _press(button: ttk.Button, _key: object) -> None:
    button.invoke()
