"""Checks that a game is aborted, and a racer put out, just when the rules say so (R5, R6)."""

from collections import Counter, defaultdict

from patternhall.tools.games.catalogue import KITS
from tests.simulation.checks.check import Check, Violation

ABORTING_TURN = {"duel": 1, "show": 3}
IDLE_MS = 120_000


class Endings(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._lapses = defaultdict(Counter)
        self._first_finish_ms = {}

    def appended(self, append):
        if append.move == "act":
            self._note_finish(append)
        elif append.move == "expire":
            self._check_not_owed_abort(append, self._lapsing(append))
            self._lapses[append.log.code].update(_prompted(append))
        elif append.move == "forfeit":
            reason, seats = append.entry["reason"], append.entry["seats"]
            if reason == "abandoned":
                self._check_not_owed_abort(append, seats)
            elif reason == "aborted":
                self._check_abort(append)
            elif reason == "gave_up":
                self._check_idle(append)

    def _note_finish(self, append):
        seat, game = append.entry["seat"], KITS[append.log.created.game]
        ran = game.stopwatch(append.before.match.view(seat, 0))
        out = seat not in append.after.match.in_play()
        if ran and out and append.entry["action"]["type"] != "give_up":
            self._first_finish_ms.setdefault(append.log.code, append.entry["at_ms"])

    def _lapsing(self, append):
        """Lists the seats for which this lapse is the one that aborts, if they have not acted."""
        lapses, last = self._lapses[append.log.code], ABORTING_TURN.get(append.log.created.mode)
        return [seat for seat in _prompted(append) if lapses[seat] + 1 == last]

    def _check_not_owed_abort(self, append, seats):
        if append.log.created.strangers and not set(seats) <= _acted_ms(append).keys():
            raise Violation("abort", f"{append.log.code} got {append.entry}, and was not aborted")

    def _check_abort(self, append):
        by, match = append.entry["by"], append.before.match
        if not (append.log.created.strangers and by) or _acted_ms(append).keys() & set(by):
            raise Violation("abort", f"{append.log.code} was aborted by seats {by}")
        # An abort before the deadline is an abandonment, which `Presence` checks.
        if append.entry["at_ms"] == match.deadline and by != self._lapsing(append):
            raise Violation("abort", f"{append.log.code} was aborted by the wrong lapse")

    def _check_idle(self, append):
        code, entry = append.log.code, append.entry
        if code not in self._first_finish_ms:
            raise Violation("idle", f"{code} put racers out before anyone had finished")
        ended = self.observed.under_way(("end_race",), append.log.created.creator, code)
        if ended and "idle" not in entry["endings"]:
            return
        if not set(entry["endings"]) <= {"idle", "absent"}:
            raise Violation("idle", f"idle racers of {code} were said to be {entry['endings']}")
        for seat in entry["seats"]:
            since_ms = max(self._first_finish_ms[code], _acted_ms(append).get(seat, 0))
            if (idle_ms := entry["at_ms"] - since_ms) < IDLE_MS:
                raise Violation("idle", f"seat {seat} of {code} was put out after {idle_ms} ms")


def _prompted(append):
    return [seat for seat in append.before.match.in_play() if append.before.match.prompt(seat)]


def _acted_ms(append):
    return {move["seat"]: move["at_ms"] for move in append.log.moves if move["type"] == "act"}
