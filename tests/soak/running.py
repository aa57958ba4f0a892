"""`patternhall soak` as its user runs it."""

import json
import os
import subprocess
import sys

SOAK = [sys.executable, "-m", "patternhall.cli", "soak"]


def start_soak(folder, flags, **environment):
    """Its temporary files go under `folder`."""
    return subprocess.Popen(
        [*SOAK, "--json", "--seed", "1", *flags],
        env=os.environ | {"TMPDIR": str(folder)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def outcome(process):
    """The exit status and the report."""
    with process:
        try:
            output, errors = process.communicate()
        finally:
            process.kill()
    assert "Traceback (most recent call last):" not in errors.splitlines(), errors
    assert output, errors
    return process.returncode, json.loads(output)
