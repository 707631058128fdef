"""Two experiments on a bot that failed, to learn whether its memory is the cause.

The walk's own counts are no control for them: a rare slip that was seen once looks steady.
So the faults must first come back in new calls, and then stay away for as many calls again.
"""

import time
from contextlib import suppress
from itertools import cycle, islice

from api_server.engine.errors import printable
from api_server.engine.games.board import Board
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.audit.patterns import is_mistake
from tictactoe_tools.audit.process_bots import ProcessBot, PythonBot
from tictactoe_tools.audit.walk import Walk

CONVINCING_FAULTS = 10  # luck puts them all in the first half of the calls once in 1,024 times
MOST_POSITIONS = 8
MOST_CONTROL_CALLS = 400
MOST_SECONDS = 30


def explain_by_memory(bot: ProcessBot, walk: Walk) -> str | None:
    """Raises TimeoutError if the bot is too slow for the experiments."""
    give_up = time.monotonic() + MOST_SECONDS

    def errs(board: Board) -> bool:
        if time.monotonic() > give_up:
            raise TimeoutError
        try:
            return any(is_mistake(board, walk.legal(board, answer)) for answer in bot(board))
        except BotError as error:
            raise TimeoutError if error.kind == "timeout" else error from None

    def stays_right(board: Board, afresh: bool) -> bool:
        # One start for all these calls, or a bot that seeds itself would repeat one lucky draw.
        if afresh:
            bot.stop()
        return not any(errs(board) for _ in range(calls))

    with suppress(BotError):
        calls, faults = 0, list[Board]()
        for board in islice(cycle(_most_often_wrong(walk)), MOST_CONTROL_CALLS):
            calls += 1
            faults += [board] * errs(board)
            if len(faults) == CONVINCING_FAULTS:
                break
        else:
            return None
        boards = list(dict.fromkeys(faults))
        shown = f"it was right in all {calls * len(boards):,} calls where it had failed. So its"
        if isinstance(bot, PythonBot):
            errs(max(boards, key=lambda board: len(board.legal_moves)))  # fills its tables
            names = printable(", ".join(bot.request("switch_off_caches")["names"]))
            if names and all(stays_right(board, afresh=False) for board in boards):
                return (
                    f"With its cache ({names}) switched off, {shown} answers depend on what it "
                    "worked out before. Look for a bound that is stored as an exact score, or a "
                    "key that lacks something."
                )
        if all(stays_right(board, afresh=True) for board in boards):
            return (
                f"Started afresh for each position, {shown} answers depend on something that it "
                "keeps. If that is a cache, look for a bound that is stored as an exact score."
            )
    return None


def _most_often_wrong(walk: Walk) -> list[Board]:
    rates = {
        board: wrong / record.asked
        for board, record in walk.records.items()
        if (wrong := sum(n for cell, n in record.moves.items() if is_mistake(board, cell)))
    }
    return sorted(rates, key=lambda board: (-rates[board], len(board.legal_moves)))[:MOST_POSITIONS]
