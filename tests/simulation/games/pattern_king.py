"""Pattern King, for the simulator. `catalogue.py` says what each name is for."""

from patternhall.protocol.codec import encode
from patternhall.tools.harness.naive import is_complete

NAME = "pattern-king"
MUST_BE_SEEN = ("move: restart", "reply to hint: ok")
MALFORMED = {"type": "place", "cell": 99}
LINE = [{"type": "place", "slot": 0, "cell": 0}]
_WEIGHTS = {
    "pick_goal": 10,
    "draw_goal": 10,
    "place": 20,
    "draw_tile": 4,
    "burn": 3,
    "restart": 0.6,
    "finish": 0.2,
}


def options(rng, mode):
    if mode != "duel":
        return {}
    return {"center": rng.choice(["deck", "wild"]), "turn_seconds": rng.choice([None, 10])}


def aid(rng, view):
    return {"type": "par", "line": rng.random() < 0.5} if view["par_open"] else {"type": "hint"}


def choose(rng, view, actions):
    if view["phase"] == "full":
        return {"type": "restart" if rng.random() < 0.2 else "finish"}
    (kind,) = rng.choices(actions, [_WEIGHTS[kind] for kind in actions])
    action = {"type": kind}
    if kind == "place":
        action["cell"] = rng.choice([cell for cell, tile in enumerate(view["board"]) if not tile])
    if kind in ("pick_goal", "burn") or (kind == "place" and view["drawn"] is None):
        action["slot"] = rng.randrange(6)
    return action


def illegal(rng):
    return {"type": "pass"}


def stopwatch(view):
    return None


class Secrets:
    def __init__(self, created):
        self._created, self._deal = created, created.deal
        self._cards = [(card, encode(card["hexes"])) for card in self._deal["goals"]]
        self._deck_bottom = b"".join(map(encode, self._deal["tiles"][-8:]))
        self._goals_dealt = 6
        self._drafted = 0
        self._face_down = {}
        """The owners of those that were never complete, by the cards' places in the deck."""

    def appended(self, append):
        if append.move not in ("act", "expire"):
            return
        kind = append.entry["action"]["type"] if append.move == "act" else "draw_goal"
        if self._drafted < 12 and not append.after.over:
            if kind == "draw_goal":
                duel = self._created.mode == "duel"
                owner = (self._deal["first"] + self._drafted) % 2 if duel else 0
                self._face_down[self._goals_dealt] = owner
            self._goals_dealt += 1
            self._drafted += kind != "burn"
        elif kind == "restart":
            self._turn_up(append.before.match.view(0, 0)["board"], list(self._face_down))

    def leak(self, update, frame):
        view, seat = update["view"], update["seat"]
        dealt = self._goals_dealt if view else 0
        if self._deck_bottom in frame or any(raw in frame for _, raw in self._cards[dealt:]):
            return "cards that are still in a deck"
        if view is None:
            return None
        if view["drawn"] is not None and seat != view["turn"]:
            return "another's face-down tile"
        named = [event.get("goal") for event in update["events"]]
        shown = [
            place
            for place, owner in self._face_down.items()
            if owner != seat
            and (self._cards[place][1] in frame or self._cards[place][0]["id"] in named)
        ]
        self._turn_up(view["board"], shown)
        return "another's face-down goal" if self._face_down.keys() & shown else None

    def _turn_up(self, board, places):
        for place in places:
            if is_complete(board, self._cards[place][0]["hexes"]):
                del self._face_down[place]


class Score:
    def __init__(self, start):
        self.scores = [0 for _ in start.after.head.seats]

    def count(self, append):
        if len(self.scores) == 2:
            if append.after.over:
                self.scores = [_points(append.after.match, seat) for seat in (0, 1)]
        elif append.after.over or append.entry.get("action", {}).get("type") == "restart":
            self.scores = [max(self.scores[0], _points(append.before.match, 0))]

    def winners(self, append):
        scores, seats = self.scores, range(len(self.scores))
        if append.move == "forfeit":
            return [seat for seat in seats if seat not in append.entry["seats"]]
        if append.after.result["reason"] == "timeout":
            return [seat for seat in seats if not append.before.match.prompt(seat)]
        return [seat for seat in seats if len(scores) == 1 or scores[seat] > scores[1 - seat]]


def _points(match, seat):
    view = match.view(seat, 0)
    return sum(
        goal["points"] for goal in view["goals"][seat] if is_complete(view["board"], goal["hexes"])
    )
