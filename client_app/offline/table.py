"""Shrinks the API's /positions to what offline play needs."""

from client_app.game.replies import SolvedPosition

Entry = dict[str, object]


def compact(positions: list[SolvedPosition]) -> dict[str, object]:
    """Build a table where `boards[i]` has `entries[entry_of[i]]`: an ending, or level weights.

    Thousands of boards share a few hundred entries, and sorted boards compress best.
    """
    numbers: dict[str, int] = {}
    entries: list[Entry] = []
    boards, entry_of = [], []
    for position in sorted(positions, key=lambda position: position.board):
        entry: Entry = dict(position.levels)
        if position.winner:
            entry = {"winner": position.winner, "line": position.winning_line or []}
        if repr(entry) not in numbers:
            numbers[repr(entry)] = len(entries)
            entries.append(entry)
        boards.append(position.board)
        entry_of.append(numbers[repr(entry)])
    return {"boards": boards, "entry_of": entry_of, "entries": entries}
