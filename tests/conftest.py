import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def warsheet_command():
    """Run the real command in a process of its own; a traceback fails the test."""

    def run(*arguments, **options):
        command = [sys.executable, "-X", "utf8", "-m", "warsheet", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
