"""A simulated person: what they do about the rooms that they are in."""

from functools import partial

from tests.simulation.client import Client
from tests.simulation.games.catalogue import GAMES

ABSENCES = (3, 12, 20, 45, 55, 59, 62, 75, 130, 595, 640)
"""Seconds, on both sides of each wait in R2 and R4."""
RESIGN_CHANCE = 0.012
AID_CHANCE = 0.04


class Player:
    def __init__(self, sim, name):
        self._sim, self._rng = sim, sim.rng
        self.client = Client(
            sim, name, f"192.0.2.{len(sim.players) + 1}", self._welcomed, self._pushed
        )
        sim.players.append(self)
        self.ask = self.client.ask
        self.id = None
        self.rooms = {}
        """The newest update, if any, of each room whose end this player has yet to see."""
        self.listeners = []
        """A scenario's own behaviour: each is called with every welcome and every push."""
        self._considered = set()
        self._intentions = 0
        self._queued_for = None
        self._in_lobby = False
        self._pace = sim.faults.duration(0.3, 4) / sim.settings.time_scale
        sim.faults.at_random("absence", self._wander_off)

    @property
    def idle(self):
        busy = self.rooms or self.client.pending or self._queued_for
        return not self._intentions and (self.client.refused or (self.client.greeted and not busy))

    def later(self, seconds, intention):
        """Schedules something that must be done before the run ends."""

        def carry_out():
            self._intentions -= 1
            intention()

        self._intentions += 1
        self._sim.clock.later(seconds, carry_out)

    def enter(self, how, then=None, **fields):
        """Send a request whose reply names a room, and stay until that room's end."""

        def entered(reply):
            if reply["type"] == "ok":
                self.rooms.setdefault(reply["room"], None)
                if then:
                    then(reply["room"])
            elif reply["code"] == "room_full" and how == "join":
                self.enter("watch", **fields)

        self.ask(how, entered, **fields)

    def queue(self, game):
        def give_up():
            self._queued_for = None
            self.ask("unqueue")

        self._queued_for = game
        self._join_queue()
        self.later(self._sim.faults.duration(5, 40), give_up)

    def browse(self):
        self._in_lobby = True
        self.ask("lobby", lasting=False)

    def _join_queue(self):
        self.ask("queue", lasting=False, game=self._queued_for, mixed=self._rng.random() < 0.8)

    def _welcomed(self, welcome):
        self.id = welcome["player"]["id"]
        for code in welcome["rooms"]:
            self.rooms.setdefault(code, None)
        for code in self.rooms:
            self._come_back(code)
        if self._queued_for:
            self._join_queue()
        if self._in_lobby:
            self.browse()
        for listener in self.listeners:
            listener(welcome)

    def _come_back(self, code):
        if code in self.rooms:
            seated = self.rooms[code] and self.rooms[code]["seat"] is not None
            self.ask("join" if seated else "watch", partial(self._back, code), False, room=code)

    def _back(self, code, reply):
        if reply["type"] == "error":
            self.rooms.pop(code, None)  # The seat was given up, and is someone else's by now.

    def _wander_off(self):
        seconds = self._rng.choice([s for s in ABSENCES if s <= self._sim.faults.longest])
        if self.rooms and self._rng.random() < 0.4:
            code = self._rng.choice(list(self.rooms))
            self.ask(
                "leave", lambda _: self.later(seconds, lambda: self._come_back(code)), room=code
            )
        else:
            self.client.go_away(seconds)

    def _first_time(self, *occasion):
        new = occasion not in self._considered
        self._considered.add(occasion)
        return new

    def _pushed(self, push):
        if push["type"] == "update":
            self._updated(push)
        for listener in self.listeners:
            listener(push)

    def _updated(self, update):
        code = update["room"]
        if update["status"] == "over":
            self.rooms.pop(code, None)
            self._look_back(code, update)
            return
        self.rooms[code] = update
        if update.get("rated") and self._first_time(code, "matched"):
            self._queued_for = None
        if update["status"] == "waiting" and self._first_time(code, "waiting"):
            self.later(self._sim.faults.duration(3, 40), lambda: self._tire_of_waiting(code))
        ends = update.get("ender") == self.id and self._first_time(code, "ender")
        if ends and self._rng.random() < 0.3:
            self.ask("end_race", room=code)
        if update["prompt"] and self._first_time(code, update["prompt"]["number"]):
            self._think(update)

    def _tire_of_waiting(self, code):
        update = self.rooms.get(code)
        if update is None or update["status"] != "waiting":
            self._considered.discard((code, "waiting"))
        elif update["creator"] == self.id:
            self.ask("start", partial(self._close_unless_started, code), room=code)
        elif update["seat"] is not None and self._rng.random() < 0.3:
            self.ask("resign", room=code)

    def _close_unless_started(self, code, reply):
        update = self.rooms.get(code)
        if reply["type"] == "error" and update and update["status"] == "waiting":
            self.ask("resign", room=code)

    def _think(self, update):
        rng, strikes, code = self._rng, self._sim.faults.strikes, update["room"]
        hurries = self._sim.cluster and self._sim.faults.over
        seconds, clock_ms = rng.random() * (0.1 if hurries else self._pace), update["clock_ms"]
        can_wait = clock_ms is not None and clock_ms / 1000 <= self._sim.faults.longest
        if can_wait and strikes("missed turn"):
            return
        if can_wait and self._sim.cluster and strikes("node lost late in a turn"):
            self._sim.clock.later(max(0, clock_ms / 1000 - rng.uniform(0.5, 2)), self._lose_node)
            return
        if can_wait and strikes("last-moment move"):
            seconds = max(0, clock_ms / 1000 + rng.uniform(-0.6, 0.3))
        if rng.random() < AID_CHANCE and (aid := GAMES[update["game"]].aid(rng, update["view"])):
            self.ask(**aid, room=code)
        self._sim.clock.later(seconds, lambda: self._decide(update))

    def _lose_node(self):
        if server := self.client.server:
            server.lose_bus(self._sim.faults.duration(2, 10))

    def _decide(self, update):
        rng, code, prompt = self._rng, update["room"], update["prompt"]
        game = GAMES[update["game"]]
        if code not in self.rooms:
            return
        act = partial(self.ask, "act", room=code, prompt=prompt["number"])
        if self._sim.faults.strikes("illegal move"):
            act(action=game.illegal(rng))
        if rng.random() < RESIGN_CHANCE:
            self.ask("resign", room=code)
        act(action=game.choose(rng, update["view"], prompt["actions"]))

    def _look_back(self, code, update):
        rng = self._rng
        if update["seat"] is not None:
            offered = "rematch" in update
            if self._first_time(code, "rematch", offered) and (
                rng.random() < 0.8 if offered else self._wants_rematch()
            ):
                self.later(rng.uniform(0, 3), lambda: self.enter("rematch", room=code))
        if self._first_time(code, "over") and rng.random() < 0.3:
            how = rng.choice(["leave", "leave", "join", "replay", "review", "par", "resign"])
            self.ask(how, room=code)

    def _wants_rematch(self):
        self._sim.rematches_left -= 1
        return self._sim.rematches_left >= 0
