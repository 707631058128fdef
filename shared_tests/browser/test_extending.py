"""The examples of docs/extending.md, applied to a copy of the code and played everywhere."""

import re
import shutil
import sys

import pytest
import requests
from playwright.sync_api import expect

from shared_tests.browser import steps
from shared_tests.browser.steps import board, click, start
from shared_tests.services import ROOT, Service, free_port, run, web_service

pytestmark = pytest.mark.slow

EXAMPLES = pytest.mark.parametrize(
    ("variant", "level", "size"),
    [
        ("6x6", "medium", (6, 6)),
        ("classic", "central", (3, 3)),
        ("gravity", "medium", (6, 7)),
        ("cube", "medium", (8, 8)),
    ],
)


def apply(diff, folder):
    """Each added line goes below the line before it. With no such line, it starts a new file."""
    header, *lines = diff.splitlines()
    file = folder / header.removeprefix("--- ")
    content, at = file.read_text().splitlines() if file.exists() else [], 0
    for line in lines:
        if line.startswith("+"):
            content.insert(at, line[1:])
        else:
            at = content.index(line[1:])
        at += 1
    file.write_text("\n".join(content) + "\n")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The `tictactoe` command of a copy, that copy's API, and our own web client before it."""
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "api_server", folder / "api_server")
    diffs = re.findall(r"```diff\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S)
    for diff in diffs:
        apply(diff, folder)
    command, port = [sys.executable, folder / "api_server/app.py"], free_port()
    with (
        Service([*command, "api", "--port", port], port, WEB_CONCURRENCY=1) as api,
        web_service(api.url, WEB_CONCURRENCY=1) as web,
    ):
        yield command, api, web


def lose_by_the_api(api, variant, level):
    """The first legal move, every time. The moves of both sides, and the last reply."""
    moves = []
    fields = {"variant": variant, "time_limit_ms": 3000, "max_nodes": 300}
    state = requests.post(f"{api.url}/game_state", json={"variant": variant, "moves": []}).json()
    while not state["winner"]:
        moves.append(state["legal_moves"][0])
        asked = {**fields, "moves": moves, "difficulty": level, "seed": 1}
        state = requests.post(f"{api.url}/predict_move", json=asked).json()
        moves += [state["ai_move_index"]] * (state["ai_move_index"] is not None)
    return {**fields, "moves": moves}, state


def test_they_keep_the_rules_for_entries(extended):
    folder = extended[0][1].parents[1]
    shutil.copy(ROOT / "shared_tests/engine/test_entries.py", folder)
    done = run(sys.executable, "-m", "pytest", "-v", "-k", "gravity or central or cube", cwd=folder)
    assert (done.returncode, "gravity] PASSED" in done.stdout) == (0, True), done.stdout


@EXAMPLES
def test_in_the_api(extended, variant, level, size):
    api = extended[1]
    listed = requests.get(f"{api.url}/variants").json()
    assert (variant, *size) in [(v["key"], v["rows"], v["columns"]) for v in listed["variants"]]
    assert level in [found["key"] for found in listed["levels"]]
    game, end = lose_by_the_api(api, variant, level)
    review = requests.post(f"{api.url}/review", json=game).json()
    assert review["winner"] == end["winner"] != "tie"
    assert review["moves"][review["lost_from"]]["outcome"] == "loss"
    game["moves"].pop()
    hint = requests.post(f"{api.url}/analyze", json=game).json()["hint"]
    assert (hint["effect"], hint["prospect"]) == ("wins", "win")


def test_a_game_gives_a_reason_of_its_own(extended):
    asked = {"variant": "gravity", "moves": [], "max_nodes": 300}
    hint = requests.post(f"{extended[1].url}/analyze", json=asked).json()["hint"]
    assert (hint["index"], hint["principle"]) == (38, "middle")


def test_a_game_with_lines_of_its_own_gets_the_solver_and_their_forks(extended):
    def analysis(*moves):
        asked = {"variant": "cube", "moves": moves, "max_nodes": 3000, "time_limit_ms": 3000}
        return requests.post(f"{extended[1].url}/analyze", json=asked).json()

    # X has two on the top row, and two on the pillar below its first cell.
    fork = analysis(1, 62, 2, 55, 4, 29, 32, 51)
    assert (fork["evaluation"]["plies"], fork["hint"]["effect"]) == (3, "forks")
    assert (fork["hint"]["index"], fork["hint"]["lines"]) == (0, [[0, 1, 2, 3], [0, 4, 32, 36]])
    # Here a threat on 32 comes first, and its block leaves the same fork.
    longer = analysis(1, 62, 2, 55, 4, 29, 33, 51, 34, 23)
    assert longer["evaluation"]["outcome"] == "win"


@EXAMPLES
def test_in_the_terminal(extended, variant, level, size):
    rows, columns = size
    squares = [f"{row} {column}" for column in range(1, columns + 1) for row in range(rows, 0, -1)]
    options = ("--variant", variant, "--difficulty", level, "--time-limit-ms", 50)
    output = run(*extended[0], "play", *options, typed="\n".join(["hint", *squares, ""])).stdout
    assert "Hint: play" in output
    assert re.search(r"The game was (already )?lost|Player X wins|It's a draw", output)


@EXAMPLES
def test_in_the_browser(open_page, extended, variant, level, size):
    page = open_page(extended[2].url, viewport={"width": 375, "height": 667})
    start(page, variant=variant, difficulty=level)
    corners = [page.locator(f"#cell-{cell}").bounding_box() for cell in (0, size[0] * size[1] - 1)]
    side = corners[0]["width"]
    assert corners[0]["height"] == pytest.approx(side, abs=1)
    across, down = (round((corners[1][axis] - corners[0][axis]) / side) + 1 for axis in "xy")
    assert (down, across) == size
    playable = page.locator("button.cell:not([aria-disabled])")
    expect(playable).to_have_count(7 if variant == "gravity" else len(board(page)))
    steps.hint(page)
    expect(page.locator(".suggested")).to_have_count(1)
    while playable.count():
        click(page, playable.first)
    click(page, page.locator("#review"))
    expect(page.locator("h1")).to_contain_text("Move ")
