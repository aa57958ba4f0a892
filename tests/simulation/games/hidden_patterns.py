"""Hidden Patterns, for the simulator. `catalogue.py` says what each name is for."""

from patternhall.protocol.codec import encode
from patternhall.tools.harness.naive import arrow_matches

NAME = "hidden-patterns"
MUST_BE_SEEN = ("move: give_up",)
MALFORMED = {"type": "answer"}


def options(rng, mode):
    return {}


def aid(rng, view):
    return None


def choose(rng, view, actions):
    found = [find["square"] if isinstance(find, dict) else find for find in view["found"]]
    matches = arrow_matches(view["board"], view["target"])
    hidden = [square for square in matches if square not in found]
    luck = rng.random()
    if luck < 0.01 and "give_up" in actions:
        return {"type": "give_up"}
    if not hidden or luck < 0.04:
        return {"type": "end"}
    if "answer" not in actions or ("pass" in actions and luck > 0.2):
        return {"type": "pass"}
    square = rng.choice([*found, "A1", " h 10"]) if luck < 0.1 else rng.choice(hidden)
    return {"type": "answer", "square": square}


def illegal(rng):
    return rng.choice([{"type": "answer", "square": "J3"}, {"type": "draw_tile"}])


def stopwatch(view):
    return "time_ms" if view["phase"] == "search" else None


class Secrets:
    def __init__(self, created):
        self._mode, self._deal = created.mode, created.deal

    def appended(self, append):
        """Each view says how far the game has come."""

    def leak(self, update, frame):
        return (self._show if self._mode == "show" else self._run)(update, frame)

    def _show(self, update, frame):
        view = update["view"]
        begun = 0 if view is None or view["phase"] == "countdown" else view["round"]
        if view and view["phase"] != "reveal" and view["matches"] is not None:
            return "the matches before the reveal"
        if view and view["target"]:
            sheet = self._deal["sheets"][(begun - 1) // 3]
            if view["target"] != sheet["targets"][(begun - 1) % 3]:
                return "another round's target"
        first, second = self._deal["sheets"]
        # The second board's targets may be the first's by chance, so only its board is looked for.
        leak = _unseen(first, begun, frame) if begun < 4 else None
        return leak or ("the second board" if begun < 4 and _has_board(second, frame) else None)

    def _run(self, update, frame):
        view, seat = update["view"], update["seat"]
        if view is None or view["phase"] == "countdown":
            return _unseen(self._deal, 0, frame)
        if self._mode == "race":
            for event in update["events"]:
                if event["type"] in ("answered", "called_end") and event["seat"] != seat:
                    return "a rival's answer"
            if seat is None and (view["found"] or view["matches"]):
                return "a racer's finds"
        if view["phase"] == "search" and len(view["matches"]) >= view["target_number"]:
            return "the matches of the target in play"
        return _unseen(self._deal, view["target_number"], frame)


class Score:
    def __init__(self, start):
        seats, created = start.after.head.seats, start.log.created
        self._deal, self._timed = created.deal, created.mode != "show"
        self.scores = [None if self._timed else 0 for _ in seats]
        self._penalties = [0 for _ in seats]
        self._cleared = [0 for _ in seats]
        self._found = set()
        self._search_began_ms = None

    def count(self, append):
        entry = append.entry
        if append.move == "expire" and self._search_began_ms is None:
            self._search_began_ms = entry["at_ms"]
        if append.move == "act" and entry["action"]["type"] in ("answer", "end"):
            (self._run if self._timed else self._show)(append, entry["seat"], entry["action"])

    def winners(self, append):
        scores = self.scores
        if append.after.result["reason"] == "closed":
            return []
        if self._timed:
            best = min((time for time in scores if time is not None), default=-1)
            return [seat for seat, time in enumerate(scores) if time == best]
        if append.move == "forfeit":
            return [seat for seat in (0, 1) if seat not in append.entry["seats"]]
        if append.after.result["reason"] == "timeout":
            return [seat for seat in (0, 1) if not append.before.match.prompt(seat)]
        return [seat for seat in (0, 1) if scores[seat] > scores[1 - seat]]

    def _show(self, append, seat, action):
        index = append.before.match.view(None, 0)["round"] - 1
        right = self._is_right(action, self._deal["sheets"][index // 3], index % 3, index)
        self.scores[seat] += {"answer": (-1, 1), "end": (-2, 3)}[action["type"]][right]

    def _run(self, append, seat, action):
        target = self._cleared[seat]
        if not self._is_right(action, self._deal, target, (seat, target)):
            self._penalties[seat] += 20_000 if action["type"] == "end" else 10_000
        elif action["type"] == "end":
            self._cleared[seat] += 1
            if self._cleared[seat] == 3:
                searched_ms = append.entry["at_ms"] - self._search_began_ms
                self.scores[seat] = searched_ms + self._penalties[seat]

    def _is_right(self, action, sheet, target, hunt):
        """`hunt` names whose finds count: a round's, or a racer's at one target."""
        matches = arrow_matches(sheet["board"], sheet["targets"][target])
        hidden = [square for square in matches if (hunt, square) not in self._found]
        if action["type"] == "end":
            return not hidden
        square = action["square"].replace(" ", "").upper()
        self._found.add((hunt, square))
        return square in hidden


def _has_board(sheet, frame):
    return sheet["board"][0].encode() in frame and sheet["board"][1].encode() in frame


def _unseen(sheet, targets_begun, frame):
    if not targets_begun and _has_board(sheet, frame):
        return "the board before its time"
    if any(encode(target) in frame for target in sheet["targets"][targets_begun:]):
        return "a target before its time"
    return None
