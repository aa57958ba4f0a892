"""A disk that is full, or slow."""

import resource
import time

from tests.support.wire import eventually

WRONG = {"type": "answer", "square": "H10"}


def limit_files(server, size):
    """From now on the kernel fails each write of the server's beyond this offset."""
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_loses_nothing_and_play_goes_on_when_there_is_room(serve):
    server = serve("--time-scale 3")
    player, watcher = server.guest(), server.guest()
    room = player.create(mode="practice")
    before = player.act(room, **WRONG)
    action = {"room": room, "prompt": before["prompt"]["number"], "action": WRONG}

    limit_files(server, 4096)  # Enough for the server's log, and for no commit.
    assert player.error("act", **action) == "unavailable"
    assert player.error("create", game="hidden-patterns", mode="practice") == "unavailable"
    assert server.connect().error("hello") == "unavailable"
    assert server.get("/readyz")[::2] == (503, b"the store is unavailable\n")
    assert server.get("/healthz")[0] == 200
    assert (server.metric("store_healthy"), server.metric("ready")) == (0, 0)
    assert server.metric("commit_failures_total") >= 3
    assert server.guest(token=player.token).welcome["rooms"] == [room]
    watcher.ok("watch", room=room)
    assert watcher.until(room)["seq"] == before["seq"]
    assert player.updates[room]["prompt"] == before["prompt"]

    limit_files(server, resource.RLIM_INFINITY)
    eventually(lambda: server.get("/readyz")[0] == 200)
    player.ok("act", **action)
    assert server.logged("store is unavailable")
    assert server.logged("store is back")

    server.kill()
    player = server.start().guest(token=player.token)
    player.ok("join", room=room)
    assert player.until(room)["view"]["penalty_ms"] == 20_000


def test_a_write_ahead_log_that_fills_the_disk_is_emptied(serve):
    server = serve("--unlimited --time-scale 3")
    player = server.guest()
    room = player.create(mode="practice")
    limit_files(server, 1 << 20)

    def stored():
        number = player.prompted(room)["prompt"]["number"]
        reply = player.ask("act", room=room, prompt=number, action=WRONG)
        if reply["type"] == "ok":
            player.until(room, lambda update: update["prompt"]["number"] > number)
        return reply["type"] == "ok"

    assert not all(stored() for _ in range(300))
    eventually(stored)
    assert all(stored() for _ in range(20))


def test_a_slow_store_shows_nothing_early_and_turns_new_games_away(serve):
    server = serve("--time-scale 3 --store-lag-ms 50")
    player, newcomer = server.guest(), server.guest()
    room = player.create(mode="practice")
    prompt = player.prompted(room)["prompt"]

    def acted_slowly():
        """False if this machine was so slow that the commit gave up first."""
        with server.store_held():
            waiting = player.send("act", room=room, prompt=prompt["number"], action=WRONG)
            player.ok("ping")
            time.sleep(0.2)
            refusal = newcomer.ask("create", game="hidden-patterns", mode="practice")
            player.ok("ping")
            assert player.replies.get(waiting, {}).get("type") != "ok"
            assert player.updates[room]["prompt"] == prompt
        return refusal.get("limit") == "store_lag_ms" and player.reply(waiting)["type"] == "ok"

    with server.enforcing("store_lag_ms"):
        eventually(acted_slowly)
    newcomer.create(mode="practice")
