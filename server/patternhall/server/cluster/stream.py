"""Another node's viewers and calls, in the shapes that a room expects."""

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.replies import Ok
from patternhall.protocol.values import Player
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.links import Links
from patternhall.server.rooms.calls import Call

MOVING = unavailable("the room is moving")
"""No client gets this: the visitor sends the call again, to the next owner."""


class Visit:
    __slots__ = ("code", "guests", "held", "links", "moving", "number", "open", "peer")

    def __init__(self, links: Links, peer: str, number: int, code: str) -> None:
        self.links, self.peer, self.number, self.code = links, peer, number, code
        self.guests: dict[int, Guest] = {}
        self.held: list[Call] = []
        """Calls that the room has not seen, because it is not here or not yet."""
        self.open = True
        self.moving = False

    def send(self, message: say.InVisit) -> None:
        if self.open:
            self.links.send(self.peer, message)


class Guest:
    """A `Viewer`, of one room only."""

    __slots__ = ("gone", "grace", "number", "player", "visit")

    def __init__(self, visit: Visit, number: int, player: Player) -> None:
        self.visit, self.number, self.player = visit, number, player
        self.grace = 0.0
        self.gone = False

    def send(self, message: bytes, /) -> None:
        visit = self.visit
        if visit.open:
            visit.links.show(visit.peer, visit.number, self.number, message)

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self.visit.send(say.Refused(self.visit.number, request_id or 0, refusal.error))

    def follow(self, code: str, live: bool) -> None:
        self.visit.send(say.Followed(self.visit.number, self.number, live))

    def unfollow(self, code: str) -> None:
        if not self.visit.moving and not self.gone:
            self.visit.send(say.Followed(self.visit.number, self.number, None))


class GuestCall(Call, frozen=True):
    """Its id is the visitor's ticket, so it always has one and is always answered."""

    @property
    def visit(self) -> Visit:
        assert isinstance(self.viewer, Guest)
        return self.viewer.visit

    def reply(self, ok: Ok) -> None:
        visit = self.visit
        visit.send(say.Replied(visit.number, self.id, encode(ok)))

    def refuse(self, refusal: Refusal) -> None:
        if refusal is MOVING:
            self.visit.held.append(self)
        else:
            super().refuse(refusal)
