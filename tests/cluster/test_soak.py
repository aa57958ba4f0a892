import asyncio
from random import Random

import pytest

from patternhall.tools.soak.targets.cluster import ClusterTarget
from tests.soak.features import BUGS, assert_each_bug_is_caught
from tests.soak.running import PLANTED, outcome, start_soak


@pytest.mark.usefixtures("postgres", "redis")
def test_the_soak_breaks_a_cluster_of_its_own_and_finds_no_violation(tmp_path):
    flags = ["--nodes", "2", "--duration", "4s", "--concurrency", "6", "--levels", "normal"]
    # PostgreSQL's own user must be let into the temporary folder.
    soak = start_soak(tmp_path, [*flags, "--faults", "restart-redis,drop,resend"], TMPDIR="")
    status, report = outcome(soak)
    assert (status, report["cases"]) == (0, [])
    assert report["moves"] > report["games"] >= 6
    assert report["after"]["rooms"] == report["after"]["connections"] == 0


@pytest.mark.usefixtures("postgres", "redis")
def test_a_bug_in_each_feature_is_caught_on_a_cluster(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PLANTED))
    monkeypatch.setenv("PLANTED", BUGS)
    cluster = ClusterTarget(time_scale=40, seed=1, nodes=2)
    try:
        asyncio.run(cluster.start())
        urls = sorted({cluster.url(Random(seed)) for seed in range(20)})
        assert len(urls) == 2
        assert_each_bug_is_caught(urls, 40, monkeypatch)
    finally:
        asyncio.run(cluster.stop())
