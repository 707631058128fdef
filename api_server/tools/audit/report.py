"""An audit's report, on one screen."""

import click

from api_server.engine.coach.reasons import HARMFUL
from api_server.engine.game.board import Board
from api_server.engine.game.rules import Rules
from api_server.tools.audit.findings import WORST_FIRST, Finding, Kind, LosingGame, Report
from api_server.tools.drawing import EFFECTS, CellNames, count

HEADINGS: dict[Kind, str] = {
    "can_be_beaten": "Can be beaten",
    "throws_away_win": "Throws away a forced win",
    "illegal_move": "Illegal move",
    "crash": "Crash",
    "timeout": "Timeout",
    "slow_win": "Remark: wins more slowly than it could",
}
EXAMPLES_IN_ALL = 4


def describe(report: Report, first_cell: int, own_level: str | None) -> str:
    """`own_level` names our engine's level, for which every possible choice was walked."""
    names = CellNames(Rules(), first_cell)
    lines = [_verdict(report, own_level)]
    if not report.complete:
        lines.append("The audit stopped early, because failed calls took too long.")
    if report.shortest_loss:
        lines += ["", *_losing_game(report.shortest_loss, names)]

    by_kind = {kind: [f for f in report.findings if f.kind == kind] for kind in WORST_FIRST}
    found = {kind: findings for kind, findings in by_kind.items() if findings}
    if found:
        lines.append("")
    for kind, findings in found.items():
        lines += _section(kind, findings, names, max(1, EXAMPLES_IN_ALL // len(found)))
    if report.patterns and not report.sound:
        lines += ["", *report.patterns]
    if found:
        lines.append(f"Cells count {names.span}, row by row. --json lists every position.")
    return "\n".join(lines)


def _verdict(report: Report, own_level: str | None) -> str:
    positions = count(report.positions, "position")
    if own_level:
        covered = f"{positions} with every move it may choose, {count(report.games, 'game')}"
        if report.sound:
            return f"{_badge('PROVEN', 'green')} {own_level} cannot lose: {covered}."
    elif report.sound:
        covered = f"{positions}, each asked {count(report.repeats, 'time')}"
        return f"{_badge('PASS', 'green')} no fault in {covered}."
    else:
        covered = f"{positions} asked, {count(report.calls, 'call')}"
    return f"{_badge('FAIL', 'red')} {own_level or 'the bot'} has faults ({covered})."


def _badge(word: str, colour: str) -> str:
    return click.style(f"{word}:", fg=colour, bold=True)


def _losing_game(game: LosingGame, names: CellNames) -> list[str]:
    board = Board.new_game(names.rules, game.first)
    columns = []
    for place, cell in enumerate(game.moves):
        caption = f"{board.mover}:{names.name(cell)}{'??' if place == game.bad_move else ''}"
        board = board.play(cell)
        text = board.text
        columns.append([caption, *(" ".join(text[start : start + 3]) for start in (0, 3, 6))])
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
    return f"  {rows}  {played}; right: {names.either(finding.right_moves)}"
