"""Whether it is stopped or killed, the server keeps every action that it acknowledged."""

import signal
from collections import Counter

import pytest

from tests.integration.server import play
from tests.support.wire import eventually

WRONG = {"type": "answer", "square": "H10"}


def test_a_show_against_a_worker_survives_kill_9(serve):
    server = serve("--workers 1 --time-scale 50")
    player = server.guest()
    room = player.create(seats=["me", "ai:easy"])
    before = play(player, room, lambda update: update["view"]["round"] >= 3)
    server.kill()
    player = server.start().guest(token=player.token)
    assert player.welcome["rooms"] == [room]
    player.ok("join", room=room)
    after = player.until(room)
    assert after["seq"] >= before["seq"]
    assert after["view"]["dice"] == before["view"]["dice"]
    last = play(player, room)
    assert (last["view"]["round"], last["result"]["reason"]) == (6, "finished")
    assert server.metric("ai_job_seconds_count") > 0
    assert server.metric("ai_fallbacks_total") == 0


def test_ai_seats_play_on_after_a_crash_with_nobody_connected(serve):
    server = serve("--workers 1 --time-scale 1")
    room = server.guest().create(seats=["ai:hard", "ai:hard"])
    server.kill()
    server.flags += ["--time-scale", "300"]
    server.start()
    eventually(lambda: server.get(f"/records/{room}")[0] == 200)
    assert server.metric("actions_total") > 0


class Crowd:
    """100 practice runs, each with actions sent ahead."""

    def __init__(self, server):
        self.server, self.player = server, server.guest()
        self.rooms = [self.player.create(mode="practice") for _ in range(100)]
        for room in self.rooms:
            self.player.act(room, **WRONG)

    def send_actions(self, each=20):
        self.sent = {
            self.player.send("act", room=room, prompt=number, action=WRONG): room
            for number in range(2, 2 + each)
            for room in self.rooms
        }

    def acknowledged(self):
        replies = self.player.replies
        return Counter(r for id, r in self.sent.items() if replies.get(id, {}).get("type") == "ok")

    def stored(self):
        player = self.server.start().guest(token=self.player.token)
        for room in self.rooms:
            player.send("join", room=room)
        return Counter({room: player.until(room)["prompt"]["number"] - 2 for room in self.rooms})


@pytest.mark.parametrize(
    ("how", "status", "close_code"), [(signal.SIGTERM, 0, 1012), (signal.SIGKILL, -9, None)]
)
def test_100_rooms_in_mid_commit_keep_what_was_acknowledged(serve, how, status, close_code):
    crowd = Crowd(serve("--unlimited --time-scale 3"))
    crowd.send_actions()
    crowd.player.reply(min(crowd.sent))
    assert crowd.server.stop(how) == status
    assert crowd.player.close_code() == close_code
    assert crowd.stored() >= crowd.acknowledged() > Counter()


def test_sigterm_waits_for_a_slow_commit_and_acknowledges_it(serve):
    server = serve("--unlimited --time-scale 3")
    crowd = Crowd(server)
    with server.store_held():
        # Few, so that the store is let go well before SQLite's two seconds of waiting are up.
        crowd.send_actions(each=1)
        crowd.player.ok("ping")
        assert not crowd.acknowledged()
        server.process.terminate()
        eventually(lambda: server.logged("stopping"))
    assert server.process.wait() == 0
    server.stop()
    assert crowd.player.close_code() == 1012
    assert crowd.stored() == crowd.acknowledged() == Counter(crowd.rooms)


def test_sigterm_gives_up_on_a_store_that_never_answers(serve):
    server = serve("--unlimited --time-scale 3")
    crowd = Crowd(server)
    with server.store_held():
        crowd.send_actions()
        crowd.player.ok("ping")
        assert server.stop() == 0
    assert crowd.player.close_code() == 1012
    assert crowd.stored() == crowd.acknowledged() == Counter()


def test_ctrl_c_is_a_clean_stop(serve):
    server = serve()
    silent, player = server.connect(), server.guest()
    assert server.stop(signal.SIGINT) == 0
    assert (silent.close_code(), player.close_code()) == (1012, 1012)
    assert [line["event"] for line in server.logged()] == ["started", "stopping", "stopped"]
