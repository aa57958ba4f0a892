"""Who has been in which room during this life of the server, and what absence may cost (R2)."""

from math import inf

from patternhall.server.rooms.events import Closed
from tests.simulation.checks.violation import Violation

ROUNDING = 0.002


class Attendance:
    def __init__(self, replies, now):
        self._replies = replies
        self.booted_at = now
        self._followers = {}
        self._counting_since = {}
        self._left_at, self._longest, self._first_seen = {}, {}, {}

    def followers(self, code):
        return self._followers.get(code, ())

    def first_seen(self, code, player):
        return self._first_seen.get((code, player), inf)

    def came(self, transcript, code, arrived):
        """A player is back from when their request arrived, however long it then waited."""
        key = code, transcript.player
        self._longest[key] = self._longest_absence(*key, arrived)
        self._first_seen.setdefault(key, arrived)
        self._followers.setdefault(code, []).append(transcript)

    def went(self, transcript, code, now):
        if transcript.following.pop(code, None):
            self._followers[code].remove(transcript)
            self._left_at[code, transcript.player] = now

    def check_connected(self, code):
        for transcript in self.followers(code):
            update = transcript.following[code]
            for card in filter(None, update["seats"] if update["status"] != "over" else ()):
                if card["connected"] != (card["kind"] == "ai" or self._present(code, card["id"])):
                    raise Violation("presence", f"{transcript.name} sees {card} in {code}")

    def landed(self, landing):
        story, entry, before, _, decided_at = landing
        code, creator = story.code, story.created.creator
        if entry is story.created or landing.starts:
            self._counting_since[code] = decided_at
            self._longest = {key: most for key, most in self._longest.items() if key[0] != code}
        elif landing.move == "forfeit" and entry["reason"] == "abandoned":
            needed = 60 if before.match.deadline is not None else inf
            for seat in entry["seats"]:
                self._check_away(code, before.head.seats[seat].id, decided_at, needed)
        elif isinstance(entry, Closed):
            asked_for = story.shut or self._replies.find(("resign",), code, creator)
            self._check_away(code, creator, decided_at, 0 if asked_for else 600)

    def _check_away(self, code, player, at, needed):
        knocking = self._replies.find(("join", "watch"), code, player)
        at = min([at, *(asked.arrived for asked in knocking if asked.transcript.open)])
        away = self._longest_absence(code, player, at)
        if away < needed - ROUNDING:
            raise Violation("absence", f"{player} lost {code} after {away:.3f} s away")

    def _present(self, code, player):
        return any(transcript.player == player for transcript in self.followers(code))

    def _longest_absence(self, code, player, at):
        longest = self._longest.get((code, player), 0)
        if self._present(code, player):
            return longest
        since = self._counting_since.get(code, self.booted_at)
        return max(longest, at - max(since, self._left_at.get((code, player), since)))
