import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api_server.engine import InputError, read_board
from shared_tests import oracle

CLEAN = list(" X OX   O")


@pytest.mark.parametrize(
    "written",
    [
        CLEAN,
        [[" ", "X", " "], ["O", "X", " "], [" ", " ", "O"]],
        [" X ", "OX ", "  O"],
        [".X.", ["O", "X", None], "__O"],
        " X OX   O",
        ".X./OX./..O",
        ".X./OX./..O/",
        " X \nOX \n  O",
        "\r\n-x-\r\nox-\r\n--o\r\n",
        ".X.OX...O\n",
        [None, "x", "", "o", "X", ".", "-", "_", "O"],
        ["   ", " X ", "   ", " O ", " X ", "   ", "   ", "   ", " O "],
        [0, "X", 2, "O", "X", 5, 6, 7, "O"],
        [1, "X", "3", "O", "X", 6, 7, " 8 ", "O"],
        "1X3OX678O",
    ],
)
def test_a_board_as_people_send_it_reads_as_the_clean_one(written):
    board = read_board(written)
    assert (board.cells, board.warnings) == (CLEAN, ())


@pytest.mark.parametrize(
    ("written", "mover", "opponent", "cells"),
    [
        ([1, 2, 0, 0, 0, 0, "1", "2", None], "1", "2", "12    12 "),
        ([0, 1] + [None] * 7, "0", "1", "01       "),
        ("xX.......", "x", "X", "xX       "),
        ("Éñ.......", "é", "Ñ", "éÑ       "),
        (".-_______", ".", "-", ".-       "),
        ("/\\.......", "/", "\\", "/\\       "),
        ("🐱🐶./.../...", "🐱", "🐶", "🐱🐶       "),
        ("{}.......", "{", "}", "{}       "),
    ],
)
def test_any_two_symbols(written, mover, opponent, cells):
    board = read_board(written, mover, opponent=opponent)
    assert ("".join(board.cells), board.warnings) == (cells, ())


@pytest.mark.parametrize(
    ("written", "shape", "expected"),
    [
        ("." * 16, {"win_length": 4}, (4, 4)),
        (["...."] * 3, {"win_length": 3}, (3, 4)),
        ("." * 12, {"rows": 4, "win_length": 3}, (4, 3)),
        ([""] * 12, {"columns": 4, "win_length": 3}, (3, 4)),
        (["   "] * 12, {"rows": 3, "columns": 4, "win_length": 3}, (3, 4)),
        (["." * 9] * 9, {"win_length": 5}, (9, 9)),
        (["..."] * 9, {"win_length": 3}, (9, 3)),
        (["   "] * 9, {"rows": 9, "win_length": 3}, (9, 3)),
        (["X", "O", *["empty"] * 7], {}, (3, 3)),
    ],
)
def test_the_shape_is_inferred(written, shape, expected):
    assert read_board(written, **shape).position.grid[:2] == expected


@pytest.mark.parametrize(
    ("written", "to_move", "warning"),
    [
        ("XX.X.....", None, "O has 0 and X has 3"),
        ("X........", "X", "it is O's turn"),
        ("XXXOO.OO.", None, "a mark was added after the line"),
    ],
)
def test_a_doubtful_board_is_read_with_one_warning(written, to_move, warning):
    (found,) = read_board(written, to_move).warnings
    assert warning in found


def test_of_all_boards_exactly_the_reachable_ones_draw_no_complaint():
    reachable = {text for first in "XO" for text, _ in oracle.reachable(first)}
    for text in map("".join, itertools.product("XO.", repeat=9)):
        if oracle.has_line(text, "X") and oracle.has_line(text, "O"):
            with pytest.raises(InputError, match="Both sides have a line"):
                read_board(text)
        else:
            board = read_board(text)
            assert board.winner == oracle.winner(text)
            assert (not board.warnings) == (text in reachable), text


@pytest.mark.parametrize(
    ("written", "shape", "complaint"),
    [
        ([], {}, "has 0 cells"),
        ("", {}, "has 0 cells"),
        ("." * 8, {}, "has 8 cells. Send 9"),
        (["word", *"." * 7], {}, "has 8 cells"),
        ("X,O,X,.,.,.,.,.", {}, "has 8 cells"),
        ("." * 16, {}, "4x4 board needs win_length"),
        ("." * 441, {"win_length": 5}, "rows is 21; use from 3 to 20"),
        ("." * 9, {"win_length": 4}, "from 3 to 3"),
        ("." * 10, {"rows": 3}, "has 10 cells. Send 9"),
        (["Z", *"." * 8], {}, 'Cell 0 holds "Z".* x_symbol or o_symbol'),
        ("012345679", {}, 'Cell 8 holds "9"'),
        (["\x1b[2J" + "a" * 99, *"." * 8], {}, r'"\\x1b\[2Jaaaaaaaaaaaaaaaa..."'),
        (["X", "", "", "0", "0", "", "X", "", ""], {}, 'Cell 3 holds "0"'),
        (["0", *[""] * 8], {}, "only if every one has its own"),
        (["❌", "❌", "❌", "⭕", "⭕", "", "", "", ""], {}, 'holds "❌"'),
        (["cross", "circle", *[""] * 7], {}, 'holds "cross"'),
        (["empty"] * 9, {}, 'holds "empty"'),
        ("XOX00XOXO", {}, 'Cell 3 holds "0"'),
        ([1, 0, 0, 0, -1, 0, 0, 0, 1], {}, 'Other cells hold "-1", "1"'),
        ("X\tO\n\tX\nO", {}, "a dot in each empty cell"),
        ("XOXOXOOX0", {}, 'Cell 8 holds "0"'),
        ("XOX/XOO/O\u00d7\u00d7", {}, "Cell 7 holds"),
        (list("XOXOXO\u041eX\u041e"), {}, "Cell 6 holds"),
        ("." * 9, {"rows": 0}, "rows is 0"),
        (["..."] * 3, {"rows": 3, "columns": 4}, "has 3 columns, but the game has 4"),
        (["...", "..", "..."], {}, "row 2 has 2"),
        ([[], [], []], {}, "columns is 0"),
        ([["X", "O", "X"], None, "..."], {}, "Row 2 is not"),
        ([True, *"." * 8], {}, "Cell 0 holds a boolean"),
        ([{}, *"." * 8], {}, "Cell 0 holds an object"),
        ([[[], "", ""], "...", "..."], {}, "Cell 0 holds a list"),
        ([1.0, *"." * 8], {}, "Cell 0 holds 1.0"),
        ([0] * 9, {}, 'Cell 1 holds "0"'),
        ([0, 1, 2, 4, *"." * 5], {}, 'Cell 3 holds "4"'),
        ([10**5000, *"." * 8], {}, "a huge number"),
        ({"0": "X"}, {}, "must be a list"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_an_unreadable_board_is_refused_with_the_cause(written, shape, complaint):
    with pytest.raises(InputError, match=complaint):
        read_board(written, **shape)


def test_a_longer_line_is_reported_whole():
    board = read_board("XXXX./OO.OO/...../...../O....", win_length=3)
    assert board.winning_line == (0, 1, 2, 3)


cells = st.sampled_from(["X", "O", "x", " ", "", ".", None, 0, 1, "XO."]) | st.text(max_size=4)
json_values = st.recursive(
    cells | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=10) | st.dictionaries(st.text(max_size=2), inner),
)
sides = st.none() | st.integers(-1, 17)


@given(json_values | st.lists(cells, min_size=9, max_size=9) | st.text("XO./\n 1"), sides, sides)
def test_anything_is_read_or_refused_in_a_short_printable_message(written, rows, win_length):
    try:
        board = read_board(written, rows=rows, win_length=win_length)
    except InputError as error:
        messages = [str(error)]
    else:
        messages = board.warnings
        shape = board.position.grid._asdict()
        assert read_board(board.cells, board.mover, **shape).position == board.position
    assert all(message.isprintable() and len(message) < 400 for message in messages)
