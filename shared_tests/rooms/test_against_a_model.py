"""Any sequence of actions leaves a room as a few lines of plain Python say it should."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shared_tests import oracle
from shared_tests.guest import Guest, seated
from shared_tests.oracle import OTHER


class Model:
    def __init__(self):
        self.first, self.moves, self.winner, self.offer = "X", [], None, None
        self.score = {"X": 0, "O": 0, "tie": 0}

    def marks(self):
        return [self.first if place % 2 == 0 else OTHER[self.first] for place in range(10)]

    def end(self, winner):
        self.winner, self.offer = winner, None
        if winner:
            self.score[winner] += 1

    def apply(self, mark, action):
        marks, theirs = self.marks(), self.offer == {"kind": action, "by": OTHER[mark]}
        if action == "decline":
            self.offer = None
        elif (action == "rematch") != bool(self.winner):
            pass
        elif action == "resign":
            self.end(OTHER[mark])
        elif action == "rematch" and theirs:
            self.first, self.moves, self.winner, self.offer = OTHER[self.first], [], None, None
        elif action == "takeback" and theirs:
            del self.moves[-1 if marks[len(self.moves)] == mark else -2 :]
            self.offer = None
        elif action == "rematch" or (action == "takeback" and mark in marks[: len(self.moves)]):
            self.offer = {"kind": action, "by": mark}
        elif action in set(range(9)) - set(self.moves) and marks[len(self.moves)] == mark:
            self.moves.append(action)
            board = dict(zip(self.moves, marks, strict=False))
            self.end(oracle.winner("".join(board.get(cell, ".") for cell in range(9))))


moves = st.tuples(st.just("mover"), st.integers(0, 8), st.just(False))
anything = st.tuples(
    st.sampled_from(["X", "O", "X", "O", "watcher"]),
    st.sampled_from(["takeback", "rematch", "takeback", "rematch", "decline", "resign", 4, 9]),
    st.sampled_from([False, False, False, True]),
)


@settings(max_examples=15)
@given(st.lists(moves | anything, min_size=25, max_size=40))
@example([("mover", cell, False) for cell in (0, 4, 8, 1, 7, 6, 2, 5, 3, 3)])
@example([("X", 0, False), ("O", 4, False), ("X", "takeback", False), ("O", "takeback", False)])
@pytest.mark.slow
def test_a_room_follows_the_model(rooms_web, steps):
    maker, friend = seated(rooms_web.url)
    guests, model = {"X": maker, "O": friend, "watcher": Guest(maker.url, maker.room)}, Model()
    version = maker.state()["version"]
    for sender, action, is_stale in steps:
        who = model.marks()[len(model.moves)] if sender == "mover" else sender
        before = repr(vars(model))
        if who != "watcher" and not is_stale:
            model.apply(who, action)
        route = action if isinstance(action, str) else f"move/{action}"
        assert guests[who].act(route, version=version - is_stale).response.ok
        version += repr(vars(model)) != before
        assert (vars(model) | {"version": version}).items() <= maker.state().items()
