"""Games as other programs save them and as sites print them."""

import random

import pytest

from api_server.engine import InputError, read_board, review
from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.board import Board
from api_server.engine.core.players import random_player
from api_server.engine.core.record import GameRecord
from api_server.engine.reading.records import LONGEST_RECORD, read_record
from api_server.engine.reading.sgf import write_sgf
from shared_tests.commands import tictactoe
from shared_tests.playing import play_out

CLASSIC, GOMOKU = VARIANTS["classic"].start, VARIANTS["gomoku"].start
STONES = (80, 96, 81, 82)  # f6 g7 g6 h6
PSQ = "Piskvorky 15x15, 11:11, 0\n6,6,0\n7,7,120\n7,6,4500\n8,6,31\nÅsa.zip\nb.exe\n-1\n"
SGF = "(;FF[4]GM[4]SZ[15]PB[Łukasz]C[a \\] (;B[aa\\])]\n;B[ff];W[gg]\n;B[gf];W[hf])"
SIX = (
    "Piskvorky 15x15, 11:11, 0\n"
    + "".join(f"{column},{row},0\n" for column in (1, 2, 3, 5, 6) for row in (1, 3)).replace(
        "6,3", "9,9"
    )
    + "4,1,0\n"
)
C_GOMOKU_CLI = (
    "(;FF[4]GM[4]GN[1]EV[a x b]DT[2026.01.02 03:04:05]RO[1.1]RU[0]SZ[15]PB[a]PW[b]RE[W+1]"
    "TE[White win by time forfeit]\n;B[ff]C[opening move];W[gg]C[opening move]\n"
    ";B[gf]C[12ms];W[hf]C[0ms])\n\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "f6 g7 g6 h6",
        "F6G7G6H6",
        "f6_g7_g6_h6",
        "f6-g7-g6-h6",
        "1 f6 g7 2 g6 h6",
        "1. f6 g7 2. g6 h6",
        "1.f6 2.g7 3.g6 4.h6",
        "1) f6, g7\r\n2) g6, h6\r\n",
        "1 f6 g7 3 g6 h6",
        "from 0: 5,5 6,6 5,6 5,7",
        "from 1\n6 6\n7 7\n6 7\n6 8",
        "From 1: 1. (6, 6) (7, 7) 2. (6, 7) (6, 8)",
        "80, 96, 81, 82",
        "cells from 1: 81 97 82 83",
        "-1 -1\n5 5\n6 6\n5 6\n5 7\n",
        "-1 -1 5 5 6 6 5 6 5 7",
        "f6 g7 g6 h6#",
        "1. f6 g7 2. g6 h6 3. resign",
        "X: f6 O: g7 X: g6 O: h6 X resigns 0-1",
        "X:f6 O:g7 X:g6 O:h6",
        "X: 80\nO: 96\nX: 81\nO: 82",
        "Black White\n1. f6 g7\n2. g6 h6",
        "X f6 O g7 X g6 O h6 1/2-1/2",
        "X 80\r\nO 96\r\nX 81\r\nO 82",
        "1. X 80\n2. O 96\n3. X 81\n4. O 82",
        "X: 80 O: 96 X: 81 O: 82 0-1",
        "cells from 1: X 81\nO 97\nX 82\nO 83",
        "cells from 1: \ufeff81 97 82 83 1-0",
        "from 0: X: 5,5\nO: 6,6\nX: 5,6\nO: 5,7",
        "1 X f6\n2 O g7\n3 X g6\n4 O h6",
        "from 0: X: (5,5)\nO: (6,6)\nX: (5,6)\nO: (5,7)",
        SGF.replace("GM[4]", ""),
        C_GOMOKU_CLI,
        '[Black "X. Ng"]\n1. Black f6?! White g7 2. Black g6 White h6! 1-0\n',
        SGF.replace("C[a \\] (;B[aa\\])]", "PW[能]".encode("sjis").decode(errors="replace")),
        PSQ,
        PSQ.replace("\n", "\r\n") + "1,Freestyle15_1\r\n\r\n",
        "\ufeffPiskvorky 15x15, 0:0, 0\n6, 6\n7, 7\n7, 6\n8, 6",
        SGF,
        "(;GaMe[4]RU[Freestyle] ; B[ff] ; W[gg] ; B[gf] ; W[hf] ; B[resign])",
    ],
)
def test_every_way_to_write_a_game_gives_the_same_four_stones(text):
    found = read_record(text, GOMOKU)
    assert (found.start, found.game.moves, found.warnings) == (GOMOKU, STONES, [])


@pytest.mark.parametrize(
    "moves", [[[0, 0], [1, 1], [0, 2]], "[[0,0],[1,1],[0,2]]", "0-0,1-1,0-2", "1,1 2,2 1,3"]
)
def test_pairs_are_a_row_and_a_column_and_show_their_own_base(moves):
    assert [move.cell for move in review(moves).moves] == [0, 4, 2]


@pytest.mark.parametrize("moves", ["1 b2 c1", "1,4,2", "1 4 2", "[1, 4, 2]", "1\n4\n2"])
def test_cells_are_still_cells(moves):
    assert [move.cell for move in review(moves).moves] == [1, 4, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7,7 8,8", "from 0 or from 1"),
        ("0,0 15,3", "Move 2 is 15,3"),
        ("1. f6 g7 4. g6 h6", "4 stands where 2 is due"),
        ("5 f6 g7 6 g6", "5 stands where 1 is due"),
        ("1. f6 g7 2. g6 3. h6 h7", "number 2 has 1 moves"),
        ("Game 1. f6", '"Game" stands before'),
        ("f6 g7 pass", 'Move 3 (moves[2]) is "pass"'),
        ("f6 g7 f6", 'Move 3 (moves[2]), "f6", is illegal'),
        (PSQ.replace("7,7,120", "7;7;120"), 'Line 3: "7;7;120" is no move'),
        (PSQ.replace("7,7,120", "oops"), 'Line 3: "oops" is no move'),
        (PSQ.replace("8,6,31", "8,6,31,x"), "Line 5"),
        (PSQ.replace("7,7,", "0,7,"), "Line 3"),
        (PSQ.replace("15x15", "21x21"), "use from 3 to 20"),
        (PSQ + "2,Renju\n", '"Renju"'),
        (PSQ.replace("15x15", "20x20") + "2,Standard1\n", "only on 15x15"),
        (SGF.replace("GM[4]", "GM[1]"), "not Gomoku"),
        (SGF.replace("SZ[15]", "SZ[15]AB[aa]"), "AB sets up"),
        (SGF.replace("W[gg]", "W[]"), 'Line 2: Move 2 is ""'),
        (SGF.replace("W[gg]", "W[gg][aa]"), "Line 2: Move 2"),
        (SGF.replace("W[gg]", "B[gg]"), "Move 2 is given to the wrong side"),
        (SGF.replace("W[hf]", "W[tt]"), "Move 4"),
        (SGF[:-1], "ends before"),
        (SGF[:-2], "Line 3"),
        (SGF + SGF, "one game at a time"),
        ("h8 " * LONGEST_RECORD, "over 50,000"),
        (" \n", "empty"),
        ("h8 h9 18 i9", 'The move "18"'),
        ("h8 h9 i1O", 'is "O"'),
        ("8,8,0\n9,9,0\n", "needs a first line"),
        (PSQ.replace("8,6,31", "8.6,31"), "Line 5"),
        (SGF.replace("W[hf]", "w[hf]"), "Line 3"),
        ("1 0 2\n0 1 0\n2 0 0", "has 3 rows, but the game has 15"),
        ("from 1: 5 1 9", '"cells from 1:"'),
        ("113 225", '"cells from 1:"'),
        ("7,8", "could be cells, or pairs"),
        ("7 8 8 9", "could be cells, or pairs"),
        ("7,8 9,10 111", "could be cells, or pairs"),
        ('[Grid "4x4"]\n1. a1 2. a2', '"Grid 4x4" may set the rules'),
        ('[GameType "62,15"]\n1. h8 h9', "may set the rules"),
        ("Black h8 Black h9", "do not take turns"),
        ("Black: h8 h9 h10\nWhite: i8 i9", "in order of play"),
        ("Black:\nh8\nWhite:\ni8 i9", "in order of play"),
        ("X: 100, 101, 102\nO: 50, 51", "in order of play"),
        ("1 112 113\n2 97 98", "only count the moves"),
        ("cells from 1: 1,112,113\r\n2,97,98", "only count the moves"),
        ("X: h8, h9", "in order of play"),
        ("0 112 113\n1 97 98", "only count the moves"),
        ("from 0: 7,8,1\n9,10,2", "not pairs"),
        ("1 112 2 113 3 97", "only count the moves"),
        ("X0X\n.0.\n...", "has 3 rows"),
        ("1. h8 -- 2. h9 i9", '"--"'),
        (SGF.replace("SZ[15]", "RU[4]"), 'the rule "4"'),
        (SGF.replace("SZ[15]", "SZ[15]SZ[19]"), "SZ is given twice"),
        (SGF.replace("SZ[15]", "PL[W]"), "wrong side"),
        (PSQ + "1,Connect6\n", '"Connect"'),
        (PSQ.partition("Åsa")[0] + "-1\n1,Renju\n", '"Renju"'),
        (PSQ.partition("8,6")[0] + "h6\n-1\n", '"h6" is no move'),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_what_is_not_understood_is_refused_with_its_cause_and_place(text, cause):
    with pytest.raises(InputError) as refusal:
        read_record(text, GOMOKU)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "| X | O | X |\n| - | - | - |\n|   | O |   |\n|   |   |   |",
        "| | A | B | C |\n|-|-|-|-|\n|1|X|O|X|\n|2| |O| |\n|3| | | |",
        "\ufeffX,O,X\r\n,O,\r\n,,",
        "\ufeffXOX.O....",
    ],
)
def test_a_short_markdown_rule_and_a_byte_order_mark_are_no_cells(text):
    assert read_board(text, win_length=3).text == "XOX.O...."


@pytest.mark.parametrize("blank", "\u2013\u2014~=┼")
@pytest.mark.parametrize("gap", ["", " ", " | "])
def test_an_empty_row_is_no_rule_whatever_its_blank(blank, gap):
    rows = (gap.join(row).replace(".", blank) for row in ("XO..", "....", ".X..", "..O."))
    assert read_board("\n".join(rows), win_length=3).text == "XO.......X....O."


@pytest.mark.parametrize("dash", "\u2013\u2014")
@pytest.mark.parametrize(
    "text", ["X O X\nO X O\n- - -", "- - -\n- X -\n- - -", "X|O|X\n-|-|-\nO|X|O"]
)
def test_a_long_dash_is_a_blank_as_a_hyphen_is(text, dash):
    assert read_board(text.replace("-", dash)) == read_board(text)


def test_one_pair_in_round_brackets_is_one_move():
    assert read_record("X: (0,2)", CLASSIC).game.moves == (2,)


def test_a_byte_order_mark_is_no_move():
    assert [move.cell for move in review("\ufeffb2 a1").moves] == [4, 0]


def test_a_move_off_an_oblong_board_is_told_both_limits():
    with pytest.raises(InputError, match="Use 1,1 to 9,7"):
        read_record("Piskvorky 9x7, 0:0, 0\n1,8,0", CLASSIC)


def test_a_file_gives_its_own_size_rule_and_opener():
    large = read_record("Piskvorky 20x20, 7:7, 0\n20,19,5\n", CLASSIC)
    assert (large.start.grid, large.game.moves) == ((20, 20, 5), (18 * 20 + 19,))
    assert read_record(PSQ + "1,Standard\n", CLASSIC).start == VARIANTS["exact_five"].start
    assert read_record(PSQ, VARIANTS["exact_five"].start).start == VARIANTS["exact_five"].start
    assert read_record("Piskvorky 9x7, 0:0, 0\n9,7,0", CLASSIC).start.grid == (7, 9, 5)
    oblong = read_record("(;GM[4]SZ[9:7];W[ig])", CLASSIC)
    assert (oblong.start.grid, oblong.board.text[-1]) == ((7, 9, 5), "O")


@pytest.mark.parametrize(
    ("text", "chosen", "game", "said"),
    [
        (C_GOMOKU_CLI, None, "gomoku", None),
        (C_GOMOKU_CLI.replace("RU[0]", "RU[1]"), None, "exact_five", None),
        (C_GOMOKU_CLI, "exact_five", "gomoku", "not of the game that was chosen"),
        (PSQ, None, "gomoku", "names no rule"),
        (PSQ, "misere", "gomoku", "names no rule"),
        (SIX, "gomoku", "gomoku", "and so do six"),
        (SIX, "exact_five", "exact_five", None),
        (SIX + "15,15,0\n", None, "exact_five", "read as Exact five"),
        (SIX + "15,15,0\n", "gomoku", "exact_five", "read as Exact five"),
        ("X...\n.O..\n....\n....", None, "4x4", "names no rule"),
    ],
    ids=range(10),
)
def test_a_game_that_was_neither_chosen_nor_named_is_announced(text, chosen, game, said):
    found = read_record(text, chosen and VARIANTS[chosen].start)
    assert found.start == VARIANTS[game].start
    assert [said in warning for warning in found.warnings] == [True] * bool(said)


@pytest.mark.parametrize(
    ("text", "chosen", "cause"),
    [
        ("X,X,\n,O,\n,,\n,,\n,,", None, "remove any empty rows"),
        ("X,X,\n,O,\n,,\n,,\n,,", "classic", "empty rows"),
        ("X...\n.O..\n....\n....", "misere", "choose a game of its size"),
        ("... ... ...\n" * 4 + "... .X. ...\n" + "... ... ...\n" * 4, "ultimate", "Send its moves"),
        ("5-5 5-1 1-9", "ultimate", "a small board and a square"),
        ("a1 a3 b1 b3 c1 c3 e1 e3 f1 g5 d1 o15", "gomoku", "already over"),
        (SGF.replace("GM[4]", ""), None, "it has no GM"),
    ],
    ids=range(7),
)
def test_a_text_that_does_not_fit_the_chosen_game_is_refused(text, chosen, cause):
    with pytest.raises(InputError, match=cause):
        read_record(text, chosen and VARIANTS[chosen].start)


@pytest.mark.parametrize("tags", ["", '[Site "PlayOK"]\n[BlackElo "1200"]\n[GameType "61,15"]\n\n'])
@pytest.mark.parametrize(
    "moves",
    ["1. d11 e13 2. e14 white 3. -- d10 4. e9 f9 1-0", "1. d11 e13 2. e14 black 3. d10 e9 4. f9"],
)
def test_playok_has_a_swap_and_counts_its_rows_from_the_bottom(tags, moves):
    found = read_record(tags + moves, GOMOKU)
    assert found.game == read_record("d5 e3 e2 d6 e7 f7", GOMOKU).game
    assert ["its a1 is our a15" in warning for warning in found.warnings] == [True]


def test_the_names_beside_moves_say_who_opened():
    assert read_record("White h8 Black h9", GOMOKU).board.text[112] == "O"
    with pytest.raises(InputError, match="first is X, but the record says O"):
        read_record("White h8 Black h9", GOMOKU, first="X")


def test_a_list_of_pairs_always_counts_from_0():
    assert [
        move.cell for move in review([[4, 4], [3, 3]], variant="ultimate", max_nodes=1).moves
    ] == [40, 30]
    with pytest.raises(InputError, match="Move 2 is 15,3: a row and a column from 0"):
        review([[7, 7], [15, 3]], variant="gomoku")


def test_pairs_of_small_numbers_are_no_drawing():
    assert read_record("-1 -1\n1 1\n0 0\n2 2\n0 2\n0 1", None).game.moves == (4, 0, 8, 2, 1)


def test_the_command_gives_no_advice_under_other_names_than_the_drawings():
    done = tictactoe("analyze", "-", "--variant", "gomoku", typed=labelled(upwards=True))
    assert (done.returncode, "remove the labels" in done.stderr, done.stdout) == (2, True, "")


def test_the_command_does_not_ignore_the_side_to_move_beside_moves():
    done = tictactoe("analyze", "--moves", "4,0", "--to-move", "O")
    assert (done.returncode, "it is X's turn" in done.stderr) == (2, True)


def test_variations_are_left_out_and_that_is_said():
    found = read_record("(;GM[4];B[ff](;W[gg](;B[gf];W[hf])(;B[aa]))(;W[bb]))", GOMOKU)
    assert (found.game.moves, len(found.warnings)) == (STONES, 1)
    assert read_record("(;GM[4];B[ff](;W[gg](;B[gf];W[hf])))", GOMOKU).warnings == []


@pytest.mark.parametrize("key", VARIANTS)
@pytest.mark.parametrize("first", "XO")
def test_every_game_is_read_back_from_its_sgf(key, first):
    start = GameRecord.replay(Board.new_game(VARIANTS[key].start, first))
    game = play_out(start, dict.fromkeys("XO", random_player), random.Random(1))
    assert read_record(write_sgf(game), CLASSIC).game == game


@pytest.mark.parametrize("sample", [PSQ, SGF, "1. f6 g7 2. g6 h6", "from 0: (5,5) (6,6) (5,6)"])
def test_a_damaged_record_is_read_or_refused_and_never_crashes(sample):
    rng, refused = random.Random(1), 0
    for _ in range(1500):
        text = list(sample)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 2)] = rng.choices("()[];,.:-_ \n\\019abxBW٣\x1b", k=2)
        try:
            read_record("".join(text), GOMOKU)
        except InputError as error:
            refused += 1
            assert str(error).isprintable()  # noqa: PT017
    assert 0 < refused < 1500


def labelled(upwards, all_round=False):
    letters = "   " + " ".join("ABCDEFGHIJKLMNO")
    rows = [["."] * 15 for _ in range(15)]
    rows[1][2], rows[9][14] = "X", "O"
    numbers = range(15, 0, -1) if upwards else range(1, 16)
    lines = [
        f"{number:2} {' '.join(row)}" + f" {number}" * all_round
        for number, row in zip(numbers, rows, strict=True)
    ]
    return "\n".join([letters, *lines] + [letters] * all_round)


@pytest.mark.parametrize("all_round", [False, True])
@pytest.mark.parametrize("upwards", [False, True])
def test_labels_may_be_on_every_side_and_upward_ones_get_a_warning(upwards, all_round):
    found = read_record(labelled(upwards, all_round), GOMOKU)
    assert (found.start, found.game) == (GOMOKU, None)
    assert (found.board.text.index("X"), found.board.text.index("O")) == (17, 149)
    assert ["labels are not ours" in warning for warning in found.warnings] == [True] * upwards


def test_a_drawing_that_has_lost_a_cell_or_a_row_is_refused():
    with pytest.raises(InputError, match="row 2 has 14"):
        read_record(labelled(False).replace(" 2 . .", " 2 ."), GOMOKU)
    with pytest.raises(InputError, match="has 14 rows"):
        read_record(labelled(True).rpartition("\n")[0], GOMOKU)


def test_columns_that_skip_i_get_a_warning():
    found = read_record(labelled(False).replace("I J K L M N O", "J K L M N O P"), GOMOKU)
    assert (found.board.text.index("O"), len(found.warnings)) == (149, 1)


def test_quoted_cells_are_cells():
    assert read_board('"O" "" "X"\n"" "X" ""\n"X" "O" ""').winner == "X"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250", "gb18030"])
@pytest.mark.parametrize("text", [PSQ, SGF], ids=["psq", "sgf"])
def test_the_command_reads_a_file_as_windows_saves_it(tmp_path, encoding, text):
    (file := tmp_path / "my game").write_text(text, encoding, "replace", newline="\r\n")
    expected = tictactoe("review", *STONES, "--variant", "gomoku", "--time-limit-ms", 1)
    found = tictactoe("review", file, "--time-limit-ms", 1)
    assert found.stdout.split("\n\n")[0] == expected.stdout.split("\n\n")[0] != ""


def test_the_command_saves_sgf_and_names_a_missing_file(tmp_path):
    saved = tictactoe("review", "0,1,4,8,6,3,2", "--sgf", tmp_path / "a.sgf")
    assert tictactoe("review", "-", typed=(tmp_path / "a.sgf").read_text()).stdout == saved.stdout
    assert "No such file" in tictactoe("review", tmp_path / "b.psq").stderr
