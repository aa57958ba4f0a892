"""Knows when each node was off the bus, and whom that kept from a room."""

from collections import defaultdict
from math import inf

MEETING_SECONDS = 1.0
"""Nodes that have the bus again need a beat or two to meet."""


class BusOutages:
    def __init__(self, observed):
        self._observed = observed
        self._spans = defaultdict(list)
        """By server: from when until when it was off the bus."""
        self._expelled = defaultdict(list)
        """By server: from when until when it was frozen past its lease, and so no member."""

    def frozen(self, server, seconds):
        now, lease = self._observed.now(), self._observed.settings.lease_seconds
        self._expelled[server].append((now + lease, now + seconds))

    def bus_changed(self, server, up):
        now, spans = self._observed.now(), self._spans[server]
        spans.append((spans.pop()[0], now) if up else (now, inf))

    def stranded_between(self, player, owner, since, until):
        """Tells whether the player was stranded at `until`, or as an outage began or ended.

        In the middle of an outage, a game may have waited its 15 s and gone on.
        """
        moments = [(until, until)]
        for began, ended in (span for spans in self._spans.values() for span in spans):
            moments += [(began, began), (ended, ended + MEETING_SECONDS)]
        return any(
            self.stranded(player, owner, at, last) for at, last in moments if since < at <= until
        )

    def stranded(self, player, owner, at, last):
        """Tells whether the player was connected from `at` to `last`, but cut off from `owner`."""
        own = [
            transcript
            for transcript in self._observed.transcripts
            if transcript.player == player
            and transcript.opened_at <= last
            and transcript.closed_at > at
        ]
        waits = any(
            it.opened_at <= at and it.closed_at > last and self._is_member(it.server, at)
            for it in own
        )
        return waits and all(self._apart(it.server, owner, at) for it in own)

    def _is_member(self, server, at):
        """No bus would reach a node that is not. Its players have had their 15 s to leave it."""
        return not any(began < at < ended for began, ended in self._expelled[server])

    def _apart(self, one, other, at):
        spans = (*self._spans.get(one, ()), *self._spans.get(other, ()))
        return one is not other and any(began <= at <= ended for began, ended in spans)
