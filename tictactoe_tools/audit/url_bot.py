"""A bot behind any server that speaks /predict_move."""

import json
import socket
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from api_server.engine.errors import printable, quote
from api_server.engine.games.board import Board
from api_server.engine.games.players import Weights
from tictactoe_tools.audit.bots import QUOTED_LENGTH, Bot, BotError, CannotAuditError, Watchdog

MAX_REPLY_BYTES = 64 * 1024
CONNECTIONS: dict[str, type[HTTPConnection]] = {"http": HTTPConnection, "https": HTTPSConnection}
WRONG_ADDRESS = (301, 302, 307, 308, 401, 403, 404, 405, 501)


class UrlBot(Bot):
    """Uses http.client, whose socket the watchdog can cut even while a reply trickles in."""

    def __init__(self, url: str, timeout: float) -> None:
        self._url = quote(url, QUOTED_LENGTH)
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            kind = CONNECTIONS[parts.scheme]
            if not parts.hostname or not url.isascii() or len(url.split()) > 1:
                raise ValueError
            port = parts.port or kind.default_port
            self._connection = kind(parts.hostname, port, timeout=timeout + 1)
        except (KeyError, ValueError, HTTPException):
            raise CannotAuditError(
                f"{self._url} is not a web address. Give --url one like http://localhost:5000."
            ) from None
        path = parts.path if parts.path.strip("/") else "/predict_move"
        self._path = f"{path}?{parts.query}" if parts.query else path
        self._socket: socket.socket | None = None
        self._watchdog = Watchdog(timeout, self._cut)
        self._found = False

    def __call__(self, board: Board) -> Weights:
        fields = {"board": board.cells, "ai_symbol": board.mover, "opponent_symbol": board.opponent}
        status, body = self._post(json.dumps(fields).encode())
        if status in WRONG_ADDRESS and not self._found:
            raise CannotAuditError(
                f"{self._url} answered {status}. Give --url the full address of the move route."
            )
        self._found = True
        if status != 200:
            raise BotError("crash", f"answered {status}: {_excerpt(body)}")
        try:
            cell = json.loads(body)["ai_move_index"]
        except (ValueError, LookupError, TypeError, RecursionError):
            cell = None
        if type(cell) is not int or abs(cell) > 10**9:
            raise BotError("illegal_move", f"sent no cell as ai_move_index: {_excerpt(body)}")
        return {cell: 1}

    def _post(self, body: bytes) -> tuple[int, bytes]:
        reused = self._connection.sock is not None
        try:
            if not reused:
                self._connect()
            with self._watchdog.timing():
                headers = {"Content-Type": "application/json"}
                self._connection.request("POST", self._path, body, headers)
                with self._connection.getresponse() as response:
                    reply = response.read(MAX_REPLY_BYTES + 1)
            if len(reply) > MAX_REPLY_BYTES:
                raise BotError("illegal_move", f"sent over {MAX_REPLY_BYTES // 1024} KiB")
        except BotError:
            self.stop()
            raise
        except (OSError, HTTPException) as error:
            self.stop()
            if reused:  # servers may close a kept-alive connection at any time
                return self._post(body)
            raise BotError("crash", f"broke the connection: {_excerpt(error)}") from None
        return response.status, reply

    def _connect(self) -> None:
        try:
            self._connection.connect()
        except (OSError, UnicodeError) as error:
            if self._found:
                raise
            raise CannotAuditError(
                f"Cannot reach {self._url}: {printable(str(error))}. Is the server running?"
            ) from None
        self._socket = self._connection.sock

    def _cut(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def stop(self) -> None:
        self._connection.close()


def _excerpt(text: bytes | Exception) -> str:
    return quote(text.decode(errors="replace") if isinstance(text, bytes) else str(text), 60)
