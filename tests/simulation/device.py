"""What any good client does: say hello, come back after a cut, and resend what has no answer."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from tests.simulation.network import Link


@dataclass(eq=False)
class Wish:
    request: dict
    then: Callable | None
    lasting: bool
    """Whether it is sent again on the next connection."""


class Device:
    def __init__(self, world, name, welcomed, pushed):
        self._world, self.name = world, name
        self._welcomed, self._pushed = welcomed, pushed
        self.hello = {"name": name, "bot": world.rng.random() < 0.2}
        self.wishes = []
        self.greeted = False
        self._link = None
        self._sent = {}
        self._ids = itertools.count(1)
        self._away_until = 0.0

    def connect(self):
        world = self._world
        wait = self._away_until - world.clock.now()
        if wait > 0 or not world.process.listening:
            world.clock.later(max(wait, world.weather.spell(0.3, 3)), self.connect)
        else:
            self._link = Link(world, self)
            self._send(self._wish({"type": "hello", **self.hello}, self._greet, lasting=False))

    def go_away(self, seconds):
        if self._link:
            self._away_until = self._world.clock.now() + seconds
            self._link.cut()

    def switch_off(self):
        self._link.hang_up()

    def ask(self, type, then=None, lasting=True, **fields):
        if self.greeted or lasting:
            wish = self._wish({"type": type, **fields}, then, lasting)
            if self.greeted:
                self._send(wish)
                if self._world.weather.strikes("duplicate"):
                    self._resend(wish, self._world.weather.spell(0.0001, 5), even_if_answered=True)

    def hear(self, message):
        if "id" not in message:
            return self._pushed(message)
        wish = self._sent.pop(message["id"])
        if message.get("code") in ("unavailable", "limit"):
            self._resend(wish, message["retry_ms"] / 1000)
        elif wish in self.wishes:
            self.wishes.remove(wish)
            if wish.then:
                wish.then(message)
        return None

    def lost(self, link):
        if link is self._link:
            self._link, self.greeted = None, False
            self._sent.clear()
            self.wishes = [wish for wish in self.wishes if wish.lasting]
            self._world.clock.later(self._world.weather.spell(0.05, 5), self.connect)

    def _wish(self, request, then, lasting):
        self.wishes.append(Wish(request, then, lasting))
        return self.wishes[-1]

    def _send(self, wish):
        request_id = next(self._ids)
        self._sent[request_id] = wish
        self._link.request({**wish.request, "id": request_id})

    def _resend(self, wish, seconds, even_if_answered=False):
        link = self._link

        def send():
            # A late second `leave` would undo a return, and that is the client's own fault.
            again = even_if_answered and wish.request["type"] != "leave"
            if link is self._link and (again or wish in self.wishes):
                self._send(wish)

        self._world.clock.later(seconds, send)

    def _greet(self, welcome):
        self.greeted, self.hello = True, {"token": welcome["token"]}
        unanswered = list(self.wishes)
        # Either order is allowed: an action needs a seat, not a subscription.
        first = self._world.rng.random() < 0.5
        if first:
            self._welcomed(welcome)
        for wish in unanswered:
            self._send(wish)
        if not first:
            self._welcomed(welcome)
