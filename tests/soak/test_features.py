"""Each feature passes on a sound server, and a bug planted in it is caught."""

from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.soak.plans import MIX, Settings, plan_game
from patternhall.tools.soak.side_requests import SideRequests
from patternhall.tools.soak.violation import FEATURES
from tests.soak.features import BUGS, assert_each_bug_is_caught, play_each
from tests.soak.running import PLANTED


def test_each_passes_on_a_sound_server(fast_server, monkeypatch):
    assert play_each([fast_server.url], 40, monkeypatch) == {feature: [] for feature in FEATURES}


def test_a_bug_in_each_is_caught(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PLANTED))
    monkeypatch.setenv("PLANTED", BUGS)
    with PrivateServer(tmp_path, ["--time-scale", "40", "--workers", "1", "--unlimited"]) as server:
        assert_each_bug_is_caught([server.url], 40, monkeypatch)


def test_a_creator_who_is_cut_off_comes_back_to_have_its_room_listed(fast_server, monkeypatch):
    hear, cuts = SideRequests.hear, []

    async def cut_off_first(side_requests, viewer, what, wanted, follow):
        if not cuts:
            cuts.append(what)
            side_requests.hang_up()
            await hear(side_requests, viewer, what, lambda page: not wanted(page), follow)
        return await hear(side_requests, viewer, what, wanted, follow)

    monkeypatch.setattr(SideRequests, "hear", cut_off_first)
    monkeypatch.setattr("patternhall.tools.soak.openings.lobby.RETURN_S", 0.5)
    monkeypatch.setattr("tests.soak.features.FEATURES", ["lobby"])
    assert play_each([fast_server.url], 40, monkeypatch) == {"lobby": []}
    assert "to list room" in cuts[0]


def test_a_default_soak_goes_through_every_feature_and_through_none():
    settings = Settings(200, None, 1, 1, MIX, features=FEATURES)
    assert {plan_game(settings, n).feature for n in range(200)} == {*FEATURES, None}
