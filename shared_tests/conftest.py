import os
import signal
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["shared_tests.fixtures"]
if sys.platform == "win32":
    # These need gunicorn, a shell, signals or a terminal of Unix's kind.
    collect_ignore = ["system", "tools/test_terminal.py"]


def pytest_configure():
    # A background job ignores Ctrl-C, and nohup a hang-up. Our children would inherit that, but
    # they do not inherit a handler.
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI a skipped test is a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
