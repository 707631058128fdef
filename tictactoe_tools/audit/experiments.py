"""Two experiments on a bot that failed, to learn whether its memory is the cause."""

import time
from collections.abc import Callable
from contextlib import suppress

from api_server.engine.errors import printable
from api_server.engine.games.board import Board
from tictactoe_tools.audit.bots import Bot, BotError
from tictactoe_tools.audit.patterns import is_mistake
from tictactoe_tools.audit.process_bots import ProcessBot, PythonBot
from tictactoe_tools.audit.walk import Walk
from tictactoe_tools.drawing import count

# If this many faults were to be expected and none came, luck explains it once in 1,000 times.
CONVINCING_FAULTS = 7
SECONDS_EACH = 6
MOST_POSITIONS = 8


def explain_by_memory(bot: Bot, walk: Walk) -> str | None:
    rates = {
        board: sum(times for cell, times in record.moves.items() if is_mistake(board, cell))
        / record.asked
        for board, record in walk.records.items()
        if record.moves
    }
    faulty = sorted((b for b in rates if rates[b]), key=lambda b: (-rates[b], len(b.legal_moves)))
    rates = {board: rates[board] for board in faulty[:MOST_POSITIONS]}
    if not rates or not isinstance(bot, ProcessBot):
        return None
    with suppress(BotError):
        if isinstance(bot, PythonBot):
            bot(min(rates, key=lambda board: -len(board.legal_moves)))  # fills its tables
            names = bot.request("switch_off_caches")["names"]
            if names and (calls := _right_every_time(bot, walk, rates, lambda: None)):
                return (
                    f"With its cache ({printable(', '.join(names))}) switched off, it was right "
                    f"in all {count(calls, 'call')} where it had failed. So its answers depend on "
                    "what it worked out before. Look for a bound that is stored as an exact "
                    "score, or a key that lacks something."
                )
        if calls := _right_every_time(bot, walk, rates, bot.stop):
            return (
                f"Started afresh for each question, it was right in all {count(calls, 'call')} "
                "where it had failed. So its answers depend on what it was asked before. "
                "Look for a cache that stores a bound as an exact score."
            )
    return None


def _right_every_time(
    bot: Bot, walk: Walk, rates: dict[Board, float], before: Callable[[], None]
) -> int:
    """The number of calls that it took to be convinced, or 0."""
    give_up, expected, calls = time.monotonic() + SECONDS_EACH, 0.0, 0
    while expected < CONVINCING_FAULTS:
        for board, rate in rates.items():
            before()
            cells = [walk.legal(board, answer) for answer in bot(board)]
            if any(is_mistake(board, cell) for cell in cells) or time.monotonic() > give_up:
                return 0
            expected, calls = expected + rate, calls + 1
    return calls
