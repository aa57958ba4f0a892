"""The fixed set of seeds, and what makes a seed worth having."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from patternhall.engine import catalogue
from tests.simulation.faults import CHANCES, CLUSTER_CHANCES
from tests.simulation.games.catalogue import GAMES
from tests.simulation.simulation import simulate

ANYWHERE = (
    *(f"end of {mode}: finished" for _, mode in catalogue.MODES),
    *("ending: resigned", "ending: closed", "move: expire", "move: resume"),
    *("quick matches", "rematches", "admin: ban", "admin: unban", "close: 4001", "close: 4003"),
    *(f"reply to {request}: ok" for request in ("leave", "start", "watch", "replay")),
    *(f"reply to {request}: ok" for request in ("link", "replace_token", "delete_player")),
    *(f"reply to act: {code}" for code in ("stale", "illegal", "unavailable")),
    *(f"reply to hello: {code}" for code in ("bad_token", "forbidden")),
)
ON_ONE_SERVER = (
    *(*ANYWHERE, "ending: abandoned", "ending: aborted", "reply to end_race: ok"),
    *(name for game in GAMES.values() for name in game.MUST_BE_SEEN),
)
IN_A_CLUSTER = (*ANYWHERE, "changes of owner", "commits that the fence refused")


@pytest.mark.parametrize(
    ("cluster", "seeds", "all_faults", "must_be_seen"),
    [(False, 150, CHANCES, ON_ONE_SERVER), (True, 70, CLUSTER_CHANCES, IN_A_CLUSTER)],
    ids=["one server", "cluster"],
)
def test_the_fixed_seeds_pass_and_reach_every_fault_and_mode(
    cluster, seeds, all_faults, must_be_seen
):
    faults, seen = Counter(), Counter()
    for seed in range(seeds):
        report = simulate(seed, cluster)
        faults += report.faults
        seen += report.seen
    assert [fault for fault in all_faults if not faults[fault]] == []
    assert [name for name in must_be_seen if not seen[name]] == []


def test_the_simulator_knows_every_game():
    assert sorted(GAMES) == sorted(catalogue.GAMES)


def test_a_seed_gives_the_same_run_in_any_process_and_after_any_other_seed():
    runs = [(seed, cluster) for seed in range(4) for cluster in (False, True)]
    here = [simulate(*run).digest for run in reversed(runs)][::-1]
    assert len(set(here)) == len(runs)
    script = "from tests.simulation.simulation import simulate\n"
    script += f"print(*(simulate(*run).digest for run in {runs}))"
    for hash_seed in ("1", "2"):
        there = subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            text=True,
        )
        assert there.split() == here
