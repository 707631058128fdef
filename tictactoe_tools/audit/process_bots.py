"""Bots that run as a child process: a command, or a student's Python."""

import json
import os
import random
import re
import shlex
import shutil
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args
from zlib import crc32

from api_server.engine.core.board import Board
from api_server.engine.core.players import Weights
from api_server.engine.errors import printable, quote
from tictactoe_tools.audit.bots import QUOTED_LENGTH, Bot, BotError, CannotAuditError, FailureKind
from tictactoe_tools.audit.child import Child
from tictactoe_tools.audit.convention import Convention
from tictactoe_tools.audit.submissions import Submission

SCRIPT = re.compile(r"[^\s=]+\.(py|[cm]?js|ts|rb|pl|php|lua|sh|jar)")
PACKAGE_ROOT = Path(__file__).resolve().parents[2]
START_HOST = (
    f"import sys; sys.path.insert(0, {str(PACKAGE_ROOT)!a}); "
    "host = __import__(sys.argv[1], fromlist=['main']); sys.path.pop(0); host.main(sys.argv[2])"
)
# NumPy's threads would use up the limit on memory, and bots already run side by side.
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
SETTINGS["PYTHONIOENCODING"] = "utf-8:replace"  # on Windows a pipe could not take ───┼───
INHERITED = re.compile(
    "PATH|SYSTEMROOT|LANG|LC_.*|(DY)?LD_LIBRARY_PATH|OPENBLAS_(CORETYPE|L2_SIZE)"
)
START_SECONDS = 10
MOST_COPIED_BYTES = 50 * 1024**2


def words_of(command: str, on_windows: bool = sys.platform == "win32") -> list[str]:
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if on_windows:
        reader.escape, reader.quotes = "", '"'  # paths there hold backslashes and apostrophes
    return list(reader)


def missing_scripts(words: list[str]) -> list[str]:
    return [word for word in words[1:] if SCRIPT.fullmatch(word) and not Path(word).exists()]


class ProcessBot(Bot):
    remedy = "; --timeout allows more"

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._child: Child | None = None

    def _start(self) -> None:
        raise NotImplementedError

    def _ask(self, question: str, advice: str, seconds: float | None = None) -> str:
        if not self._child:
            self._start()
        if not (child := self._child):
            raise BotError("crash", "was stopped")
        try:
            return child.ask(question, seconds or self._timeout, advice + self.remedy)
        except BotError:
            self.stop()
            raise

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()


class CommandBot(ProcessBot):
    def __init__(self, command: str, timeout: float) -> None:
        super().__init__(timeout)
        try:
            self._words = words_of(command)
        except ValueError as error:
            raise CannotAuditError(f"Cannot read --command: {error}. Check its quotes.") from None
        if not self._words:
            raise CannotAuditError('--command is empty. Give a program, such as "node bot.js".')
        self._has_answered = False

    def _start(self) -> None:
        self._child = Child(self._words)

    def __call__(self, board: Board) -> Weights:
        try:
            line = self._ask(f"{board.text} {board.mover}\n", " (does it flush its output?)")
        except BotError:
            if (missing := missing_scripts(self._words)) and not self._has_answered:
                file = quote(missing[0], QUOTED_LENGTH)
                raise CannotAuditError(f"There is no file {file}. Check --command.") from None
            raise
        self._has_answered = True
        if not re.fullmatch(r"-?[0-9]{1,9}", line):
            self.stop()  # its real answer may follow, and be taken for the next one
            raise BotError("illegal_move", f"answered {quote(line, 40)}, which is not a number")
        return {int(line): 1}


class PythonBot(ProcessBot):
    """With an empty `private` folder, it runs confined to a copy there. Cells come back from 0."""

    host = "tictactoe_tools.audit.inside.host"
    convention: Convention | None = None
    edit = 0  # which of inside/edits.py to make, counting from 1
    edit_made = ""
    litters = False
    confinement = ""

    def __init__(
        self, submission: Submission, timeout: float, private: Path | None, seed: int | None
    ) -> None:
        super().__init__(timeout)
        self._seed = random.random() if seed is None else seed
        self._asked: Counter[Board] = Counter()
        self._seconds = 0.0
        self._latest: Child | None = None  # even if it has been stopped
        self._folder = private and private / "work"
        self.settings = SETTINGS | (_move_in(submission, private) if private else os.environ)
        root = self._folder or submission.root
        files = [file.relative_to(submission.root) for file in submission.files]
        self._arguments = json.dumps([root, files, timeout, private], default=str)

    def last_words(self) -> str:
        return self._latest.last_words() if self._latest else ""

    def clock(self) -> float:
        return self._seconds

    def _start(self) -> None:
        command = [sys.executable, "-P", "-c", START_HOST, self.host, self._arguments]
        self._child = Child(command, self._folder, self.settings)
        self._latest = self._child
        self.confinement = self.request("greet", START_SECONDS)["confinement"]
        if self.convention:
            fields = {"convention": asdict(self.convention), "edit": self.edit}
            self.edit_made = self.request("use", self._timeout + START_SECONDS, **fields)["edit"]

    def request(self, action: str, seconds: float | None = None, **fields: object) -> Any:
        """Have `inside/host.py` do something."""
        line = self._ask(json.dumps({"do": action, **fields}) + "\n", "", seconds)
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError):
            self.stop()
            raise BotError("crash", "wrote to a file that belongs to the audit") from None
        self._seconds += reply.get("seconds", 0) * (action == "ask")
        for kind in get_args(FailureKind):
            if kind in reply:
                raise BotError(kind, printable(reply[kind]))
        return reply

    def __call__(self, board: Board, seconds: float | None = None) -> Weights:
        # A bot's luck must not depend on the order of the questions, or its mark could change.
        self._asked[board] += 1
        seed = crc32(f"{self._seed} {board.text} {board.mover} {self._asked[board]}".encode())
        reply = self.request("ask", seconds, board=board.text, mark=board.mover, seed=seed)
        self.litters |= reply["litters"]
        return {reply["cell"]: 1}


def _move_in(submission: Submission, private: Path) -> dict[str, str]:
    """Fill a bot's private folder. Returns its environment, which holds no secret."""
    room = MOST_COPIED_BYTES
    for name in ("work", "home", "tmp"):
        (private / name).mkdir()
    for file in dict.fromkeys((*submission.files, *submission.belongings)):
        copy = private / "work" / file.relative_to(submission.root)
        with suppress(OSError):
            if (size := file.stat().st_size) <= room:
                room -= size
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    return {
        **{name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)},
        **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA"), str(private / "home")),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(private / "tmp")),
        "PYTHONPATH": os.pathsep.join(path for path in sys.path if path.endswith("-packages")),
        "PYTHONHASHSEED": "0",
    }
