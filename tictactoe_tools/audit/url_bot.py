"""A bot behind any server that speaks /predict_move."""

import json
from multiprocessing import TimeoutError as TooSlowError
from multiprocessing.pool import ThreadPool

import urllib3

from api_server.engine.core.board import Board
from api_server.engine.core.players import Weights
from api_server.engine.errors import quote
from tictactoe_tools.audit.bots import QUOTED_LENGTH, Bot, BotError, CannotAuditError

MAX_REPLY_BYTES = 64 * 1024
WRONG_ADDRESS = (301, 302, 307, 308, 401, 403, 404, 405, 501)
# A server may close a kept-alive connection at any time, so a broken call is made once more.
ONCE_MORE = urllib3.Retry(1, allowed_methods=None, respect_retry_after_header=False)


class UrlBot(Bot):
    def __init__(self, url: str, timeout: float) -> None:
        self._url, self._timeout, self.was_found = quote(url, QUOTED_LENGTH), timeout, False
        self.fields: dict[str, object] = {}  # to send beside the board
        try:
            parts = urllib3.util.parse_url(url if "://" in url else f"http://{url}")
            self._server = urllib3.PoolManager(retries=ONCE_MORE).connection_from_url(parts.url)
        except (KeyError, ValueError):
            advice = "Give one like http://127.0.0.1:5000."
            raise CannotAuditError(f"{self._url} is not a web address. {advice}") from None
        path = parts.path if (parts.path or "").strip("/") else "/predict_move"
        self._path = parts._replace(path=path).request_uri
        self._thread: ThreadPool | None = None  # a reply may trickle in past a socket's timeout

    def stop(self) -> None:
        if self._thread:
            self._thread.close()
        self._thread = None

    def __call__(self, board: Board) -> Weights:
        self._thread = self._thread or ThreadPool(1)
        try:
            status, body = self._thread.apply_async(self._post, [board]).get(self._timeout)
        except TooSlowError:
            self.stop()
            raise BotError("timeout", f"gave no answer in {self._timeout:g} s") from None
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            if self.was_found or isinstance(cause, urllib3.exceptions.ProtocolError):
                raise BotError("crash", "broke the connection") from None
            raise CannotAuditError(f"Cannot reach {self._url}. Is the server running?") from None
        if status in WRONG_ADDRESS and not self.was_found:
            advice = "Give the full address of the move route."
            raise CannotAuditError(f"{self._url} answered {status}. {advice}")
        self.was_found, excerpt = True, quote(body.decode(errors="replace"), 60)
        if len(body) > MAX_REPLY_BYTES:
            raise BotError("illegal_move", f"sent over {MAX_REPLY_BYTES // 1024} KiB")
        if status != 200:
            raise BotError("crash", f"answered {status}: {excerpt}")
        try:
            cell = json.loads(body)["ai_move_index"]
        except (ValueError, LookupError, TypeError, RecursionError):
            cell = None
        if type(cell) is not int or abs(cell) > 10**9:
            raise BotError("illegal_move", f"sent no cell as ai_move_index: {excerpt}")
        return {cell: 1}

    def _post(self, board: Board) -> tuple[int, bytes]:
        fields = {"board": board.cells, "ai_symbol": board.mover, "opponent_symbol": board.opponent}
        if "moves" in self.fields:
            del fields["board"]
        with self._server.request(
            "POST", self._path, json=fields | self.fields, redirect=False, preload_content=False
        ) as reply:
            return reply.status, reply.read(MAX_REPLY_BYTES + 1)
