"""The only caller of the API. Replies are checked before anything relies on them."""

from functools import lru_cache
from typing import Literal, TypeVar

import msgspec
import requests
from flask import current_app
from msgspec import Struct
from requests.adapters import HTTPAdapter
from werkzeug.exceptions import RequestTimeout

from client_app.game import EMPTY, Cause, Line, Mark, Winner, fit
from service_common.logs import REQUEST_ID_HEADER, log_error, request_id

CONNECT_SECONDS = 2
KEPT_CONNECTIONS = 256
ANALYSIS_MS = 1000
REVIEW_MS = 1500
REVIEWS_CACHED = 128

Outcome = Literal["win", "draw", "loss", "unknown"]


class ApiError(Exception):
    def __init__(self, cause: Cause, code: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.code = code


class State(Struct):
    board: list[str]
    winner: Winner | None
    winning_line: list[int] | None

    def fits(self, line: Line) -> bool:
        """Whether this can be an answer about that position."""
        return (
            self.board == line.cells
            and fit(self.winning_line or [], line.variant)
            and (self.winner is not None or EMPTY in self.board)
        )


class Reply(State):
    ai_move_index: int | None

    def fits(self, line: Line) -> bool:
        if self.ai_move_index is None:
            return self.winner is not None and super().fits(line)
        after = line.then(self.ai_move_index)
        return fit(after.moves, line.variant) and super().fits(after)


class Value(Struct):
    outcome: Outcome
    plies: int | None


class MoveValue(Value):
    index: int
    best: bool
    reason: str | None


class Analysis(State):
    evaluation: Value | None
    moves: list[MoveValue]

    def fits(self, line: Line) -> bool:
        return (
            super().fits(line)
            and fit([*line.moves, *(move.index for move in self.moves)], line.variant)
            and bool(self.winner) != bool(self.moves and self.evaluation)
        )


class GradedMove(Struct):
    index: int
    mark: Mark
    grade: Literal["best", "inaccuracy", "mistake", "unknown"]
    reason: str | None
    best_moves: list[int]
    outcome: Outcome
    best_outcome: Outcome


class Review(State):
    moves: list[GradedMove]
    lost_from: int | None

    def fits(self, line: Line) -> bool:
        return (
            super().fits(line)
            and tuple(move.index for move in self.moves) == line.moves
            and all(fit(move.best_moves, line.variant) for move in self.moves)
            and self.lost_from in (None, *range(len(self.moves)))
        )


class Refusal(Struct):
    code: str


Answer = TypeVar("Answer", bound=State)


class Api:
    def __init__(self, base_url: str, timeout: float) -> None:
        self._base_url = base_url
        self._timeout = (min(CONNECT_SECONDS, timeout), timeout)
        # An adapter, not a Session: its pool may be shared between threads, it keeps no
        # cookies, and it ignores HTTP_PROXY, which would catch localhost.
        self._adapter = HTTPAdapter(pool_maxsize=KEPT_CONNECTIONS)
        # Stepping through a review would otherwise repeat its search at every step.
        self.review = lru_cache(REVIEWS_CACHED)(self._review)

    def reply(self, line: Line, difficulty: str, seed: int) -> Reply:
        fields = {"ai_symbol": line.to_move, "difficulty": difficulty, "seed": seed}
        return self._ask("/predict_move", Reply, line, board=line.cells, **fields)

    def state(self, line: Line) -> State:
        return self._ask("/game_state", State, line, board=line.cells, to_move=line.to_move)

    def analysis(self, line: Line) -> Analysis:
        fields = {"to_move": line.to_move, "strict": True, "time_limit_ms": ANALYSIS_MS}
        return self._ask("/analyze", Analysis, line, board=line.cells, **fields)

    def _review(self, line: Line) -> Review:
        fields = {"moves": line.moves, "first": line.first, "time_limit_ms": REVIEW_MS}
        return self._ask("/review", Review, line, **fields)

    def _ask(self, route: str, kind: type[Answer], line: Line, **fields: object) -> Answer:
        side, length, misere = line.variant.side, line.variant.win_length, line.variant.misere
        fields.update(rows=side, columns=side, win_length=length, misere=misere)
        try:
            status, body = self._post(route, fields)
        except (requests.RequestException, RequestTimeout) as error:
            # A reply that trickles in runs into the worker's limit for the whole request.
            slow = isinstance(error, requests.ReadTimeout | RequestTimeout)
            raise _failure("slow" if slow else "down", route, repr(error)) from None
        try:
            if status == 200 and (answer := msgspec.json.decode(body, type=kind)).fits(line):
                return answer
            code = msgspec.json.decode(body, type=Refusal).code
        except (ValueError, RecursionError, msgspec.DecodeError):
            code = None
        causes: dict[int, Cause] = {502: "down", 503: "busy", 504: "slow"}
        raise _failure(causes.get(status, "nonsense"), route, f"{status} {body[:200]!r}", code)

    def _post(self, route: str, fields: dict[str, object]) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json", REQUEST_ID_HEADER: request_id()}
        prepared = requests.Request(
            "POST", self._base_url + route, headers, data=msgspec.json.encode(fields)
        ).prepare()
        try:
            response = self._adapter.send(prepared, timeout=self._timeout)
        except requests.Timeout:
            raise
        except requests.ConnectionError:
            # A kept connection may have gone stale. The API keeps no state, so ask again.
            response = self._adapter.send(prepared, timeout=self._timeout)
        return response.status_code, response.content


def _failure(cause: Cause, route: str, detail: str, code: str | None = None) -> ApiError:
    log_error(502, f"API {cause} on {route}: {detail}")
    return ApiError(cause, code)


def current_api() -> Api:
    api: Api = current_app.extensions["api"]
    return api
