"""Runs a search in a thread, so that the window goes on drawing and listening."""

import threading
import tkinter as tk
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

POLL_MS = 20

Answer = TypeVar("Answer")


class Background:
    """This runs one task at a time. Starting another, or cancelling, drops the last answer."""

    def __init__(self, widget: tk.Misc) -> None:
        self._widget = widget
        self._thread: threading.Thread | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    def is_unwanted(self) -> bool:
        """Tell whether the calling thread's task has been dropped, so that its search stops."""
        return threading.current_thread() is not self._thread

    def cancel(self) -> None:
        self._thread = None

    def start(self, work: Callable[[], Answer], then: Callable[[Answer], None]) -> None:
        task: Future[Answer] = Future()

        def run() -> None:
            try:
                task.set_result(work())
            except Exception as error:
                task.set_exception(error)

        # Tk may be used only from its own thread, so that thread comes to ask.
        def poll() -> None:
            if thread is self._thread and task.done():
                self.cancel()
                then(task.result())
            elif thread is self._thread:
                self._widget.after(POLL_MS, poll)

        self._thread = thread = threading.Thread(target=run, daemon=True)
        thread.start()
        self._widget.after(POLL_MS, poll)
