"""Finds the bot in a submission, and how to call it.

A way of calling counts only if the answers are legal, so a weak bot is read as well as a
strong one. Legal answers cannot show whose side a bot takes, or whether it knew the marks
that it was shown. For that, each probe has one move that wins at once for X and another
for O.
"""

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from api_server.engine.core.board import OPPONENTS
from tictactoe_tools.audit.convention import CELLS, CS50, LAYOUTS, REPLY_WORDS, Convention
from tictactoe_tools.audit.inside import cs50
from tictactoe_tools.audit.inside.calling import Caller, Readings, readings_of
from tictactoe_tools.audit.inside.guessing import Guess, Guesser
from tictactoe_tools.audit.inside.loading import (
    Interrupt,
    Loader,
    OutOfTime,
    describe_error,
    time_limit,
)
from tictactoe_tools.audit.inside.source import Function, Source, put_in_cells
from tictactoe_tools.audit.inside.watching import replayed, watch

MOSTLY = 0.8  # a bot with a fault may slip on a few probes
PROBE_SECONDS = 0.25  # a probe has at most four empty cells
GIVE_UP_AFTER_MISSES = 3
FUNCTION_SECONDS = 8
MOST_FUNCTIONS = 6
MOST_SLOW_GUESSES = 8
QUICK_EMPTY_CELLS = 7  # any search of so few is soon over
SEEDS = 8  # so that a bot that chooses at random does not match by luck
WHOSE_TURN = re.compile(r"\bplayer\b|whose|(current|next|get)_?(player|turn)")
# For each mark that a bot plays legally: how often it took X's win, and how often O's.
Shares = dict[str, dict[str, float]]


class Probe(NamedTuple):
    board: str
    mover: str
    wins: dict[str, int]  # each mark's winning cell


class Trial(NamedTuple):
    convention: Convention
    understanding: float  # the share of probes on which it took its own side's win
    is_plain: bool
    is_sure: bool  # it did so for every mark that it plays


@dataclass
class Detector:
    source: Source
    loader: Loader
    probes: list[Probe]
    wanted: Sequence[str]  # the words of --convention
    is_named: bool  # the user said which function it is
    tried: dict[str, str] = field(default_factory=dict)  # a function, and what came of it
    _slow: list[tuple[Function, Guess]] = field(default_factory=list)
    _problem: str = ""

    def detect(self, functions: list[Function], patience: float) -> Convention | None:
        """Raises OutOfTime if the bot seems to be there but gives no answer in `patience`."""
        for function in functions:
            if function.name == "minimax" and set(self.wanted) <= {CS50}:
                module = self.loader.load(function.path)
                file = self.loader.name_of(function.path)
                if found := cs50.convention_of(module, function, file, bool(self.wanted)):
                    return found
        played = [f for f in functions if self.source.is_played(f) and not self.wanted]
        doubted: Convention | None = None
        for function in played[:MOST_FUNCTIONS]:
            if doubted and doubted.function not in {f.name for f in self.source.parts_of(function)}:
                continue  # only its caller could also hold the other way to move
            found = self._watched(function, patience)
            if found and (self.is_named or not found.doubt):
                return replace(found, doubt="")
            doubted = doubted or found
        if self.is_named or self.wanted:  # the user wants a verdict on the function alone
            return self._guessed(functions, patience)
        if doubted or not (found := self._guessed(functions, 0 if played else patience)):
            return doubted
        bot = next(function for function in functions if function.name == found.function)
        if any(n not in found.before for n in self.source.counters_read_by(bot)):
            return replace(found, doubt="counts")
        if bot in played:
            return replace(found, doubt="may_move" if self.source.moves_without(bot) else "unseen")
        return found

    def _watched(self, function: Function, patience: float) -> Convention | None:
        """The program shows all but where the move is: in what is returned, or in a global."""
        if not (seen := watch(self.source, self.loader, function)):
            return None
        for ending in ("", *(f" or {name}" for name in sorted(function.globals_set))):
            how = replace(seen, call=seen.call + ending)
            caller = Caller(replayed(self.source, self.loader, function, how.start), how)
            answers = [pair for mark in how.marks for pair in self._answers(caller, mark, patience)]
            for (part, reply), legal in Counter(w for _, ws in answers for w in ws).most_common(1):
                if legal >= MOSTLY * len(how.marks) * len(self.probes) / 2:
                    is_misread = _program_reads_otherwise(caller, how, (part, reply), patience)
                    doubt = "misread" if is_misread else how.doubt
                    return replace(how, part=part, reply=reply, doubt=doubt)
            if function in self.source.reached_from(function):
                continue  # a search's score could match the cells that were played, by luck
            # A bot that is often illegal is still read rightly if its program read it so.
            with suppress(Exception):
                agreed = [
                    {way for way, c in readings_of(caller.call(board, mark)).items() if c == cell}
                    for board, mark, cell in how.examples
                ]
                ((part, reply),) = set.intersection(*agreed)
                return replace(how, part=part, reply=reply)
        return None

    def _guessed(self, functions: list[Function], patience: float) -> Convention | None:
        for rank, function in enumerate(functions[:MOST_FUNCTIONS]):
            best = self._best_trial(function)
            # A bot that ignores wins may be weak, or misread. Only if it is the likeliest
            # function, called in the plainest way, can we tell that it is weak.
            is_trusted = best and (self.wanted or (best.is_plain and rank == 0))
            if best and (is_trusted or best.understanding >= MOSTLY):
                return best.convention
            if best:
                self.tried[function.name] = (
                    "moved legally, but may not have understood the board. If it takes "
                    f"{LAYOUTS[best.convention.layout]}, add --convention {best.convention.layout}"
                )
        # The first guess that ran out of time may only be slow to start.
        if patience and self._slow and (trial := self._try(*self._slow[0], patience)):
            return trial.convention
        return None

    def detect_named(self, function: Function, patience: float) -> Convention | None:
        """For --python, whose own convention holds unless another clearly fits better."""
        reply = "index1" if "index1" in self.wanted else "index0"
        file = self.loader.name_of(function.path)
        usual = Convention(file, function.name, f"{function.name}(the_board, <mark>)", reply=reply)
        caller = Caller(self.loader.load(function.path), usual)
        answers = [pair for mark in "XO" for pair in self._answers(caller, mark, patience)]
        cells = [(probe, ways[("", reply)]) for probe, ways in answers if ("", reply) in ways]
        if sum(cell == probe.wins[probe.mover] for probe, cell in cells) >= len(self.probes) / 2:
            return usual
        return self.detect([function], patience) or (usual if cells else None)

    def _best_trial(self, function: Function) -> Trial | None:
        best: Trial | None = None
        give_up, slow_before = time.process_time() + FUNCTION_SECONDS, len(self._slow)
        self._problem = ""
        for guess in self._guesses(function):
            if time.process_time() > give_up or len(self._slow) > slow_before + MOST_SLOW_GUESSES:
                break
            # A list's bot also runs on a dict, wrongly, and a broken one may look better there.
            if best and guess.convention.layout != best.convention.layout:
                continue
            try:
                trial = self._try(function, guess, PROBE_SECONDS)
            except OutOfTime:
                self._slow.append((function, guess))
                continue
            if trial and (not best or _merit(trial) > _merit(best)):
                best = trial
            if best and best.is_sure:
                return best
        problem = self._problem and f"; called one way, it {self._problem}"
        self.tried[function.name] = f"gave no legal move{problem}"
        return best

    def _guesses(self, function: Function) -> Iterator[Guess]:
        try:
            for guess in Guesser(self.source, self.loader, function).guesses():
                how = guess.convention
                layouts = set(self.wanted) & set(LAYOUTS) or {how.layout}
                cells = [CELLS[word] for word in self.wanted if word in CELLS] or [(how.x, how.o)]
                if how.layout in layouts and (how.x, how.o) in cells:
                    yield guess
        except (KeyError, TypeError, ValueError, AttributeError):
            self._problem = "could not be loaded"

    def _try(self, function: Function, guess: Guess, seconds: float) -> Trial | None:
        caller = Caller(self.loader.load(function.path), guess.convention)
        answers = {mark: self._answers(caller, mark, seconds) for mark in "XO"}
        legal = Counter(way for found in answers.values() for _, ways in found for way in ways)
        if not legal:
            return None
        ((way, _),) = legal.most_common(1)
        win_shares = {}
        for mark, found in answers.items():
            asked = sum(probe.mover == mark for probe in self.probes)
            if sum(way in ways for _, ways in found) >= MOSTLY * asked:
                win_shares[mark] = {
                    side: sum(ways.get(way) == probe.wins[side] for probe, ways in found) / asked
                    for side in "XO"
                }
        if not win_shares:
            return None
        convention = guess.convention
        if guess.may_ignore_its_mark and sum(win_shares[m][m] > 0.5 for m in win_shares) < 2:
            convention = replace(convention, is_told_its_mark=False)
        marks = self._marks_played(function, convention, win_shares)
        shares = [win_shares[mark][mark] for mark in marks]
        convention = replace(convention, part=way[0], reply=way[1], marks=marks)
        if marks == "X" and "'" not in convention.x and not convention.is_told_its_mark:
            # Which number is X was only our guess. As O it replies, which asks more of it.
            convention = replace(convention, x=convention.o, o=convention.x, marks="O")
        if len(marks) == 1:
            convention = replace(convention, is_told_its_mark=False)
        # One that fills the board with its own marks has understood it, whatever else it does.
        is_plain = guess.is_plain or caller.litters
        return Trial(convention, max(shares), is_plain, min(shares) == 1)

    def _answers(self, caller: Caller, mark: str, seconds: float) -> list[tuple[Probe, Readings]]:
        """For each probe, the ways to read the answer that make it legal."""
        forms = set(self.wanted) & set(REPLY_WORDS) or set(REPLY_WORDS)
        found, misses = [], 0
        for probe in (probe for probe in self.probes if probe.mover == mark):
            try:
                with time_limit(seconds):
                    ways = readings_of(caller.call(probe.board, mark))
            except OutOfTime:
                raise
            except BaseException as error:
                self._problem, ways = self._problem or describe_error(error), {}
            ways = {way: c for way, c in ways.items() if probe.board[c] == "." and way[1] in forms}
            found.append((probe, ways))
            if (misses := misses + (not ways)) == GIVE_UP_AFTER_MISSES:
                break
        return found

    def _marks_played(self, function: Function, how: Convention, win_shares: Shares) -> str:
        put = put_in_cells(function.nodes)
        tried = [mark for mark, symbol in (("X", how.x), ("O", how.o)) if symbol in put]
        understood = [mark for mark in win_shares if win_shares[mark][mark] > 0.5]
        is_one_sided = not understood or (len(understood) == 2 and len(tried) == 1)
        if is_one_sided and not how.is_told_its_mark and len(win_shares) == 2:
            return "X" if tried == ["X"] else "O"  # nothing shows that it plays both
        if len(understood) != 1 or len(win_shares) == 1:
            return "".join(win_shares)
        (mark,) = understood
        if how.is_told_its_mark:
            return "XO"  # it accepts the other mark, so it must play it
        reached = " ".join(f.node.name.lower() for f in self.source.reached_from(function))
        always_takes_its_side = win_shares[OPPONENTS[mark]][mark] > 0.5
        return "XO" if WHOSE_TURN.search(reached) and not always_takes_its_side else mark


def _program_reads_otherwise(
    caller: Caller, how: Convention, way: tuple[str, str], seconds: float
) -> bool:
    """Tell whether the program played another reading of an answer, such as column for row."""
    for board, mark, cell in how.examples:
        if board.count(".") <= QUICK_EMPTY_CELLS:
            answers = (readings_of(caller.call(board, mark, seed)) for seed in range(SEEDS))
            with suppress(Exception, Interrupt), time_limit(seconds):
                if all(ways.get(way) != cell and cell in ways.values() for ways in answers):
                    return True
    return False


def _merit(trial: Trial) -> tuple[float, ...]:
    if trial.understanding < MOSTLY:
        return (0,)  # such a share is luck, so the earlier and likelier guess stays
    return 1, len(trial.convention.marks), trial.is_sure, trial.understanding
