"""A plain client for duels, with at most one flaw, which its argument names."""

import contextlib
import os
import sys
import time
from pathlib import Path

import msgpack
from websockets import ConnectionClosed, Opcode, Protocol, WebSocketException
from websockets.sync.client import connect

FLAW = sys.argv[1]
ROOM = os.environ["PATTERNHALL_ROOM"]
SEAT_FIELDS = {"id", "name", "kind", "connected"}
token, answered, last_update, sockets = None, 0, None, 0


def stalls(flaw):
    """Tells whether it has this flaw. If so it will do no more, and says so to the test."""
    if flaw == FLAW:
        Path(os.environ["STALLED"]).touch()
    return flaw == FLAW


def send_frame(protocol, frame, send=Protocol.send_frame):
    if not (frame.opcode == Opcode.PONG and stalls("no-pongs")):
        send(protocol, frame)


Protocol.send_frame = send_frame


def choose(view):
    if view["phase"] == "draft":
        return {"type": "draw_goal"}
    cell = 9 if FLAW == "takes-the-centre" else view["board"].index(0)
    return {"type": "place", "slot": 0, "cell": cell}


def receive(socket):
    if FLAW == "reads-frames":
        return msgpack.unpackb(next(iter(socket.recv_streaming())))
    return msgpack.unpackb(socket.recv())


def play(socket):
    global token, answered, last_update, act

    def send(request):
        socket.send(str(request) if FLAW == "sends-text" else msgpack.packb(request))

    send({"type": "hello", "id": 1, "token": None if FLAW == "forgets-token" else token})
    if sockets == 1 or not stalls("never-rejoins"):
        send({"type": "join", "room": ROOM})
    if sockets > 1 and not stalls("answers-only-once"):
        answered = 0
    if FLAW == "fears-applied" and sockets > 1:
        send(act)
    while True:
        message = receive(socket)
        code = message.get("code")
        if message["type"] == "ok":
            token = message.get("token", token)
        elif code == "limit":
            time.sleep(0 if FLAW == "ignores-retry-ms" else message["retry_ms"] / 1000)
            send(act)
        elif code == "unavailable" and not stalls("drops-unavailable"):
            send(act)
        elif code == "stale":
            assert ("fears-applied" if message["applied"] else "fears-stale") != FLAW
            while FLAW == "insists":
                send(act | {"prompt": 1})
                receive(socket)
        elif message["type"] == "update":
            if message["room"] != ROOM and FLAW != "mixes-prompts":
                if FLAW == "stops-for-any-room" and message["result"]:
                    sys.exit()
                if FLAW == "stops-for-any-room" and message["prompt"]:
                    send({"type": "act", "id": 9, "room": message["room"], "prompt": 1})
                continue
            assert FLAW != "strict-fields" or set(message["seats"][0]) == SEAT_FIELDS
            assert FLAW != "fears-repeats" or message != last_update
            last_update, prompt, result = message, message["prompt"], message["result"]
            if result and not stalls("lingers"):
                sys.exit(FLAW == "expects-a-finish" and result["reason"] != "finished")
            if prompt and prompt["number"] > answered:
                answered, action = prompt["number"], choose(message["view"])
                act = {"type": "act", "room": ROOM, "prompt": answered, "action": action}
                send(act)
            elif prompt:
                stalls("mixes-prompts")
        elif message["type"] != "error":
            assert FLAW != "strict-types"


while True:
    try:
        with connect(os.environ["PATTERNHALL_URL"], proxy=None) as opened:
            sockets += 1
            with contextlib.suppress(ConnectionClosed):
                play(opened)
    except (OSError, WebSocketException):
        if FLAW == "tries-once":
            raise
        time.sleep(0 if FLAW == "hammers" else 0.1)
