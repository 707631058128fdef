"""Turns what was typed into entrants, and refuses any that cannot play the game."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from functools import cache, partial
from pathlib import Path
from random import Random

import click

from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.core.board import OPPONENTS, Board
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import printable, quote
from api_server.engine.public import DEFAULT_TIME_LIMIT_MS, read_limits
from tictactoe_tools.audit.auditing import detect
from tictactoe_tools.audit.bots import OTHER_SECONDS, PYTHON_SECONDS, BotError, CannotAuditError
from tictactoe_tools.audit.convention import KEEP_OUTPUT, Convention
from tictactoe_tools.audit.inside.source import Source
from tictactoe_tools.audit.process_bots import START_SECONDS, PythonBot, missing_scripts, words_of
from tictactoe_tools.audit.submissions import Collector, Submission
from tictactoe_tools.machine import scratch_folder, usable_cpus
from tictactoe_tools.matches.programs import Clock, codingame_seat, gomocup_seat, with_last_words
from tictactoe_tools.matches.referee import RANDOM, Entrant, Seat, our_level

GRACE_SECONDS = 0.2  # a program may use all the time that it is told of
GOMOCUP_RULES = {"gomoku": "rule 0", "exact_five": "rule 1"}
CODINGAME_GAMES = ("classic", "ultimate", "ultimate_count")
PROGRAMS = 'Give a program in quotes, as "gomocup:python3 bot.py" or "codingame:python3 bot.py".'
KINDS = f"random, {', '.join(LEVELS)}, a path, gomocup:COMMAND, codingame:COMMAND or http://..."


class CannotPlayError(click.UsageError):
    def __init__(self, player: str, problem: str) -> None:
        super().__init__(f"{quote(player, 160)} cannot play. {problem}")


def read_entrants(
    players: Sequence[str], variant: str, time_limit_ms: int | None, scratch: Path
) -> tuple[list[Entrant], list[str]]:
    """Give the entrants, and a note on each student left out. Zips are unpacked into `scratch`."""
    told_ms = time_limit_ms or DEFAULT_TIME_LIMIT_MS
    limit = time_limit_ms and time_limit_ms / 1000 + GRACE_SECONDS
    found: list[Entrant] = []
    notes: list[str] = []
    for player in players:
        if player in (*LEVELS, RANDOM.name):
            found.append(our_level(player, read_limits(told_ms)) if player in LEVELS else RANDOM)
        elif player.startswith(("gomocup:", "codingame:", "http://", "https://")):
            found.append(_program(player, variant, Clock(told_ms, limit or OTHER_SECONDS)))
        else:
            found += _python_bots(player, variant, limit or PYTHON_SECONDS, scratch, notes)
    times = Counter[str]()
    for number, entrant in enumerate(found):
        times[name := printable(entrant.name)] += 1
        found[number] = entrant._replace(name=name + f" ({times[name]})" * (times[name] > 1))
    return found, notes


def _program(player: str, variant: str, clock: Clock) -> Entrant:
    kind, start = player.partition(":")[0], VARIANTS[variant].start
    games = {"gomocup": GOMOCUP_RULES, "codingame": CODINGAME_GAMES}.get(kind, VARIANTS)
    if variant not in games:
        raise CannotPlayError(player, f"Give --variant one of these: {', '.join(games)}.")
    if kind == "codingame":
        return Entrant(player, partial(codingame_seat, _words(player), start.grid, clock), False)
    if kind == "gomocup":
        sit = partial(gomocup_seat, _words(player), start.grid, [GOMOCUP_RULES[variant]], clock)
        with _on_trial(player, variant), sit(Random()):
            pass  # sitting down is enough, since that tells it the board's size
        return Entrant(player, sit)
    with _on_trial(player, variant), _server_seat(player, variant, clock, False, Random()) as seat:
        seat(GameRecord.replay(Board.new_game(start)))
    return Entrant(player, partial(_server_seat, player, variant, clock, True))


@contextmanager
def _on_trial(player: str, variant: str) -> Iterator[None]:
    """Refuse a player that is not there, or that declines. Any other failure costs it games."""
    try:
        yield
    except CannotAuditError as error:
        raise CannotPlayError(player, error.message) from None
    except BotError as error:
        if str(error).startswith(('answered "ERROR', "answered 4")):
            raise CannotPlayError(player, f"Asked to play {variant}, it {error}.") from None


def _words(player: str) -> list[str]:
    words = [""]
    with suppress(ValueError):
        words = words_of(player.partition(":")[2]) or words
    if absent := missing_scripts(words) if shutil.which(words[0]) else words[:1]:
        raise CannotPlayError(player, f"{quote(absent[0], 160)} cannot be run as it is. {PROGRAMS}")
    return words


@contextmanager
def _server_seat(
    url: str, variant: str, clock: Clock, was_found: bool, _rng: Random
) -> Iterator[Seat]:
    from tictactoe_tools.audit.url_bot import UrlBot  # late, so that gevent can patch ssl first

    def seat(game: GameRecord) -> int:
        if variant != "classic":  # which any server knows, with no field of ours
            bot.fields = {"variant": variant, "time_limit_ms": min(clock.told_ms, 3000)}
        if len(fields(game.board.position)) > len(fields(Position)):  # the order of play matters
            bot.fields["moves"] = game.moves
        return next(iter(bot(game.board)))

    bot = UrlBot(url, clock.seconds)
    bot.was_found = was_found  # from then on, a server that is gone only loses its games
    try:
        yield seat
    finally:
        bot.stop()


def _python_bots(
    path: str, variant: str, seconds: float, scratch: Path, notes: list[str]
) -> list[Entrant]:
    if not any(Path(file).exists() for file in (path, path.rpartition(":")[0] or path)):
        raise CannotPlayError(path, f"There is no such file. A player is {KINDS}")
    found = Collector(scratch).collect(path, is_one_student=False)
    with ThreadPoolExecutor(usable_cpus()) as pool:
        tried = list(pool.map(partial(_python_bot, variant=variant, seconds=seconds), found))
    students = Counter(submission.student for submission in found)
    entrants = []
    for submission, bot in zip(found, tried, strict=True):
        is_named = submission.student and students[submission.student] == 1
        name = submission.student if is_named else submission.name
        if isinstance(bot, Entrant):
            entrants.append(bot._replace(name=name))
        elif not any(isinstance(other, Entrant) for other in tried):
            raise CannotPlayError(name, bot)
        else:
            notes.append(printable(f"{name} is left out. {bot}"))
    return entrants


def _python_bot(submission: Submission, variant: str, seconds: float) -> Entrant | str:
    """Find out how to call a bot, or say why it cannot play."""
    if submission.problem:
        return submission.problem
    source = Source(list(submission.files))
    own = [f for f in source.functions if f.name == "choose_move" and len(f.node.args.args) == 1]
    wants_our_board = own and any("legal_moves" in f.names for f in source.functions)
    if variant == "classic" and not wants_our_board:
        with suppress(BotError), _confined(submission, OTHER_SECONDS, 0) as bot:
            if how := detect(bot, submission, (), OTHER_SECONDS)["convention"]:
                return Entrant("", partial(_audited_seat, submission, Convention(**how), seconds))
    if own and submission.function in (None, "choose_move"):
        files = tuple(dict.fromkeys((own[0].path, *submission.files)))
        return Entrant("", partial(_board_seat, replace(submission, files=files), variant, seconds))
    if source.problems:
        return f"Python cannot read it: {printable(source.problems[0])}."
    tried = " tictactoe audit shows what else was tried." if variant == "classic" else ""
    return f"It has no choose_move(board).{tried} {PROGRAMS}"


@contextmanager
def _confined(
    submission: Submission, seconds: float, seed: int, host: str = PythonBot.host
) -> Iterator[PythonBot]:
    with scratch_folder() as folder:
        bot = PythonBot(submission, max(seconds, OTHER_SECONDS), folder, seed)
        bot.host, bot.remedy = host, ""
        bot.settings |= {KEEP_OUTPUT: "1", "PYTHONUNBUFFERED": "1"}
        try:
            yield bot
        finally:
            bot.stop()


@contextmanager
def _audited_seat(
    submission: Submission, how: Convention, seconds: float, rng: Random
) -> Iterator[Seat]:
    def seat(game: GameRecord) -> int:
        # A bot that knows only one mark is shown every board as if that mark were its own.
        mark = game.board.mover if game.board.mover in how.marks else how.marks
        return next(iter(bot(Board(game.board.position, mark, OPPONENTS[mark]), seconds)))

    with _confined(submission, seconds, rng.getrandbits(32)) as bot:
        bot.convention = how
        yield with_last_words(seat, bot.last_words)


@contextmanager
def _board_seat(
    submission: Submission, variant: str, seconds: float, rng: Random
) -> Iterator[Seat]:
    @cache
    def load() -> None:
        bot.request("load", seconds + START_SECONDS, variant=variant, seed=rng.random())

    def seat(game: GameRecord) -> int:
        load()
        return int(bot.request("play", seconds, moves=game.moves)["cell"])

    with _confined(submission, seconds, 0, "tictactoe_tools.matches.board_host") as bot:
        yield with_last_words(seat, bot.last_words)
