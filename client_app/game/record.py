"""What a solo game and a room both store: the moves, and the API's last word on them."""

from itertools import zip_longest
from typing import Annotated

from msgspec import Meta, Struct

from client_app.game.catalogue import EMPTY, Catalogue, Picture, SmallBoard, Variant, Winner
from client_app.game.history import OTHER, History, Mark
from client_app.game.replies import ApiError, RefusedError

Count = Annotated[int, Meta(ge=0)]
# A stored picture has one letter a cell, for its mark and whether it may be played.
LETTERS = {(EMPTY, True): ".", (EMPTY, False): "-", ("X", False): "X", ("O", False): "O"}
LETTERS |= {("X", True): "x", ("O", True): "o"}
MEANINGS = {letter: meaning for meaning, letter in LETTERS.items()}


class Details(Struct, array_like=True):
    """These details hold a stored picture's fading marks and small boards."""

    fading: list[int] = []
    fading_later: list[int] = []
    small_winners: list[Winner | None] = []
    sends_to: list[list[int]] = []
    overlines: list[int] = []


class Record(Struct, kw_only=True):
    """A record keeps a game's moves and picture, so that a page is drawn without the API."""

    first: Mark
    moves: list[int] = []
    winner: Winner | None = None
    winning_line: list[int] = []
    letters: Annotated[str, Meta(pattern=r"^([-.XOxo]+/)*\Z")] = ""  # each row ends in a slash
    pictured_moves: Count = 0  # how many of the moves those letters show
    details: Details | None = None

    @property
    def variant_key(self) -> str:
        raise NotImplementedError

    def variant(self, catalogue: Catalogue) -> Variant:
        if variant := catalogue.variant(self.variant_key):
            return variant
        if not self.letters:
            raise ApiError("down", "")
        return Variant.blank(self.variant_key, self.letters.count("/"), self.letters.index("/"))

    def history(self, catalogue: Catalogue) -> History:
        return History(self.variant(catalogue), self.first, tuple(self.moves))

    def mark_at(self, ply: int) -> Mark:
        return OTHER[self.first] if ply % 2 else self.first

    @property
    def to_move(self) -> Mark | None:
        return None if self.winner else self.mark_at(len(self.moves))

    @property
    def is_pictured(self) -> bool:
        return bool(self.letters) and self.pictured_moves == len(self.moves)

    def with_marks(self, letters: str) -> str:
        """Return `letters` with the mark of each pictured move on its cell."""
        signs, columns = list(letters), max(1, letters.find("/"))
        for ply, cell in enumerate(self.moves[: self.pictured_moves]):
            if (place := cell + cell // columns) < len(signs):  # each row ends in a slash
                signs[place] = self.mark_at(ply)
        return "".join(signs)

    def picture(self, catalogue: Catalogue) -> Picture:
        """Return the board as the API last drew it, plus the moves that it has yet to see."""
        history = self.history(catalogue)
        cells = [MEANINGS[letter] for letter in self.letters.replace("/", "")]
        if len(cells) == history.variant.size:
            board = history.marks_on([mark for mark, _ in cells], self.pictured_moves)
        else:  # an earlier release stored no picture
            board, cells = history.marks_on(history.variant.start.board), []
        playable = [cell for cell, (_, is_open) in enumerate(cells) if is_open]
        details = self.details or Details()
        small_boards = zip_longest(history.variant.start.small_boards, details.small_winners)
        picture = Picture(
            board=board,
            winner=self.winner,
            winning_line=self.winning_line,
            small_boards=[SmallBoard(small.cells, won) for small, won in small_boards if small],
        )
        if cells and self.is_pictured:
            picture.legal_moves, picture.fading = playable, details.fading
            picture.fading_later, picture.overlines = details.fading_later, details.overlines
            picture.sends_to = details.sends_to if picture.small_boards else []
        return picture

    def play(self, cell: int, catalogue: Catalogue) -> None:
        picture = self.picture(catalogue)
        if cell not in range(len(picture.board)):
            raise RefusedError("off_board")
        if cell in picture.fading:
            raise RefusedError("fading")
        if not picture.is_open(cell):
            closed = "other_board" if picture.small_boards else "closed"
            raise RefusedError(closed if picture.board[cell] == EMPTY else "taken")
        self.moves.append(cell)

    def rewind(self, ply: int) -> None:
        """Take back the move at `ply`, and all later ones."""
        del self.moves[ply:]
        self.winner, self.winning_line = None, []
        if self.pictured_moves > ply:
            self.letters, self.pictured_moves, self.details = "", 0, None

    def store_picture(self, picture: Picture, variant: Variant) -> None:
        """Store the board and the result that the API gave for these moves."""
        self.winner, self.winning_line = picture.winner, picture.winning_line or []
        cells = [LETTERS[mark, picture.is_open(cell)] for cell, mark in enumerate(picture.board)]
        rows = (cells[at : at + variant.columns] for at in range(0, len(cells), variant.columns))
        self.letters = "".join("".join(row) + "/" for row in rows)
        self.pictured_moves = len(self.moves)
        winners = [small.winner for small in picture.small_boards]
        details = Details(
            picture.fading, picture.fading_later, winners, picture.sends_to, picture.overlines
        )
        self.details = None if details == Details() else details
