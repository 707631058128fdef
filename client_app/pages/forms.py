"""Reading what forms and shared addresses ask for."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from string import ascii_lowercase

from flask import request
from flask_babel import gettext

from client_app.api_client import current_catalogue
from client_app.game.catalogue import CLASSIC, DEFAULT_LEVEL, DEFAULTS_ONLY, Variant
from client_app.game.history import OTHER, History, Mark
from client_app.game.replies import ApiError, IllegalError
from client_app.game.saved import Choices
from client_app.pages.errors import PageError
from client_app.pages.wording import listed

MARKS: dict[str, Mark] = {"x": "X", "o": "O"}
_BETWEEN_MOVES = re.compile(r"[\s,;]+|(?<=[0-9])(?=[a-z])")


def read_choices() -> Choices:
    """Read the choices for a new game. Unless `first` is given, X opens."""
    mark = MARKS[read_option("player_symbol", MARKS, "x")]
    first = read_option("first", ("player", "opponent"), "player" if mark == "X" else "opponent")
    return Choices(
        board=read_variant().key,
        mark=mark,
        player_opens=first == "player",
        difficulty=read_level(),
        two_player=read_option("mode", ("ai", "two_player"), "ai") == "two_player",
    )


def read_variant(way_out: str = "play.home") -> Variant:
    variants = {variant.key: variant for variant in current_catalogue().variants}
    return variants[_read_listed("variant", variants, CLASSIC.key, way_out)]


def read_studied_variant() -> Variant:
    return Variant.sized(request.values.get("variant", "")) or read_variant("study.analysis")


def read_level(default: str = DEFAULT_LEVEL) -> str:
    return _read_listed("difficulty", [level.key for level in current_catalogue().levels], default)


def _read_listed(name: str, keys: Collection[str], default: str, way_out: str = "play.home") -> str:
    try:
        return read_option(name, keys, default, way_out)
    except PageError:
        if current_catalogue() is DEFAULTS_ONLY:  # so nobody knows yet whether it is a choice
            raise ApiError("down", "") from None
        raise


def read_mark(name: str) -> Mark | None:
    return MARKS[read_option(name, MARKS, "x")] if request.values.get(name) else None


def names_a_position() -> bool:
    """Tell whether the address has any of the fields that `read_history` reads."""
    return not request.args.keys().isdisjoint({"variant", "first", "moves", "board"})


def read_history() -> History:
    """Read the position in an analysis address: `moves` in order, or a `board` of marks."""
    variant = read_studied_variant()
    first = MARKS[read_option("first", MARKS, "x", "study.analysis")]
    if board := request.values.get("board"):
        return _history_of_board(variant, first, board)
    # A click on the board adds a second `moves` field.
    parts = _BETWEEN_MOVES.split(",".join(request.values.getlist("moves")).lower())
    return History(variant, first, tuple(_cell(variant, part) for part in parts if part))


def _cell(variant: Variant, move: str) -> int:
    """Read a move as a number or a square such as h8. Any other is -1, which the API refuses."""
    if not (match := re.fullmatch("([a-z]?)([0-9]{1,3})", move)):
        return -1
    if not match[1]:
        return int(match[2])
    row, column = int(match[2]) - 1, ascii_lowercase.index(match[1])
    return row * variant.columns + column if row >= 0 and column < variant.columns else -1


def history_fields(history: History) -> dict[str, str]:
    """Return the fields that give these moves in an address, as `read_history` reads them."""
    return {
        "variant": history.variant.key,
        "first": history.first,
        "moves": ",".join(map(str, history.moves)),
    }


def position_fields(history: History) -> dict[str, str]:
    """Return a position's fields for an address: its moves, or its board if they have no order."""
    fields = history_fields(history)
    if not history.in_order:
        fields["board"] = "".join(history.marks_on(history.variant.start.board)).replace(" ", ".")
        del fields["moves"]
    return fields


@contextmanager
def refuse_if_illegal(history: History) -> Iterator[None]:
    """Turn the API's refusal of this position into an error page about the address."""
    try:
        yield
    except IllegalError:
        problem = gettext("That board cannot be used. Check its marks, or give the moves in order.")
        if history.in_order:
            problem = gettext(
                "Its moves must be legal squares from 0 to %(last)d, like %(example)s. "
                "None can come after the end.",
                last=history.variant.size - 1,
                example="moves=4,0,8",
            )
        raise bad_address(problem) from None


def bad_address(problem: str) -> PageError:
    return PageError(gettext("That position cannot be shown"), problem, "study.analysis")


def is_drawing(variant: Variant, board: str) -> bool:
    """Tell whether `board` has more than one letter a square, so that the API must read it."""
    cells = board.replace("/", "").upper()
    return not set(cells) <= set("XO.-_ " if len(cells) == variant.size else "XO.-_")


def _history_of_board(variant: Variant, first: Mark, board: str) -> History:
    cells = board.replace("/", "").upper()
    if len(cells) != variant.size or is_drawing(variant, board):
        raise bad_address(
            gettext(
                "Its board must have %(size)d squares, each X, O or a dot, like %(example)s",
                size=variant.size,
                example="board=X...O....",
            )
        )
    taken = {mark: [cell for cell, found in enumerate(cells) if found == mark] for mark in OTHER}
    if len(taken[first]) < len(taken[OTHER[first]]):
        first = OTHER[first]
    if len(taken[first]) - len(taken[OTHER[first]]) > 1:
        raise bad_address(
            gettext("One side has too many marks to tell the turns. Give the moves in order.")
        )
    turns = zip_longest(taken[first], taken[OTHER[first]])
    moves = tuple(cell for turn in turns for cell in turn if cell is not None)
    return History(variant, first, moves, in_order=False)


def read_option(
    name: str, options: Collection[str], default: str, way_out: str = "play.home"
) -> str:
    chosen = request.values.get(name, default).strip().lower()
    if chosen not in options:
        choices = listed((MARKS.get(option, option) for option in options if option), "or")
        message = gettext("%(field)s can be: %(choices)s.", field=name, choices=choices)
        raise PageError(gettext("That is not one of the choices"), message, way_out)
    return chosen
