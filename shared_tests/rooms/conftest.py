from shared_tests.in_process_fixtures import *  # noqa: F403
