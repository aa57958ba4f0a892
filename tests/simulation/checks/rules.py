"""Asks each game's oracle whether an update holds a secret, and whether a result is right."""

from patternhall.tools.games.catalogue import KITS
from patternhall.tools.games.oracle import WAITING, Dealt, Shown, first_leak, wrong_result
from tests.simulation.checks.check import Check, Violation


class Rules(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._oracles = {}
        self._steps = {}
        """The first step of the game that has each `seq`, by room and `seq`."""
        self._played = {}

    def appended(self, append):
        code, created, after = append.log.code, append.log.created, append.after
        if append.creates or append.starts:  # A race may start with fewer seats than it had.
            dealt = Dealt(created.mode, created.options, len(after.head.seats), created.deal)
            self._oracles[code], self._played[code] = KITS[created.game].oracle(dealt), 0
        elif append.move:
            self._oracles[code].play(append.entry)
            self._played[code] += 1
        if after.match:
            self._steps.setdefault((code, after.match.seq), self._played[code])
        if append.ends_a_game and (wrong := wrong_result(self._oracles[code], after.result)):
            raise Violation("score", f"in {code} {wrong}")

    def pushed(self, transcript, push, frame):
        if push["type"] != "update":
            return
        log = self.observed.logs[push["room"]]
        step = self._steps.get((log.code, push["seq"])) if push["seq"] else WAITING
        if step is None:
            return  # `Updates` reports one that the log does not give.
        shown = Shown(frame, push, log.state.head.seat_of(transcript.player), step)
        if leak := first_leak(self._oracles[log.code], log.created.salt, shown):
            raise Violation("secret", f"seat {shown.seat} of {log.code} was sent {leak}")
