"""Learns how to call a bot from watching its own program call it.

The bot is then asked on the program's own objects, as they stood at such a call. Only the board
is filled in anew, with the variables that were seen to follow it.
"""

import enum
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from api_server.engine.core.board import OPPONENTS
from tictactoe_tools.audit.convention import Convention, empty_cell
from tictactoe_tools.audit.inside.holders import NUMBERED, filling
from tictactoe_tools.audit.inside.loading import Loader
from tictactoe_tools.audit.inside.parameters import LEVEL
from tictactoe_tools.audit.inside.player import Look, Player, SeenBoard, as_seen
from tictactoe_tools.audit.inside.source import SOUNDS_STRONG, Function, Source, stored

STARTS = 100  # runs that end at the bot's first call, since a whole game may be slow
MOST_GAMES, MOST_TRIES, CALLS_A_GAME = 8, 12, 4
EXTRA_GAMES, EXTRA_SECONDS = 30, 2
COUNTS = ("<made>", "<left>", "<made> + 1", "<left> - 1", "<made> // 2", "(<made> + 1) // 2")
FREE_CELLS = [f"[{c} for c in <free>]" for c in ("c", "c + 1", "divmod(c, 3)", "[c // 3, c % 3]")]
DEPTH = re.compile("cutoff|max_?depth|depth_?limit", re.IGNORECASE)
SIDES = {"True", "False", "1", "-1", "2", "'X'", "'O'", "'x'", "'o'"}


class Run(NamedTuple):
    program: Path
    seed: int
    looks: list[Look]  # before the bot's first call, after it, before its second, and so on


def replayed(source: Source, loader: Loader, function: Function, start: str) -> ModuleType:
    """The bot's module at the call that a Convention's `start` names."""
    seed, _, file = start.partition(" ")
    again = Loader(loader.root, loader.seconds, int(seed), dict(loader.edited))
    Player(source, function, again, calls=1).play(loader.root / file)
    # Its marks may be members of an Enum that the bot's own file does not import.
    found = (value for module in again.modules.values() for value in vars(module).values())
    enums = {kind.__name__: kind for kind in found if isinstance(kind, enum.EnumType)}
    vars(module := again.modules[function.path]).update(enums | vars(module))
    return module


def watch(source: Source, loader: Loader, function: Function) -> Convention | None:
    """All but how the bot gives its move. None unless a game got to its second call."""
    starts = list(_starts(source, loader, function))
    top = max(map(_level, starts), default=[])
    top_starts = [start for start in starts if _level(start) == top]
    give_up = time.process_time() + EXTRA_SECONDS
    games = _games(source, loader, function, top_starts)
    how = _board_and_marks(games[0], loader.name_of(function.path), function) if games else None
    if not how:
        return None
    calls: dict[str, list[Look]] = {}  # by the bot's mark
    roles: set[str] = set()
    examples: list[tuple[str, str, int]] = []
    for game in games:
        before, after = (_position(look, how) for look in game.looks[:2])
        behind = [mark for mark in "XO" if before.count(mark) < before.count(OPPONENTS[mark])]
        added = [mark for mark in "XO" if before.count(mark) < after.count(mark)]
        if (mark := "".join(behind or added)) in ("X", "O"):
            calls.setdefault(mark, []).extend(game.looks[::2])
            examples += _examples(game, how, mark)
            roles.add(mark + (OPPONENTS[mark] if behind else mark))  # with the mark that opened
    if not calls:
        return None
    # A program may win or block by itself, which only some games show. A quick one plays more.
    in_time = takewhile(lambda _: time.process_time() < give_up, top_starts[:EXTRA_GAMES])
    extra = [_played_on(source, loader, function, start) for start in in_time]
    # Before a call, the bot can have no more marks than it has had calls.
    also_moves = any(
        min(map(_position(look, how).count, "XO")) > earlier_calls
        for run in starts + games + extra
        for earlier_calls, look in enumerate(run.looks[::2])
    )
    how = replace(
        how,
        marks="".join(sorted(calls, reverse=True)),
        roles=" ".join(sorted(roles)),
        start=f"{games[0].seed} {loader.name_of(games[0].program)}",
        examples=tuple(examples),
        doubt="also_moves" if also_moves else "",
    )
    how = _with_variables(how, games[0].looks[0], calls, source.names_set_by(function))
    # A level that a person can change, and that does not sound like the top one, may not be.
    uses = stored(source.nodes)
    can_change = "the_" in how.settings or any(LEVEL.search(n.lower()) for n in uses if uses[n] > 1)
    if how.settings and can_change and not SOUNDS_STRONG.search(how.settings.lower()):
        return replace(how, has_guessed_state=True)
    return how


def _starts(source: Source, loader: Loader, function: Function) -> Iterator[Run]:
    for program in source.trees:
        give_up = time.process_time() + loader.seconds
        for seed in range(STARTS):
            player = Player(source, function, Loader(loader.root, loader.seconds, seed), calls=1)
            if looks := player.play(program):
                yield Run(program, seed, looks)
            if (seed and not player.actions) or time.process_time() > give_up:
                break


def _games(source: Source, loader: Loader, function: Function, starts: list[Run]) -> list[Run]:
    """Play one game for each way in which the sides are dealt."""
    games: dict[str, Run] = {}
    tries = Counter[str]()
    give_up = time.process_time() + loader.seconds
    for start in starts:
        values = start.looks[0].values()
        marks = (sorted(set(v.cells) & SIDES) for v in values if isinstance(v, SeenBoard))
        sides = str([*marks, *(value for value in values if value in SIDES)])
        most_tries = MOST_TRIES if time.process_time() < give_up else 1
        if sides not in games and len(games) < MOST_GAMES and tries[sides] < most_tries:
            tries[sides] += 1
            game = _played_on(source, loader, function, start)
            how = len(game.looks) > 2 and _board_and_marks(game, "", function)
            if how and not any(_is_nonsense(mark, source) for mark in (how.x, how.o)):
                games[sides] = game
    return list(games.values())


def _is_nonsense(mark: str, source: Source) -> bool:
    """A program may take any text that we typed for a mark, though it only works with X or O."""
    return bool(re.fullmatch(r"'(?![XOxo]')\w[\w ,-]*'", mark)) and mark not in source.literals


def _played_on(source: Source, loader: Loader, function: Function, start: Run) -> Run:
    again = Loader(loader.root, loader.seconds, start.seed)
    return start._replace(looks=Player(source, function, again, CALLS_A_GAME).play(start.program))


def _examples(game: Run, how: Convention, mark: str) -> Iterator[tuple[str, str, int]]:
    """Yield each board on which the bot was called, with its mark and the cell that it got."""
    boards = [_position(look, how) for look in game.looks]
    for before, after in zip(boards[::2], boards[1::2], strict=False):
        placed = [cell for cell, sign in enumerate(after) if sign != before[cell : cell + 1]]
        if len(placed) == 1:
            yield before, mark, placed[0]


def _level(run: Run) -> list[tuple[bool, int]]:
    """A key that sorts runs by the level that the person chose in each."""
    names = (name for name in run.looks[0] if LEVEL.search(name.lower()) or DEPTH.search(name))
    levels = [str(run.looks[0][name]) for name in names]
    return [(bool(SOUNDS_STRONG.search(v.lower())), int(v) if v.isdecimal() else 0) for v in levels]


def _board_and_marks(game: Run, file: str, function: Function) -> Convention | None:
    """Read them from what changed between the bot's first two calls. A number that opens is X."""
    first, _, second, *_ = game.looks
    boards = {
        name: (board, later)
        for name, board in first.items()
        if isinstance(board, SeenBoard) and isinstance(later := second.get(name), SeenBoard)
        if board != later
    }
    if not boards:
        return None
    holder, (board, later) = next(iter(boards.items()))

    def marks(board: SeenBoard, empty: str) -> list[str]:
        return [cell for at, cell in enumerate(board.cells) if cell != empty_cell(empty, at)]

    empty = min((*board.cells, *NUMBERED), key=lambda empty: len(marks(board, empty)))
    found = list(dict.fromkeys(marks(board, empty) + marks(later, empty)))
    if len(found) != 2 or len(marks(later, empty)) <= len(marks(board, empty)):
        return None
    x, o = sorted(found, key=lambda mark: not re.search("X|CROSS", mark.upper()))
    given = [f"the_{argument.arg}" for argument in function.node.args.args]
    callee = f"{given.pop(0)}.{function.node.name}" if function.is_bound else function.name
    call = f"{callee}({', '.join(given)})"
    copies = [filling(name, board.layout) for name in boards if boards[name] == (board, later)]
    how = Convention(file, function.name, call, board.layout, x, o, empty)
    return replace(how, before="\n".join(copies), holder=holder, keys=board.keys)


def _position(look: Look, how: Convention) -> str:
    cells = getattr(look.get(how.holder), "cells", ())
    return "".join({how.x: "X", how.o: "O"}.get(cell, ".") for cell in cells)


def _with_variables(
    how: Convention, first: Look, calls: dict[str, list[Look]], own: set[str]
) -> Convention:
    """Add code that sets all else that the bot reads. `own` are the names that it sets itself."""
    lines, is_guessed = [how.before], False
    for name in sorted({name for looks in calls.values() for look in looks for name in look}):
        values = {look.get(name) for looks in calls.values() for look in looks}
        is_fixed_object = len(values) == 1 and not isinstance(first.get(name), str)
        if is_fixed_object or filling(name, how.layout) in how.before.splitlines():
            continue
        codes = dict.fromkeys(_follows(name, looks, how) for _, looks in sorted(calls.items()))
        if all(codes):
            lines.append(f"{name} = {' if <is_o> else '.join(codes)}")
        else:
            is_guessed |= name.rpartition(".")[2] not in own
    levels = ", ".join(f"{n} = {v}" for n, v in first.items() if LEVEL.search(n.lower()))
    return replace(how, before="\n".join(lines), settings=levels, has_guessed_state=is_guessed)


def _follows(name: str, calls: list[Look], how: Convention) -> str:
    """Code that gives a variable the value that it had at each of these calls, if we find any."""
    first, last = calls[0].get(name), calls[-1].get(name)
    if isinstance(first, str) and all(look.get(name) == first for look in calls):
        return first
    as_written = first[:1] if type(first) is tuple else ()  # such as a dict of scores
    for code in (*as_written, *COUNTS, *FREE_CELLS, f"({first} if <made> < 2 else {last})"):
        with suppress(Exception):
            values = [
                as_seen(eval(how.fill(code, _position(look, how), "X"), {})) for look in calls
            ]
            if values == [look.get(name) for look in calls]:
                return code
    return ""
