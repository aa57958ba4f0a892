"""What a check is told, and how it fails."""


class Violation(Exception):
    def __init__(self, check, what):
        super().__init__(f"[{check}] {what}")
        self.check = check


class Check:
    """Watches one run for one kind of fault.

    It overrides the events that it needs, and raises Violation from any.
    """

    def __init__(self, observed):
        self.observed = observed

    # Clients and the admin.

    def requested(self, asked):
        """Hears that a request has reached a server."""

    def replied(self, asked, reply):
        """Hears that a request is answered, with `ok` or an error."""

    def pushed(self, transcript, push, frame):
        """Hears of a push. For an update, `transcript.following` still has the one before."""

    def unfollowed(self, transcript, code, since):
        """Hears that a connection follows a room no more, by `leave` or because it has ended."""

    def closed(self, transcript, close_code):
        """Hears that a connection has ended. The code is None unless the server closed it."""

    def command_answered(self, command):
        """Hears of an admin command's answer. `observed.commands` has each from its start."""

    # The database.

    def appended(self, append):
        """Hears that one entry of a room's log is stored."""

    def written(self, server, node):
        """Hears that a transaction has ended, after `appended` for each of its entries."""

    def reported(self, server, codes, succeeded):
        """Hears that these rooms are about to learn how their commit went."""

    # Servers.

    def room_moved(self, code):
        """Hears that a room has to be loaded again, after a restart or a change of owner."""

    def frozen(self, server, seconds):
        """Hears that a node stands still for this long."""

    def cut_off(self, server, seconds):
        """Hears that a node is cut off from the others for this long, or with None for ever."""

    def bus_changed(self, server, up):
        """Hears that a node has lost the bus, or has it again."""

    # Moments at which clients must have been told.

    def room_settled(self, code):
        """Hears that nothing about this room is on its way to a client."""

    def settled(self):
        """Hears that no notice is on its way, unless it is younger than `observed.lag`."""

    def finished(self):
        """Hears that every game is over, and every client has gone."""
