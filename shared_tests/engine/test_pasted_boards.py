"""Boards as people paste them, other symbols, and NumPy's values."""

import json
import pprint
from fractions import Fraction

import click
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from api_server.engine import InputError, analyze, choose_move, read_board, review
from tictactoe_tools.drawing import CellNames, draw

BOARD = "...XOO.X."
FAMILY = "👩🏽\u200d🚀"


def seen(board):
    return "".join("." if cell == " " else cell for cell in board.cells)


@pytest.mark.parametrize(
    "text",
    [
        ". . .\nX O O\n. X .",
        "_|_|_\nX|O|O\n_|X|_",
        "_|_|_\n-+-+-\nX|O|O\n-+-+-\n_|X|_",
        "-|-|-\nX|O|O\n-|X|-",
        "  |   |  \n---------\nX | O | O\n---------\n  | X |  ",
        "   |   |\n---+---+---\n X | O | O\n---+---+---\n   | X |",
        "___|___|___\n_X_|_O_|_O_\n   | X |   ",
        "   |   |\n   |   |\n___|___|___\n   |   |\n X | O | O\n___|___|___\n   |   |\n   | X |\n   |   |",  # noqa: E501
        "---------\n| _ _ _ |\n| X O O |\n| _ X _ |\n---------",
        "┌───┬───┬───┐\n│   │   │   │\n├───┼───┼───┤\n│ X │ O │ O │\n├───┼───┼───┤\n│   │ X │   │\n└───┴───┴───┘",  # noqa: E501
        "| . | . | . |\n|---|---|---|\n| X | O | O |\n| . | X | . |",
        "[ ][ ][ ]\n[X][O][O]\n[ ][X][ ]",
        "1 | 2 | 3\nX | O | O\n7 | X | 9",
        "  a b c\n1 . . .\n2 X O O\n3 . X .",
        "  0   1   2\nA   |   |  \n  ---------\nB X | O | O\n  ---------\nC   | X |  ",
        "\t\t\nX\tO\tO\n\tX\t",
        ",,\r\nX,O,O\r\n,X,\r\n",
        "... \nXOO \n.X. ",
        "...\nXOO\n.X.\n   ",
        "\n\t\t...\n\n\t\tXOO\n\n\t\t.X.\n",
        "```\n...\nXOO\n.X.\n```",
        ". . . X O O . X .",
        "... XOO .X.",
        "board = [None, None, None, 'X', 'O', 'O', None, 'X', None]",
        "['...', 'XOO', '.X.']",
        "[' ', ' ', ' ']\n['X', 'O', 'O']\n[' ', 'X', ' ']",
        "Current board:\n. . .\nX O O\n. X .\nPlayer X, your move (1-9): ",
        "|   |   |   |\n|---|---|---|\n|   |   |   |\n| X | O | O |\n|   | X |   |",
        "| | A | B | C |\n|---|---|---|---|\n|1| | | |\n|2|X|O|O|\n|3| |X| |",
        ",A,B,C\n1,,,\n2,X,O,O\n3,,X,",
        "\tA\tB\tC\n1\t\t\t\n2\tX\tO\tO\n3\t\tX\t",
        "> . . .\n> X O O\n> . X .",
        "  A B C\n1 . . .\n2 X(O)O\n3 . X .",
        "{{' ',' ',' '},{'X','O','O'},{' ','X',' '}};",
        "[. . .; X O O; . X .]",
        "[[ ,  ,  ], [X, O, O], [ , X,  ]]",
        "[, , , X, O, O, , X, ]",
        "[[., ., ., ], [X, O, O, ], [., X, ., ]]",
        "|    | 0   | 1   | 2   |\n|---:|:----|:----|:----|\n|  0 |     |     |     |\n|  1 | X   | O   | O   |\n|  2 |     | X   |     |",  # noqa: E501
        [". . .", "X O O", ". X ."],
        ["_|_|_", "-+-+-", "X|O|O", "-+-+-", "_|X|_"],
    ],
)
@pytest.mark.parametrize("shape", [{}, {"win_length": 3}, {"columns": 3}], ids=str)
def test_a_drawing_is_read_as_a_person_sees_it(text, shape):
    board = read_board(text, **shape)
    assert (seen(board), board.warnings) == (BOARD, ())


def test_a_won_game_printed_with_spaces_is_won():
    board = read_board("X X X\nO O .\n. . .", win_length=3)
    assert (board.winner, board.winning_line, board.warnings) == ("X", (0, 1, 2), ())


def test_columns_may_stand_far_apart_as_pandas_prints_them():
    text = "   0  1  2\n0  X     O\n1  O  X   \n2        X"
    assert seen(read_board(text)) == seen(read_board(text, win_length=3)) == "X.OOX...X"


def test_rows_of_plus_signs_are_no_rules():
    text = "+ + + + +\n+ X + + +\n+ + O + +\n+ X O + +\n+ + + + +"
    assert seen(read_board(text, win_length=3)) == "......X.....O...XO......."


@pytest.mark.parametrize(
    "text", ["X   O\n  X  \n     ", "X X\nO\nO X", "XO\nX\nO", "X     O\nO  X   \n      X"]
)
@pytest.mark.parametrize("shape", [{}, {"win_length": 3}], ids=str)
def test_spaces_that_could_be_gaps_or_cells_are_refused(text, shape):
    with pytest.raises(InputError, match="Write a dot") as refusal:
        read_board(text, **shape)
    assert refusal.value.code == "invalid_board"


@pytest.mark.parametrize(
    "text",
    [
        "X X .\nO O .\n. . .\nO to move",
        "O's turn:\nXX./OO./...",
        "Next: o,,\nX,X,\nO,O,\n,,",
        "[['X', 'X', ''], ['O', 'O', ''], ['', '', '']]\nIt is O's move.",
        "X(X). \nO O .\n. . .",
        "The AI (X) plays 2.\n\nXX.\nOO.\n...",
        "XX.\nOO.\n...\nPlayer O, your move (1-9): 6\nThe AI (X) plays 3.",
    ],
)
def test_a_text_may_say_whose_turn_it_is(text):
    assert (seen(read_board(text)), read_board(text).to_move) == ("XX.OO....", "O")
    assert read_board(text, "O").to_move == "O"
    with pytest.raises(InputError, match="turn of X, and also of O"):
        read_board(text, "X")


ULTIMATE_MOVES = [40, 30, 10, 31, 13, 32, 16]


@pytest.mark.parametrize("gap", [" ", " | "])
@pytest.mark.parametrize("rule", ["", "\n", "\n---+---+---", "\n---------"])
def test_an_ultimate_drawing_may_part_its_small_boards(gap, rule):
    played = review(ULTIMATE_MOVES, variant="ultimate", max_nodes=1).board
    threes = [played.text[at : at + 3] for at in range(0, 81, 3)]
    rows = [gap.join(threes[at : at + 3]) for at in range(0, 27, 3)]
    text = f"{rule}\n".join("\n".join(rows[at : at + 3]) for at in (0, 3, 6))
    assert read_board(text, variant="ultimate", last_move="h2") == played
    with pytest.raises(InputError, match="last_move"):
        read_board(text, variant="ultimate")
    with pytest.raises(InputError):
        read_board(text, win_length=5)


def test_columns_decides_whether_spaces_are_cells():
    text = "X   O\n  X  \n     "
    narrow = read_board(text, columns=3)
    assert (seen(narrow), narrow.warnings) == ("X.O.X....", ())
    wide = read_board(text, columns=5, win_length=3)
    assert (seen(wide), wide.warnings) == ("X...O..X.......", ())


@pytest.mark.parametrize(
    ("text", "shape", "words"),
    [
        ("X|O|X\nX|O\n.|.|.", {}, "row 1 has 3 cells and row 2 has 2"),
        ("X|O|X\n.|.|.\nO X O\n.|.|.", {}, "row 1 has 3 cells and row 3 has 1"),
        ("X O X\nX O\n. . .", {}, "row 1 has 3 cells and row 2 has 2"),
        ("_|_|_\nX|O|O\n_|X|_", {"columns": 5, "win_length": 3}, "has 3 columns"),
        ("X . . .\n. O . .\n. . . .\n. . . .", {}, "A 4x4 board needs win_length"),
        ("X   \n    \n    \n    ", {}, "A 4x4 board needs win_length"),
        ("X,X,\n,O,\n,,\n,,\n,,", {}, "5x3 with the empty rows"),
        ("Tuesday's club,,\nX,X,\n,O,\n,,", {}, 'The line "Tuesday'),
        ("X|.|.\n.|O|.\n.|.|.\nmisère", {}, 'The line "misère"'),
        ("X..\n.O.\n...\nBe careful: whoever makes three in a row loses.", {}, "The line"),
        ("X..\nLes O jouent\n.O.\n...", {}, "The line"),
        ("[['X', '', ''], ['', 'O', ''], ['', '', '']], 'O'", {}, '"O" stands outside'),
        ("X . .\n. . .\n. . .\n\nX . .\n. O .\n. . .", {"win_length": 3}, "2 boards"),
        ("X| | |\n |O| |\n | | |", {"win_length": 3}, "could be 3x3 or 3x4"),
    ],
)
def test_an_error_speaks_of_the_board_that_was_drawn(text, shape, words):
    with pytest.raises(InputError, match=words):
        read_board(text, **shape)


@st.composite
def grids(draw, square=False):
    rows = draw(st.integers(3, 15) | st.just(3))
    columns = rows if square else draw(st.just(rows) | st.integers(3, 15))
    cells = draw(st.permutations(range(rows * columns)))[: draw(st.integers(0, 4))]
    marks = {cell: "XO"[place % 2] for place, cell in enumerate(cells)}
    return [[marks.get(r * columns + c, ".") for c in range(columns)] for r in range(rows)]


def flat(grid):
    return "".join(map("".join, grid))


def assert_read_back(text, grid, **symbols):
    board = read_board(text, win_length=3, **symbols)
    names = {str(symbols.get("x_symbol", "X")): "X", str(symbols.get("o_symbol", "O")): "O"}
    assert "".join(names.get(cell, ".") for cell in board.cells) == flat(grid)
    assert board.position.grid[:2] == (len(grid), len(grid[0]))
    return board


@settings(max_examples=600)
@given(grids(), st.data())
@pytest.mark.slow
def test_any_position_in_any_style_is_read_back(grid, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    between = pick("", " ", "  ", "|", " | ", " │ ", ",", ", ", "\t")
    is_square = len(grid) == len(grid[0])
    empty = pick(".", "_", "-", *([" "] if between.strip(" ") and is_square else []))
    x, o = pick(("X", "O"), ("❌", "⭕\ufe0f"), (FAMILY, "🇳🇴"), (1, -1))
    spelt = {"X": str(x), "O": str(o), ".": "0" if x == 1 else empty}
    lines = [between.join(spelt[cell] for cell in row) for row in grid]
    if "|" in between and pick(True, False):
        lines = [f"| {line} |" for line in lines]
    if rule := pick("", "-+-+-", "=" * 9, "─" * 11, "-" * 40):
        lines = [part for line in lines for part in (line, rule)][:-1]
        lines = pick(lines, [rule, *lines, rule])
    indent, end = pick("", "    "), pick("\n", "\r\n", " \n")
    text = pick("", "\n") + end.join(indent + line for line in lines) + pick("", "\n", "\n  \n")
    assert assert_read_back(text, grid, x_symbol=x, o_symbol=o).warnings == ()


@settings(max_examples=200)
@given(grids(), st.sampled_from([" ", "  "]), st.sampled_from([str, str.rstrip]))
def test_labels_show_the_column_of_a_lone_mark_among_blanks(grid, gap, trim):
    """As pandas prints a table."""
    table = [["", *map(str, range(len(grid[0])))]]
    table += [[str(number), *row] for number, row in enumerate(grid)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [gap.join(map(str.rjust, row, widths)).replace(".", " ") for row in table]
    assert assert_read_back("\n".join(map(trim, lines)), grid).warnings == ()


@settings(max_examples=200)
@given(grids(square=True), st.sampled_from(["", "-", "+"]), st.sampled_from(["", "  "]))
def test_a_frame_around_blank_cells_parts_no_cells(grid, lid, indent):
    lines = [f"| {' '.join(row).replace('.', ' ')} |" for row in grid]
    rule = [lid + "-" * (len(lines[0]) - 2) + lid] if lid else []
    assert_read_back("\n".join(indent + line for line in [*rule, *lines, *rule]), grid)


def test_the_sentences_around_a_tall_board_are_not_more_boards():
    rows = "X . .\n" + ". . .\n" * 8
    assert read_board(f"Here it is:\n\n{rows}\nYour move:", win_length=3).warnings == ()


@settings(max_examples=150)
@given(grids(), st.sampled_from([str, repr, json.dumps, pprint.pformat]), st.booleans())
def test_prints_of_lists_and_arrays_are_read_back(grid, show, as_array):
    numbers = [[{"X": 1, "O": -1, ".": 0}[cell] for cell in row] for row in grid]
    blanks = [[cell.replace(".", " ") for cell in row] for row in grid]
    as_array &= show is not json.dumps
    for rows, kind, symbols in [
        (blanks, str, {}),
        (numbers, np.int8, {"x_symbol": 1, "o_symbol": -1}),
        (numbers, float, {"x_symbol": 1, "o_symbol": -1}),
    ]:
        value = np.array(rows, kind) if as_array else rows
        assert assert_read_back(show(value), grid, **symbols).warnings == ()
        assert_read_back(value, grid, **symbols)


@settings(max_examples=100)
@given(grids(), st.sampled_from([0, 1]), st.booleans())
def test_our_own_terminal_is_read_back(grid, start, in_colour):
    board = read_board(grid, win_length=3)
    text = draw(board, CellNames(board.position.grid, start))
    text = (
        f"The AI ({board.opponent}) plays 5.\n\n{text}\n\nPlayer {board.mover}, your move (1-9): "
    )
    assert assert_read_back(text if in_colour else click.unstyle(text), grid).warnings == ()


@settings(max_examples=300)
@given(grids(square=True), st.sampled_from(" .-_"), st.sampled_from(["", "/", "\n"]))
def test_one_cell_for_each_character_is_still_read_without_a_warning(grid, empty, between):
    text = between.join("".join(row).replace(".", empty) for row in grid)
    assert assert_read_back(text, grid).warnings == ()


@given(st.text(alphabet="XO.-_ |+\n/,[]'01a\t│", max_size=60))
@settings(max_examples=1000)
def test_any_text_gives_a_board_or_a_plain_refusal(text):
    try:
        assert len(read_board(text, win_length=3).cells) >= 9
    except InputError as error:
        assert error.code.startswith("invalid")  # noqa: PT017


def test_an_emoji_is_the_same_symbol_with_or_without_its_selector():
    ring = "⭕\ufe0f"
    board = read_board([ring, ring, "", "❌", "", "", "", "❌", ""], "❌", opponent="⭕")
    assert (choose_move(board).cell, board.warnings) == (2, ())
    cells = [FAMILY, "👍🏿", "", "", "", "", "", "", ""]
    assert read_board(cells, x_symbol=FAMILY, o_symbol="👍🏿").cells[:3] == [FAMILY, "👍🏿", " "]


def test_numpy_values_work_as_pythons_do():
    gomoku = read_board(np.full((15, 15), "."), win_length=np.int8(5))
    assert gomoku.play(np.int64(112)) == gomoku.play(112) != gomoku
    assert read_board("." * 9).play(np.int8(8)).cells[8] == "X"
    rows = np.array([[0, 0, 0], [1, -1, -1], [0, 1, 0]])
    for cells in (rows, rows.ravel(), list(rows), list(rows.ravel()), rows.astype(float)):
        board = read_board(cells, np.int8(1), opponent=np.int64(-1), misere=np.False_)
        assert choose_move(board, seed=np.uint8(200), max_nodes=np.int16(9)).cell == 6
    moves = np.array([112, 97, 98], np.uint8)
    found = review(moves, rows=np.int8(15), win_length=5, time_limit_ms=np.int8(50))
    assert [(move.cell, type(move.cell)) for move in found.moves] == [(c, int) for c in moves]


@pytest.mark.parametrize(
    "wrong",
    [1.5, b"4", {4}, {"a": 1}, object(), 2j, np.float32(1.5)],
    ids=lambda wrong: type(wrong).__name__,
)
def test_any_other_wrong_type_is_an_input_error(wrong):
    board = read_board("." * 9)
    calls = [
        lambda: board.play(wrong),
        lambda: read_board(wrong),
        lambda: read_board([wrong] * 9),
        lambda: read_board("." * 9, wrong),
        lambda: read_board("." * 9, "X", opponent=wrong),
        lambda: analyze(wrong),
        lambda: choose_move(wrong),
        lambda: choose_move(board, wrong),
        lambda: choose_move(board, seed=wrong),
        lambda: review(wrong),
        lambda: review([wrong]),
        lambda: review([], wrong),
    ]
    for name in ("rows", "columns", "win_length", "misere"):
        calls.append(lambda name=name: read_board("." * 9, **{name: wrong}))
        calls.append(lambda name=name: review([], **{name: wrong}))
    if not isinstance(wrong, float | np.floating):
        calls.append(lambda: analyze(board, time_limit_ms=wrong))
        calls.append(lambda: analyze(board, max_nodes=wrong))
    for call in calls:
        with pytest.raises(InputError):
            call()
    assert analyze(board, time_limit_ms=Fraction(5, 2), max_nodes=1e4).moves
