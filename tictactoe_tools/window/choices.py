"""The menus that choose the board, the opponent, the mark and the opener."""

import tkinter as tk
from collections.abc import Callable, Mapping
from dataclasses import replace
from tkinter import ttk
from typing import Any

from api_server.engine.catalogue import LEVELS, VARIANTS
from tictactoe_tools.sitting import Setup

BOARDS = {variant.name: variant.start for variant in VARIANTS.values()}
OPPONENTS = {**{level.name: key for key, level in LEVELS.items()}, "Two players": None}
MARKS = {"X": "X", "O": "O"}
OPENERS = {"In turns": None, **MARKS}


class Choices(ttk.Frame):
    """Each menu sets one field of a Setup."""

    def __init__(self, parent: tk.Misc, setup: Setup, changed: Callable[[Setup], None]) -> None:
        super().__init__(parent)
        self._setup = setup
        start, (rows, columns, _), bot = setup.start, setup.start.grid, setup.against
        own = {} if start in BOARDS.values() else {f"{rows}x{columns}, yours": start}
        self._offered: dict[str, Mapping[str, Any]] = {
            "start": {n: s for n, s in (BOARDS | own).items() if not bot or s == start},
            "level": {bot.name[-20:]: setup.level} if bot else OPPONENTS,
            "human": MARKS,
            "first": OPENERS,
        }
        self.menus: dict[str, ttk.Combobox] = {}
        labels = ("Board", "Against", "Your mark", "Who opens")
        for column, (field, options) in enumerate(self._offered.items()):
            width = max(map(len, options)) + 1
            menu = ttk.Combobox(self, values=list(options), state="readonly", width=width)
            menu.bind("<<ComboboxSelected>>", lambda _: changed(self._chosen()))
            ttk.Label(self, text=labels[column]).grid(row=0, column=column, sticky="w", padx=3)
            menu.grid(row=1, column=column, sticky="ew", padx=3)
            self.columnconfigure(column, weight=1)
            self.menus[field] = menu
        self.show(setup)

    def show(self, setup: Setup) -> None:
        for field, options in self._offered.items():
            chosen = getattr(setup, field)
            self.menus[field].set(next(name for name in options if options[name] == chosen))
            self.menus[field].selection_clear()
        self.menus["human"].configure(state="readonly" if setup.level else "disabled")

    def _chosen(self) -> Setup:
        fields = {field: self._offered[field][menu.get()] for field, menu in self.menus.items()}
        return replace(self._setup, **fields)
