"""A list of moves with what sites print around it: tags, the sides' names, ?! and a swap."""

import re

from api_server.engine.core.position import Position
from api_server.engine.errors import RecordError, quote
from api_server.engine.reading.files import Written
from api_server.engine.reading.move_lists import split_moves

PLAYOK_SIDE = 15
STONES_BEFORE_SWAP = (3, 4, 5)
_TAG = re.compile(r'\[(\w+) +"([^"\n]*)"\]')
_IDLE_TAG = re.compile(
    r"(?i)(?:black|white|x|o)(?:elo|title|team)?|(?:utc|end)?(?:date|time)"
    r"|event|site|round|result|timecontrol|termination|annotator|plycount"
)
_COMMENT = re.compile(r"(?<=[0-9])[?!]+")
# X or O is a side's name before a square, a colon, or the only move on its line.
_X_OR_O = r"[xo](?=:? *[a-z][0-9]|: *[0-9(\[])|(?:^|(?<=[0-9][.:] ))[xo](?= [0-9,]+\r?$)"
_NAME = re.compile(rf"(?aim)\b(black|white|{_X_OR_O})\b(?! resign| wins):?")
_COLUMN_HEADS = re.compile(r"(?i)black[ \t,;]+white\s*\n")
_SQUARE = re.compile("[a-zA-Z][0-9]{1,2}")
_SWAP = re.compile(r"\s*1\.(?:\s+(?:[a-z]?[0-9]+\.?|--)){3,9}\s+(?:white|black)\b")


def bare_moves(text: str) -> str:
    return _NAME.sub(" ", _COMMENT.sub("", _TAG.sub(" ", text)))


def read_score_sheet(text: str, usual: Position) -> Written:
    side = PLAYOK_SIDE if '[Site "PlayOK"]' in text else None
    for name, value in _TAG.findall(text):
        if name == "GameType" and (gomoku := re.fullmatch("61,([0-9]{1,2})", value)):
            side = int(gomoku[1])
        elif not _IDLE_TAG.fullmatch(name):
            tag = quote(f"{name} {value}", 40)
            raise RecordError(f"The tag {tag} may set the rules. Choose that game, and remove it.")
    text = _COMMENT.sub("", _TAG.sub(" ", text))
    if side or (len(_NAME.findall(text)) == 1 and _SWAP.match(text)):
        return _read_playok(split_moves(text, usual), side or PLAYOK_SIDE)
    moves = split_moves(_NAME.sub(" ", text), usual)
    if (number := next(filter(str.isdigit, moves), "")) and any(map(_SQUARE.fullmatch, moves)):
        raise RecordError(f"The move {quote(number)} is a number. Write all as squares, or none.")
    return Written(*usual.grid[:2], moves, _opener(text, len(moves)), "", [])


def _opener(text: str, moves: int) -> str | None:
    """Who opened, by the names that stand before the moves. Black is X."""
    names = _NAME.findall(_COLUMN_HEADS.sub("", text))
    sides = "".join("O" if name.lower() in ("white", "o") else "X" for name in names)
    if len(sides) not in (0, moves) or "XX" in sides or "OO" in sides:
        raise RecordError("The sides do not take turns. Name each move's side, in order of play.")
    return sides[:1] or None


def _read_playok(words: list[str], side: int) -> Written:
    """Rows count from the bottom. The choice of a colour and a skipped turn, --, are no stones."""
    moves: list[str] = []
    for word in words:
        if _SQUARE.fullmatch(word) and 1 <= int(word[1:]) <= side:
            moves.append(f"{word[0]}{side + 1 - int(word[1:])}")
        elif word not in ("black", "white", "--") or len(moves) not in STONES_BEFORE_SWAP:
            raise RecordError(f"Move {len(moves) + 1} is {quote(word)}. Write a square, as h8.")
    upwards = f"PlayOK counts rows from the bottom, and we from the top: its a1 is our a{side}."
    return Written(side, side, moves, "X", None, [upwards])
