import pytest

from tests.soak.running import outcome, start_soak


@pytest.mark.usefixtures("postgres", "redis")
def test_the_soak_breaks_a_cluster_of_its_own_and_finds_no_violation(tmp_path):
    flags = ["--nodes", "2", "--duration", "4s", "--concurrency", "6", "--levels", "normal"]
    # PostgreSQL's own user must be let into the temporary folder.
    soak = start_soak(tmp_path, [*flags, "--faults", "restart-redis,drop,resend"], TMPDIR="")
    status, report = outcome(soak)
    assert (status, report["cases"]) == (0, [])
    assert report["moves"] > report["games"] >= 6
    assert report["after"]["rooms"] == report["after"]["connections"] == 0
