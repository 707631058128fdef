"""A running program that answers a line with a line, and that can always be ended."""

import io
import os
import queue
import re
import secrets
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import current_process, parent_process
from pathlib import Path

import psutil

from api_server.engine.errors import printable, quote
from tictactoe_tools.audit.bots import QUOTED_LENGTH, BotError, CannotAuditError
from tictactoe_tools.audit.convention import BUSIEST

MAX_LINE_BYTES = 16_384
LOOK_SECONDS = 0.1
PATIENCE = 2  # a program that only waits may take so many times the limit
MARKER = "TICTACTOE_AUDIT"


def end_marked(marker: str) -> None:
    """End each process whose marker begins so. A marker begins with the id of our main process."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(MARKER, "").startswith(marker):
                process.kill()


class Child:
    def __init__(
        self,
        command: list[str],
        folder: Path | None = None,
        settings: Mapping[str, str] = os.environ,
        chatter: re.Pattern[bytes] | None = None,
    ) -> None:
        """`chatter` matches the lines that may come before an answer."""
        self._chatter, self._unread = chatter, b""
        self._marker = f"{(parent_process() or current_process()).pid} {secrets.token_hex(8)}"
        try:
            # A session of its own, so that its children can be ended with it.
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                cwd=folder,
                env={**settings, MARKER: self._marker},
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
        # Threads do the reading. A process that has left the session may hold the pipes open
        # for ever, so nothing that matters may wait for them to close.
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._last_words: deque[bytes] = deque(maxlen=100)
        self._listener = threading.Thread(target=self._keep_last_words, daemon=True)
        self._listener.start()
        threading.Thread(target=self._pass_on_output, daemon=True).start()

    def ask(self, question: str, seconds: float, advice: str) -> str:
        """The limit is on CPU time, so that a busy machine changes nothing."""
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has died, which the wait will show
            self._process.stdin.write(question.encode())
        began, heard, cpu_before = time.monotonic(), self._without_chatter(self._unread), None
        while b"\n" not in heard and len(heard) <= MAX_LINE_BYTES:
            if (waited := time.monotonic() - began) > LOOK_SECONDS:  # most answers come sooner
                cpu_before = self._cpu_seconds() if cpu_before is None else cpu_before
                used = max(0, self._cpu_seconds() - cpu_before)
                if used > seconds or waited > PATIENCE * seconds + BUSIEST * used:
                    how = "of CPU time" if used > seconds else "and more, in which it only waited"
                    raise BotError("timeout", f"gave no answer in {seconds:g} s {how}{advice}")
            has_exited = bool(heard) or self._process.poll() is not None
            try:
                heard = self._without_chatter(heard + self._chunks.get(timeout=LOOK_SECONDS))
            except queue.Empty:
                if has_exited and self._process.poll() is not None:
                    self._listener.join(0.5)
                    raise BotError(
                        "crash", f"exited without an answer{self.last_words()}"
                    ) from None
        line, ended, rest = heard.partition(b"\n")
        self._unread = rest if self._chatter else b""
        if not ended or (rest.strip() and not self._chatter):
            text = quote(heard.decode(errors="replace"), 40)
            raise BotError("illegal_move", f"wrote more than one short line: {text}")
        return line.decode(errors="replace").strip()

    def _without_chatter(self, heard: bytes) -> bytes:
        return self._chatter.sub(b"", heard) if self._chatter else heard

    def close(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        end_marked(self._marker)  # those that left the session still carry it
        self._process.wait()
        assert self._process.stdin
        self._process.stdin.close()

    def _cpu_seconds(self) -> float:
        """Those of the program and of all that it has started."""
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            return sum(sum(p.cpu_times()[:4]) for p in (process, *process.children(recursive=True)))
        return 0

    def _pass_on_output(self) -> None:
        assert isinstance(self._process.stdout, io.FileIO)
        with self._process.stdout as output:
            # A bot that writes without being asked is left to block on its own pipe.
            while self._chunks.qsize() < 100 and (chunk := output.read(MAX_LINE_BYTES)):
                self._chunks.put(chunk)

    def _keep_last_words(self) -> None:
        assert isinstance(self._process.stderr, io.FileIO)
        with self._process.stderr as errors:
            self._last_words.extend(iter(lambda: errors.read(MAX_LINE_BYTES), b""))

    def last_words(self) -> str:
        text = b"".join(list(self._last_words)).decode(errors="replace")
        # Node prints its message above the stack, and Python below it.
        messages = re.findall(r"^\w*(?:Error|Exception)\b.*", text, re.MULTILINE)
        last = messages[-1][:QUOTED_LENGTH] if messages else " ".join(text.split())[-QUOTED_LENGTH:]
        return last and f"; it last wrote: {printable(last)}"
