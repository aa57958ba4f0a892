"""Plays the manual's `frames` blocks against a real server.

Run as a module, it rewrites the received frames of each page with what it got. To add an example,
write the frames to send, with "$room" or "$token" for the newest of those, and of each frame to
receive only enough to pick it out. A connection with no `hello` on the page says one unseen.
"""

import contextlib
import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgpack
from websockets.sync.client import connect

from patternhall.tools.harness.private_server import PrivateServer

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [page for page in sorted(DOCS.glob("protocol*.md")) if "versions" not in page.name]
WIDTH = 100

NAMES = {"room", "tournament", "token", "link", "id", "creator", "player"}
"""Random text, which must stand for the same thing all through a page."""
CHANCE = {
    *("deal_hash", "board", "target", "targets", "matches", "dice", "turn", "goal_row"),
    *("tile_row", "hexes", "points", "goal", "goals", "clock_ms", "time_ms", "next_ms", "day"),
    *("finished_at", "expires_ms", "waited_ms", "offer_ms"),
}
"""The deal or the time decides these, so only their types are compared."""

_BLOCK = re.compile(r"(?<=```frames\n).*?(?=```)", re.DOTALL)
_FRAME = re.compile(r"^(\w+) ([→←]) (.*(?:\n .*)*)", re.MULTILINE)


class Frame(NamedTuple):
    who: str
    arrow: str
    message: dict

    def __str__(self):
        start = f"{self.who} {self.arrow} "
        lines = [start]
        for piece in _pieces("", self.message, ", "):
            if len(lines[-1] + piece) > WIDTH + 1:
                lines.append(" " * (len(start) + 1))
            lines[-1] += piece
        lines[-1] = lines[-1].removesuffix(", ")
        return "".join(line.rstrip() + "\n" for line in lines)


def _pieces(before, value, after):
    """JSON, cut only inside what is too long for a line."""
    whole = before + json.dumps(value, ensure_ascii=False) + after
    if len(whole) <= WIDTH - 8 or not isinstance(value, dict | list):
        yield whole
        return
    named = isinstance(value, dict)
    items = [(f'"{k}": ', v) for k, v in value.items()] if named else [("", v) for v in value]
    opening, closing = "{}" if named else "[]"
    for place, (label, item) in enumerate(items, 1):
        start = before + opening if place == 1 else ""
        yield from _pieces(start + label, item, closing + after if place == len(items) else ", ")


def frames_in(text):
    found = (_FRAME.findall(block) for block in _BLOCK.findall(text))
    return [[Frame(who, arrow, json.loads(body)) for who, arrow, body in each] for each in found]


def agrees(shown, real, names, key=None):
    """Whether a real value is what the page shows. It may have more fields. Adds to `names`."""
    if type(shown) is not type(real):
        return False
    if key in CHANCE:
        return True
    if isinstance(shown, dict):
        return all(k in real and agrees(v, real[k], names, k) for k, v in shown.items())
    if isinstance(shown, list):
        pairs = zip(shown, real, strict=True)
        key = "room" if key == "rooms" else None
        return len(shown) == len(real) and all(agrees(a, b, names, key) for a, b in pairs)
    if isinstance(shown, str) and key in NAMES:
        return names.setdefault(shown, real) == real
    return shown == real


def perform(text, url):
    """The page's blocks as they really went. Fails if a frame that it shows does not come."""
    names, sockets, blocks = {}, {}, []
    with contextlib.ExitStack() as stack:
        for block in frames_in(text):
            blocks.append([])
            for who, arrow, shown in block:
                if who not in sockets:
                    sockets[who] = stack.enter_context(connect(url, proxy=None, max_queue=None))
                    if shown["type"] != "hello":
                        sockets[who].send(msgpack.packb({"type": "hello", "name": who.title()}))
                if arrow == "→":
                    real = {k: names.get(v, v) if k in NAMES else v for k, v in shown.items()}
                    sockets[who].send(msgpack.packb(real))
                else:
                    real = _receive(sockets[who], shown, names)
                    names |= {
                        f"${k}": real[k] for k in ("room", "token", "tournament") if k in real
                    }
                blocks[-1].append(Frame(who, arrow, real))
    return blocks


def _receive(socket, shown, names):
    real = None
    with contextlib.suppress(TimeoutError):
        while real is None or real["type"] not in ("ok", "error"):
            real, tried = msgpack.unpackb(socket.recv(20)), dict(names)
            if agrees(shown, real, tried):
                names |= tried
                return real
    raise AssertionError(f"the manual shows {shown}, but the last frame was {real}")


def record(page):
    text = page.read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder, PrivateServer(Path(folder)) as server:
        # Only what picks a frame out is kept of it, so that a changed one is still found.
        blocks = iter(perform(_BLOCK.sub(_outline, text), server.url))
    page.write_text(_BLOCK.sub(lambda _: "".join(map(str, next(blocks))), text), "utf-8")


def _outline(block):
    def outline(frame):
        message = frame.message
        kept = {k: v for k, v in message.items() if k in ("type", "mode", "status", *NAMES)}
        if message.get("view"):
            kept["view"] = {"phase": message["view"]["phase"]}
        if "events" in message:
            kept["events"] = [{"type": event["type"]} for event in message["events"]]
        return frame._replace(message=kept) if frame.arrow == "←" else frame

    return "".join(str(outline(frame)) for frame in frames_in(f"```frames\n{block[0]}```")[0])


if __name__ == "__main__":
    for each in PAGES:
        record(each)
