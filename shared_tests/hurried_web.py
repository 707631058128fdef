"""`tictactoe-web` with shorter waits, which no setting offers. SHORTENED names them, in JSON."""

import json
import os
from importlib import import_module

from client_app.cli import main
from service_common import server

serve = server.serve


def shorten(package):
    for constant, seconds in json.loads(os.environ["SHORTENED"]).items():
        module, _, name = constant.rpartition(".")
        if module.startswith(package):
            assert hasattr(import_module(module), name), f"there is no {constant}"
            setattr(import_module(module), name, seconds)


def serve_hurriedly(name, create_app, listener):
    def load():
        shorten("client_app")  # its modules must not be imported before gevent's patches
        return create_app()

    shorten("service_common")
    serve(name, load, listener)


if __name__ == "__main__":
    server.serve = serve_hurriedly
    main()
