"""For tests that open what an earlier release stored."""

from pathlib import Path

import pytest


def like(found, expected):
    """`found`, without the fields that later versions have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: like(found[key], value) for key, value in expected.items()}
    if isinstance(found, list) and isinstance(expected, list):
        return [like(*pair) for pair in zip(found, expected, strict=True)]
    return found


def fake_wall_clock(patch, **variables):
    """In the processes that are started from here on."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if library is None:
        pytest.skip("needs libfaketime")
    variables |= {"LD_PRELOAD": str(library), "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    for name, value in variables.items():
        patch.setenv(name, value)
