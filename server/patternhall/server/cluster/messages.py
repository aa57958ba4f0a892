"""What nodes and workers say to each other.

All of them run one version, so any message may change. Only `Present` crosses versions.
"""

from typing import Any

from msgspec import Struct
from msgspec.msgpack import Decoder

from patternhall.protocol import requests as ask
from patternhall.protocol.challenges import Decline, Say
from patternhall.protocol.jobs import Job, Outcome
from patternhall.protocol.replies import Error
from patternhall.protocol.values import Listing, Player
from patternhall.server.base.release import VERSION
from patternhall.server.limits.payers import Payer
from patternhall.server.players.notices import Notice
from patternhall.server.players.presence import ShownPlace, Visit
from patternhall.server.rooms.busy import BusyRoom
from patternhall.server.rooms.calls import AcceptRematch, Expel, ForceClose, ForfeitNoShows

WORKERS = f"workers/{VERSION}"
"""The channel of this version's workers. A node or a worker also has one of its own."""

Relayed = (
    ask.Act
    | ask.Watch
    | ask.Join
    | ask.Leave
    | ask.Start
    | ask.Resign
    | ask.EndGame
    | ask.EndRace
    | ask.Rematch
    | ask.Hint
    | ask.Par
    | Decline
    | Say
    | Expel
    | ForceClose
    | AcceptRematch
    | ForfeitNoShows
)


class Message(Struct, array_like=True):
    """A message between nodes. Its tag and the order of its fields are the wire format."""


class InStream(Message):
    """A message within a stream.

    A stream is one node's dealings with one room at one owner. The proxy numbers it.
    """

    stream: int


# From the proxy to the host.


class Open(InStream, tag="Open"):
    room: str


class Ask(InStream, tag="Ask"):
    viewer: int
    player: Player
    grace: float
    gone: bool
    request: Relayed
    """Its id is the proxy's ticket for this call, and not the client's id."""
    arrived: float
    """On the sender's clock."""


class Detach(InStream, tag="Detach"):
    viewer: int


class Close(InStream, tag="Close"):
    pass


# From the host to the proxy.


class Replied(InStream, tag="Replied"):
    ticket: int
    ok: bytes


class Refused(InStream, tag="Refused"):
    ticket: int
    error: Error


class Redirected(InStream, tag="Redirected"):
    """The call is answered by this request, to another room."""

    ticket: int
    request: Relayed


class Shown(InStream, tag="Shown"):
    viewers: list[int]
    update: bytes


class Followed(InStream, tag="Followed"):
    viewer: int
    live: bool | None
    """None when it follows no longer."""


class Timed(InStream, tag="Timed"):
    """The viewer follows a run against the clock."""

    viewer: int


class Invited(InStream, tag="Invited"):
    viewer: int
    room: str


class Moved(InStream, tag="Moved"):
    """The room is not here, and the stream is over."""

    unserved: list[int]
    """The tickets of calls that are sure to have had no effect."""


# From one node to the others.


class Paired(Message, tag="Paired"):
    """One of your places in the queue has been given a room."""


class TournamentMoved(Message, tag="TournamentMoved"):
    code: str
    version: int


class Withdrawn(Message, tag="Withdrawn"):
    """This player's place is being taken out of the queue, at their wish."""

    player_id: str


class Entry(Message):
    """A change to the sender's part of a `Replicated` map."""

    key: str
    value: Any
    why: str | None = None


class PublicRoom(Struct, frozen=True, array_like=True):
    listing: Listing
    opener: Payer


class PublicRoomEntry(Entry, tag="PublicRoomEntry"):
    value: PublicRoom | None


class VisitEntry(Entry, tag="VisitEntry"):
    value: Visit | None


class PlaceEntry(Entry, tag="PlaceEntry"):
    value: ShownPlace | None


class InViewEntry(Entry, tag="InViewEntry"):
    value: bool | None


class AgendasChanged(Message, tag="AgendasChanged"):
    players: list[str] = []
    subjects: list[str] = []
    """Rooms that have had a move, and players who have a new name."""
    challenged: list[tuple[str, bytes]] = []
    ended: list[tuple[str, bytes]] = []
    """Each `challenged` and `challenge_ended`, with the player whom it is for."""


class PausedEntry(Entry, tag="PausedEntry"):
    value: bool | None


class BusyEntry(Entry, tag="BusyEntry"):
    value: BusyRoom | None


class Told(Message, tag="Told"):
    number: int
    age: float
    notice: Notice


class Charged(Message, tag="Charged"):
    rate: str
    key: str
    cost: int


class Seen(Message, tag="Seen"):
    """A player is acting from this address."""

    address: str
    player: str


class Question(Message, tag="Question"):
    number: int
    command: bytes


class Answered(Message, tag="Answered"):
    number: int
    rows: list[dict[str, Any]]


class Ping(Message, tag="Ping"):
    at: float


class Pong(Message, tag="Pong"):
    at: float
    """The ping's."""


class StoodStill(Message, tag="StoodStill"):
    """The sender has just had an outage of this kind, and so have its players."""


class Batch(Message, tag="Batch"):
    """What one node has for another after a turn of its reactor."""

    sender: str
    receiver: str
    epoch: int
    number: int
    messages: list[
        (Open | Ask | Detach | Close)
        | (Ping | Pong | StoodStill)
        | (Replied | Refused | Redirected | Shown | Followed | Timed | Invited | Moved)
        | (Withdrawn | VisitEntry | PlaceEntry | AgendasChanged | PublicRoomEntry)
        | (Paired | Told | Seen | Charged | Question | Answered)
        | (TournamentMoved | InViewEntry)
        | (BusyEntry | PausedEntry)
    ]
    last: bool
    sent_at: float = 0.0
    """On the sender's clock."""


# Between nodes and workers. A loan is one worker process, for one job.


class Present(Message, tag="Present"):
    """A worker's heartbeat. Keep its fields, so that a node can name one of another version."""

    worker: str
    processes: int
    version: str = "unknown"


class Need(Message, tag="Need"):
    node: str
    jobs: int


class Lent(Message, tag="Lent"):
    worker: str
    loan: int


class Given(Message, tag="Given"):
    loan: int
    job: Job | None
    """None if the node has no use for the loan after all."""


class Done(Message, tag="Done"):
    worker: str
    loan: int
    outcome: Outcome | None
    """None if the process died."""


AGENTS = "lenders"
"""The channel on which every node hears which workers there are."""

decode_for_node = Decoder(Batch | Present | Lent | Done).decode
decode_for_worker = Decoder(Need | Given).decode
