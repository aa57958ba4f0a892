"""No frame holds a secret. What is secret is worked out from the deal and the moves alone.

Cards, boards and the salt are searched for in a frame's bytes, which finds a leak in any field.
"""

from patternhall.protocol.codec import encode
from tests.simulation.checks.naive import is_complete
from tests.simulation.checks.violation import Violation


class Secrets:
    def __init__(self, created):
        self._created, self._deal = created, created.deal
        if created.game == "pattern-king":
            self._cards = [(card, encode(card["hexes"])) for card in self._deal["goals"]]
            self._deck_bottom = b"".join(map(encode, self._deal["tiles"][-8:]))
            self._goals_dealt = 6
            self._drafted = 0
            self._face_down = {}
            """The owners of those that were never complete, by the cards' places in the deck."""

    def landed(self, landing):
        if self._created.game != "pattern-king" or landing.move not in ("act", "expire"):
            return
        entry = landing.entry
        kind = entry["action"]["type"] if landing.move == "act" else "draw_goal"
        if self._drafted < 12 and not landing.after.over:
            if kind == "draw_goal":
                duel = self._created.mode == "duel"
                owner = (self._deal["first"] + self._drafted) % 2 if duel else 0
                self._face_down[self._goals_dealt] = owner
            self._goals_dealt += 1
            self._drafted += kind != "burn"
        elif kind == "restart":
            self._turn_up(landing.before.match.view(0, 0)["board"], list(self._face_down))

    def check(self, update, frame):
        if self._created.salt.encode() in frame:
            leak = "the salt"
        elif update["status"] == "over":
            return
        elif self._created.game == "pattern-king":
            leak = self._king(update, frame)
        elif self._created.mode == "show":
            leak = self._show(update, frame)
        else:
            leak = self._run(update, frame)
        if leak:
            raise Violation("secret", f"seat {update['seat']} of {update['room']} was sent {leak}")

    def _turn_up(self, board, places):
        for place in places:
            if is_complete(board, self._cards[place][0]):
                del self._face_down[place]

    def _king(self, update, frame):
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
        if self._created.mode == "race":
            for event in update["events"]:
                if event["type"] in ("answered", "called_end") and event["seat"] != seat:
                    return "a rival's answer"
            if seat is None and (view["found"] or view["matches"]):
                return "a racer's finds"
        if view["phase"] == "search" and len(view["matches"]) >= view["target_number"]:
            return "the matches of the target in play"
        return _unseen(self._deal, view["target_number"], frame)


def _has_board(sheet, frame):
    return sheet["board"][0].encode() in frame and sheet["board"][1].encode() in frame


def _unseen(sheet, targets_begun, frame):
    if not targets_begun and _has_board(sheet, frame):
        return "the board before its time"
    if any(encode(target) in frame for target in sheet["targets"][targets_begun:]):
        return "a target before its time"
    return None
