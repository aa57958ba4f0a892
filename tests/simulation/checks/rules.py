"""No frame holds a secret, and each result equals a second count. Each game says how."""

from tests.simulation.checks.check import Check, Violation
from tests.simulation.games.catalogue import GAMES


class Secrets(Check):
    """Secrets are searched for in a frame's bytes, which finds a leak in any field."""

    def __init__(self, observed):
        super().__init__(observed)
        self._by_room = {}

    def appended(self, append):
        log = append.log
        if append.creates:
            self._by_room[log.code] = GAMES[log.created.game].Secrets(log.created)
        self._by_room[log.code].appended(append)

    def pushed(self, transcript, push, frame):
        if push["type"] != "update":
            return
        code, leak = push["room"], None
        if self.observed.logs[code].created.salt.encode() in frame:
            leak = "the salt"
        elif push["status"] != "over":
            leak = self._by_room[code].leak(push, frame)
        if leak:
            raise Violation("secret", f"seat {push['seat']} of {code} was sent {leak}")


class Scores(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._by_room = {}

    def appended(self, append):
        log = append.log
        if append.starts:
            self._by_room[log.code] = GAMES[log.created.game].Score(append)
        if append.move:
            score = self._by_room[log.code]
            score.count(append)
            if result := append.after.result:
                counted = score.scores, score.winners(append)
                if (result["scores"], result["winners"]) != counted:
                    raise Violation("score", f"{log.code} has {result}, not {counted}")
