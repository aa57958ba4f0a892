"""Checks that a deleted player gives up their games, cannot return, and leaves no name or rank."""

from patternhall.server.players.names import DELETED
from patternhall.server.rooms.room import LINGER_SECONDS
from tests.simulation.checks.check import Check, Violation
from tests.simulation.checks.notices import Notice, check_gave_up_rooms

LINGER = LINGER_SECONDS - 1
"""After this, a finished room lets its followers go without a word."""
TRACES = {"players": "id", "tokens": "player", "ratings": "player", "dailies": "player"}


class Deletions(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._deleted = {}

    def replied(self, asked, reply):
        transcript, kind = asked.transcript, asked.request["type"]
        if reply["type"] == "error":
            return
        notice = self._deleted.get(transcript.player)
        if kind == "hello" and notice and notice.at < asked.arrived:
            raise Violation("deletion", f"{transcript.name} got in as a deleted player")
        if kind == "delete_player" and not notice:
            self._deleted[transcript.player] = Notice(transcript.server, self.observed.now())
            check_gave_up_rooms("deletion", self.observed, transcript.player, asked.arrived)

    def settled(self):
        for player, notice in self._deleted.items():
            for transcript in self.observed.connections():
                if transcript.player == player and notice.has_reached(self.observed, transcript):
                    raise Violation("deletion", f"{transcript.name} is still in, though deleted")

    def room_settled(self, code):
        observed = self.observed
        if not self._deleted or observed.logs[code].states_since(observed.now() - LINGER)[0].over:
            return
        for transcript in observed.followers(code):
            for card in filter(None, transcript.following[code]["seats"]):
                notice = self._deleted.get(card["id"])
                told = (
                    notice and notice.server.running and notice.at + observed.lag <= observed.now()
                )
                if told and card["name"] != DELETED:
                    raise Violation("deletion", f"{transcript.name} still sees {card} in {code}")

    def finished(self):
        for player in self._deleted:
            for table, column in TRACES.items():
                query = f"SELECT 1 FROM {table} WHERE {column} = ?"
                if self.observed.sql.execute(query, (player,)).fetchone():
                    raise Violation("deletion", f"`{table}` still has {player}")
