import sys

import pytest

from shared_tests.services import BIN, Service, free_port, run

pytestmark = pytest.mark.slow

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,unsupported_method"
)


@pytest.fixture
def api():
    """A real server, whose searches count positions instead of waiting out their seconds."""
    program = (
        "from tictactoe_tools.cli import main; from shared_tests.search_clock import SearchClock; "
        "SearchClock(); main()"
    )
    port = free_port()
    command = [sys.executable, "-c", program, "api", "--port", port]
    with Service(command, port, WEB_CONCURRENCY=1) as service:
        yield service


def test_schemathesis_finds_no_500_and_no_reply_outside_the_document(api, tmp_path):
    done = run(
        *(BIN / "schemathesis", "run", f"{api.url}/openapi.json", "--checks", CHECKS),
        *("--seed", 1, "--max-examples", 60, "--request-timeout", 20, "--no-color"),
        *("--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"),
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout
    assert "Tested: 12" in done.stdout
