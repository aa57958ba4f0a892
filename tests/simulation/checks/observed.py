"""What the checks share: the logs, the connections, and the requests that have no answer yet."""

from dataclasses import dataclass
from math import inf

from tests.simulation.checks.check import Violation

RECOVERY_SECONDS = 7.0
"""After its last fault, a cluster has a lease and a few beats to be whole again."""
LAG_SECONDS = 0.5
"""The longest that a whole cluster takes to get a request to a room, or news to a client."""


class Transcript:
    """One connection, as the server's end saw it."""

    def __init__(self, connection, number, now):
        self.connection, self.server = connection, connection.server
        self.name = f"{connection.name}/{number}"
        self.player = None
        self.opened_at, self.closed_at = now, inf
        self.following = {}
        """The last update of each room that it follows."""
        self.shown = {}
        """By room: the earliest snapshot that its last update can be of."""

    @property
    def open(self):
        return self.closed_at == inf


@dataclass(eq=False)
class Asked:
    """A request that has reached a server."""

    transcript: Transcript
    request: dict
    arrived: float


class Observed:
    def __init__(self, sim, logs):
        self._faults = sim.faults
        self.now, self.servers = sim.clock.now, lambda: sim.servers
        self.cluster, self.settings = sim.cluster, sim.settings
        self.sql = sim.database.sqlite
        self.lag = LAG_SECONDS if sim.cluster else 0.0
        self.logs = logs
        self.transcripts, self.commands = [], []
        self.unanswered = {}
        """Each `Asked`, by its transcript and id."""
        self.in_doubt = []
        """Those that a node has answered `unavailable`, and another may yet carry out."""
        self.final = False
        """Every game is over, and nothing more will be stored."""

    @property
    def undisturbed_since(self):
        return self._faults.disturbed_until

    @property
    def faults_of_leases(self):
        """Counts the faults so far that can keep a node from looking at the leases."""
        kinds = "crash", "stop", "freeze", "lease", "store outage", "database outage"
        return sum(n for name, n in self._faults.struck.items() if any(k in name for k in kinds))

    def steady(self, since=None):
        """Tells whether nodes have been in touch since then, or are now. One server always is."""
        since = self.now() if since is None else since
        return not self.cluster or since >= self.undisturbed_since + RECOVERY_SECONDS

    def followers(self, code):
        return [transcript for transcript in self.transcripts if code in transcript.following]

    def connections(self):
        return [transcript for transcript in self.transcripts if transcript.open]

    def under_way(self, types, player, code=None):
        """Lists the player's requests of these types that may still take effect."""
        return [
            asked
            for asked in (*self.unanswered.values(), *self.in_doubt)
            if asked.request["type"] in types
            and asked.transcript.player == player
            and code in (None, asked.request.get("room"))
        ]

    def commanded(self, **fields):
        return [command for command in self.commands if fields.items() <= command.fields.items()]

    def has_block(self, player):
        query = "SELECT 1 FROM blocks WHERE ? IN (player, blocked)"
        return bool(self.sql.execute(query, (player,)).fetchone())

    def may_resign(self, player, code):
        """Tells whether the player, or the host on their behalf, has asked to give the room up."""
        return bool(
            self.under_way(("resign",), player, code)
            or self.under_way(("delete_player",), player)
            or self.commanded(type="ban", subject=player)
        )

    def states_behind(self, asked, log):
        """Lists the states that a reply may stem from. Between nodes, the room may have gone on."""
        first = log.known_before(asked.arrived) if self.cluster else -1
        return [snapshot.state for snapshot in log.snapshots[first:]]

    def check_all_answered(self):
        for asked in self.unanswered.values():
            if asked.transcript.open:
                raise Violation("one reply", f"{asked.transcript.name}: none to {asked.request}")
