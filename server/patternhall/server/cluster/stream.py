"""The host's side of a stream: another node's viewers and calls, as a room expects them."""

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.replies import Ok
from patternhall.protocol.values import Player
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.circuits import Circuits
from patternhall.server.rooms.calls import Call

MOVING = unavailable("the room is moving")
"""No client gets this: the proxy sends the call again, to the next owner."""


class Stream:
    __slots__ = ("circuits", "code", "held", "moving", "number", "open", "peer", "viewers")

    def __init__(self, circuits: Circuits, peer: str, number: int, code: str) -> None:
        self.circuits, self.peer, self.number, self.code = circuits, peer, number, code
        self.viewers: dict[int, RemoteViewer] = {}
        self.held: list[Call] = []
        """Calls that the room has not seen, because it is not here or not yet."""
        self.open = True
        self.moving = False

    def send(self, message: say.InStream) -> None:
        if self.open:
            self.circuits.send(self.peer, message)


class RemoteViewer:
    """Another node's `Viewer`, of one room only."""

    __slots__ = ("gone", "grace", "number", "player", "stream")

    def __init__(self, stream: Stream, number: int, player: Player) -> None:
        self.stream, self.number, self.player = stream, number, player
        self.grace = 0.0
        self.gone = False

    def send(self, message: bytes, /) -> None:
        stream = self.stream
        if stream.open:
            stream.circuits.show(stream.peer, stream.number, self.number, message)

    def refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self.stream.send(say.Refused(self.stream.number, request_id or 0, refusal.error))

    def follow(self, code: str, live: bool) -> None:
        self.stream.send(say.Followed(self.stream.number, self.number, live))

    def time_arrivals(self) -> None:
        self.stream.send(say.Timed(self.stream.number, self.number))

    def unfollow(self, code: str) -> None:
        if not self.stream.moving and not self.gone:
            self.stream.send(say.Followed(self.stream.number, self.number, None))


class RemoteCall(Call, frozen=True):
    """A call from another node.

    Its id is the proxy's ticket, so it always has one and is always answered.
    """

    @property
    def stream(self) -> Stream:
        assert isinstance(self.viewer, RemoteViewer)
        return self.viewer.stream

    def reply(self, ok: Ok) -> None:
        stream = self.stream
        stream.send(say.Replied(stream.number, self.id, encode(ok)))

    def refuse(self, refusal: Refusal) -> None:
        if refusal is MOVING:
            self.stream.held.append(self)
        else:
            super().refuse(refusal)
