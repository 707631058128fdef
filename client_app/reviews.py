"""Gets a game's review without holding its page up. A large board's is searched only once."""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec
from flask import copy_current_request_context, current_app, request
from msgspec import Struct
from msgspec.structs import replace

from client_app.api_client import current_api
from client_app.game.history import History
from client_app.game.replies import ApiError, Cause, IllegalError, Review
from client_app.store.database import StoreError
from client_app.store.review_queue import FIRST_LOOK, LAPSE_SECONDS, Place, ReviewQueue
from service_common.logs import log_background_error

# This header says how many seconds the script will wait, so that a last move can show at once.
LESSON_LATER_HEADER = "X-Lesson-Later"
FORMAT = 3  # of a stored Answer. It is part of each game's name, so older ones are never read
FIRST_LOOK_NODES = 6000
PATIENCE_SECONDS = 6  # under a proxy's limit
LOOK_SECONDS = 0.2
KEPT_SECONDS = 86_400
CUT_SHORT_KEPT_SECONDS = 60


class StillSearchingError(Exception):
    """The review is not ready, so the page must ask again."""

    def __init__(self, ahead: int) -> None:
        super().__init__(ahead)
        self.ahead = ahead


class Answer(Struct):
    """A search's result is stored as this. With no review and no cause, the game is illegal."""

    review: Review | None = None
    cause: Cause | None = None
    reference: str = ""


def review_of(history: History, visitor: str) -> Review:
    """Get a game's review, or raise ApiError, IllegalError or StillSearchingError."""
    if not history.variant.is_small:
        with suppress(StoreError):
            return _from_the_queue(current_app.extensions["review_queue"], history, visitor)
    return current_api().review(history)


def _from_the_queue(queue: ReviewQueue, history: History, visitor: str) -> Review:
    """While the full review waits for others, or takes long, a quick first look stands in."""
    name = f"{FORMAT} {history.variant.key} {history.first} {history.moves} {history.gave_up}"
    game, began = hashlib.sha256(name.encode()).hexdigest(), time.monotonic()

    def look(job: str) -> Place:
        if (place := queue.look(job, visitor)).must_start:
            _start(queue, job, history)
        return place

    while not (place := look(game)).answer:
        if (place.ahead or place.is_slow) and (first := look(FIRST_LOOK + game).answer):
            with suppress(ApiError):
                return replace(_read(queue, FIRST_LOOK + game, first), is_first_look=True)
        if time.monotonic() - began >= _patience():
            raise StillSearchingError(place.ahead)
        time.sleep(LOOK_SECONDS)
    return _read(queue, game, place.answer)


def _read(queue: ReviewQueue, job: str, stored: str) -> Review:
    answer = msgspec.json.decode(stored, type=Answer)
    if answer.review:
        return answer.review
    queue.move(job, "done", "done", seconds=0)  # so that the next request tries again
    raise ApiError(answer.cause, answer.reference) if answer.cause else IllegalError


def _patience() -> float:
    """Return the seconds to wait for a review. A person wants the page now, a program whole."""
    usual = 0 if "text/html" in request.headers.get("Accept", "") else PATIENCE_SECONDS
    return min(request.headers.get(LESSON_LATER_HEADER, usual, type=int), PATIENCE_SECONDS)


def _start(queue: ReviewQueue, game: str, history: History) -> None:
    is_over = threading.Event()

    @copy_current_request_context
    def search() -> None:
        try:
            in_full = not game.startswith(FIRST_LOOK)
            answer = Answer(current_api().review(history, in_full, FIRST_LOOK_NODES))
        except ApiError as error:
            answer = Answer(None, error.cause, error.reference)
        except IllegalError:
            answer = Answer()
        finally:
            is_over.set()
        if answer.cause == "busy":  # moves in games come first
            queue.move(game, "running", "waiting")
            return
        is_final = answer.review and not answer.review.cut_short
        seconds = KEPT_SECONDS if is_final else CUT_SHORT_KEPT_SECONDS
        queue.move(game, "running", "done", seconds, msgspec.json.encode(answer).decode())

    def keep_alive() -> None:
        while not is_over.wait(LAPSE_SECONDS / 3):
            queue.move(game, "running", "running")

    for job in (search, keep_alive):
        threading.Thread(target=_run_job, args=[job], daemon=True).start()


def _run_job(job: Callable[[], None]) -> None:
    try:
        job()
    except StoreError as error:
        log_background_error(repr(error))
