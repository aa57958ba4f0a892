"""Checks that each update is what the log gives that viewer, in order, and is news."""

from collections import defaultdict

from patternhall.engine.match import seen_by
from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import PASSING
from patternhall.tools.games.catalogue import KITS
from tests.simulation.checks.check import Check, Violation


class Updates(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._owed = defaultdict(int)
        """By transcript and room: the `ok`s that have yet to be followed by an update."""
        self._asked_at = {}
        """By transcript and room: when it asked to follow."""
        self._queued = set()
        self._told_of_pause = set()
        """Who saw a pause by their own move or arrival. They hear of it again, with everyone."""

    def replied(self, asked, reply):
        if reply["type"] == "ok" and "room" in reply:
            key = asked.transcript, reply["room"]
            self._owed[key] += 1
            if reply["room"] not in asked.transcript.following:
                self._asked_at[key] = asked.arrived
        elif reply["type"] == "ok" and asked.request["type"] == "queue":
            self._queued.add(asked.transcript)

    def pushed(self, transcript, push, frame):
        if push["type"] != "update":
            return
        log = self.observed.logs[push["room"]]
        self._check_against_log(transcript, push, log)
        before = transcript.following.get(log.code)
        if before:
            _check_order(before, push)
        key, paused = (transcript, log.code), push.get("paused")
        repeat = not before or not _is_news(before, push)
        alone = push["events"] or (repeat and self._owed[key])
        if repeat and not (paused and key in self._told_of_pause):
            self._check_owed(transcript, log, bool(before))
        self._told_of_pause.discard(key)
        if paused and alone:
            self._told_of_pause.add(key)

    def room_settled(self, code):
        log = self.observed.logs[code]
        if not (log.reported or self.observed.cluster):
            return
        head, match = log.state.head, log.state.match
        for transcript in self.observed.followers(code):
            update, seat = transcript.following[code], head.seat_of(transcript.player)
            if (update["seq"], update["prompt"], update["status"], update["seat"]) != (
                match.seq if match else 0,
                _prompt(match, seat),
                log.state.status,
                seat,
            ):
                raise Violation("update", f"{transcript.name} was not told of a change to {code}")

    def _check_against_log(self, transcript, update, log):
        """Checks that an update shows a stored state, and no stale one.

        One server never goes behind what it has told anyone. A node may, by under a lease.
        """
        code, player, oldest, now = log.code, transcript.player, log.known, self.observed.now()
        if self.observed.cluster:
            a_lease_ago = now - self.observed.settings.lease_seconds
            since = max(a_lease_ago, self._asked_at.get((transcript, code), 0))
            oldest = max(transcript.shown.get(code, 0), log.known_before(since))
        for number in range(oldest, len(log.snapshots)):
            if _shows(update, log.snapshots[number], player):
                transcript.shown[code] = number
                log.make_known(number, now)
                return
        if any(_shows(update, snapshot, player) for snapshot in log.snapshots):
            raise Violation("durable", f"{transcript.name} saw {code} go back to {update['seq']}")
        raise Violation("update", f"{transcript.name} got what the log does not give: {update}")

    def _may_come_unasked(self, transcript, log):
        if log.created.tournament:
            return log.state.head.seat_of(transcript.player) is not None
        return transcript in self._queued and log.created.creator is None

    def _check_owed(self, transcript, log, following):
        if self._owed[transcript, log.code]:
            self._owed[transcript, log.code] -= 1
        elif self._may_come_unasked(transcript, log):
            pass
        elif following:
            raise Violation("news", f"{transcript.name} got an update of {log.code} with no news")
        else:
            raise Violation("reply first", f"{transcript.name} was shown {log.code} with no `ok`")


def _check_order(before, update):
    if update["seq"] < before["seq"]:
        raise Violation("order", f"seq of {update['room']} fell to {update['seq']}")
    old, new = before["prompt"], update["prompt"]
    if old and new and new["number"] < old["number"]:
        raise Violation("order", f"the prompt of {update['room']} fell to {new['number']}")


def _is_news(before, update):
    if update["events"] or update["seats"] != before["seats"]:
        return True
    return _timeless(before) != _timeless(update)


def _timeless(update):
    view = update["view"]
    if view and (stopwatch := KITS[update["game"]].stopwatch(view)):
        view = {**view, stopwatch: None}
    return {**update, "view": view, **dict.fromkeys(PASSING)}


def _prompt(match, seat):
    actions = match.prompt(seat) if match and seat is not None else ()
    return {"number": match.numbers[seat], "actions": list(actions)} if actions else None


def _shows(update, snapshot, player):
    state = snapshot.state
    head, match = state.head, state.match
    seat = head.seat_of(player)
    if not (
        update["seq"] == (match.seq if match else 0)
        and update["seat"] == seat
        and update["prompt"] == _prompt(match, seat)
        and update["status"] == state.status
        and update["result"] == state.result
        and [card and card["id"] for card in update["seats"]] == [s and s.id for s in head.seats]
        and update.get("assisted", False) == head.assisted
        and update.get("rematch") == head.rematch
        and update["deal_hash"] == head.deal_hash
    ):
        return False
    if update["events"] and encode(update["events"]) != encode(seen_by(snapshot.events, seat)):
        return False
    if match is None:
        return update["view"] is None
    view = match.view(seat, match.at_ms)
    stopwatch = KITS[update["game"]].stopwatch(view)
    if stopwatch and update["view"][stopwatch] >= view[stopwatch]:
        view[stopwatch] = update["view"][stopwatch]
    return encode(update["view"]) == encode(view)
