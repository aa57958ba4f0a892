"""Each result, counted again from the deal and the moves with none of the engine's scoring."""

from tests.simulation.checks.naive import is_complete, matches_of
from tests.simulation.checks.violation import Violation


class Tally:
    def __init__(self, created):
        self._created = created
        self._count = {"show": self._show, "duel": self._duel, "high-score": self._high_score}.get(
            created.mode, self._run
        )

    def landed(self, landing):
        if landing.starts:
            seats = range(len(landing.after.head.seats))
            timed = self._count == self._run
            self._scores = [None if timed else 0 for _ in seats]
            self._penalties = [0 for _ in seats]
            self._cleared = [0 for _ in seats]
            self._found = set()
            self._search_began_ms = None
        if landing.move:
            self._count(landing, landing.entry.get("seat"), landing.entry.get("action", {}))
            if result := landing.after.result:
                counted = self._scores, self._winners(landing)
                if (result["scores"], result["winners"]) != counted:
                    raise Violation("score", f"{landing.story.code} has {result}, not {counted}")

    def _winners(self, landing):
        scores, entry = self._scores, landing.entry
        if self._count == self._run:
            best = min((time for time in scores if time is not None), default=-1)
            return [seat for seat, time in enumerate(scores) if time == best]
        if landing.move == "forfeit":
            return [seat for seat in range(len(scores)) if seat not in entry["seats"]]
        if landing.after.result["reason"] == "timeout":
            return [seat for seat in (0, 1) if not landing.before.match.prompt(seat)]
        if len(scores) == 1:
            return [0]
        return [seat for seat in (0, 1) if scores[seat] > scores[1 - seat]]

    def _is_right(self, action, sheet, target, hunt):
        """`hunt` names whose finds count: a round's, or a racer's at one target."""
        matches = matches_of(sheet["board"], sheet["targets"][target])
        hidden = [square for square in matches if (hunt, square) not in self._found]
        if action["type"] == "end":
            return not hidden
        square = action["square"].replace(" ", "").upper()
        self._found.add((hunt, square))
        return square in hidden

    def _show(self, landing, seat, action):
        if action.get("type") in ("answer", "end"):
            index = landing.before.match.view(None, 0)["round"] - 1
            sheet = self._created.deal["sheets"][index // 3]
            right = self._is_right(action, sheet, index % 3, index)
            self._scores[seat] += {"answer": (-1, 1), "end": (-2, 3)}[action["type"]][right]

    def _run(self, landing, seat, action):
        at_ms = landing.entry["at_ms"]
        if landing.move == "expire" and self._search_began_ms is None:
            self._search_began_ms = at_ms
        if action.get("type") in ("answer", "end"):
            target = self._cleared[seat]
            if not self._is_right(action, self._created.deal, target, (seat, target)):
                self._penalties[seat] += 20_000 if action["type"] == "end" else 10_000
            elif action["type"] == "end":
                self._cleared[seat] += 1
                if self._cleared[seat] == 3:
                    self._scores[seat] = at_ms - self._search_began_ms + self._penalties[seat]

    def _duel(self, landing, seat, action):
        if landing.after.over:
            self._scores = [_points(landing.after.match, seat) for seat in (0, 1)]

    def _high_score(self, landing, seat, action):
        if landing.after.over or action.get("type") == "restart":
            self._scores = [max(self._scores[0], _points(landing.before.match, 0))]


def _points(match, seat):
    view = match.view(seat, 0)
    return sum(goal["points"] for goal in view["goals"][seat] if is_complete(view["board"], goal))
