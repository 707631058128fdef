"""One audit, from a bot or a student's files to a verdict."""

import math
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from api_server.engine.errors import printable
from api_server.engine.games.board import Board, reachable_from
from api_server.engine.games.position import Position
from api_server.engine.levels.traps import CLASSIC_ENGINE
from tictactoe_tools.audit.bots import Bot, BotError
from tictactoe_tools.audit.convention import Convention
from tictactoe_tools.audit.experiments import explain_by_memory
from tictactoe_tools.audit.findings import Report, judge
from tictactoe_tools.audit.process_bots import ProcessBot, PythonBot
from tictactoe_tools.audit.submissions import Submission
from tictactoe_tools.audit.walk import Plan, Walk

Verdict = Literal["pass", "fail", "too_slow", "not_run"]
Progress = Callable[[int], None]  # told the number of calls so far

REPEATS = 24  # a fault that shows one time in four then escapes one audit in a thousand
# How long all of one bot's repeats may take, unless --repeats is given.
NAMED_BOT_SECONDS, VARYING_SECONDS, STEADY_SECONDS = 120, 12, 3
PROBES_A_MARK = 12
DETECTION_SECONDS = 60  # on top of the timeout
MOST_DATA_BYTES = 20 * 1024**2
INTERRUPTED = "The audit was interrupted."
TOO_SLOW_TO_EXPLAIN = "It was too slow for the experiments that would show a faulty cache."


@dataclass(frozen=True)
class Options:
    timeout: float
    mark: str | None = None
    first: str | None = None
    opener: str | None = None
    one_based: bool = False
    repeats: int | None = None
    all_positions: bool = False
    seed: int | None = None
    convention: tuple[str, ...] = ()

    def plan(self) -> Plan:
        return Plan(
            marks=(self.mark,) if self.mark else ("X", "O"),
            openers=(self.first,) if self.first else ("bot", "opponent"),
            opening_mark=self.opener,
            repeats=self.repeats or REPEATS,
            all_positions=self.all_positions,
            first_cell=int(self.one_based),
            patience=max(2 * self.timeout, 5),
            varying_seconds=math.inf if self.repeats else NAMED_BOT_SECONDS,
            steady_seconds=math.inf if self.repeats else NAMED_BOT_SECONDS,
        )


@dataclass
class Result:
    path: str
    verdict: Verdict
    report: Report | None = None
    convention: Convention | None = None
    plan: Plan | None = None
    helper_faults: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why it was not run, or not to the end
    needs_adapter: bool = False


class Auditor:
    """Audits may run in several threads. `cancel` ends them all, with what they have found."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._bots: set[Bot] = set()
        self.cancelled = threading.Event()

    def cancel(self) -> None:
        self.cancelled.set()
        for bot in list(self._bots):
            bot.stop()

    @contextmanager
    def _running(self, bot: Bot) -> Iterator[None]:
        self._bots.add(bot)
        try:
            yield
        finally:
            self._bots.discard(bot)
            bot.stop()

    def audit_bot(self, name: str, bot: Bot, plan: Plan, progress: Progress) -> Result:
        with self._running(bot):
            result = self._walk(name, bot, plan, progress)
            kinds = {finding.kind for finding in result.report.findings} if result.report else ()
            if "illegal_move" in kinds and not plan.first_cell and _counts_from_one(bot):
                result = self._walk(name, bot, replace(plan, first_cell=1), progress)
        return result

    def audit_python(self, submission: Submission, progress: Progress, *, in_class: bool) -> Result:
        """In a class a bot runs under limits, in a scratch folder, and gets fewer repeats."""
        if submission.problem or self.cancelled.is_set():
            return Result(submission.name, "not_run", problems=[submission.problem or INTERRUPTED])
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = _with_data_files(Path(folder), submission.root) if in_class else None
            bot = PythonBot(submission.root, self._options.timeout, scratch)
            with self._running(bot):
                try:
                    return self._detect_and_audit(submission, bot, progress, in_class)
                except BotError as error:
                    verdict: Verdict = "too_slow" if error.kind == "timeout" else "not_run"
                    problem = INTERRUPTED if self.cancelled.is_set() else f"The bot {error}."
                    return Result(
                        submission.name, verdict, convention=bot.convention, problems=[problem]
                    )

    def _detect_and_audit(
        self, submission: Submission, bot: PythonBot, progress: Progress, in_class: bool
    ) -> Result:
        options = self._options
        found = bot.request(
            "detect",
            seconds=options.timeout + min(DETECTION_SECONDS, 10 * options.timeout),
            files=list(map(str, submission.files)),
            name=submission.function,
            is_one_file=submission.is_one_file,
            wanted=[*options.convention, *["index1"] * options.one_based],
            probes=_probes(),
        )
        not_run = partial(Result, submission.name, "not_run", needs_adapter=True)
        problems = [printable(problem) for problem in found["problems"]]
        untried = [
            f"Some ways of calling {printable(name)} took too long to try."
            for name in found["cut_short"]
        ]
        if not found["convention"]:
            tried = [f"Tried: {printable(attempt)}" for attempt in found["tried"]]
            problems = [*problems, *tried] or ["No function in it looks like a bot."]
            does_not_load = bool(found["problems"]) and not tried  # no adapter would help
            return not_run(problems=problems + untried, needs_adapter=not does_not_load)
        if in_class and (names := printable(" and ".join(found["unknown_state"]))):
            problem = f"Its moves depend on {names}, which its game loop changes and we cannot set."
            return not_run(problems=[problem])

        bot.stop()  # the guesses may have left its caches in a mess
        bot.convention = how = Convention(**found["convention"])
        helper_faults = (
            bot.request("check_helpers", seconds=options.timeout + DETECTION_SECONDS)["faults"]
            if how.is_cs50
            else []
        )
        plan = replace(options.plan(), marks=tuple(options.mark or how.marks), first_cell=0)
        if not how.is_told_its_mark and not options.opener and not options.first:
            plan = replace(plan, opening_mark="X")
        if in_class:
            plan = replace(plan, patience=options.timeout * 0.9)
        if in_class and not options.repeats:
            steady = VARYING_SECONDS if found["uses_chance"] else STEADY_SECONDS
            plan = replace(plan, varying_seconds=VARYING_SECONDS, steady_seconds=steady)
        result = self._walk(submission.name, bot, plan, progress)
        result.convention = replace(how, marks="".join(plan.marks))
        result.problems += [
            f"Not audited: {printable(name)}, which calls this function but gave no legal move."
            for name in found["passed_over"]
        ]
        if result.verdict == "fail":
            result.problems += untried
        result.helper_faults = [
            {k: printable(v) if isinstance(v, str) else v for k, v in f.items()}
            for f in helper_faults
        ]
        if helper_faults:
            result.verdict = "fail"
        elif result.verdict == "fail" and (doubts := _doubts(result, problems)):
            return not_run(convention=how, problems=doubts + untried)
        return result

    def _walk(self, name: str, bot: Bot, plan: Plan, progress: Progress) -> Result:
        if not plan.starts():
            problem = "No game fits these options together. Leave out --first or --opener."
            return Result(name, "not_run", problems=[problem])
        walk = Walk(bot, plan, self._options.seed)
        walk.run(progress, self.cancelled)
        report = judge(walk)
        kinds = {fault.kind for fault in report.faults}
        verdict: Verdict = "fail" if kinds - {"timeout"} else "too_slow" if kinds else "pass"
        if self.cancelled.is_set() and not walk.complete:
            verdict = "fail" if verdict == "fail" else "not_run"
            return Result(name, verdict, report, plan=plan, problems=[INTERRUPTED])
        try:
            if isinstance(bot, ProcessBot) and (cause := explain_by_memory(bot, walk)):
                report.patterns = [cause]  # the rest would only point elsewhere
        except TimeoutError:
            return Result(name, verdict, report, plan=plan, problems=[TOO_SLOW_TO_EXPLAIN])
        return Result(name, verdict, report, plan=plan)


def _doubts(result: Result, loading_problems: list[str]) -> list[str]:
    """Why a failure may be ours and not the bot's. A wrong FAIL is worse than no verdict."""
    assert result.report
    assert result.convention
    if result.convention.has_guessed_state:
        return [
            "It made mistakes, but it needs more than a board, and we may have guessed wrongly."
        ]
    details = " ".join(finding.detail for finding in result.report.findings)
    lacks_something = any(
        name in details for name in ("NameError", "ModuleNotFound", "FileNotFound")
    )
    if loading_problems and (lacks_something or "did not end" in " ".join(loading_problems)):
        return ["It made mistakes, but part of it could not be loaded.", *loading_problems]
    return []


def _counts_from_one(bot: Bot) -> bool:
    """With two cells left, a bot that counts from 0 could hardly be legal if read from 1."""
    boards = [b for b in reachable_from(Board.new_game()) if len(b.legal_moves) == 2]
    with suppress(BotError):
        return all(
            all(answer - 1 in board.legal_moves for answer in bot(board)) for board in boards[::40]
        )
    return False


@cache
def _probes() -> list[tuple[str, str, dict[str, int]]]:
    """Nearly full boards on which each side, given the move, has one right move: a win at once."""

    def win_at_once(position: Position) -> int | None:
        return next((cell for cell in position.moves() if position.play(cell).ending()), None)

    def has_one_win(position: Position) -> bool:
        result = CLASSIC_ENGINE.search(position)
        return sum(result.value_of(cell).outcome == "win" for cell in result.ranking) == 1

    found: dict[str, list[tuple[str, str, dict[str, int]]]] = {"X": [], "O": []}
    for board in reachable_from(Board.new_game()):
        if len(board.legal_moves) in (3, 4):
            position = board.position
            sides = position, replace(position, mine=position.theirs, theirs=position.mine)
            own, other = map(win_at_once, sides)
            if own is None or other is None or own == other:
                continue
            if all(map(has_one_win, sides)):
                found[board.mover].append(
                    (board.text, board.mover, {board.mover: own, board.opponent: other})
                )
    return [
        probe
        for probes in found.values()
        for probe in probes[:: len(probes) // PROBES_A_MARK][:PROBES_A_MARK]
    ]


def _with_data_files(scratch: Path, root: Path) -> Path:
    """A bot may read a saved table from its own folder, so it gets a copy of such files."""
    room = MOST_DATA_BYTES
    with suppress(OSError):
        for path in sorted(root.iterdir()):
            is_data = path.suffix not in (".py", ".zip") and not path.name.startswith(".")
            if is_data and path.is_file() and (size := path.stat().st_size) <= room:
                room -= size
                shutil.copyfile(path, scratch / path.name)
    return scratch
