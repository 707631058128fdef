from shared_tests.services import BIN, run

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,unsupported_method"
)


def test_schemathesis_finds_no_500_and_no_reply_outside_the_document(real_api, tmp_path):
    done = run(
        *(BIN / "schemathesis", "run", f"{real_api.url}/openapi.json", "--checks", CHECKS),
        *("--seed", 1, "--max-examples", 60, "--request-timeout", 20, "--no-color"),
        *("--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"),
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout
    assert "Tested: 8" in done.stdout
