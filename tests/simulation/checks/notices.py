"""Tracks when a ban, a replaced token or a deletion must have taken effect."""

from typing import NamedTuple

from tests.simulation.checks.check import Violation


class Notice(NamedTuple):
    """A change that a server has acknowledged, and must make known to every connection."""

    server: object
    at: float

    def has_reached(self, observed, transcript):
        """Tells whether a connection must know of the change by now.

        Ask when things have settled. A node that dies first tells only later `hello`s.
        """
        if transcript.opened_at > self.at or transcript.server is self.server:
            return True
        return self.server.running and self.at + observed.lag <= observed.now()


def check_gave_up_rooms(check, observed, player, since, against_players=False):
    """Checks that no room has waited for the player ever since they were to be removed."""
    for log in observed.logs.values():
        existed = log.snapshots[0].stored_at < since
        seats = log.state.head.seats
        if against_players and all(who and (who.level or who.id == player) for who in seats):
            continue
        if existed and all(log.waits_for(player, state) for state in log.states_since(since)):
            raise Violation(check, f"{log.code} still waits for {player}")
