"""The fixed set of seeds, and what makes a seed worth having."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from patternhall.engine.catalogue import MODES
from tests.simulation.weather import CHANCES
from tests.simulation.world import simulate

SEEDS = 250
MUST_BE_SEEN = (
    *(f"end of {mode}: finished" for _, mode in MODES),
    *("end of show: abandoned", "end of duel: resigned", "end of race: closed"),
    *("move: expire", "move: resume", "move: restart", "move: give_up"),
    *("quick matches", "rematches"),
    *(f"reply to {request}: ok" for request in ("leave", "start", "watch", "hint", "replay")),
    *(f"reply to act: {code}" for code in ("stale", "illegal", "unavailable")),
)


def test_the_fixed_seeds_pass_and_reach_every_fault_and_mode():
    faults, seen = Counter(), Counter()
    for seed in range(SEEDS):
        report = simulate(seed)
        faults += report.faults
        seen += report.seen
    assert [fault for fault in CHANCES if not faults[fault]] == []
    assert [name for name in MUST_BE_SEEN if not seen[name]] == []


def test_a_seed_gives_the_same_run_in_any_process_and_after_any_other_seed():
    seeds = range(8)
    here = [simulate(seed).digest for seed in reversed(seeds)][::-1]
    assert len(set(here)) == len(seeds)
    script = f"from tests.simulation.world import *; print(*(simulate(s).digest for s in {seeds}))"
    for hash_seed in ("1", "2"):
        there = subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            text=True,
        )
        assert there.split() == here
