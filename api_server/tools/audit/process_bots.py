"""Bots that run as a child process: a command, or a Python function."""

import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from api_server.engine.errors import printable, quote
from api_server.engine.game.board import Board
from api_server.engine.game.players import Weights
from api_server.tools.audit.bots import QUOTED_LENGTH, Bot, BotError, CannotAuditError, Watchdog

MAX_LINE_BYTES = 4096


class Child:
    """A running program that answers a line with a line."""

    def __init__(self, command: list[str]) -> None:
        try:
            # A session of its own, so that its children can be ended with it.
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise CannotAuditError(
                f"Cannot run {quote(command[0], QUOTED_LENGTH)}: {error.strerror}. "
                "Check --command; it is run without a shell."
            ) from None
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._last_words = b""
        self._listener = threading.Thread(
            target=self._keep_last_words, args=[self._process.stderr], daemon=True
        )
        self._listener.start()

    def ask(self, question: str) -> str:
        with suppress(OSError):  # it has died, which the read will show
            self._input.write(question.encode())
        heard = b""
        while b"\n" not in heard and len(heard) <= MAX_LINE_BYTES:
            if not (chunk := self._output.read(MAX_LINE_BYTES)):
                raise BotError("crash", self._obituary())
            heard += chunk
        line, ended, rest = heard.partition(b"\n")
        if rest.strip() or not ended:
            text = quote(heard.decode(errors="replace"), 40)
            raise BotError("illegal_move", f"wrote more than one short line: {text}")
        return line.decode(errors="replace").strip()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._input.close()
        self._output.close()

    def _keep_last_words(self, errors: io.FileIO) -> None:
        with errors:
            while chunk := errors.read(65536):
                self._last_words = (self._last_words + chunk)[-MAX_LINE_BYTES:]

    def _obituary(self) -> str:
        self._listener.join(0.5)
        words = " ".join(self._last_words.decode(errors="replace").split())[-QUOTED_LENGTH:]
        return "exited without an answer" + (
            f"; it last wrote: {printable(words)}" if words else ""
        )


class ProcessBot(Bot):
    timeout_advice = ""

    def __init__(self, command: list[str], timeout: float) -> None:
        self._command = command
        self._child: Child | None = None
        self._watchdog = Watchdog(timeout, self._kill)

    def _start(self) -> Child:
        self._child = Child(self._command)
        return self._child

    def _exchange(self, child: Child, question: str) -> str:
        try:
            with self._watchdog.timing(self.timeout_advice):
                return child.ask(question)
        except BotError:
            self.stop()
            raise

    def _ask(self, board: Board) -> str:
        question = f"{board.text} {board.mover}\n"
        return self._exchange(self._child or self._start(), question)

    def _kill(self) -> None:
        if child := self._child:
            child.kill()

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()


class CommandBot(ProcessBot):
    timeout_advice = " (does it flush its output?)"

    def __init__(self, command: str, timeout: float) -> None:
        try:
            words = shlex.split(command, posix=sys.platform != "win32")
        except ValueError as error:
            raise CannotAuditError(f"Cannot read --command: {error}. Check its quotes.") from None
        if not words:
            raise CannotAuditError('--command is empty. Give a program, such as "node bot.js".')
        super().__init__(words, timeout)

    def __call__(self, board: Board) -> Weights:
        line = self._ask(board)
        if not re.fullmatch(r"-?[0-9]{1,9}", line):
            self.stop()  # its real answer may follow, and be taken for the next one
            raise BotError("illegal_move", f"answered {quote(line, 40)}, which is not a number")
        return {int(line): 1}


class PythonBot(ProcessBot):
    def __init__(self, target: str, timeout: float) -> None:
        file, _, function = target.rpartition(":")
        if not file or not function.isidentifier():
            raise CannotAuditError("Give --python a file and a function: bot.py:choose_move")
        if not Path(file).is_file():
            raise CannotAuditError(
                f"There is no file {quote(file, QUOTED_LENGTH)}. Check --python."
            )
        host = Path(__file__).with_name("python_host.py")
        super().__init__([sys.executable, "-B", "-P", str(host), file, function], timeout)

    def _start(self) -> Child:
        child = super()._start()
        try:
            problem = json.loads(self._exchange(child, "")).get("crash")
        except BotError as error:
            problem = str(error)
        if problem:
            raise CannotAuditError(
                f"Cannot load the bot: {printable(problem)}. Its file must import without "
                'an error, with any game loop under `if __name__ == "__main__":`.'
            )
        return child

    def __call__(self, board: Board) -> Weights:
        reply = json.loads(self._ask(board))
        for kind in ("crash", "illegal_move"):
            if kind in reply:
                raise BotError(kind, printable(reply[kind]))
        return {reply["cell"]: 1}
