"""The `tictactoe` command. Flask and matplotlib are imported only by what needs them."""

import io
import json
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from api_server import engine
from api_server.engine.catalogue import VARIANTS
from api_server.engine.coach.reviews import review_game
from api_server.engine.core.board import Board
from api_server.engine.core.record import GameRecord
from api_server.engine.public import read_limits
from api_server.engine.reading.labels import OTHER_NAMES
from api_server.engine.reading.records import LONGEST_RECORD, read_record
from api_server.engine.reading.sgf import write_sgf
from api_server.engine.reading.shapes import Shape, read_shape, shape_fields
from api_server.engine.reading.squares import read_game
from api_server.engine.reading.symbols import in_turn, read_sides
from api_server.engine.search.engine import Engine
from api_server.web.settings import Settings
from service_common import server
from service_common.settings import API_PORT, WEB_PORT, host_option, port_option
from tictactoe_tools import advice, odds, positions, protocols, simulation
from tictactoe_tools.audit.command import audit
from tictactoe_tools.drawing import CellNames, count, progress
from tictactoe_tools.matches.command import match
from tictactoe_tools.matches.referee import our_level
from tictactoe_tools.options import (
    MARKS,
    board_options,
    difficulty_option,
    json_option,
    misere_option,
    read_setup,
    sitting_options,
    variant_option,
)
from tictactoe_tools.sitting import REVIEW_SECONDS, Sitting
from tictactoe_tools.terminal import Terminal
from tictactoe_tools.window import open_window

if TYPE_CHECKING:
    from flask import Flask

COMMAND_LINE = click.core.ParameterSource.COMMANDLINE
MAX_FILE_BYTES = 4 * LONGEST_RECORD + 8  # enough to tell that a file is too long


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except engine.InputError as error:
            message = str(error)
            for field in ("win_length", "to_move", "x_symbol", "o_symbol", "last_move"):
                message = message.replace(field, "--" + field.replace("_", "-"))
            message = message.replace("Send its moves", "Give its moves, with --moves,")
            raise click.UsageError(message) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tictactoe-services", prog_name="tictactoe")
@click.pass_context
def main(context: click.Context) -> None:
    """Tic-tac-toe against an AI that cannot lose."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows cannot take every name
            stream.reconfigure(errors="backslashreplace")
    if os.environ.get("NO_COLOR"):
        context.color = False


main.add_command(audit)
main.add_command(match)
main.add_command(protocols.engine)


@main.command()
@host_option
@port_option("--api-port", "API_PORT", API_PORT)
@port_option("--web-port", "WEB_PORT", WEB_PORT)
def serve(host: str, api_port: int, web_port: int) -> None:
    """Run the API and the web client."""
    from tictactoe_tools.launcher import run_both

    run_both(host, api_port, web_port)


@main.command()
@host_option
@port_option("--port", "API_PORT", API_PORT)
def api(host: str, port: int) -> None:
    """Run the API alone."""
    settings = Settings.from_environment()

    def load() -> "Flask":
        from api_server.web.factory import create_app

        return create_app(settings)

    server.serve("The API", load, server.listen(host, port, "--port", "API_PORT"))


def _add_game_command(name: str, first_cell: int) -> None:
    @main.command(name, help=f"Play in the terminal, with cells {first_cell}-{first_cell + 8}.")
    @sitting_options
    def play(**options: Any) -> None:
        setup = read_setup(**options)
        Terminal(Sitting(setup), CellNames(setup.start.grid, first_cell)).run()


_add_game_command("play", first_cell=1)
_add_game_command("interactive", first_cell=0)


@main.command()
@sitting_options
def window(**options: Any) -> None:
    """Play in a desktop window. It needs no server."""
    open_window(read_setup(**options))


@main.command()
@click.argument("games", type=click.IntRange(1), default=50)
@click.option("--seed", type=int, help="Makes the run repeatable.")
@click.option(
    "--first",
    type=click.Choice(["alternate", "ai", "random"], case_sensitive=False),
    default="alternate",
    show_default=True,
    help="Who opens: the AI, the random player, or each in turn.",
)
@click.option(
    "--chart",
    "chart_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save a pie chart here.",
)
@difficulty_option
@json_option
@board_options
def simulate(
    games: int,
    seed: int | None,
    first: str,
    chart_file: Path | None,
    difficulty: str,
    as_json: bool,
    time_limit_ms: int,
    **shape: Any,
) -> None:
    """Play GAMES games (50) against a random player. Exits 1 after a loss."""
    start = read_shape(**shape).start()
    if chart_file:
        simulation.check_chart(chart_file)
    ai = our_level(difficulty, read_limits(time_limit_ms))
    with progress(simulation.play(games, first, start, ai, seed), games) as bar:
        tally = Counter(bar)
    results = {name: tally[name] for name in simulation.RESULTS.values()}
    title = f"The AI ({difficulty}) against a random player, {count(games, 'game')}"
    if as_json:
        settings = {"difficulty": difficulty, "first": first, "seed": seed}
        rules = {"variant": shape["variant"], **shape_fields(start)}
        click.echo(json.dumps({"games": games, **results, **settings, **rules}))
    else:
        click.echo(title)
        for name, number in results.items():
            click.echo(f"{name.capitalize() + ':':8}{number:6} {number / games:7.1%}")
    if chart_file:
        simulation.save_chart(chart_file, title, results)
    sys.exit(1 if results["losses"] else 0)


def _read_text(name: str) -> str:
    try:
        with click.open_file(name, "rb") as file:
            data: bytes = file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise click.FileError(name, error.strerror) from None
    return data.decode(json.detect_encoding(data), "replace")


# A board may start with "-", which stands for an empty cell.
@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("board")
@click.option("--moves", is_flag=True, help="BOARD is a game's moves, such as 4,0,8. X opened.")
@click.option("--to-move", metavar="X|O", help="By default the side with fewer marks, or X.")
@click.option("--x-symbol", help="What stands for X on the board, such as 1.")
@click.option("--o-symbol", help="What stands for O on the board, such as -1.")
@click.option("--last-move", help="The cell played last. An Ultimate board needs it.")
@json_option
@board_options
def analyze(board: str, moves: bool, as_json: bool, time_limit_ms: int, **options: Any) -> None:
    """Show the value of every move on BOARD, such as X...O...X or X../.O./..X

    BOARD may also be a file that holds a drawn board, or - to paste or pipe one.
    """
    if board == "-" or os.path.isfile(board):  # noqa: PTH113 (this one raises nothing)
        board = _read_text(board)
    position = _after_moves(board, **options) if moves else engine.read_board(board, **options)
    if OTHER_NAMES in position.warnings and not as_json:
        raise click.UsageError(f"{OTHER_NAMES} To go by our names, remove the labels.")
    analysis = engine.analyze(position, time_limit_ms=time_limit_ms)
    if as_json:
        from api_server.web.parsing import to_json
        from api_server.web.routes.analyze import AnalysisReply

        click.echo(to_json(AnalysisReply.of(position, analysis)))
        return
    for warning in position.warnings:
        click.echo(f"Warning: {warning}", err=True)
    # The drawing has room for one letter a cell, and other symbols could pass for its labels.
    is_x = position.mover == read_sides(options["x_symbol"], options["o_symbol"])[0]
    shown = Board(position.position, "X" if is_x else "O", "O" if is_x else "X")
    names = CellNames(position.position.grid, start=0)
    click.echo(advice.analysis_in_words(shown, analysis, names))


def _after_moves(
    moves: str,
    to_move: str | None,
    x_symbol: str | None,
    o_symbol: str | None,
    last_move: str | None,
    **shape: Any,
) -> Board:
    sides = read_sides(x_symbol, o_symbol)
    board = read_game(Board(read_shape(**shape).start(), *sides), moves).board
    if last_move or (to_move and in_turn(sides, to_move)[0] != board.mover):
        raise click.UsageError(
            f"X opened, so after these moves it is {board.mover}'s turn. "
            "Leave out --to-move and --last-move, or give a board in place of --moves."
        )
    return board


@main.command(context_settings={"default_map": {"time_limit_ms": REVIEW_SECONDS * 1000}})
@click.argument("moves", nargs=-1, required=True)
@click.option("--first", type=MARKS, help="Who opened: X, unless this or the file says otherwise.")
@click.option("--sgf", type=click.File("w"), help="Also save the game here, as SGF.")
@json_option
@board_options
def review(
    moves: tuple[str, ...],
    first: str | None,
    sgf: TextIO | None,
    as_json: bool,
    time_limit_ms: int,
    **shape: Any,
) -> None:
    """Grade a game. MOVES are cells from 0 or squares, such as 4,0,8 or b2 a1 c3

    MOVES may also be a file, or - for standard input, that holds .psq, SGF or a list of moves.
    """
    game, warnings = _game_in(" ".join(moves), read_shape(**shape), first)
    if sgf:
        if not (text := write_sgf(game)):
            raise click.UsageError("SGF holds only five in a row, or a game that --variant names.")
        sgf.write(text)
    in_full = click.get_current_context().get_parameter_source("time_limit_ms") != COMMAND_LINE
    found = review_game(Engine(), game, read_limits(time_limit_ms), in_full)
    if as_json:
        from api_server.web.parsing import to_json
        from api_server.web.routes.review import ReviewReply

        click.echo(to_json(ReviewReply.of(found, warnings)))
    else:
        for warning in warnings:
            click.echo(f"Warning: {warning}", err=True)
        click.echo(advice.review_in_words(game, found))


def _game_in(argument: str, shape: Shape, first: str | None) -> tuple[GameRecord, list[str]]:
    is_file = os.path.isfile(argument) or re.search(r"\.[a-zA-Z]{3}\Z|^-\Z", argument)  # noqa: PTH113 (this one raises nothing)
    if not is_file:
        return read_game(Board.new_game(shape.start(), first or "X"), argument), []
    _, _, game, warnings = read_record(_read_text(argument), shape.chosen(), first)
    if not game:
        raise click.UsageError("That is a board, with no moves. Give it to: tictactoe analyze -")
    return game, warnings


@main.command("positions")
@variant_option
@misere_option
@json_option
def print_positions(as_json: bool, **shape: Any) -> None:
    """Write every 3x3 position, solved, as CSV."""
    rows = positions.solved_positions(read_shape(**shape).start())
    if as_json:
        click.echo(json.dumps([row._asdict() for row in rows]))
    else:
        positions.write_csv(rows, sys.stdout)


@main.command()
def variants() -> None:
    """List the games that --variant takes."""
    for key, variant in VARIANTS.items():
        click.echo(f"{key:12} {variant.name}. {variant.start.how_to_play()}")


@main.command("odds")
def print_odds() -> None:
    """Compute each level's exact odds on 3x3."""
    click.echo(odds.odds_table())
