"""What the engine promises to the code around it: limits, results and imports."""

import ast
import copy
import itertools
import pickle
import sys
from dataclasses import FrozenInstanceError, asdict, replace

import pytest

from api_server.engine import InputError, analyze, choose_move, read_board, review
from api_server.engine.coach.reviews import review_game
from api_server.engine.core import limits as limits_module
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.core.values import WIN, Estimate, Value
from api_server.engine.search.engine import Engine
from api_server.web import searches
from shared_tests.services import ROOT

GOMOKU = read_board("." * 225, win_length=5)
OPENED = GOMOKU.play(112).play(113).position


def imports_of(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def foreign_imports(source):
    return [
        name
        for name in imports_of(source)
        if name.partition(".")[0] not in sys.stdlib_module_names - {"importlib"}
        and not f"{name}.".startswith("api_server.engine.")
    ]


def test_the_engine_imports_only_itself_and_the_standard_library():
    files = list(ROOT.glob("api_server/engine/**/*.py"))
    assert len(files) > 20
    assert [name for file in files for name in foreign_imports(file.read_text())] == []
    sample = "import math\ndef late():\n import numpy\n from api_server import web"
    assert foreign_imports(sample) == ["numpy", "api_server"]


def test_a_result_cannot_be_changed():
    result = Engine().search(OPENED, Limits(nodes=50))
    with pytest.raises(FrozenInstanceError):
        result.ranking = ()
    with pytest.raises(TypeError):
        result._values[0] = Value(WIN, WIN)
    with pytest.raises(AttributeError):
        choose_move(read_board("XX.OO....")).evaluation.plies_exact = False


def test_a_guess_cannot_pass_for_a_proof():
    with pytest.raises(TypeError):
        Value(Estimate(WIN), WIN).outcome  # noqa: B018


def test_engines_share_nothing():
    position = read_board("." * 16, win_length=3, misere=True).play(0).play(5).play(3).position
    first, second = Engine(), Engine()
    cold = first.search(position).nodes
    assert first.search(position).nodes < cold == second.search(position).nodes


def test_the_stop_signal_ends_a_search():
    calls = itertools.count()
    result = Engine().search(OPENED, Limits(stop=lambda: next(calls) >= 300))
    assert (result.nodes, len(result.ranking)) == (300, 223)


@pytest.fixture
def clock(monkeypatch):
    """It moves a millisecond each time it is read."""
    readings = itertools.count()
    monkeypatch.setattr(limits_module, "monotonic", lambda: next(readings) / 1000)
    return readings


def test_a_python_caller_may_think_for_longer_than_the_server_allows(clock):
    choose_move(GOMOKU.play(112), time_limit_ms=5000)
    assert 5000 <= next(clock) < 5020


def test_with_a_node_limit_no_stage_is_cut_short_by_its_share_of_the_time(clock):
    board = read_board("." * 25, win_length=4)
    assert analyze(board, time_limit_ms=1100, max_nodes=1000) == analyze(
        board, time_limit_ms=None, max_nodes=1000
    )


@pytest.mark.parametrize("limit", [{"time_limit_ms": 0}, {"max_nodes": 0}, {"max_nodes": -5}])
def test_a_limit_below_one_is_refused(limit):
    with pytest.raises(InputError, match="use 1 or more"):
        review([], **limit)


def test_the_servers_pacer_steps_aside_every_millisecond(monkeypatch):
    readings, pauses = itertools.count(), []
    monkeypatch.setattr(searches.time, "monotonic", lambda: next(readings) * 50e-6)
    monkeypatch.setattr(searches.time, "sleep", pauses.append)
    monkeypatch.setattr(searches, "watch_caller", lambda: bool)
    pacer = searches.Pacer(searches.Slots(1), is_move=True, must_finish=False)
    Engine().search(OPENED, Limits(nodes=2000, stop=pacer))
    assert 90 <= len(pauses) <= 105


def test_a_review_made_of_many_tiny_searches_heeds_the_stop_signal_too():
    calls = itertools.count()
    two_open_fours = [110, 140, 111, 141, 112, 142, 113, 143]
    game = GameRecord.replay(GOMOKU, [*two_open_fours, *range(30), *range(195, 225)])
    moves = review_game(Engine(), game, Limits(stop=lambda: next(calls) >= 10)).moves
    assert 5 <= sum(bool(move.best_moves) for move in moves) <= 11


@pytest.mark.parametrize(("board", "cell"), [("." * 9, 9), ("." * 8, 0)])
def test_a_refusal_survives_the_trip_from_another_process(board, cell):
    with pytest.raises(InputError) as caught:
        read_board(board).play(cell)
    sent, got = caught.value, pickle.loads(pickle.dumps(caught.value))
    assert (type(got), got.code, str(got)) == (type(sent), sent.code, str(sent))


def test_a_refusal_names_the_parameters_that_the_caller_used():
    with pytest.raises(InputError, match=r"^to_move and opponent are both"):
        read_board("." * 9, to_move="a", opponent="a")


def test_a_result_cannot_be_changed_and_loses_nothing_when_it_is_copied():
    board = read_board("X...O...X")
    for result in (choose_move(board), analyze(board), review([0, 1, 4, 8, 6, 3, 2])):
        assert copy.deepcopy(result) == pickle.loads(pickle.dumps(result)) == replace(result)
        with pytest.raises(FrozenInstanceError):
            result.moves = []
    assert asdict(analyze(board))["moves"][-1]["estimate"] == 0
