"""Sockets are freed as they close, since a busy server all but never runs the cycle collector."""

import os
import signal

from tests.integration.raw import Raw
from tests.integration.server import play_until_alone
from tests.support.wire import eventually

COUNTING = """
import gc, os, pathlib, signal

def count(*_):
    kinds = [type(each).__name__ for each in gc.get_objects()]
    left = sum(map(kinds.count, ["GameSocket", "Session", "Channel", "BoundedRequest", "Server"]))
    with pathlib.Path(__file__).with_name("left").open("a") as file:
        print(left, file=file)

signal.signal(signal.SIGUSR1, count)
gc.collect = lambda: 0
"""


def test_no_way_of_leaving_keeps_a_socket_in_memory(serve, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(COUNTING)
    (tmp_path / "left").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = serve("--unlimited --time-scale 3 --send-buffer-bytes 65536")

    def counts():
        return (tmp_path / "left").read_text().split()

    def left():
        known = len(counts())
        os.kill(server.pid, signal.SIGUSR1)
        eventually(lambda: len(counts()) > known)
        return int(counts()[-1])

    polite = server.guest()
    polite.create()
    assert left() > 0
    polite.close()
    with Raw(server.port) as vanishing:
        vanishing.hello()
    with Raw(server.port) as broken:
        broken.write(b"\xff" * 20)
    with Raw(server.port, receive_buffer=2048) as stuck:
        player = server.guest()
        room = player.create(mode="practice")
        stuck.hello(token=player.token).ok("join", room=room)
        play_until_alone(server, player, room)
        player.close()
    assert server.get("/")[0] == 200
    eventually(lambda: left() == 0)
