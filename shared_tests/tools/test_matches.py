"""`tictactoe match`, our engine under other referees, and a person against a bot."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from api_server.engine.catalogue import VARIANTS
from api_server.engine.games.in_a_row.rules import CLASSIC
from shared_tests import oracle
from shared_tests.commands import tictactoe
from shared_tests.other_games import ultimate_state
from shared_tests.services import ROOT, TICTACTOE, environment, run, stand_in, wait_until
from tictactoe_tools.machine import usable_cpus
from tictactoe_tools.matches.referee import RANDOM, Pairing, Played, play_game, round_robin
from tictactoe_tools.matches.table import could_be_chance, standings

FIRST_FREE = "def choose_move(board):\n    return board.legal_moves[0]\n"
# It takes the first free point of every other column, and talks as it goes.
GOMOCUP = """
import sys
taken = set()
for line in map(str.strip, sys.stdin):
    if line.startswith("START"):
        print("OK" if line == "START 15" else "ERROR size", flush=True)
    elif line.count(",") == 2 or line.startswith("TURN"):
        taken.add(line[5:] if line.startswith("TURN") else line[:-2])
    if line in ("DONE", "BEGIN") or line.startswith("TURN"):
        points = (f"{x},{y}" for y in range(15) for x in range(0, 15, 2))
        point = next(point for point in points if point not in taken)
        taken.add(point)
        print("MESSAGE thinking", "", point, "DEBUG done", sep="\\r\\n", flush=True)
"""
DECLINES = "print('ERROR too large')"
CODINGAME = """
while True:
    input()
    print([input() for _ in range(int(input()))][-1], "a taunt")
"""


def match(*arguments):
    done = run(TICTACTOE, "match", *arguments, "--json", "--seed", 1)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="bot.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return saved


def test_everybody_plays_everybody_from_each_opening_with_both_colours():
    players = "unbeatable", "random", "examples/bot.py"
    found = match(*players, "--games", 4)
    assert found == match(*players, "--games", 4)
    assert [row["name"] for row in found["players"]][-1] == "random"
    assert [row["losses"] for row in found["players"]][:2] == [0, 0]
    assert sum(row["points"] for row in found["players"]) == len(found["games"]) == 12
    played = {(g["x"], g["o"], *g["moves"][:2]) for g in found["games"]}
    assert played == {(o, x, *opening) for x, o, *opening in played}
    assert len(played) == 12
    for game in found["games"]:
        boards = ["." * 9]
        for ply, cell in enumerate(game["moves"]):
            boards.append(oracle.with_mark(boards[-1], cell, "XO"[ply % 2]))
        assert (game["winner"], game["ending"]) == (oracle.winner(boards[-1]), "rules")
        if game["winner"] != "tie":
            board, mark = boards[game["lost_at"]], oracle.OTHER[game["winner"]]
            assert oracle.move_value(board, game["moves"][game["lost_at"]], mark)[0] == -1
            assert oracle.move_value(board, game["better"][0], mark)[0] >= 0


@pytest.mark.parametrize(
    ("body", "ending", "words"),
    [
        ("return 1 / 0", "crash", "ZeroDivisionError"),
        ("return 99", "illegal_move", "played 99"),
        ("print('my plan'); return -1", "illegal_move", "my plan"),
        ("return 'b2'", "illegal_move", "not a cell"),
        ("while True: pass", "timeout", "no answer"),
        (f"return open({str(ROOT / 'README.md')!r}).read()", "crash", "README.md"),
    ],
)
def test_a_failure_costs_that_game(saved, body, ending, words):
    bot = saved(f"def choose_move(board):\n    {body}\n")
    found = match(bot, "random", "--variant", "ultimate", "--games", 2, "--time-limit-ms", 100)
    assert [(row["name"], row["wins"]) for row in found["players"]] == [
        ("random", 2),
        (str(bot), 0),
    ]
    assert [(g["ending"], words in g["why"]) for g in found["games"]] == [(ending, True)] * 2


def test_a_class_plays_and_its_names_stay_text(saved, tmp_path):
    saved((ROOT / "examples/bot.py").read_text(), "class/<b>ann.py")
    saved(FIRST_FREE, "class/bo.py")
    saved("def broken(:", "class/cy.py")
    done = run(TICTACTOE, "match", tmp_path / "class", "--games", 2, "--html", tmp_path / "m.html")
    assert (done.returncode, "cy is left out" in done.stderr) == (0, True)
    assert done.stdout.splitlines()[1].startswith("<b>ann")
    page = (tmp_path / "m.html").read_text()
    assert ("<b>ann" in page, "cy is left out" in page) == (False, True)


@pytest.mark.parametrize(
    ("kind", "source", "variant"),
    [("gomocup", GOMOCUP, "gomoku"), ("codingame", CODINGAME, "ultimate_count")],
    ids=["gomocup", "codingame"],
)
def test_a_program_plays_whole_games(saved, kind, source, variant):
    player = f"{kind}:{sys.executable} {saved(source)}"
    found = match(player, "medium", "--variant", variant, "--games", 2)
    assert [game["ending"] for game in found["games"]] == ["rules"] * 2
    assert found["players"][0]["name"] == "medium"


def test_a_server_plays_any_game(api):
    found = match(api.url, "random", "--variant", "vanishing", "--games", 2)
    assert (found["players"][0]["name"], found["players"][0]["losses"]) == (api.url, 0)


def test_a_player_that_cannot_play_is_refused_before_the_first_move(saved):
    program = f"{sys.executable} {saved(DECLINES)}"
    with stand_in(lambda *_: (400, b"only classic")) as url:
        for player, variant, words in [
            (f"gomocup:{program}", "classic", "gomoku, exact_five"),
            (f"gomocup:{program}", "gomoku", "too large"),
            ("codingame:/no/such", "classic", "cannot be run"),
            (url, "gomoku", "only classic"),
            (ROOT / "examples/bot.py", "gomoku", "no choose_move(board)"),
            ("esay", "classic", "A player is random, easy"),
        ]:
            done = run(TICTACTOE, "match", player, "random", "--variant", variant)
            assert (done.returncode, done.stdout, words in done.stderr) == (2, "", True), done


def test_ctrl_c_keeps_the_results_and_leaves_no_process(saved, tmp_path):
    # It plays until every core has finished several games, and then hangs.
    hangs = f"""
import os, time
os.chdir({str(tmp_path)!r})
open(str(os.getpid()), "w").close()
if len(os.listdir()) > {4 * usable_cpus() + 4}:
    open("began", "w").close()
    time.sleep(600)
{CODINGAME}"""
    players = "random", f"codingame:{sys.executable} {saved(hangs)}"
    command = [TICTACTOE, "match", *players, "--json", "--games=999", "--time-limit-ms=300000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) as process:
        wait_until((tmp_path / "began").exists)
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        found = json.loads(process.stdout.read())
    assert (process.returncode, 0 < len(found["games"]) < 999) == (0, True)
    assert not psutil.wait_procs(started, timeout=30)[1]


def test_an_odd_game_gives_each_player_x_equally_often():
    entrants = [RANDOM._replace(name=name) for name in "abcde"]
    openers = [pairing.x.name for pairing in round_robin(entrants, CLASSIC, games=1, seed=1)]
    assert sorted(openers) == list("aabbccddee")


def rated(wins, draws, losses):
    results = ["X"] * wins + ["tie"] * draws + ["O"] * losses
    return standings("ab", [Played("a", "b", (), winner) for winner in results])


def test_ratings_follow_the_odds_and_own_up_to_chance():
    a, b = rated(7499, 1, 2499)  # with the made-up draw, three to one, which is 191 Elo
    assert (a.elo, b.elo, a.elo_error) == (95, -95, 4)
    assert [could_be_chance(rated(*score))[0] for score in ((6, 0, 4), (60, 0, 30))] == [
        True,
        False,
    ]
    assert 0 < rated(10, 0, 0)[0].elo < 400


def test_ultimate_count_is_ultimate_until_no_move_is_left():
    start, winners = VARIANTS["ultimate_count"].start, set()
    for seed in range(100):
        played = play_game(Pairing(RANDOM, RANDOM, start, seed=seed))
        winner, boards, _ = ultimate_state(played.moves)
        if winner == "tie":
            lead = boards.count("X") - boards.count("O")
            winners.add(winner := "X" if lead > 0 else "O" if lead < 0 else "tie")
        assert played.winner == winner
    assert winners == {"X", "O", "tie"}


def test_our_engine_speaks_gomocup():
    four = [f"{column},3,{owner}" for column, owner in enumerate("21111")]
    talk = [
        ("TURN 1,1", "ERROR"),
        ("START 30", "ERROR"),
        ("START 20", "OK"),
        ("INFO timeout_turn 0\r\n\r\nINFO folder C:\\x\r\nABOUT", 'name="tictactoe"'),
        ("\r\n".join(["BOARD", *four, "DONE"]), "5,3"),
        ("TAKEBACK 5,3", "OK"),
        ("TURN 1,3", "ERROR"),
        ("TURN 19,19", "5,3"),
        ("RECTSTART 9,5", "OK"),
        ("begin", "4,2"),
        ("RESTART", "OK"),
        ("\n".join(["INFO rule 1", "BOARD", *four, "6,3,1", "DONE"]), ""),
        ("SWAP2BOARD", "UNKNOWN"),
        ("INFO rule 4\nTURN 0,0", "ERROR"),
    ]
    typed = "\r\n".join([*(said for said, _ in talk), "END", "ABOUT"])
    answers = tictactoe("engine", "--protocol", "gomocup", typed=typed).stdout.splitlines()
    assert [a[: len(b)] for a, (_, b) in zip(answers, talk, strict=True)] == [b for _, b in talk]
    assert answers[-3] != "5,3"  # six in a row would win nothing


@pytest.mark.parametrize("variant", ["classic", "ultimate_count"])
def test_our_engine_speaks_codingame(variant):
    ours = f"codingame:{TICTACTOE} engine --protocol codingame"
    found = match(ours, "random", "--variant", variant, "--games", 2)
    assert [game["ending"] for game in found["games"]] == ["rules"] * 2
    assert found["players"][0]["losses"] == 0


def test_a_person_plays_a_bot_with_hints_and_undo(saved):
    typed = "5\nundo\n1\nhint\n5\n9\nn\n"
    said = run(TICTACTOE, "play", "--against", saved(FIRST_FREE), typed=typed).stdout
    assert [f"plays {cell}." in said for cell in (1, 2, 3)] == [True] * 3
    assert ("Hint: play" in said, "Player X wins" in said) == (True, True)
    crashing = saved("def choose_move(board):\n    return board.legal_moves[99]")
    said = run(TICTACTOE, "play", "--against", crashing, typed="5\nn\n").stdout
    assert ("IndexError" in said, "game is yours" in said) == (True, True)
