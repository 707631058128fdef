"""Mines the puzzles from games between our levels: `make puzzles`. Seeds and nodes are fixed."""

import json
import random
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from multiprocessing import Pool

import click

from api_server.engine.catalogue import PUZZLES_FILE, VARIANTS
from api_server.engine.coach.puzzles import Judge
from api_server.engine.core.bits import holds
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits, OutOfBudgetError
from api_server.engine.core.position import Position, canonical
from api_server.engine.core.record import GameRecord
from api_server.engine.search.engine import Engine
from api_server.engine.search.general import search_for, threats_in
from tictactoe_tools.matches.referee import Pairing, our_level, play_game
from training.self_play import GOMOKU, random_opening

# How many to find that win in 2, in 3, and so on. A small board has fewer that differ.
WANTED = {
    "vanishing": (40, 40, 40),
    "ultimate": (110, 130, 70),
    "ultimate_count": (150, 150),
    "gomoku": (130, 170, 20),
    "exact_five": (150, 150),
}
OTHERWISE = (40, 40)
FEW_MARKS = 6
MOST_GAMES, BATCH = 2000, 40
SEEKING_NODES, ANSWER_NODES = 3000, 20_000


def is_fair(puzzle: GameRecord, wins_in: int, moves: Sequence[int]) -> bool:
    """It needs one way to begin, which is no mere block, and a quick verdict on every answer."""
    position, judge = puzzle.board.position, Judge(Limits(nodes=ANSWER_NODES))
    if holds(threats_in(position).blocks, moves[0]) or judge.wins_in(position, wins_in) != wins_in:
        return False
    right: list[int] = []
    for cell in moves:
        judge.budget.allow(ANSWER_NODES)
        right += [cell] * judge.is_right(position, cell, wins_in)
        if len({canonical(position.play(cell)) for cell in right}) > 1:
            return False
    Judge(Limits(nodes=ANSWER_NODES)).mark(puzzle, wins_in, right[:1])
    return 2 * len(right) < len(moves)


def find_puzzle(start: Position, wins_in: int, seed: int) -> GameRecord | None:
    """Play a game, and look for a puzzle near its end. A second would be much like the first."""
    rng = random.Random(f"{wins_in} {seed}")
    levels = ["easy", "medium"] if search_for(start).can_solve(start) else ["medium", "hard"]
    x, o = (our_level(rng.choice(levels), Limits(nodes=150)) for _ in "XO")
    opening = random_opening(rng) if start.grid == GOMOKU else ()
    played = play_game(Pairing(x, o, start, opening, rng.random()))
    game = GameRecord.replay(Board.new_game(start), played.moves)
    for before in map(game.before, reversed(range(len(game.moves)))):
        found = Engine().search(
            before.board.position, Limits(nodes=SEEKING_NODES), every_move=False
        )
        if found.value.outcome == "unknown":
            break
        if found.value.outcome == "win" and ((found.evaluation.plies or 0) + 1) // 2 == wins_in:
            with suppress(OutOfBudgetError):
                if is_fair(before, wins_in, found.ranking):
                    return before
    return None


def are_alike(one: Position, other: Position) -> bool:
    """On a large board, two positions must differ in more than a few marks."""
    differences = (one.mine ^ other.mine).bit_count() + (one.theirs ^ other.theirs).bit_count()
    return differences <= (FEW_MARKS if one.grid.size > 25 else 0)


def mine(start: Position, wins_in: int, wanted: int, seen: set[Position]) -> list[str]:
    """Mirror images count as one puzzle, and so do boards that differ only in the order of play."""
    found: list[str] = []
    with Pool() as pool:
        for first in range(0, MOST_GAMES, BATCH):
            games = pool.map(partial(find_puzzle, start, wins_in), range(first, first + BATCH), 1)
            for puzzle in filter(None, games):
                marks = canonical(puzzle.board.position)
                if not any(are_alike(marks, other) for other in seen):
                    seen.add(marks)
                    found.append(" ".join(map(str, puzzle.moves)))
            click.echo(f"\r{len(found)} from {first + BATCH} games", nl=False, err=True)
            if len(found) >= wanted:
                break
    return found[:wanted]


@click.command()
@click.argument("keys", nargs=-1, type=click.Choice(list(VARIANTS)))
def main(keys: tuple[str, ...]) -> None:
    """Replace the puzzles of these variants, or of all."""
    bank = json.loads(PUZZLES_FILE.read_text())
    for key in keys or VARIANTS:
        bank[key], seen = {}, set[Position]()
        for wins_in, wanted in enumerate(WANTED.get(key, OTHERWISE), start=2):
            if found := mine(VARIANTS[key].start, wins_in, wanted, seen):
                bank[key][wins_in] = found
            click.echo(f"\r{key}: {len(found)} puzzles that win in {wins_in} moves")
        PUZZLES_FILE.write_text(json.dumps(bank, indent=0) + "\n")


if __name__ == "__main__":
    main()
