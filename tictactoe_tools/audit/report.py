"""One bot's report, on one screen."""

from collections.abc import Callable, Iterable
from itertools import groupby

import click

from api_server.engine.coach.explainer import HARMFUL
from api_server.engine.core.board import Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import printable
from api_server.engine.games.in_a_row.rules import CLASSIC
from tictactoe_tools.audit.auditing import INTERRUPTED, Result, Verdict
from tictactoe_tools.audit.findings import Finding, Kind, LosingGame
from tictactoe_tools.drawing import EFFECTS, CellNames, count

BADGES: dict[Verdict, tuple[str, str]] = {
    "pass": ("PASS", "green"),
    "fail": ("FAIL", "red"),
    "too_slow": ("TOO SLOW", "yellow"),
    "not_run": ("NOT RUN", "yellow"),
}
ADAPTER = """\
To audit it, fill this in, save it beside the bot as adapter.py, and run:
tictactoe audit adapter.py:choose_move

    from THE_BOTS_FILE import *   # its name without .py

    def choose_move(cells, mark):
        # cells holds nine of "X", "O" and " ", row by row. mark is "X" or "O".
        board = ...               # make the bot's own kind of board from cells
        move = ...                # call the bot
        return ...                # the cell that it chose, from 0 to 8"""
HEADINGS: dict[Kind, str] = {
    "can_be_beaten": "Can be beaten",
    "throws_away_win": "Throws away a forced win",
    "illegal_move": "Illegal move",
    "crash": "Crash",
    "timeout": "Timeout",
    "slow_win": "Remark: wins more slowly than it could",
}
EXAMPLES_IN_ALL = 4


def describe(result: Result, own_level: str | None = None, *, draws_game: bool = True) -> str:
    """`own_level` names our engine's level, for which every possible choice was walked."""
    lines = [_verdict(result, own_level), *_how_it_was_called(result), *result.problems]
    lines += [result.confinement] * bool(result.confinement)
    if result.needs_adapter:
        lines += ["", ADAPTER]
    for fault in result.helper_faults:
        heading = click.style(f"{fault['function']}() is wrong", bold=True)
        lines += ["", f"{heading} in {count(fault['positions'], 'position')}:"]
        lines += [f"  {printable(fault[part])}" for part in ("call", "problem")]
    if not (report := result.report):
        return "\n".join(lines)

    names = _cell_names(result)
    if not report.complete and INTERRUPTED not in result.problems:
        lines.append("The audit stopped early, because failed calls took too long.")
    if report.shortest_loss:
        lines += ["", *_losing_game(report.shortest_loss, names)[0 if draws_game else -1 :]]
    if found := {kind: list(same) for kind, same in groupby(report.findings, lambda f: f.kind)}:
        lines.append("")
        for kind, findings in found.items():
            lines += _section(kind, findings, names, max(1, EXAMPLES_IN_ALL // len(found)))
        lines.append(f"Cells count {names.span}, row by row. --json lists every position.")
    if result.helper_faults and report.faults:
        lines += ["", "Mend the functions above first: minimax() relies on them."]
    elif report.patterns and report.faults:
        lines += ["", *report.patterns]
    if call := failing_call(result):
        lines += ["", "The simplest position that shows it, to paste in place of your game loop:"]
        lines += [f"  {line}" for line in call.splitlines()]
    return "\n".join(lines)


def summary(result: Result) -> str:
    """The one thing to know, in a line."""
    if result.helper_faults:
        return "Wrong: " + ", ".join(f"{fault['function']}()" for fault in result.helper_faults)
    if not result.report or not result.report.faults:
        mark = result.plan.mark if result.plan else None
        passed = f"No fault as {mark}, its only mark" if mark in ("X", "O") else "No fault"
        return next(iter(result.problems), passed) + _fewer_repeats(result)
    worst, pattern = result.report.faults[0], next(iter(result.report.patterns), "")
    if worst.move is None:
        return f"{HEADINGS[worst.kind]}: {worst.detail}"
    return f"{HEADINGS[worst.kind]}. {pattern}".strip()


def _fewer_repeats(result: Result) -> str:
    slow = result.report.fewer_repeats if result.report and result.report.complete else 0
    return f" ({count(slow, 'slow position')} asked less often)" if slow else ""


def failing_call(result: Result) -> str | None:
    """Of the worst kind of fault, the one with the fewest empty cells, in the bot's own terms."""
    how, report = result.convention, result.report
    if not how or not report or not report.faults or report.faults[0].kind == "timeout":
        return None
    worst = [finding for finding in report.findings if finding.kind == report.findings[0].kind]
    finding = min(worst, key=lambda f: (f.board.count("."), -f.times / f.asked))
    got = finding.detail if finding.move is None else f"gave {how.answer(finding.move)}"
    if finding.move is not None and finding.times < finding.asked:
        got += f" in {finding.times} of {finding.asked} calls"
    right = " or ".join(map(how.answer, finding.right_moves))
    return f"{how.snippet(finding.board, finding.mark)}\n# {got}; right is {right}"


def as_json(result: Result) -> dict[str, object]:
    """For `json.dumps(default=vars)`: `asdict` takes seconds to copy thousands of findings."""
    return {
        "path": result.path,
        "student": result.student,
        "verdict": result.verdict,
        "convention": result.convention and result.convention.describe(),
        **(vars(result.report) if result.report else {"findings": []}),
        "sound": result.verdict == "pass",
        "confinement": result.confinement or None,
        "helper_faults": result.helper_faults,
        "failing_call": failing_call(result),
        "problems": result.problems,
        "adapter": ADAPTER if result.needs_adapter else None,
    }


def badge(verdict: Verdict, word: str = "") -> str:
    usual, colour = BADGES[verdict]
    return click.style(f"{word or usual}:", fg=colour, bold=True)


def _cell_names(result: Result) -> CellNames:
    how, plan = result.convention, result.plan
    return CellNames(Grid(), int(how.reply == "index1" if how else bool(plan and plan.one_based)))


def _how_it_was_called(result: Result) -> list[str]:
    if result.convention:
        opens = f"; {result.plan.opener} opens" if result.plan and result.plan.opener else ""
        roles = result.plan.roles.split() if result.plan else []
        if uses := [f"{r[0]} {'opening' if r[0] == r[1] else 'replying'}" for r in roles]:
            opens = f"; asked as its program asks it: {', '.join(uses)}"
        return [printable(f"Used {result.convention.describe()}{opens}.")]
    return ["Its cells were read as counting from 1."] if _cell_names(result).start else []


def _verdict(result: Result, own_level: str | None) -> str:
    report, word = result.report, badge(result.verdict)
    if result.verdict == "not_run":
        return f"{word} the audit could not tell how this bot plays, so a person must look."
    if result.verdict == "too_slow" or not report:
        return f"{word} no fault was seen, but an answer took too long. --timeout allows more."
    positions, fewer = count(report.positions, "position"), _fewer_repeats(result)
    if own_level:
        covered = f"{positions} with every move it may choose, {count(report.games, 'game')}"
        if not report.faults:
            return f"{badge('pass', 'PROVEN')} {own_level} cannot lose: {covered}."
    elif result.verdict == "pass":
        times = f"{'up to ' * bool(fewer)}{count(report.repeats, 'time')}"
        return f"{word} no fault in {positions}, each asked {times}{fewer}."
    else:
        covered = f"{positions} asked, {count(report.calls, 'call')}"
    return f"{word} {own_level or 'the bot'} has faults ({covered}){fewer}."


def game_steps(game: LosingGame, name: Callable[[int], str] = str) -> Iterable[tuple[str, str]]:
    """A caption and the board after each move."""
    boards = GameRecord.replay(Board.new_game(CLASSIC, first=game.first), game.moves).boards
    for ply, cell in enumerate(game.moves):
        mark = "??" if ply == game.bad_move else ""
        yield f"{boards[ply].mover}:{name(cell)}{mark}", boards[ply + 1].text


def _losing_game(game: LosingGame, names: CellNames) -> list[str]:
    columns = [
        [caption, *(" ".join(text[start : start + 3]) for start in (0, 3, 6))]
        for caption, text in game_steps(game, names.name)
    ]
    why = EFFECTS[game.reason] if game.reason in HARMFUL else "loses against best play"
    return [
        f"The shortest game that beats it (the bot is {game.bot_mark}):",
        *("  " + "   ".join(f"{t:5}" for t in row).rstrip() for row in zip(*columns, strict=True)),
        f"Its move to {names.name(game.moves[game.bad_move])} (??) {why}. "
        f"Right was {names.either(game.right_moves)}.",
    ]


def _section(kind: Kind, findings: list[Finding], names: CellNames, examples: int) -> list[str]:
    groups: dict[str, Finding] = {}
    for finding in findings:
        groups.setdefault(finding.symmetry_group, finding)
    heading = HEADINGS[kind]
    if all(finding.game is None for finding in findings):
        heading += ", but only from boards it was not seen to reach"
    positions = count(len({(finding.board, finding.mark) for finding in findings}), "position")
    return [
        f"{click.style(heading, bold=True)}: {positions}, {len(groups)} up to symmetry",
        *(_example(finding, names) for finding in list(groups.values())[:examples]),
    ]


def _example(finding: Finding, names: CellNames) -> str:
    rows = "/".join(finding.board[start : start + 3] for start in (0, 3, 6))
    if finding.move is None:
        return f"  {rows}  {finding.mark} {finding.detail}"
    often = f" ({finding.times} of {finding.asked} calls)" if finding.asked > 1 else ""
    played = f"{finding.mark} played {names.name(finding.move)}{often}"
    better = "faster" if finding.kind == "slow_win" else "right"
    return f"  {rows}  {played}; {better}: {names.either(finding.right_moves)}"
