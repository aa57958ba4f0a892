import pytest

from patternhall.protocol.errors import Refusal
from patternhall.server.config.settings import Settings
from patternhall.server.limits import rates
from tests.server.play import KING, come_back, on_turn, seated_pair
from tests.support.fakes import FakeClock


def assert_limited(stage, reply, name):
    assert (reply["code"], reply["limit"]) == ("limit", name)
    assert name in reply["message"]
    assert reply["retry_ms"] > 0
    assert stage.metric("limit_hits_total", limit=name) >= 1


def high_score(player, **fields):
    return player.ask("create", game=KING, mode="high-score", **fields)


def test_a_client_that_waits_as_told_gets_through_and_a_flood_is_closed(stage):
    player = stage.player()
    replies = [player.ask("ping") for _ in range(600)]
    assert sum(reply["type"] == "ok" for reply in replies) in (499, 500)
    assert_limited(stage, replies[-1], "messages_per_second")
    stage.clock.advance(replies[-1]["retry_ms"] / 1000)
    player.ok("ping")
    for _ in range(2000):
        player.session.other_frame()
    assert player.closed[0] == 1008


def test_unlimited_lifts_the_rate(make_stage):
    player = make_stage(unlimited=True).player()
    assert all(player.ask("ping")["type"] == "ok" for _ in range(3000))


@pytest.mark.parametrize(
    ("name", "neighbour"), [("connections", 1013), ("connections_per_address", None)]
)
def test_connections(make_stage, name, neighbour):
    stage = make_stage(**{name: 2})
    first, _, third = (stage.connect() for _ in range(3))
    assert_limited(stage, third.heard[0], name)
    assert third.closed[0] == 1013
    assert (stage.connect("192.0.2.2").closed or [None])[0] == neighbour
    first.close()
    assert stage.connect().closed is None


def test_a_school_behind_one_address_plays_with_the_defaults(stage):
    games = [seated_pair(stage) for _ in range(100)]
    for _, _, second in games:
        assert second.error("join", room="ABCDEFGHJK") == "no_room"
    assert stage.metric("errors_total", code="limit") == 0


def test_new_players_per_hour_spares_those_with_a_token(make_stage):
    stage = make_stage(new_players_per_hour=2)
    player, _ = stage.player(), stage.player()
    refusal = stage.connect().ask("hello")
    assert_limited(stage, refusal, "new_players_per_hour")
    come_back(stage, player)
    stage.player("192.0.2.2")
    stage.clock.advance(refusal["retry_ms"] / 1000)
    stage.player()


def test_rooms_per_player_counts_joins_and_requests_that_race(make_stage):
    stage = make_stage(rooms_per_player=1)
    player = stage.player()
    twin = come_back(stage, player)
    asked = [
        client.send("create", game=KING, mode="duel", key=str(id(client)))
        for client in (player, twin)
    ]
    room = player.reply(asked[0])["room"]
    assert_limited(stage, twin.reply(asked[1]), "rooms_per_player")
    assert player.create(KING, "duel", key=str(id(player))) == room
    other = stage.player().create()
    assert_limited(stage, player.ask("join", room=other), "rooms_per_player")
    player.ok("resign", room=room)
    player.ok("join", room=other)


def test_ai_games_per_player_counts_those_only_watched(make_stage):
    stage = make_stage(ai_games_per_player=1)
    player = stage.player()
    player.create(seats=["ai:easy", "ai:easy"])
    refusal = player.ask("create", game=KING, mode="duel", seats=["me", "ai:easy"])
    assert_limited(stage, refusal, "ai_games_per_player")
    player.create()


def test_new_rooms_per_minute(make_stage):
    stage = make_stage(new_rooms_per_minute=1)
    player = stage.player()
    player.ok("resign", room=high_score(player)["room"])
    assert_limited(stage, high_score(player), "new_rooms_per_minute")


def test_rooms_per_connection_counts_only_unfinished_rooms(make_stage):
    stage = make_stage(rooms_per_connection=1)
    host, watcher = stage.player(), stage.player()
    first, second = host.create(), host.create()
    watcher.ok("watch", room=first)
    assert_limited(stage, watcher.ask("watch", room=second), "rooms_per_connection")
    host.ok("resign", room=first)
    watcher.ok("watch", room=second)


def test_spectators_per_room_never_keeps_a_player_out(make_stage):
    stage = make_stage(spectators_per_room=1)
    room, first, _ = seated_pair(stage)
    stage.player().ok("watch", room=room)
    assert_limited(stage, stage.player().ask("watch", room=room), "spectators_per_room")
    come_back(stage, first, room)


def test_a_guesser_learns_nothing_more_but_neighbours_keep_their_own_rooms(make_stage):
    stage = make_stage(wrong_codes_per_minute=3)
    owner, guesser = stage.player(), stage.player()
    private, public = owner.create(), owner.create(public=True)
    for _ in range(3):
        assert guesser.error("join", room="ABCDEFGHJK") == "no_room"
    for request in ("join", "watch", "replay"):
        assert_limited(stage, guesser.ask(request, room=private), "wrong_codes_per_minute")
    guesser.ok("watch", room=public)
    come_back(stage, owner, private)


def test_queries_and_aids_per_minute(make_stage):
    stage = make_stage(queries_per_minute=1, aids_per_minute=1)
    player = stage.player()
    player.ok("history")
    assert_limited(stage, player.ask("profile"), "queries_per_minute")
    room = high_score(player)["room"]
    player.ok("hint", room=room)
    assert_limited(stage, player.ask("hint", room=room), "aids_per_minute")


def test_pending_requests(make_stage):
    stage = make_stage(pending_requests=2)
    player = stage.player()
    asked = [player.send("history") for _ in range(4)]
    assert_limited(stage, player.reply(asked[3]), "pending_requests")
    assert player.reply(asked[2])["type"] == "ok"


def test_a_hello_that_the_store_held_up_is_not_blamed_on_the_client(stage):
    stage.store.full = True
    refused, waiting = stage.connect(), stage.connect()
    assert refused.error("hello") == "unavailable"
    stage.store.delay = 60
    waiting.send("hello")
    stage.clock.advance(10)
    assert refused.closed[0] == waiting.closed[0] == 1012


def test_hello_seconds(stage):
    silent, greeter = stage.connect(), stage.player()
    stage.clock.advance(10)
    assert (silent.closed[0], greeter.closed) == (1008, None)
    assert stage.metric("limit_hits_total", limit="hello_seconds") == 1


def test_live_rooms(make_stage):
    stage = make_stage(live_rooms=1)
    player = stage.player()
    player.create()
    assert_limited(stage, high_score(player), "live_rooms")


def test_when_the_store_lags_new_games_are_refused_and_running_ones_go_on(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    stage.store.delay = 3
    acted = mover.send("act", room=room, prompt=1, action={"type": "pass"})
    stage.clock.advance(2.5)
    assert_limited(stage, high_score(other), "store_lag_ms")
    assert mover.reply(acted)["type"] == "ok"


def test_when_workers_lag_only_new_ai_games_are_refused(make_stage):
    stage = make_stage(workers=0)
    player = stage.player()
    player.create(KING, "duel", seats=["ai:hard", "ai:hard"])
    stage.clock.advance(4)
    refusal = player.ask("create", game=KING, mode="duel", seats=["me", "ai:hard"])
    assert_limited(stage, refusal, "ai_lag_ms")
    player.create()


def test_a_rate_remembers_a_bounded_number_of_keys(monkeypatch):
    monkeypatch.setattr(rates, "MAX_KEYS", 3)
    rate = rates.Rate(Settings(aids_per_minute=1), "aids_per_minute", 60, FakeClock())
    for key in "abcd":
        rate.spend(key)
    rate.check("a")
    with pytest.raises(Refusal):
        rate.check("b")
