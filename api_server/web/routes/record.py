"""POST /record"""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from api_server.engine.catalogue import variant_key
from api_server.engine.reading.records import LONGEST_RECORD, read_record
from api_server.engine.reading.sgf import write_sgf
from api_server.engine.reading.shapes import read_shape
from api_server.engine.reading.symbols import read_mark
from api_server.web.endpoints import endpoint
from api_server.web.fields import First, GameState, Request, state_of
from api_server.web.parsing import settle_warnings


class RecordRequest(Request, kw_only=True):
    """A saved or pasted game. The variant or shape counts only where the text gives no other."""

    example: ClassVar[dict[str, Any]] = {"text": "(;GM[4]SZ[15];B[hh];W[ii])"}

    text: Annotated[
        str,
        Meta(
            description="A string: a .psq file, SGF, a list of moves or a board, "
            f"of up to {LONGEST_RECORD:,} characters."
        ),
    ]
    first: First = None


class RecordReply(GameState):
    """The final state, and the game. A board has no `first`, `moves` or `sgf`."""

    variant: str | None
    rows: int
    columns: int
    win_length: int
    first: str | None
    moves: list[int] | None
    sgf: str | None


@endpoint("POST")
def record(asked: RecordRequest, warnings: list[str]) -> RecordReply:
    """Read a game as another program saved it, and write it as SGF."""
    shape = read_shape(asked.variant, asked.rows, asked.columns, asked.win_length, asked.misere)
    first = read_mark("first", "X" if asked.first is None else asked.first)
    start, board, game, doubts = read_record(asked.text, shape.start(), first)
    return RecordReply(
        **state_of(board, settle_warnings(asked, [*doubts, *warnings])),
        variant=variant_key(start),
        **start.grid._asdict(),
        first=game.boards[0].mover if game else None,
        moves=list(game.moves) if game else None,
        sgf=write_sgf(game) if game else None,
    )
