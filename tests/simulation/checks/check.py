"""What a check is told, and how it fails."""


class Violation(Exception):
    def __init__(self, check, what):
        super().__init__(f"[{check}] {what}")
        self.check = check


class Check:
    """One for each run. It overrides the events that it needs, and raises Violation from any."""

    def __init__(self, observed):
        self.observed = observed

    # Clients and the admin.

    def requested(self, asked):
        """A request has reached a server."""

    def replied(self, asked, reply):
        """It is answered, with `ok` or an error."""

    def pushed(self, transcript, push, frame):
        """For an update, `transcript.following` still has the one before."""

    def unfollowed(self, transcript, code, since):
        """By `leave`, or because the connection has ended."""

    def closed(self, transcript, close_code):
        """The code is None unless the server chose to close it."""

    def command_answered(self, command):
        """The admin's. `observed.commands` has each from when it is given."""

    # The database.

    def appended(self, append):
        """One entry of a room's log is stored."""

    def written(self, server, node):
        """A transaction has ended, and `appended` was called for its entries."""

    def reported(self, server, codes, succeeded):
        """These rooms are about to hear how their commit went."""

    # Servers.

    def room_moved(self, code):
        """It has to be loaded again: its server has restarted, or its owner has changed."""

    def frozen(self, server, seconds):
        """A node stands still for this long."""

    def cut_off(self, server, seconds):
        """Other nodes will not hear it for this long, or never again if that is None."""

    # Moments at which clients must have been told.

    def room_settled(self, code):
        """Nothing about this room is on its way to a client."""

    def settled(self):
        """No notice is on its way, unless it is younger than `observed.lag`."""

    def finished(self):
        """Every game is over, and every client has gone."""
