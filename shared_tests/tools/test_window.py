"""The desktop window, on a real X server, driven by clicks and keys."""

import gc
import shutil
import subprocess
import sys
import threading
from contextlib import nullcontext
from dataclasses import replace

import pytest

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.limits import Limits
from shared_tests.services import TICTACTOE, run, wait_until
from tictactoe_tools.matches.referee import Entrant
from tictactoe_tools.sitting import Setup

tk = pytest.importorskip("tkinter")
from tictactoe_tools.window.background import POLL_MS  # noqa: E402
from tictactoe_tools.window.game import GameWindow  # noqa: E402

CLASSIC = Setup(VARIANTS["classic"].start)


@pytest.fixture(scope="session")
def display():
    """Run one X server for the whole session.

    Tk never closes its connection, and ends the process if it finds that the server has gone.
    A worker that takes over another's tests can come back to this module, and would find so.
    """
    if not shutil.which("Xvfb"):
        pytest.skip("No Xvfb. Install it: apt install xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1200x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


class Person:
    def __init__(self, display, setup):
        self.root, self.faults = tk.Tk(display), []
        self.root.report_callback_exception = lambda *fault: self.faults.append(fault)
        self.window = GameWindow(self.root, setup)
        self.root.update()
        self.window.canvas.focus_force()
        self.root.update()

    def until(self, condition):
        wait_until(lambda: self.root.update() or condition())

    def click(self, *cells):
        for cell in cells:
            x, y = self.window.canvas.centre_of(cell)
            self.window.canvas.event_generate("<Button-1>", x=int(x), y=int(y))
            self.root.update()

    def type(self, *keys):
        for key in keys:
            self.root.event_generate(f"<Key-{key}>")
            self.root.update()

    def pick(self, field, name):
        self.window.choices.menus[field].set(name)
        self.window.choices.menus[field].event_generate("<<ComboboxSelected>>")
        self.root.update()

    @property
    def board(self):
        return self.window.canvas.picture.board.text

    @property
    def text(self):
        window = self.window
        return " ".join(part["text"] for part in (window.headline, window.message, window.score))


@pytest.fixture
def sit_down(display):
    people = []
    yield lambda setup: people.append(Person(display, setup)) or people[-1]
    faults = [fault for person in people for fault in person.faults]
    while people:
        people.pop().root.destroy()
    gc.collect()  # Tk's objects must be freed by this thread
    assert not faults


def test_a_loss_is_explained_and_undo_goes_back_to_it(sit_down):
    person = sit_down(replace(CLASSIC, level=None))
    person.click(0, 1, 4, 8, 6, 3, 2, 5)
    person.until(lambda: "The game was lost at move 2" in person.text)
    picture = person.window.canvas.picture
    assert (person.board, picture.blunder, picture.suggested) == ("XOXOX.X.O", 1, ())
    assert person.window.canvas.find_withtag("strike")
    person.type("u")
    assert (person.board, "Score: X 1, O 0" in person.text) == ("X........", True)
    assert person.window.canvas.picture.suggested == [4]
    assert "Rule: Take the centre" in person.text
    person.click(4, 1)
    person.type("h")
    person.until(lambda: "Where could they finish a line?" in person.text)
    person.type("h")
    person.until(lambda: person.window.canvas.find_withtag("guide"))


def test_it_can_be_played_by_keyboard_alone(sit_down):
    person = sit_down(CLASSIC)
    person.type("Up", "Up", "Left", "Return")
    person.until(lambda: person.board == "X...O....")
    person.type("h")
    person.until(lambda: "Hint" in person.text and "Looking" not in person.text)
    person.type("h")
    person.until(lambda: "Hint: play" in person.text)
    person.type("2")
    person.until(lambda: person.board == "XXO.O....")
    person.type("9")
    person.until(lambda: "The AI wins" in person.text)
    person.type("n")
    person.until(lambda: person.board.count("O") == 1)
    assert "X (you) 0, O (AI) 1" in person.text


def test_it_answers_while_the_ai_thinks_and_a_dropped_search_plays_nothing(sit_down):
    person = sit_down(Setup(VARIANTS["gomoku"].start, limits=Limits(seconds=3600)))
    others = set(threading.enumerate())
    person.click(112, 113)
    (search,) = set(threading.enumerate()) - others
    assert ("The AI is thinking" in person.text, person.board.count(".")) == (True, 224)
    person.root.geometry("800x900")
    person.until(lambda: person.window.canvas.winfo_width() > 700)
    person.type("u")
    person.until(lambda: not search.is_alive())
    polled = []
    person.root.after(2 * POLL_MS, polled.append, True)  # timers fire in order
    person.until(lambda: polled)
    assert ("Your turn" in person.text, person.board.count(".")) == (True, 225)
    person.click(224)
    assert person.board[224] == "X"
    person.type("u")


def test_the_menus_ask_before_they_end_a_game_and_keep_a_score_each(sit_down, monkeypatch):
    answers = [False, True]
    monkeypatch.setattr("tkinter.messagebox.askokcancel", lambda *_, **__: answers.pop(0))
    person = sit_down(replace(CLASSIC, level=None))
    person.click(0, 3, 1, 4, 2)
    person.type("n")
    person.click(4)
    person.pick("start", "4x4")
    assert (person.board, person.window.choices.menus["start"].get()) == ("....O....", "Classic")
    person.pick("start", "4x4")
    assert (person.board, "Score: X 0" in person.text) == ("." * 16, True)
    person.pick("start", "Classic")
    assert "Score: X 1" in person.text
    person.pick("level", "Easy")
    person.pick("human", "O")
    person.until(lambda: person.board.count("X") == 1)


def test_a_bot_replies_and_its_failure_gives_the_person_the_game(sit_down, monkeypatch):
    monkeypatch.setattr("tkinter.messagebox.askokcancel", None)  # the game is over, so none asks
    bot = Entrant("stubborn", lambda _rng: nullcontext(lambda _game: 0))
    person = sit_down(replace(CLASSIC, against=bot))
    assert person.window.choices.menus["level"].get() == "stubborn"
    person.click(4)
    person.until(lambda: person.board == "O...X....")
    person.click(8)
    person.until(lambda: "You win!" in person.text)
    assert "taken" in person.text
    person.type("n")
    person.until(lambda: person.board == "O........")
    assert "X (you) 1" in person.text


def test_without_a_display_or_tk_it_says_what_to_install():
    done = run(TICTACTOE, "window", DISPLAY="")
    assert (done.returncode, "xvfb-run" in done.stderr) == (1, True)
    without_tk = (
        "import sys; sys.modules['tkinter'] = None; from tictactoe_tools.cli import main; main()"
    )
    done = run(sys.executable, "-c", without_tk, "window")
    assert (done.returncode, "apt install python3-tk" in done.stderr) == (1, True)


def test_ultimate_shows_where_to_play_and_where_a_move_would_lead(sit_down):
    person = sit_down(Setup(VARIANTS["ultimate"].start, level=None))
    person.click(32, 0)
    canvas = person.window.canvas
    assert "to another small board" in person.text

    def middle_of(tag):
        ((left, top, right, bottom),) = map(canvas.coords, canvas.find_withtag(tag))
        return pytest.approx(((left + right) / 2, (top + bottom) / 2))

    x, y = canvas.centre_of(24)
    canvas.event_generate("<Motion>", x=int(x), y=int(y))
    assert (canvas.centre_of(16), canvas.centre_of(64)) == (
        middle_of("in_play"),
        middle_of("preview"),
    )
