"""A bare protocol client for tests: plain dicts, and nothing done behind the test's back."""

import itertools
import time
import urllib.error
import urllib.request

import msgpack
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE_SECONDS = 60


class Talker:
    """What a test client can say, over any transport that has `send_bytes` and `receive`."""

    def __init__(self):
        self.heard = []
        self.updates = {}
        self.replies = {}
        self._ids = itertools.count(1)

    def send(self, type, **fields):
        """Send a request with a fresh id, and return the id."""
        request_id = next(self._ids)
        self.send_bytes(msgpack.packb({"type": type, "id": request_id, **fields}))
        return request_id

    def note(self, frame):
        message = msgpack.unpackb(frame)
        self.heard.append(message)
        if message["type"] == "update":
            self.updates[message["room"]] = message
        elif "id" in message:
            assert message["id"] not in self.replies, "a request was answered twice"
            self.replies[message["id"]] = message
        return message

    def reply(self, request_id):
        while request_id not in self.replies:
            self.receive()
        return self.replies[request_id]

    def ask(self, type, **fields):
        return self.reply(self.send(type, **fields))

    def ok(self, type, **fields):
        reply = self.ask(type, **fields)
        assert reply["type"] == "ok", reply
        return reply

    def error(self, type, **fields):
        """The code of the error that the request must get."""
        reply = self.ask(type, **fields)
        assert reply["type"] == "error", reply
        return reply["code"]

    def hello(self, **fields):
        self.welcome = self.ok("hello", **fields)
        self.token, self.id = self.welcome["token"], self.welcome["player"]["id"]
        return self

    def create(self, game="hidden-patterns", mode="show", **fields):
        room = self.ok("create", game=game, mode=mode, **fields)["room"]
        self.until(room)
        return room

    def until(self, room, wanted=lambda update: True):
        """The room's newest update, once it is a wanted one."""
        while room not in self.updates or not wanted(self.updates[room]):
            self.receive()
        return self.updates[room]

    def until_heard(self, type):
        """The newest message of this type, once there is one."""
        while not (found := [message for message in self.heard if message["type"] == type]):
            self.receive()
        return found[-1]

    def prompted(self, room):
        return self.until(room, lambda update: update["prompt"] or update["result"])

    def act(self, room, type, **fields):
        """Answer the open prompt, and return the update that follows."""
        before = self.prompted(room)
        number = before["prompt"]["number"]
        self.ok("act", room=room, prompt=number, action={"type": type, **fields})
        return self.until(room, lambda update: (update["prompt"] or {}).get("number") != number)


class Wire(Talker):
    def __init__(self, url, **options):
        assert url.startswith("ws://"), "this client's two threads break TLS: use TlsWire"
        super().__init__()
        # Its own pings would draw from `random` on a thread, in the middle of any other test.
        options = {"ping_interval": None, **options}
        self.socket = connect(
            url, proxy=None, max_size=None, max_queue=None, open_timeout=PATIENCE_SECONDS, **options
        ).__enter__()

    def send_bytes(self, frame):
        self.socket.send(frame)

    def receive(self):
        return self.note(self.socket.recv(PATIENCE_SECONDS))

    def close_code(self):
        """Read until the server closes."""
        try:
            while True:
                self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else None

    def close(self):
        self.socket.close()


def http_get(url, headers=None):
    """The status, the headers and the body."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        reply = opener.open(
            urllib.request.Request(url, headers=headers or {}), timeout=PATIENCE_SECONDS
        )
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.headers, reply.read()


def eventually(check):
    """The first true value of `check`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
