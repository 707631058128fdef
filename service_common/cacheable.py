"""A JSON reply that is the same for everyone: made once, compressed, and cacheable."""

import gzip
import hashlib
import threading
from collections.abc import Callable

import msgspec
from flask import Response, request

CACHE_SECONDS = 3600


class CacheableReply:
    def __init__(self, make: Callable[[], object]) -> None:
        self._make = make
        self._compressed = b""
        self._making = threading.Lock()

    def respond(self) -> Response:
        with self._making:  # callers who arrive together wait for the first one's work
            if not self._compressed:
                self._compressed = gzip.compress(
                    msgspec.json.encode(self._make()), compresslevel=6, mtime=0
                )
        if request.accept_encodings["gzip"]:
            response = Response(self._compressed, headers={"Content-Encoding": "gzip"})
        else:
            response = Response(gzip.decompress(self._compressed))
        response.content_type = "application/json"
        response.vary.add("Accept-Encoding")
        response.cache_control.public = True
        response.cache_control.max_age = CACHE_SECONDS
        response.set_etag(hashlib.sha256(self._compressed).hexdigest()[:16], weak=True)
        response.make_conditional(request)
        return response
