"""Plants a fault in the server, to show that a check can fail."""

import pytest

from tests.simulation.checks.check import Violation
from tests.simulation.scenarios import rooms
from tests.simulation.simulation import simulate

MOST_SEEDS = 200
ONE_SERVER, CLUSTER = ("one server",), ("cluster",)
BOTH = ONE_SERVER + CLUSTER


def caught_by(check, on=ONE_SERVER, only=()):
    """Makes a test of a function that patches the fault in. `only` is as for `simulate`."""

    def make_test(plant):
        @pytest.mark.parametrize("where", on)
        def test(monkeypatch, where):
            plant(monkeypatch)
            assert check in _failed_checks(where == "cluster", only)

        test.plant = plant
        return test

    return make_test


def _failed_checks(cluster, only):
    """Yields the check that fails, seed by seed. Which sees a fault first differs by seed."""
    for seed in range(MOST_SEEDS):
        try:
            simulate(seed, cluster, only)
        except Violation as violation:
            yield violation.check


def play_only(patch, game, mode):
    """Aims the runs at one mode: every room that a player creates has it."""
    patch.setattr(rooms, "WEIGHTS", [(f.game, f.mode) == (game, mode) for f in rooms.FACTS])


def wrap(patch, owner, name, wrapper):
    """Patches in `wrapper`, which gets the original before the arguments.

    The owner may be a dict.
    """
    original = owner[name] if isinstance(owner, dict) else getattr(owner, name)
    put = patch.setitem if isinstance(owner, dict) else patch.setattr
    put(owner, name, lambda *arguments: wrapper(original, *arguments))
