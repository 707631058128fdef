"""Bots that run as a child process: a command, or a student's Python."""

import json
import re
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from api_server.engine.errors import printable, quote
from api_server.engine.games.board import Board
from api_server.engine.games.players import Weights
from tictactoe_tools.audit.bots import QUOTED_LENGTH, Bot, BotError, CannotAuditError, FailureKind
from tictactoe_tools.audit.child import Child
from tictactoe_tools.audit.convention import Convention
from tictactoe_tools.audit.submissions import Submission

SCRIPT = re.compile(r"[^\s=]+\.(py|[cm]?js|ts|rb|pl|php|lua|sh|jar)")
PACKAGE_ROOT = Path(__file__).resolve().parents[2]
START_HOST = (
    f"import sys; sys.path.insert(0, {str(PACKAGE_ROOT)!a}); "
    "from tictactoe_tools.audit.inside.host import main; sys.path.pop(0); main(sys.argv[1])"
)
# NumPy's threads would use up the limit on memory, and bots already run side by side.
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
SETTINGS["PYTHONIOENCODING"] = "utf-8:replace"  # on Windows a pipe could not take ───┼───


def words_of(command: str, on_windows: bool) -> list[str]:
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if on_windows:
        reader.escape, reader.quotes = "", '"'  # paths there hold backslashes and apostrophes
    return list(reader)


class ProcessBot(Bot):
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
            return child.ask(question, seconds or self._timeout, f"{advice}; --timeout allows more")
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
            self._words = words_of(command, on_windows=sys.platform == "win32")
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
            missing = [w for w in self._words[1:] if SCRIPT.fullmatch(w) and not Path(w).exists()]
            if missing and not self._has_answered:
                file = quote(missing[0], QUOTED_LENGTH)
                raise CannotAuditError(f"There is no file {file}. Check --command.") from None
            raise
        self._has_answered = True
        if not re.fullmatch(r"-?[0-9]{1,9}", line):
            self.stop()  # its real answer may follow, and be taken for the next one
            raise BotError("illegal_move", f"answered {quote(line, 40)}, which is not a number")
        return {int(line): 1}


class PythonBot(ProcessBot):
    """With a `scratch` folder, it runs there and under limits. Cells come back from 0."""

    convention: Convention | None = None
    edit = 0  # which of inside/edits.py to make, counting from 1
    edit_made = ""
    litters = False

    def __init__(self, submission: Submission, timeout: float, scratch: Path | None) -> None:
        super().__init__(timeout)
        self._scratch = scratch
        self._settings = [submission.root, submission.files, timeout, bool(scratch)]

    def _start(self) -> None:
        command = [sys.executable, "-P", "-c", START_HOST, json.dumps(self._settings, default=str)]
        self._child = Child(command, self._scratch, SETTINGS)
        if self.convention:
            fields = {"convention": asdict(self.convention), "edit": self.edit}
            self.edit_made = self.request("use", self._timeout + 10, **fields)["edit"]

    def request(self, action: str, seconds: float | None = None, **fields: object) -> Any:
        """Have `inside/host.py` do something."""
        line = self._ask(json.dumps({"do": action, **fields}) + "\n", "", seconds)
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError):
            self.stop()
            raise BotError("crash", "wrote to a file that belongs to the audit") from None
        for kind in get_args(FailureKind):
            if kind in reply:
                raise BotError(kind, printable(reply[kind]))
        return reply

    def __call__(self, board: Board) -> Weights:
        reply = self.request("ask", board=board.text, mark=board.mover)
        self.litters |= reply["litters"]
        return {reply["cell"]: 1}
