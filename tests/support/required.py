"""Tests of a real host skip where it is missing, except in CI, which must run them all."""

import os

import pytest


def missing(reason):
    if os.environ.get("WARSHEET_REQUIRE_HOSTS") == "1":
        pytest.fail(f"{reason} (WARSHEET_REQUIRE_HOSTS=1)", pytrace=False)
    pytest.skip(reason)
