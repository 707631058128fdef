"""Experiments on a bot that failed: does one small edit, or a fresh start, put it right?

The walk's own counts are no control for them: a rare slip that was seen once looks steady.
So the faults must first come back in new calls, and then stay away for as many calls again.
"""

import time
from contextlib import suppress
from itertools import cycle, islice

from api_server.engine.core.board import Board
from api_server.engine.errors import printable
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.audit.patterns import is_mistake
from tictactoe_tools.audit.process_bots import ProcessBot, PythonBot
from tictactoe_tools.audit.walk import Walk

CONVINCING_FAULTS = 10  # luck puts them all in the first half of the calls once in 1,024 times
MOST_POSITIONS = 8
MOST_CONTROL_CALLS = 400
MOST_OTHERS = 200
MOST_SECONDS = 30


def explain(bot: ProcessBot, walk: Walk) -> str | None:
    """Raises TimeoutError if the bot is too slow for the experiments."""
    give_up = time.monotonic() + MOST_SECONDS
    if isinstance(bot, PythonBot) and bot.litters:
        return "It leaves the marks that it tries on the board. Undo each one after its search."

    def errs(board: Board) -> bool:
        if time.monotonic() > give_up:
            raise TimeoutError
        try:
            return any(is_mistake(board, walk.legal(board, answer)) for answer in bot(board))
        except BotError as error:
            raise TimeoutError if error.kind == "timeout" else error from None

    def stays_right(board: Board, afresh: bool = False) -> bool:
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
        # An edit must also leave right what was right. Late positions are quick to ask.
        others = [board for board in walk.records if len(board.legal_moves) <= 6][:MOST_OTHERS]
        while isinstance(bot, PythonBot):
            bot.stop()
            bot.edit, bot.edit_made = bot.edit + 1, ""
            with suppress(BotError):
                is_mended = not any(map(errs, others)) and all(map(stays_right, boards))
                if is_mended and bot.edit_made:
                    asked = calls * len(boards) + len(others)
                    return printable(f"{bot.edit_made}, it was right in all {asked:,} calls.")
            if not bot.edit_made:
                break
        if all(stays_right(board, afresh=True) for board in boards):
            return (
                "Its answers depend on something that it keeps, such as a cache. Started afresh "
                f"for each position, it was right in all {calls * len(boards):,} calls."
            )
    return None


def _most_often_wrong(walk: Walk) -> list[Board]:
    rates = {
        board: wrong / record.asked
        for board, record in walk.records.items()
        if (wrong := sum(n for cell, n in record.moves.items() if is_mistake(board, cell)))
    }
    return sorted(rates, key=lambda board: (-rates[board], len(board.legal_moves)))[:MOST_POSITIONS]
