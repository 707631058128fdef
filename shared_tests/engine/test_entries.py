"""Holds every entry of the catalogue to docs/extending.md, and says which rule it breaks."""

import dataclasses
import inspect
import random
from collections.abc import Sequence

import pytest

from api_server.engine import catalogue
from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import DRAWN, LOST, THEIRS, WON, Ending
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.levels.turn import Turn
from api_server.engine.search.engine import Engine


def check_rules(start):
    """Plays random games, and gives the positions of the last."""
    kind, fields = type(start), {field.name for field in dataclasses.fields(start)}
    loose = [n for n, v in vars(kind).items() if isinstance(v, int | tuple) and n.islower()]
    unseen = [name for name in loose if name not in fields and not name.startswith("_")]
    assert not unseen, f"{unseen} must be annotated fields of a @dataclass(frozen=True)"
    has_own_lines = "lines" in vars(kind) and issubclass(kind, InARow)
    has_own_words = {"goal", "how_to_play"} <= set(vars(kind))
    assert has_own_words or not has_own_lines, "other lines() need a goal() and a how_to_play()"
    assert type(start.heuristic()) is int, "heuristic() must give a whole number"
    for seed in range(max(3, 600 // start.grid.size)):
        rng, positions = random.Random(seed), [start]
        while (ending := (position := positions[-1]).ending()) is None:
            moves = position.moves()
            assert isinstance(moves, Sequence), "moves() must give a list or a tuple"
            assert moves, "no move is left, so ending() must give an Ending"
            assert position.plies_left() > 0, "plies_left() is 0, so ending() must give an Ending"
            positions.append(after := position.play(cell := rng.choice(moves)))
            assert after.cells()[cell] == THEIRS, "play() must mark the cell, and swap the sides"
            assert not after.mine & after.theirs, "no cell may be in both mine and theirs"
            assert after.plies_left() == position.plies_left() - 1, "plies_left() must fall by one"
            assert {after} == {position.play(cell)}, "a move must always have the same result"
        assert isinstance(ending, Ending), "ending() must give an Ending or None"
        assert ending.result in (WON, DRAWN, LOST), "an Ending's result is WON, DRAWN or LOST"
    return positions


@pytest.mark.parametrize("key", VARIANTS)
def test_a_variant_keeps_the_rules_and_every_level_plays_it(key):
    positions = check_rules(VARIANTS[key].start)
    for name, level in LEVELS.items():
        for position in (positions[1], positions[-2]):
            weights = level.strategy(Turn(position, Engine(), Limits(nodes=200)))
            assert weights, f"the level {name} must offer a move"
            assert set(weights) <= set(position.moves()), f"the level {name} must offer legal moves"
            are_whole = all(type(weight) is int and weight > 0 for weight in weights.values())
            assert are_whole, f"the level {name} must give whole-number weights above 0"


def test_a_key_that_forms_and_cookies_cannot_hold_stops_the_start():
    source = inspect.getsource(catalogue).replace('"4x4": ', '"Four-by-four": ')
    with pytest.raises(ValueError, match="'Four-by-four' may hold only small letters"):
        exec(source, {"__file__": catalogue.__file__})


@pytest.mark.parametrize("key", [key for key in VARIANTS if VARIANTS[key].solved])
def test_a_variant_that_is_called_solved_is_a_draw_that_a_quick_search_proves(key):
    result = Engine().search(VARIANTS[key].start, Limits(nodes=10_000))
    assert result.value.outcome == "draw", "leave `solved` out"
    assert all(result.value_of(cell).outcome != "unknown" for cell in result.ranking)


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"count": 0}, "annotated fields"),
        ({"lines": lambda self: [7], "goal": lambda self: "Fill the top"}, "a how_to_play"),
        ({"heuristic": lambda self: 0.5}, "a whole number"),
        ({"ending": lambda self: None if self.empty else LOST}, "an Ending or None"),
        ({"ending": lambda self: None}, "no move is left"),
        ({"moves": lambda self: iter([0])}, "a list or a tuple"),
        ({"plies_left": lambda self: self.empty.bit_count() - 7}, "plies_left.. is 0"),
        ({"plies_left": lambda self: 9}, "fall by one"),
        ({"play": lambda self, cell: dataclasses.replace(self, mine=1 << cell)}, "swap the sides"),
    ],
)
def test_the_usual_mistakes_are_named(members, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_rules(type("Broken", (InARow,), members)())
