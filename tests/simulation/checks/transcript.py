"""What the referee remembers of one connection, as the server's end saw it."""

from dataclasses import dataclass


class Transcript:
    def __init__(self, link, number):
        self.link, self.name = link, f"{link.name}/{number}"
        self.player = None
        self.open = True
        self.following = {}
        """The last update of each room that it follows."""
        self.invitations = {}
        """For each room, when the requests arrived that have yet to be followed by an update."""
        self.queued = False


@dataclass(eq=False)
class Asked:
    """A request that has reached the server and has no reply yet."""

    transcript: Transcript
    request: dict
    arrived: float
    moment: int | None = None
    """For an action that is in the log: the first moment that has it."""

    def is_(self, types, code, player):
        request = self.request
        return (
            request["type"] in types
            and request["room"] == code
            and self.transcript.player == player
        )
