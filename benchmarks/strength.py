"""Games against OpenSpiel's C++ MCTS bot, at equal time a move, the opener alternating."""

import time
from collections import Counter
from statistics import mean

from api_server.engine import choose_move
from api_server.engine.game.board import TIE, Board
from api_server.engine.game.rules import Rules
from api_server.engine.search.limits import DEFAULT_TIME_LIMIT_MS
from benchmarks.peers import mcts_bot, open_spiel_game

GAMES = 20


def play(rules: Rules, number: int, times: dict[str, list[float]]) -> str:
    game = open_spiel_game(rules)
    rival = mcts_bot(game, DEFAULT_TIME_LIMIT_MS / 1000, seed=number)
    state, board, ours = game.new_initial_state(), Board.empty(rules), "XO"[number % 2]
    while not board.game_over:
        began = time.monotonic()
        cell = choose_move(board, seed=number).cell if board.mover == ours else rival.step(state)
        times["ours" if board.mover == ours else "MCTS"].append(time.monotonic() - began)
        state.apply_action(cell)
        board = board.play(cell)
    assert state.is_terminal()
    return {ours: "won", TIE: "drawn"}.get(str(board.winner), "lost")


def main() -> None:
    for rules in (Rules(5, 5, 4), Rules(9, 9, 5)):
        times: dict[str, list[float]] = {"ours": [], "MCTS": []}
        results = Counter(play(rules, number, times) for number in range(GAMES))
        points = (results["won"] + results["drawn"] / 2) / GAMES
        pace = ", ".join(f"{side} {mean(spent) * 1000:.0f} ms" for side, spent in times.items())
        print(
            f"{rules.rows}x{rules.columns}, {rules.win_length} in a row: {results['won']} won, "
            f"{results['drawn']} drawn, {results['lost']} lost; {points:.1%} of the points; "
            f"mean time a move: {pace}"
        )
