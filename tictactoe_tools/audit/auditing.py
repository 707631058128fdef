"""One audit, from a bot or a student's files to a verdict."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, Literal

from api_server.engine.coach.lines import finishing_cells
from api_server.engine.core.board import Board, reachable_from
from api_server.engine.core.position import after_pass
from api_server.engine.errors import printable
from api_server.engine.games.in_a_row.rules import CLASSIC
from tictactoe_tools.audit.bots import Bot, BotError
from tictactoe_tools.audit.convention import OUR_DOING, Convention
from tictactoe_tools.audit.experiments import explain
from tictactoe_tools.audit.findings import Finding, Report, judge
from tictactoe_tools.audit.patterns import values
from tictactoe_tools.audit.process_bots import ProcessBot, PythonBot
from tictactoe_tools.audit.submissions import Submission
from tictactoe_tools.audit.walk import Plan, Walk
from tictactoe_tools.machine import scratch_folder

Verdict = Literal["pass", "fail", "too_slow", "not_run"]

STEADY_SECONDS, VARYING_SECONDS = 3, 12  # for the repeats of one bot in a class
PROBES_A_MARK = 12
DETECTION_TIMEOUTS = 10  # finding out how to call a bot may take as long as so many moves
HELPERS_SECONDS = 120
INTERRUPTED = "The audit was interrupted."
TOO_SLOW_TO_EXPLAIN = "It was too slow for the experiments that would show the cause."
NO_GAME = "No game fits these options together. Leave out --first or --opener."
GUESSED = "It made mistakes, but it needs more than a board, and we may have guessed wrongly."
# What running a bot's own program may show, and why its verdict then does not stand.
DOUBTS = {
    "also_moves": "its program also moves by other means, such as a fixed or random first move",
    "misread": "its program plays another square than it gives, such as the column for the row",
    "may_move": "we could not make its program call it, and that may also move by other means",
    "counts": "it reads a count that its program keeps, and we could not make the program call it",
    "unseen": "we could not make its program call it, so it may be used in another way",
}
SETTLE = "For a verdict on that function alone, audit {how.file}:{how.function}"
OTHER_LEVEL = "Another level may play better. To try one, make it the default in the file."
OTHER_MARK = "If it plays another mark, or the other side opens, add --mark or --opener."


@dataclass
class Result:
    path: str
    verdict: Verdict
    problems: list[str]  # why it was not run, or not to the end
    report: Report | None = None
    convention: Convention | None = None
    plan: Plan | None = None
    helper_faults: list[dict[str, Any]] = field(default_factory=list)
    needs_adapter: bool = False
    student: str = ""
    confinement: str = ""  # a sentence, if it ran confined


class Auditor:
    """Audits may run in several threads. `cancel` ends them all, with what they have found."""

    def __init__(self) -> None:
        self.calls = 0
        self._bots: set[Bot] = set()
        self.cancelled = threading.Event()

    def _count_call(self) -> None:
        self.calls += 1

    def cancel(self) -> None:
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

    def audit_bot(self, name: str, bot: Bot, plan: Plan) -> Result:
        with self._running(bot):
            result = self._walk(name, bot, plan)
            kinds = {finding.kind for finding in result.report.findings} if result.report else ()
            if "illegal_move" in kinds and not plan.one_based and _counts_from_one(bot):
                result = self._walk(name, bot, replace(plan, one_based=True))
        return result

    def audit_python(self, submission: Submission, plan: Plan, in_class: bool) -> Result:
        """In a class a bot is confined, has the same luck each time, and gets fewer repeats."""
        if submission.problem or self.cancelled.is_set():
            problem = submission.problem or INTERRUPTED
            return Result(submission.name, "not_run", [problem], student=submission.student)
        with scratch_folder() as folder:
            plan = replace(plan, seed=plan.seed or 0) if in_class else plan
            bot = PythonBot(submission, plan.timeout, folder if in_class else None, plan.seed)
            with self._running(bot):
                try:
                    result = self._detect_and_audit(submission, bot, plan, in_class)
                except BotError as error:
                    verdict: Verdict = "too_slow" if error.kind == "timeout" else "not_run"
                    problem = INTERRUPTED if self.cancelled.is_set() else f"The bot {error}."
                    result = Result(submission.name, verdict, [problem], convention=bot.convention)
        return replace(result, student=submission.student, confinement=bot.confinement)

    def _detect_and_audit(
        self, submission: Submission, bot: PythonBot, given: Plan, in_class: bool
    ) -> Result:
        wanted = [*given.convention, *["index1"] * given.one_based]
        found = detect(bot, submission, wanted, given.timeout)
        not_run = partial(Result, submission.name, "not_run")
        problems, tried, passed_over = (
            list(map(printable, found[kind])) for kind in ("problems", "tried", "passed_over")
        )
        if not found["convention"]:
            said = [*problems, *tried] or ["No function in it looks like a bot."]
            return not_run(said, needs_adapter=bool(tried) or not problems)

        bot.stop()  # the guesses may have left its caches in a mess
        bot.convention = how = Convention(**found["convention"])
        seconds = given.timeout + HELPERS_SECONDS
        helper_faults = bot.request("check_helpers", seconds)["faults"] if how.is_cs50 else []
        plan = replace(given, mark=given.mark or how.marks, one_based=False)
        if how.roles and not (given.mark or given.opener or given.first):
            plan = replace(plan, roles=how.roles)
        elif not how.is_told_its_mark and not given.opener and not given.first:
            plan = replace(plan, opener="X")
        if in_class:
            steady = VARYING_SECONDS if found["uses_chance"] else STEADY_SECONDS
            plan = replace(plan, patience=plan.timeout * 0.9, seconds=(steady, VARYING_SECONDS))
        result = self._walk(submission.name, bot, plan)
        result.convention = replace(how, marks=given.mark or how.marks)
        result.problems += passed_over
        if helper_faults:
            return replace(result, verdict="fail", helper_faults=helper_faults)
        doubted_verdicts = ["fail"] if how.doubt == "unseen" else ["fail", "pass"]
        if how.doubt and result.verdict in doubted_verdicts:
            alone = "showed no fault" if result.verdict == "pass" else "seemed to have faults"
            doubt = f"Alone, {how.function} {alone}, but {DOUBTS[how.doubt]}."
            return not_run([doubt, SETTLE.format(how=how)], convention=how)
        if result.report and result.verdict == "fail":
            if doubts := _doubts(result.report.findings, how, problems, passed_over):
                return not_run(doubts, convention=how, needs_adapter=True)
            is_mark_guessed = not (how.is_told_its_mark or how.is_cs50 or given.mark or how.roles)
            result.problems += [OTHER_LEVEL] * bool(how.settings)
            result.problems += [OTHER_MARK] * is_mark_guessed
        return result

    def _walk(self, name: str, bot: Bot, plan: Plan) -> Result:
        if not plan.starts():
            return Result(name, "not_run", [NO_GAME])
        walk = Walk(bot, plan)
        walk.run(self._count_call, self.cancelled)
        report = judge(walk)
        kinds = {fault.kind for fault in report.faults}
        verdict: Verdict = "fail" if kinds - {"timeout"} else "too_slow" if kinds else "pass"
        result = Result(name, verdict, [], report, plan=plan)
        if self.cancelled.is_set() and not walk.complete:
            verdict = "fail" if verdict == "fail" else "not_run"
            return replace(result, verdict=verdict, problems=[INTERRUPTED])
        try:
            is_in_doubt = isinstance(bot, PythonBot) and bot.convention and bot.convention.doubt
            if isinstance(bot, ProcessBot) and not is_in_doubt and (cause := explain(bot, walk)):
                report.patterns = [cause]  # the rest would only point elsewhere
        except TimeoutError:
            result.problems.append(TOO_SLOW_TO_EXPLAIN)
        return result


def detect(bot: PythonBot, submission: Submission, wanted: Sequence[str], timeout: float) -> Any:
    """Have the bot's own process find out how it must be called."""
    seconds = max(HELPERS_SECONDS, DETECTION_TIMEOUTS * timeout)
    where = {"name": submission.function, "among": submission.among}
    return bot.request("detect", seconds, **where, wanted=wanted, probes=_probes())


def _doubts(
    findings: list[Finding], how: Convention, loading_problems: list[str], passed_over: list[str]
) -> list[str]:
    """Why a failure may be ours and not the bot's. A wrong FAIL is worse than no verdict."""
    if how.has_guessed_state:
        return [GUESSED]
    moved = {(board, mark) for board, mark, cell in how.examples if board[cell] == "."}
    illegal = (f for f in findings if f.kind == "illegal_move")
    if any(f.times == f.asked and (f.board, f.mark) in moved for f in illegal):
        return ["It gave no legal move where its program made one, so it may be only a part."]
    details = " ".join(finding.detail for finding in findings)
    if ours := [f.detail for f in findings if OUR_DOING in f.detail]:
        return [f"It {ours[0]}."]
    if passed_over and "returned None" in details:
        return ["It sometimes gave no move, so it may be only a part of the bot.", *passed_over]
    if loading_problems and ("NameError" in details or "did not end" in " ".join(loading_problems)):
        return ["It made mistakes, but part of it could not be loaded.", *loading_problems]
    return []


def _counts_from_one(bot: Bot) -> bool:
    """With two cells left, a bot that counts from 0 could hardly be legal if read from 1."""
    boards = [b for b in reachable_from(Board.new_game(CLASSIC)) if len(b.legal_moves) == 2]
    with suppress(BotError):
        return all(
            all(answer - 1 in board.legal_moves for answer in bot(board)) for board in boards[::40]
        )
    return False


@cache
def _probes() -> list[tuple[str, str, dict[str, int]]]:
    """Nearly full boards on which each side, given the move, has one right move: a win at once."""
    found: dict[str, list[tuple[str, str, dict[str, int]]]] = {"X": [], "O": []}
    for board in reachable_from(Board.new_game(CLASSIC)):
        if len(board.legal_moves) in (3, 4) and finishing_cells(after_pass(board.position)):
            sides = {board.mover: board.position, board.opponent: after_pass(board.position)}
            wins = {m: [v for v in values(sides[m]).values() if v.outcome == "win"] for m in sides}
            cells = {mark: w[0].cell for mark, w in wins.items() if [v.plies for v in w] == [1]}
            if len(set(cells.values())) == 2:
                found[board.mover].append((board.text, board.mover, cells))
    spread = (probes[:: len(probes) // PROBES_A_MARK] for probes in found.values())
    return [probe for probes in spread for probe in probes[:PROBES_A_MARK]]
