"""The script that learns the weights, and matches against a Gomocup program."""

import runpy
import sys

import pytest

from api_server.engine.search.threats.evaluator import Evaluator
from api_server.engine.search.threats.patterns import CROSSINGS, OPEN_THREE, TWO
from shared_tests.tools.test_matches import GOMOCUP as RIVAL
from training.fitting import first_weights, fit
from training.self_play import examples_of_a_game

pytestmark = pytest.mark.slow


def test_learning_finds_that_an_open_three_beats_a_two():
    examples = [
        example for seed in range(25) for example in examples_of_a_game(first_weights(), 60, seed)
    ]
    weights = fit(examples)
    Evaluator(weights)  # every weight fits its byte
    two, three = (CROSSINGS.index((0, 0, 0, pattern)) for pattern in (TWO, OPEN_THREE))
    for name in ("my_worth", "my_prior"):
        assert weights["quiet"][name][three] > weights["quiet"][name][two]


@pytest.fixture
def bench(monkeypatch, capsys, search_clock):
    def bench(rival):
        monkeypatch.setattr(sys, "argv", ["benchmarks", "gomoku", "--games", "2", "--rival", rival])
        with pytest.raises(SystemExit) as ended:
            runpy.run_module("benchmarks", run_name="__main__")
        return ended.value.code, capsys.readouterr()

    return bench


def test_a_match_against_a_gomocup_program(bench, tmp_path):
    (tmp_path / "rival.py").write_text(RIVAL)
    status, printed = bench(f"{sys.executable} {tmp_path}/rival.py")
    assert (status, "2 won, 0 drawn, 0 lost" in printed.out) == (0, True)


def test_a_rival_that_does_not_play_is_named(bench):
    status, printed = bench("true")
    assert (status, "exited without an answer" in printed.err) == (1, True)
