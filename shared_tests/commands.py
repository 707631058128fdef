"""Runs the commands inside the test's own process."""

import os
from subprocess import CompletedProcess
from unittest import mock

from click.testing import CliRunner

from client_app import cli as web_cli
from shared_tests.services import environment
from tictactoe_tools import cli


def tictactoe(*arguments, typed="", **settings):
    return _invoke(cli.main, "tictactoe", arguments, typed, settings)


def tictactoe_web(*arguments, **settings):
    """Only for what ends before it serves."""
    return _invoke(web_cli.main, "tictactoe-web", arguments, "", settings)


def _invoke(main, name, arguments, typed, settings):
    arguments, typed = list(map(str, arguments)), typed.encode(errors="surrogateescape")
    with mock.patch.dict(os.environ, environment(**settings), clear=True):
        result = CliRunner().invoke(main, arguments, typed, prog_name=name, catch_exceptions=False)
    return CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)
