"""`patternhall soak` as its user runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from patternhall.tools.harness.launcher import Child
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.guests import Guests
from patternhall.tools.soak.lag import Lag

SOAK = [sys.executable, "-m", "patternhall.cli", "soak"]
PLANTED = Path(__file__).with_name("planted")


def context_for(settings, target, time_scale):
    """Builds what a game needs to be played in this process."""
    findings = Findings(settings)
    dialer = Dialer(target, findings)
    return Context(settings, dialer, time_scale, findings, Lag(), Guests(dialer))


def start_soak(folder, flags, **environment):
    """Starts a soak in a process, with its temporary files under `folder`."""
    return Child(
        [*SOAK, "--json", "--seed", "1", *flags],
        env=os.environ | {"TMPDIR": str(folder)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def outcome(process):
    """Waits for a soak, and gives its exit status and report."""
    with process:
        output, errors = process.communicate()
    assert "Traceback (most recent call last):" not in errors.splitlines(), errors
    assert output, errors
    return process.returncode, json.loads(output)
