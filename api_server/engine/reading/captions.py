"""The sentences around a drawn board. Each says whose turn it is, or is known to say nothing."""

import re

from api_server.engine.core.position import MINE, NOBODY, THEIRS
from api_server.engine.reading.symbols import Spellings, plain

_SIDE = r"(?:player )?(\S+?)"
_TO_MOVE = [
    rf"{_SIDE} (?:to (?:move|play)|moves next|is next)",
    rf"(?:it is |it's )?{_SIDE}(?:['\u2019]s)? (?:turn|move)",
    rf"(?:to move|to play|turn|next|next player|current player) ?[:=] ?{_SIDE}",
    r"player (\S+), (?:enter )?your (?:move|turn)(?: \([\w-]+\))?",
]
# `tictactoe play` prints these. They tell of the move before the board, or of the one after it.
_PLAYED = [r"(?:.*: )?the AI \((\S+)\) plays \w+", r"player (\S+), your move \([\w-]+\): .+"]
_SAYS_NOTHING = re.compile(
    r"```\w*|(?:(?:here|it|is|the|my|current|game|board|position|your|move|tic.tac.toe) ?)+"
    r"|type a square \(.*|you chose \w+.*|score: .*|play again\?.*|thanks for playing"
    r"|player [XO] wins|it's a draw",
    re.IGNORECASE,
)
OTHER = {MINE: THEIRS, THEIRS: MINE}


def without_captions(
    lines: list[str], spellings: Spellings, rules: str
) -> tuple[list[str], set[int]]:
    """The lines between the captions, and each side that they say is to move.

    `rules` is the sentence for the game that was asked about. Another game's is no caption.
    """

    def side(line: str, patterns: list[str]) -> int:
        found = (re.fullmatch(pattern, _bare(line), re.IGNORECASE) for pattern in patterns)
        return max((spellings.get(plain(m[1]), NOBODY) for m in found if m), default=NOBODY)

    def is_caption(line: str) -> bool:
        is_idle = _bare(line) == _bare(rules) or _SAYS_NOTHING.fullmatch(_bare(line))
        return bool(is_idle or side(line, _TO_MOVE + _PLAYED))

    captions = [at for at, line in enumerate(lines) if is_caption(line)]
    drawn = [at for at, line in enumerate(lines) if line.strip() and at not in captions] or [0]
    start = max((at + 1 for at in captions if at < drawn[0]), default=0)
    end = min((at for at in captions if at > drawn[-1]), default=len(lines))
    above, below = lines[:start], lines[end:]
    played_before = [OTHER[s] for line in above if (s := side(line, _PLAYED))]
    played_after = [s for line in below if (s := side(line, _PLAYED))]
    stated = [s for line in above + below if (s := side(line, _TO_MOVE))]
    return lines[start:end], {*stated, *played_before[-1:], *played_after[:1]}


def _bare(line: str) -> str:
    """Without the punctuation at its ends, which a spreadsheet adds to."""
    return line.strip(' \t,;.:!#*"')
