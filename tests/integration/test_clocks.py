"""Game clocks follow neither the wall clock nor a client's tricks."""

import signal
import time

from tests.integration.raw import PING, PONG, Raw, frame
from tests.integration.server import best_action, play
from tests.support.fixtures import fake_wall_clock

PASS = {"type": "pass"}


def test_a_stepped_wall_clock_moves_no_timer(serve, tmp_path, monkeypatch):
    offset = tmp_path / "offset"

    def step(to):
        offset.with_suffix(".new").write_text(to)
        offset.with_suffix(".new").replace(offset)

    step("+0")
    with monkeypatch.context() as patch:
        fake_wall_clock(patch, FAKETIME_TIMESTAMP_FILE=str(offset), FAKETIME_NO_CACHE="1")
        server = serve("--time-scale 3")
    player = server.guest()

    forward = player.create(mode="practice")
    player.prompted(forward)
    step("+400d")
    server.admin("announce", "later")
    started, announced = (line["time"] for line in server.logged())
    assert announced[:4] > started[:4]
    update = player.act(forward, "answer", square="H10")
    assert update["status"] == "playing"
    assert update["view"]["time_ms"] < 1_000_000

    counting_down = player.create(mode="practice")
    step("-400d")
    assert player.prompted(counting_down)["view"]["phase"] == "search"


def test_delayed_pongs_earn_grace_up_to_the_cap_and_no_more(server):
    """A turn takes 1 s here. Both bounds are such that a slow machine cannot break them."""
    with Raw(server.port) as cheat:
        ping = cheat.next_frame(PING)
        cheat.hello()
        time.sleep(2)
        cheat.write(frame(PONG, ping))
        rival = server.guest()
        room = cheat.create()
        began = time.monotonic()
        rival.ok("join", room=room)
        opens = cheat.until(room, lambda update: (update["view"] or {}).get("turn") is not None)
        first = cheat.prompted(room)["prompt"]["number"]
        cheat.until(room, lambda update: not update["prompt"])
        turns = 1 if opens["view"]["turn"] == 0 else 2
        assert time.monotonic() - began >= 0.3 + turns + 0.45

        assert cheat.prompted(room)["prompt"]["number"] == first + 1
        time.sleep(1 + 0.5 + 0.1)
        assert cheat.error("act", room=room, prompt=first + 1, action=PASS) == "stale"
        rival.ok("resign", room=room)


def send_act(player, room, action):
    number = player.prompted(room)["prompt"]["number"]
    return player.send("act", room=room, prompt=number, action=action)


def test_r4_a_move_that_is_sent_to_a_stopped_process_is_played(serve):
    server = serve("--time-scale 5")
    players = server.guest(), server.guest()
    room = players[0].create()
    players[1].ok("join", room=room)
    turn = players[0].until(room, lambda update: (update["view"] or {}).get("phase") == "turn")
    mover = players[turn["view"]["turn"]]
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(1)
    asked = send_act(mover, room, PASS)
    time.sleep(2)
    server.process.send_signal(signal.SIGCONT)
    assert mover.reply(asked)["type"] == "ok"
    assert server.logged("the server stood still")


def test_racers_are_timed_as_they_arrive_and_not_as_they_are_read(serve):
    server = serve("--time-scale 10 --unlimited")
    first, second = server.guest(), server.guest()
    room = first.create(mode="race")
    second.ok("join", room=room)

    def only_the_last_end_is_left(update):
        view = update["view"]
        return view["target_number"] == 3 and best_action(view)["type"] == "end"

    for racer in (first, second):
        play(racer, room, only_the_last_end_is_left)
    server.process.send_signal(signal.SIGSTOP)
    for racer in (first, second):
        send_act(racer, room, {"type": "end"})
        time.sleep(0.05)
    server.process.send_signal(signal.SIGCONT)
    scores = first.until(room, lambda update: update["result"])["result"]["scores"]
    assert scores[1] - scores[0] >= 490
