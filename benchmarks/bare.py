"""The floor for a Flask service: parse the JSON, return a constant.

`python -m benchmarks.bare PORT [--cors]` serves it.
"""

import sys
from typing import TYPE_CHECKING

from service_common.server import listen, serve

if TYPE_CHECKING:
    from flask import Flask


def create_app() -> "Flask":
    from flask import Flask, request

    app = Flask(__name__)
    if "--cors" in sys.argv:
        from flask_cors import CORS

        CORS(app, send_wildcard=True)

    @app.post("/predict_move")
    def predict_move() -> dict[str, object]:
        request.get_json()
        return {"ai_move_index": 4}

    app.add_url_rule("/health", "health", lambda: "ok")
    return app


if __name__ == "__main__":
    serve("The bare route", create_app, listen("127.0.0.1", int(sys.argv[1]), "PORT", "PORT"))
