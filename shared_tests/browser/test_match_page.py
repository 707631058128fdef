"""The file that `tictactoe match --html` writes, stepped through in a browser."""

import json
from contextlib import closing

from playwright.sync_api import expect

from shared_tests.services import TICTACTOE, run


def test_a_lost_game_shows_the_move_that_lost_it_and_a_better_one(chromium, tmp_path):
    bot, report = tmp_path / "<i>first.py", tmp_path / "match.html"
    bot.write_text("def choose_move(board):\n    return board.legal_moves[0]\n")
    options = ("--games", 2, "--seed", 1, "--json", "--html", report)
    games = json.loads(run(TICTACTOE, "match", "unbeatable", "random", bot, *options).stdout)[
        "games"
    ]
    number, game = next((n, g) for n, g in enumerate(games) if g["better"])
    lost_at, moves = game["lost_at"], game["moves"]

    with closing(chromium.new_page()) as page:

        def cells(selector):
            script = "(all) => all.map((cell) => [...cell.parentNode.children].indexOf(cell))"
            return page.eval_on_selector_all(f"#board {selector}", script)

        page.goto(report.as_uri())
        expect(page.locator("table")).to_contain_text("<i>first")
        page.select_option("#game", str(number))
        assert cells(".X") == sorted(moves[::2])
        page.click("#turn")
        assert (cells(".lost"), cells(".better")) == ([moves[lost_at]], sorted(game["better"]))
        page.keyboard.press("ArrowLeft")
        assert cells(":is(.X, .O)") == sorted(moves[:lost_at])
        expect(page.locator("#game option")).to_have_count(6)
        page.locator("td button").first.click()
        expect(page.locator("#game option")).to_have_count(2)
