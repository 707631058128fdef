"""The API's answers. Every reply is also checked against the OpenAPI document."""

import tomllib

import jsonschema
import pytest
import requests

from shared_tests import oracle
from shared_tests.services import ROOT, api_service

AI = {"/predict_move": {"seed": 1}}  # what only that route takes


@pytest.fixture(scope="module")
def post(api):
    document = requests.get(f"{api.url}/openapi.json").json()

    def post(route, status=200, **fields):
        response = requests.post(api.url + route, json=fields)
        assert response.status_code == status, response.text
        described = document["paths"][route]["post"]["responses"][str(status)]
        schema = described["content"][response.headers["Content-Type"]]["schema"]
        jsonschema.validate(response.json(), {**schema, "components": document["components"]})
        return response.json()

    return post


@pytest.mark.parametrize("route", ["/game_state", "/analyze", "/predict_move", "/review"])
def test_a_real_server_gives_the_same_reply(post, real_api, route):
    fields = {"moves": [0, 4, 8], **AI.get(route, {})}
    assert requests.post(real_api.url + route, json=fields).json() == post(route, **fields)


def test_a_move_in_full(post):
    assert post("/predict_move", board=list(" X OX   O"), ai_symbol="O", opponent_symbol="X") == {
        "board": list(" X OX  OO"),
        "ai_move_index": 7,
        "status": "success",
        "message": "AI (O) moved to position 7.",
        "game_over": False,
        "winner": None,
        "winning_line": None,
        "legal_moves": [0, 2, 5, 6],
        "evaluation": {"outcome": "draw", "plies": None, "plies_exact": None},
        "warnings": [],
    }


@pytest.mark.parametrize(
    ("board", "index", "winner", "message"),
    [
        ("XOX.O.X..", 7, "O", "AI (O) moved to 7 and won!"),
        ("OXO.XXXOO", 3, "tie", "AI (O) moved to 3. It's a tie!"),
        ("OOOXX....", None, "O", "Game already over. AI (O) had already won."),
        ("XXXOO....", None, "X", "Game already over. Opponent (X) had already won."),
        ("OXOOXXXOO", None, "tie", "Game already over. It's a tie."),
    ],
)
def test_the_endings_that_existing_clients_read(post, board, index, winner, message):
    reply = post("/predict_move", board=board, ai_symbol="O")
    assert (reply["ai_move_index"], reply["winner"], reply["message"]) == (index, winner, message)
    assert reply["status"] == ("game_over" if index is None else "success")
    assert (reply["evaluation"] is None) == (index is None)
    assert (reply["game_over"], reply["warnings"]) == (True, [])


def test_in_misere_a_forced_line_loses(post):
    reply = post("/predict_move", board="XX.OOXXOO", ai_symbol="X", misere=True)
    assert (reply["winner"], reply["winning_line"]) == ("O", [0, 1, 2])
    assert reply["evaluation"] == {"outcome": "loss", "plies": 1, "plies_exact": True}
    assert reply["message"] == "AI (X) moved to 2 and lost!"


@pytest.mark.parametrize(
    ("fields", "to_move", "winner"),
    [
        ({"board": "." * 9}, "X", None),
        ({"board": "O........"}, "X", None),
        ({"board": "X........"}, "O", None),
        ({"board": "XO.......", "to_move": "o"}, "O", None),
        ({"board": "XXXOO...."}, None, "X"),
        ({"board": ["XXXX", "OOO.", "...."], "win_length": 4}, None, "X"),
    ],
)
def test_game_state(post, fields, to_move, winner):
    reply = post("/game_state", **fields)
    assert (reply["to_move"], reply["winner"], reply["game_over"]) == (to_move, winner, not to_move)


def test_analysis_is_the_same_by_post_and_by_url(post, api):
    reply = post("/analyze", board="X...O...X")
    assert reply["best_line"] == [1, 7, 6, 2, 5, 3]
    assert reply["moves"][4] == {
        "index": 2,
        "outcome": "loss",
        "plies": 4,
        "best": False,
        "reason": "allows_fork",
        "plies_exact": True,
        "proven_best": False,
        "estimate": 0,
        "effect": "allows_fork",
        "principle": None,
    }
    assert requests.get(f"{api.url}/analyze?board=X...O...X").json() == reply
    query = f"{api.url}/analyze?board={'.' * 12}&rows=3&win_length=4&misere=true"
    assert requests.get(query).json() == post(
        "/analyze", board=["...."] * 3, win_length=4, misere=True
    )


def test_a_finished_game_has_no_moves_to_analyse(post):
    reply = post("/analyze", board="XXXOO....")
    assert (reply["evaluation"], reply["moves"], reply["best_line"]) == (None, [], [])


def test_review(post):
    reply = post("/review", moves=[0, 1, 4, 8, 6, 3, 2], first="O")
    assert (reply["winner"], reply["turning_point"]) == ("O", 1)
    assert (reply["moves"][1]["mark"], reply["moves"][1]["best_moves"]) == ("X", [4])
    lesson = {"place": 1, "kind": "better_draws", "better": [4], "refutation": [3, 6, 4, 5, 8]}
    step = {"index": 3, "effect": "threat", "lines": [[0, 3, 6]], "principle": None}
    assert reply["lesson"].pop("steps")[0] == step
    assert reply["lesson"] == {**lesson, "topic": "reply"}


def test_a_quiz_marks_the_last_answer_and_names_what_it_cannot_use(post, api):
    reply = post("/quiz", topic="test", answers=[4])
    assert (reply["answer"]["is_right"], reply["question"]["moves"][0]) == (True, 4)
    for fields, cause in (({"topic": "chess"}, "one of win,"), ({"answers": [4, 4]}, "taken")):
        refusal = requests.post(f"{api.url}/quiz", json={"topic": "test", **fields})
        assert (refusal.status_code, cause in refusal.text) == (400, True)


@pytest.mark.parametrize("route", ["/game_state", "/analyze", "/predict_move"])
def test_moves_stand_in_for_a_board(post, route):
    ai = {"ai_symbol": "X", "seed": 1} if route in AI else {}
    by_board = post(route, board="O...X...O", **ai)
    for moves in ([0, 4, 8], ["a1", "B2", 8], "a1b2c3", "A1, B2, C3", "0,4,8"):
        assert post(route, moves=moves, first="O", **ai) == by_board
    for illegal in ([0, 3, 1, 4, 2, 5], [0, 3, 1, 4, 2, 8], [4, 4], [9], [-1]):
        assert post(route, 400, moves=illegal)["code"] == "illegal_move"


def test_with_moves_the_ai_is_the_side_to_move(post, api):
    assert post("/predict_move", moves=[0])["message"] == "AI (O) moved to position 4."
    assert post("/predict_move", moves=[], first="O")["board"].count("O") == 1
    wrong_side = post("/predict_move", 400, moves=[4, 0], ai_symbol="a", opponent_symbol="X")
    assert wrong_side["code"] == "invalid_field"
    reply = post("/predict_move", moves=[0], ai_symbol="a", opponent_symbol="b")
    assert "".join(reply["board"]) == "b   a    "
    assert "AI (X) had" in post("/predict_move", moves=[0, 3, 1, 4, 2], ai_symbol="X")["message"]
    assert requests.get(f"{api.url}/analyze?moves=0,4").json() == post("/analyze", moves=[0, 4])


def test_a_node_limit_gives_the_same_reply_whatever_was_asked_before(post):
    gomoku = {"moves": "h8 i8 g7 h7 i9 g6", "rows": 15, "win_length": 5}
    for fields in (gomoku, {"moves": [12, 0], "rows": 5, "win_length": 4}):
        for route in ("/predict_move", "/analyze", "/review"):
            replies = []
            for _ in range(3):
                limits = {"max_nodes": 700, "time_limit_ms": 3000}
                replies.append(post(route, **fields, **limits, **AI.get(route, {})))
                post("/analyze", **fields, time_limit_ms=60)
            assert replies[0] == replies[1] == replies[2]


def test_gomoku_lists_every_move_and_claims_no_proof(post):
    reply = post("/analyze", board="." * 225, win_length=5, time_limit_ms=50)
    assert sorted(move["index"] for move in reply["moves"]) == list(range(225))
    assert {move["outcome"] for move in reply["moves"]} == {"unknown"}


@pytest.mark.parametrize(
    ("route", "fields", "code", "words"),
    [
        ("/predict_move", {"board": None}, "invalid_field", "board cannot be null. Send a list"),
        ("/predict_move", {"ai_symbol": "XX"}, "invalid_symbol", "use one character"),
        ("/predict_move", {"ai_symbol": " "}, "invalid_symbol", "not blank"),
        ("/predict_move", {"ai_symbol": 1.5}, "invalid_field", "ai_symbol cannot be 1.5"),
        ("/predict_move", {"ai_symbol": "#"}, "missing_field", "opponent_symbol is missing"),
        ("/predict_move", {"opponent_symbol": "X"}, "invalid_symbol", 'both "X"'),
        ("/predict_move", {"difficulty": ""}, "unknown_difficulty", "easy, medium, hard, unb"),
        ("/predict_move", {"seed": 1.5}, "invalid_field", "Send an integer"),
        ("/predict_move", {"seed": True}, "invalid_field", "seed cannot be true"),
        ("/predict_move", {"rows": 21}, "invalid_field", "from 3 to 20"),
        ("/predict_move", {"time_limit_ms": 3001}, "invalid_field", "from 1 to 3000"),
        ("/predict_move", {"board": "XXXOOO..."}, "invalid_board", "Both sides have a line"),
        ("/predict_move", {"board": "XX.......", "strict": True}, "strict", "No game reaches"),
        ("/predict_move", {"colour": 1}, "invalid_field", '"colour" is not known'),
        ("/predict_move", {"level": "easy"}, "invalid_field", "Did you mean difficulty?"),
        ("/predict_move", {"aiSymbol": "O"}, "invalid_field", "Did you mean ai_symbol?"),
        ("/predict_move", {"x_symbol": "A"}, "invalid_field", "ai_symbol or opponent_symbol?"),
        ("/predict_move", {"size": 4}, "invalid_field", "Did you mean rows?"),
        ("/predict_move", {"game": "ultimate"}, "invalid_field", "Did you mean variant?"),
        ("/analyze", {"current_player": "O"}, "invalid_field", "Did you mean to_move?"),
        ("/analyze", {"first": "O"}, "invalid_field", "send to_move in its place"),
        ("/predict_move", {"to_move": "O"}, "invalid_field", 'but ai_symbol is "X"'),
        ("/predict_move", {"board": "0........"}, "invalid_cell", "ai_symbol or opponent_symbol"),
        ("/game_state", {"board": "0........"}, "invalid_cell", "x_symbol or o_symbol"),
        ("/predict_move", {"board": ".........\nO to move"}, "invalid_field", "and also of O"),
        ("/game_state", {"to_move": "Z"}, "invalid_symbol", 'use "X" or "O"'),
        ("/analyze", {"board": "." * 16}, "invalid_shape", "needs win_length"),
        ("/review", {}, "missing_field", "moves is missing. Send a list"),
        ("/review", {"moves": [0, 1.5]}, "invalid_field", "as integers"),
        ("/review", {"moves": "a1 b2?"}, "invalid_field", "a square from a1 to c3"),
        ("/review", {"moves": ["d1"]}, "illegal_move", "squares run from a1 to c3"),
        ("/analyze", {"moves": []}, "invalid_field", "Send only one"),
        ("/analyze", {"max_nodes": 0}, "invalid_field", "1 or more"),
        ("/predict_move", {"board": None, "moves": [4]}, "invalid_field", "it is O's turn"),
        ("/review", {"moves": [0, 0]}, "illegal_move", "Move 2"),
    ],
)
def test_bad_input_is_told_the_cause_and_the_remedy(post, route, fields, code, words):
    usual = {"/predict_move": {"board": "." * 9, "ai_symbol": "X"}, "/review": {}}
    reply = post(route, 400, **usual.get(route, {"board": "." * 9}) | fields)
    assert reply.keys() == {"error", "code"}
    assert reply["code"] == code
    assert words in reply["error"]


def test_no_field_in_a_url_is_passed_over(api):
    for response in (
        requests.post(f"{api.url}/predict_move?difficulty=easy", json={"moves": []}),
        requests.get(f"{api.url}/analyze?moves=0&moves=4"),
        requests.get(f"{api.url}/analyze?moves=0&turn=X"),
        requests.get(f"{api.url}/positions?variant=misere"),
    ):
        assert (response.status_code, response.json()["code"]) == (400, "invalid_field")


def test_to_move_may_repeat_the_ais_symbol(post):
    assert (
        post("/predict_move", board="X........", ai_symbol="O", to_move="o")["ai_move_index"] == 4
    )
    assert post("/predict_move", board="X........", to_move="O")["ai_move_index"] == 4
    assert post("/predict_move", moves=[0], to_move="O")["ai_move_index"] == 4
    assert post("/predict_move", 400, moves=[0], to_move="X")["code"] == "invalid_field"


def test_a_review_speaks_in_the_callers_symbols(post):
    reply = post("/review", moves=[0, 1, 4], first="❌", gave_up="X", x_symbol=1, o_symbol="❌")
    assert [move["mark"] for move in reply["moves"]] == ["❌", "1", "❌"]
    assert (reply["board"][:2], reply["to_move"], reply["lost_from"]) == (["❌", "1"], "1", 1)


def test_an_ultimate_board_with_its_last_move_stands_in_for_its_moves(post):
    state = post("/game_state", variant="ultimate", moves=[40, 30])
    fields = {"variant": "ultimate", "board": state["board"]}
    assert post("/game_state", **fields, last_move=30) == state
    assert post("/game_state", 400, **fields)["code"] == "invalid_board"
    assert "last_move" in post("/game_state", 400, **fields, last_move=30, to_move="O")["error"]


def test_the_longest_record_fits_however_json_spells_it(post):
    assert post("/record", text=f"(;GM[4]C[{'😀' * 49_000}];B[hh])")["moves"] == [112]


def test_every_field_is_described_and_no_description_is_left_over(api):
    schemas = requests.get(f"{api.url}/openapi.json").json()["components"]["schemas"]
    fields = [field for schema in schemas.values() for field in schema["properties"].values()]
    words = tomllib.loads((ROOT / "api_server/web/reply_fields.toml").read_text("utf-8"))
    given = {text for table in words.values() for text in table.values()}
    assert len(fields) > 200
    assert given <= {field["description"] for field in fields}


def test_variants_give_the_length_of_a_line(api):
    variants = requests.get(f"{api.url}/variants").json()["variants"]
    lengths = {variant["key"]: variant["win_length"] for variant in variants}
    assert (lengths["5x5"], lengths["gomoku"], lengths["ultimate"]) == (4, 5, 3)


def test_a_seed_gives_the_same_moves_from_every_worker_and_after_a_restart(real_api):
    def moves(url):
        shapes = ({"board": "." * 9}, {"board": "." * 16, "win_length": 4})
        return [
            requests.post(
                f"{url}/predict_move",
                json={**shape, "ai_symbol": "X", "difficulty": "hard", "seed": seed},
            ).json()["ai_move_index"]
            for shape in shapes
            for seed in (-1, 10**30, *range(15))
        ]

    expected = moves(real_api.url)
    assert len(set(expected)) > 4
    with api_service(WEB_CONCURRENCY=3) as fresh:
        assert moves(fresh.url) == moves(fresh.url) == expected


def test_positions_holds_the_whole_solved_game_and_can_be_cached(real_api):
    response = requests.get(f"{real_api.url}/positions")
    found = {position["board"]: position for position in response.json()["positions"]}
    assert len(found) == 5478
    for text, mark in oracle.reachable():
        assert found[text]["winner"] == oracle.winner(text)
        if not found[text]["winner"]:
            values = [(value["outcome"], value["plies"]) for value in found[text]["values"]]
            assert values == list(oracle.evaluations(text, mark).values())
            assert set(found[text]["best_moves"]) == oracle.best_moves(text, mark)
    assert "max-age" in response.headers["Cache-Control"]
    again = requests.get(response.url, headers={"If-None-Match": response.headers["ETag"]})
    plain = requests.get(response.url, headers={"Accept-Encoding": "identity"})
    assert (again.status_code, plain.content) == (304, response.content)


@pytest.mark.parametrize(("ai", "opponent"), [(1, -1), ("1", "-1")])
def test_symbols_may_be_integers(post, ai, opponent):
    board = [[0, 0, 0], [1, -1, -1], [0, 1, 0]]
    reply = post("/predict_move", board=board, ai_symbol=ai, opponent_symbol=opponent, strict=True)
    assert (reply["ai_move_index"], reply["board"][3:7]) == (6, ["1", "-1", "-1", "1"])


@pytest.mark.parametrize("route", ["/game_state", "/analyze"])
def test_state_and_analysis_take_other_symbols(post, route):
    sides = {"x_symbol": "❌", "o_symbol": "⭕\ufe0f"}
    assert post(route, board="❌❌❌/⭕⭕./...", **sides)["winner"] == "❌"
    assert post(route, moves="b2", **sides)["to_move"] == "⭕\ufe0f"
    for to_move in ("O", "⭕"):
        assert post(route, board="." * 9, to_move=to_move, **sides)["to_move"] == "⭕\ufe0f"
    assert post(route, 400, moves="b2", to_move="❌", **sides)["code"] == "invalid_field"
    assert post(route, 400, board="." * 9, x_symbol="O")["code"] == "invalid_symbol"


def test_a_drawn_board_gets_the_move_that_a_person_would_expect(post):
    board = "_|_|_\n-+-+-\nX|O|O\n-+-+-\n_|X|_"
    assert post("/predict_move", board=board, ai_symbol="X", strict=True)["ai_move_index"] == 6
