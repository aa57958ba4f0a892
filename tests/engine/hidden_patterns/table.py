"""A game of Find Hidden Patterns that a test can play move by move."""

from random import Random

from patternhall.engine.catalogue import MODES
from patternhall.engine.hidden_patterns import find_matches
from patternhall.engine.match import Match
from patternhall.engine.mode import Setup


class Table:
    def __init__(self, mode, levels, seed=0, **deal):
        rules = MODES["hidden-patterns", mode]
        self.deal = {**rules.deal(Random(seed), {}), **deal}
        self.match = Match.start(rules, self.deal, Setup({}, tuple(levels)))
        self.now_ms = 0
        self.events = ()

    def view(self, seat=0):
        return self.match.view(seat, self.now_ms)

    @property
    def clock_ms(self):
        return self.match.deadline - self.now_ms

    def hidden(self, seat=0):
        view = self.view(seat)
        found = [find if isinstance(find, str) else find["square"] for find in view["found"]]
        return [s for s in find_matches(view["board"], view["target"]) if s not in found]

    def move(self, kind, **fields):
        self.match, step = self.match.fold({"type": kind, "at_ms": self.now_ms, **fields})
        self.events = step.events
        return self

    def wait(self, ms):
        self.now_ms += ms
        return self

    def expire(self):
        return self.wait(self.clock_ms).move("expire")

    def act(self, kind, seat=None, **fields):
        seat = self.view().get("turn", 0) if seat is None else seat
        return self.move("act", seat=seat, action={"type": kind, **fields})

    def answer(self, square, seat=None):
        return self.act("answer", seat, square=square)

    def clear_target(self, seat=0):
        """Against the clock: find every match and call End."""
        for square in self.hidden(seat):
            self.answer(square, seat)
        return self.act("end", seat)

    def finish_run(self, seat=0):
        while self.view(seat)["phase"] == "search":
            self.clear_target(seat)
        return self
