"""Where the small boards, their squares and their lines lie."""

from api_server.engine.core.bits import bits_of, listed
from api_server.engine.core.grid import Grid, lines_of

# Small boards, and the squares within one, count from 0 to 8 as the cells of 3x3 do.
SQUARES = [9 * row + column for row in range(3) for column in range(3)]
CORNERS = [3 * square for square in SQUARES]
FIRST_BOARD = bits_of(SQUARES)
BOARDS = [FIRST_BOARD << corner for corner in CORNERS]
ALL_BOARDS = sum(BOARDS)
PLACES = {CORNERS[b] + SQUARES[s]: (b, s) for b in range(9) for s in range(9)}
THREES = [listed(line) for line in lines_of(Grid())]
SMALL_LINES = [bits_of(SQUARES[square] for square in three) for three in THREES]
