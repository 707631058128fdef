"""The only caller of the API."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic, sleep
from typing import TypeVar

import msgspec
import requests
from flask import current_app, g
from msgspec import Struct
from requests.adapters import HTTPAdapter
from werkzeug.exceptions import RequestTimeout

from client_app.game.catalogue import DEFAULTS_ONLY, Catalogue, Variant
from client_app.game.history import History, Mark
from client_app.game.replies import (
    Analysis,
    ApiError,
    Cause,
    IllegalError,
    Pasted,
    Positions,
    Puzzle,
    Quiz,
    Reply,
    Review,
    SolvedPosition,
    State,
    Trace,
)
from service_common.logs import REQUEST_ID_HEADER, log_error, request_id

CONNECT_SECONDS = 2
KEPT_CONNECTIONS = 256
CATALOGUE_SECONDS = 60  # how long a catalogue is used before it is asked for again
# A review searches as many nodes for its suggestion, so lesson, hint and analysis agree.
ANALYSIS_NODES = 60_000
SEARCH_MS = 3000
FULL_REVIEW_SECONDS = 65  # a little over the API's own limit
BUSY_PAUSE_SECONDS = 0.25
BUSY_PATIENCE = 0.3  # for this share of the wait, a busy API is asked again
SEARCH_SHARE = 0.6  # of the wait for an answer, at most

REFUSALS = ("illegal_move", "invalid_board", "strict")


class Refusal(Struct):
    code: str
    error: str = ""


Answer = TypeVar("Answer", bound=State)
Body = TypeVar("Body")
Fields = dict[str, object]


class Api:
    def __init__(self, base_url: str, timeout: float) -> None:
        self._base_url = base_url
        self._wait = timeout
        # An adapter, not a Session: its pool may be shared between threads, it keeps no
        # cookies, and it ignores HTTP_PROXY, which would catch localhost.
        self._adapter = HTTPAdapter(pool_maxsize=KEPT_CONNECTIONS)
        self._catalogue, self._catalogue_expires = DEFAULTS_ONLY, 0.0
        self.catalogue_number = 0  # it goes up whenever the catalogue may have changed
        self._search_ms = min(SEARCH_MS, round(timeout * 1000 * SEARCH_SHARE))

    def catalogue(self) -> Catalogue:
        """Return the API's latest catalogue. This never fails, so pages open in an outage."""
        is_due = self._catalogue is DEFAULTS_ONLY or monotonic() > self._catalogue_expires
        if is_due and not g.get("asked_for_catalogue"):
            g.asked_for_catalogue, self._catalogue_expires = True, monotonic() + CATALOGUE_SECONDS
            wait = min(CONNECT_SECONDS, self._wait)
            with suppress(ApiError, IllegalError):
                self._catalogue = self._call("/variants", Catalogue, wait=wait)
                self.catalogue_number += 1
        return self._catalogue

    def is_up(self) -> bool:
        """Ask the API whether it lives. This needs no request of ours to be under way."""
        with suppress(requests.RequestException):
            reply = self._adapter.send(_blank_request("GET", f"{self._base_url}/health"), timeout=1)
            return bool(reply.ok and reply.content)
        return False

    def reply(self, history: History, difficulty: str, seed: int) -> Reply:
        return self._ask("/predict_move", Reply, history, difficulty=difficulty, seed=seed)

    def state(self, history: History) -> State:
        return self._ask("/game_state", State, history)

    def analysis(self, history: History) -> Analysis:
        nodes = None if history.variant.is_small else ANALYSIS_NODES
        return self._ask(
            "/analyze", Analysis, history, time_limit_ms=self._search_ms, max_nodes=nodes
        )

    def quiz(self, topic: str, seed: int, answers: list[int]) -> Quiz:
        fields: Fields = {"topic": topic, "seed": seed, "answers": answers}
        return self._call("/quiz", Quiz, fields, lambda quiz: quiz.answer or quiz.question)

    def puzzle(self, variant: Variant, answers: list[int], **which: object) -> Puzzle:
        fields: Fields = {"variant": variant.key, "answers": answers, **which}
        return self._call("/puzzle", Puzzle, fields, lambda p: variant.has(p.moves + p.line))

    def positions(self) -> list[SolvedPosition]:
        return self._call("/positions", Positions, fits=lambda found: found.positions).positions

    def review(self, history: History, in_full: bool = False, nodes: int | None = None) -> Review:
        """Ask for a game's review. One `in_full` may take longer than any page can wait."""
        wait = FULL_REVIEW_SECONDS if in_full else None
        fields = {"in_full": in_full, "gave_up": history.gave_up, "max_nodes": nodes}
        return self._ask("/review", Review, history, wait, time_limit_ms=self._search_ms, **fields)

    def trace(self, history: History, search: str, step: int) -> Trace:
        return self._call("/trace", Trace, {"search": search, "step": step, **_position(history)})

    def record(self, text: str, usual: Variant, first: Mark | None = None) -> Pasted:
        fields: Fields = {"text": text, "first": first, **usual.fields()}
        return self._call("/record", Pasted, fields, Pasted.is_whole)

    def _ask(
        self,
        route: str,
        kind: type[Answer],
        history: History,
        wait: float | None = None,
        **fields: object,
    ) -> Answer:
        fields.update(_position(history))
        give_up = monotonic() + self._wait * BUSY_PATIENCE
        while True:
            try:
                return self._call(route, kind, fields, lambda answer: answer.fits(history), wait)
            except ApiError as error:
                # The API always has room for a small board, so there a pause would not help.
                if error.cause != "busy" or history.variant.is_small or monotonic() > give_up:
                    raise
            sleep(BUSY_PAUSE_SECONDS)

    def _call(
        self,
        route: str,
        kind: type[Body],
        fields: Fields | None = None,
        fits: Callable[[Body], object] = bool,
        wait: float | None = None,
    ) -> Body:
        try:
            status, body = self._send(route, fields, wait or self._wait)
        except (requests.RequestException, RequestTimeout) as error:
            # A reply that trickles in runs into the worker's limit for the whole request.
            g.is_out_of_time = isinstance(error, RequestTimeout)
            slow = isinstance(error, requests.ReadTimeout | RequestTimeout)
            raise _failure("slow" if slow else "down", route, repr(error)) from None
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            if status == 200 and fits(answer := msgspec.json.decode(body, type=kind)):
                return answer
            if status == 400:
                refusal = msgspec.json.decode(body, type=Refusal)
                if refusal.code in REFUSALS or route in ("/record", "/trace", "/puzzle"):
                    raise IllegalError(refusal.code, refusal.error)
        causes: dict[int, Cause] = {502: "down", 503: "busy", 504: "slow"}
        raise _failure(causes.get(status, "nonsense"), route, f"{status} {body[:200]!r}")

    def _send(self, route: str, fields: Fields | None, wait: float) -> tuple[int, bytes]:
        """POST these fields, or send a GET if there are none. Return the status and the body."""
        if g.get("is_out_of_time"):  # the worker's time limit would not interrupt a second call
            raise RequestTimeout
        prepared = _blank_request("POST" if fields else "GET", self._base_url + route).copy()
        prepared.headers[REQUEST_ID_HEADER] = request_id()
        if fields:
            prepared.body = msgspec.json.encode(fields)
            prepared.prepare_content_length(prepared.body)
        timeout = min(CONNECT_SECONDS, wait), wait
        try:
            response = self._adapter.send(prepared, timeout=timeout)
        except requests.Timeout:
            raise
        except requests.ConnectionError:
            # A kept connection may have gone stale. The API keeps no state, so ask again.
            response = self._adapter.send(prepared, timeout=timeout)
        return response.status_code, response.content


@cache  # a copy is cheaper than a new one
def _blank_request(method: str, url: str) -> requests.PreparedRequest:
    return requests.Request(method, url, {"Content-Type": "application/json"}).prepare()


def _position(history: History) -> Fields:
    if history.in_order:
        return {**history.variant.fields(), "moves": history.moves, "first": history.first}
    board = history.marks_on(history.variant.start.board)
    return {**history.variant.fields(), "board": board, "to_move": history.to_move, "strict": True}


def _failure(cause: Cause, route: str, detail: str) -> ApiError:
    log_error(502, f"API {cause} on {route}: {detail}")
    return ApiError(cause, request_id())


def current_api() -> Api:
    api: Api = current_app.extensions["api"]
    return api


def current_catalogue() -> Catalogue:
    return current_api().catalogue()
