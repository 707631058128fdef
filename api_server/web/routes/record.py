"""POST /record"""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from api_server.engine.catalogue import variant_key
from api_server.engine.reading.records import LONGEST_RECORD, read_record
from api_server.engine.reading.sgf import write_sgf
from api_server.engine.reading.symbols import read_mark
from api_server.web.endpoints import endpoint
from api_server.web.fields import First, GameState, Request, state_of
from api_server.web.parsing import settle_warnings


class RecordRequest(Request, kw_only=True):
    """A saved or pasted game. Only a file that names another can set the chosen game aside."""

    example: ClassVar[dict[str, Any]] = {"text": "(;GM[4]SZ[15];B[hh];W[ii])"}
    most_bytes: ClassVar[int] = 640 * 1024  # JSON may spend 12 bytes on one character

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
def record(asked: RecordRequest) -> RecordReply:
    """Read a game as another program saved it, and write it as SGF."""
    first = None if asked.first is None else read_mark("first", asked.first)
    start, board, game, warnings = read_record(asked.text, asked.shape().chosen(), first)
    return RecordReply(
        **state_of(board, settle_warnings(asked, warnings)),
        variant=variant_key(start),
        **start.grid._asdict(),
        first=game.boards[0].mover if game else None,
        moves=list(game.moves) if game else None,
        sgf=write_sgf(game) if game else None,
    )
