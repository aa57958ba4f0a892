"""Checks that a challenge reaches just its two players, and one who asks is not seated unasked."""

from collections import defaultdict

from patternhall.server.rooms.events import Closed, Seated
from tests.simulation.checks.check import Check, Violation

EXPIRY_SECONDS = 120 - 0.002
"""Less the rounding of two stored times."""
SLOW_EXPIRY_SECONDS = 7 * 86_400 - 0.002
READ_SECONDS = 2
"""Enough to try a failed read again."""
_REASONS = {None: "withdrawn", "busy": "withdrawn", "declined": "declined", "expired": "expired"}


class Challenges(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._made_at, self._greeted_at = {}, {}
        self._told = defaultdict(set)
        """By room: the connections that have had `challenged`."""
        self._shown_at = {}
        """By room: when a client first saw it waiting, since it was last loaded."""

    def replied(self, asked, reply):
        request = asked.request
        if request["type"] == "hello":
            self._greeted_at[asked.transcript] = self.observed.now()
        if request["type"] == "challenge" and reply["type"] == "ok":
            reserved = self.observed.logs[reply["room"]].created.reserved
            if [who.id for who in reserved] != [asked.transcript.player, request["player"]]:
                raise Violation("challenge", f"{request} got a room for {reserved}")

    def appended(self, append):
        created, entry, code = append.log.created, append.entry, append.log.code
        if not created.challenge:
            return
        challenged = created.reserved[1]
        age = append.decided_at - self._made_at.setdefault(code, append.decided_at)
        lasts = SLOW_EXPIRY_SECONDS if created.slow else EXPIRY_SECONDS
        if isinstance(entry, Closed) and entry.why == "expired" and age < lasts:
            raise Violation("challenge", f"{code} expired after {age:.3f} s")
        if isinstance(entry, Seated) and entry.occupant not in (None, challenged):
            raise Violation("challenge", f"{entry.occupant} took the reserved seat of {code}")
        declined = isinstance(entry, Closed) and entry.why == "declined"
        asked = self.observed.under_way(("decline",), challenged.id, code)
        asked = asked or self.observed.has_block(challenged.id)
        asked = asked or self.observed.commanded(type="ban", subject=challenged.id)
        if declined and not (asked or self.observed.under_way(("delete_player",), challenged.id)):
            raise Violation("challenge", f"{code} was declined, unasked")

    def pushed(self, transcript, push, frame):
        if push["type"] not in ("update", "challenged", "challenge_ended", "said"):
            return
        log = self.observed.logs[push["room"]]
        if push["type"] == "update":
            if log.created.challenge and push["status"] == "waiting":
                self._shown_at.setdefault(log.code, self.observed.now())
        elif not _is_true(push, transcript.player, log):
            raise Violation("challenge", f"{transcript.name} was sent {push}")
        elif push["type"] == "challenged":
            self._told[log.code].add(transcript)

    def room_moved(self, code):
        self._shown_at.pop(code, None)

    def settled(self):
        observed = self.observed
        latest = observed.now() - observed.lag
        for code, shown_at in self._shown_at.items():
            log = observed.logs[code]
            if len(log.snapshots) > 1 or shown_at > latest or not observed.steady(latest):
                continue
            for transcript in observed.connections():
                theirs = transcript.player == log.created.reserved[1].id
                if (
                    theirs
                    and transcript not in self._told[code]
                    and self._has_read(transcript, shown_at)
                ):
                    raise Violation("challenge", f"{transcript.name} was not told of {code}")

    def _has_read(self, transcript, shown_at):
        """Tells whether the server has had time for the read that a `challenged` may wait for."""
        since = max(shown_at, self._greeted_at[transcript], self.observed.undisturbed_since)
        return self.observed.now() > since + READ_SECONDS


def _is_true(push, player, log):
    heads = [snapshot.state.head for snapshot in log.snapshots]
    players = [who and who.id for who in log.created.reserved]
    match push:
        case {"type": "said"}:
            return any(head.seat_of(player) is not None for head in heads)
        case {"type": "challenged"}:
            return log.created.challenge and players == [push["player"]["id"], player]
        case {"reason": "accepted"}:
            return player in players and any(all(head.seats) for head in heads)
    ended = heads[-1].closed and push["reason"] == _REASONS[heads[-1].closed_as]
    return player in players and ended


class Offers(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._willing = set()

    def replied(self, asked, reply):
        if asked.request["type"] == "queue" and not asked.request.get("ask"):
            self._willing.add(asked.transcript.player)

    def appended(self, append):
        created = append.log.created
        if append.creates and created.strangers and created.creator is None:
            for seat in created.seats:
                if seat.id not in self._willing:
                    raise Violation("offer", f"{seat.id} was seated in {append.log.code}, unasked")
