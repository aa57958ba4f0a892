"""Checks who is shown as connected, and what being away costs (R2)."""

from math import inf

from patternhall.server.rooms.events import Closed
from tests.simulation.checks.check import Check, Violation
from tests.simulation.checks.observed import RECOVERY_SECONDS

ROUNDING = 0.002
ISOLATION_SECONDS = 13
"""The longest that a node takes to see that it alone is cut off, and to send its clients away."""


class Presence(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._counting_since = {}
        self._left_at, self._longest, self._asked_at = {}, {}, {}
        self._frozen = {}
        """By server: from when until when its clients could not be in any room."""

    def replied(self, asked, reply):
        if reply["type"] == "ok" and asked.request["type"] in ("join", "watch"):
            self._asked_at[asked.transcript, reply["room"]] = asked.arrived

    def pushed(self, transcript, push, frame):
        """Notes that a player follows a room.

        On one server, a player is back from when their request arrived, even if it waited.
        """
        if push["type"] == "update":
            key = push["room"], transcript.player
            asked_at = self._asked_at.pop((transcript, push["room"]), None)
            if push["room"] not in transcript.following:
                at = self.observed.now() if self.observed.cluster or not asked_at else asked_at
                self._longest[key] = self._longest_absence(*key, at)

    def unfollowed(self, transcript, code, since):
        unaware = 0 if self.observed.steady() else ISOLATION_SECONDS
        self._left_at[code, transcript.player] = since - unaware

    def frozen(self, server, seconds):
        now = self.observed.now()
        since, until = self._frozen.get(server, (now, -inf))
        self._frozen[server] = since if now < until else now, now + seconds + RECOVERY_SECONDS

    def room_moved(self, code):
        self._count_from(code, self.observed.now())

    def room_settled(self, code):
        followers = self.observed.followers(code)
        present = {transcript.player for transcript in followers}
        for transcript in followers:
            update = transcript.following[code]
            if update["status"] != "over" and not transcript.server.stopping:
                for card in filter(None, update["seats"]):
                    if card["connected"] != (card["kind"] == "ai" or card["id"] in present):
                        raise Violation("presence", f"{transcript.name} sees {card} in {code}")

    def appended(self, append):
        observed, entry, before, at = self.observed, append.entry, append.before, append.decided_at
        code, creator = append.log.code, append.log.created.creator
        if append.creates or append.starts:
            self._count_from(code, at)
        elif append.move == "forfeit" and entry["reason"] == "abandoned":
            clocked = before.match.deadline is not None
            needed = (
                self._allowed_away(append) if clocked and not before.head.mode.facts.timed else inf
            )
            for seat in entry["seats"]:
                if append.log.created.tournament and not before.match.acted[seat]:
                    self._check_no_show(append, seat)
                else:
                    self._check_away(code, before.head.seats[seat].id, at, needed)
        elif append.move == "forfeit" and "by" in entry and entry["at_ms"] < before.match.deadline:
            for seat in entry["by"]:
                self._check_away(code, before.head.seats[seat].id, at, self._allowed_away(append))
        elif isinstance(entry, Closed) and entry.why in (None, "expired"):
            if append.log.created.challenge and entry.why:
                return
            wanted = observed.commanded(type="close", room=code) or observed.may_resign(
                creator, code
            )
            people = (*append.log.created.reserved, *before.head.seats)
            stranded = any(who and self._is_gone(who.id) for who in people if who and not who.level)
            stranded = stranded or self._is_gone(creator) or self.observed.has_block(creator)
            self._check_away(code, creator, at, 0 if wanted or stranded else 600)

    def _allowed_away(self, append):
        turn_seconds = append.log.created.options.get("turn_seconds") or 0
        return max(60, turn_seconds / self.observed.settings.time_scale - 2 * ROUNDING)

    def _is_gone(self, player):
        query = "SELECT 1 FROM players WHERE id = ? AND id NOT IN (SELECT subject FROM bans)"
        return not self.observed.sql.execute(query, (player,)).fetchone()

    def _check_no_show(self, append, seat):
        code, before, at = append.log.code, append.before, append.decided_at
        if at - self._counting_since[code] < 60 - ROUNDING:
            raise Violation("absence", f"seat {seat} of {code} forfeited before the stated wait")
        if before.match.numbers[seat] == 1:  # It has let no turn run out.
            self._check_away(code, before.head.seats[seat].id, at, 60)

    def _count_from(self, code, at):
        self._counting_since[code] = at
        self._longest = {key: most for key, most in self._longest.items() if key[0] != code}

    def _check_away(self, code, player, at, needed):
        observed = self.observed
        for asked in observed.under_way(("join", "watch"), player, code):
            if asked.transcript.open and observed.steady(asked.arrived):
                at = min(at, asked.arrived + observed.lag)
        away = self._longest_absence(code, player, at)
        if away < needed - ROUNDING and not self._was_frozen_out(player, at, needed):
            raise Violation("absence", f"{player} lost {code} after {away:.3f} s away")

    def _was_frozen_out(self, player, at, needed):
        """Tells whether a frozen node kept the player away.

        A connection to a frozen node follows nothing, though neither end may know.
        """
        servers = {t.server for t in self.observed.transcripts if t.player == player}
        spans = [span for server, span in self._frozen.items() if server in servers]
        return any(since < at and until > at - needed for since, until in spans)

    def _longest_absence(self, code, player, at):
        longest = self._longest.get((code, player), 0)
        if any(transcript.player == player for transcript in self.observed.followers(code)):
            return longest
        since = self._counting_since[code]
        return max(longest, at - max(since, self._left_at.get((code, player), since)))
