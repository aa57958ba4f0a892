"""What nodes and workers say to each other.

Two versions meet during a rolling upgrade. So add fields only at the end and with a default, and
send a new kind of message only one release after the one that can read it.
"""

from typing import Any

from msgspec import Struct
from msgspec.msgpack import Decoder

from patternhall.protocol import requests as ask
from patternhall.protocol.jobs import Job, Outcome
from patternhall.protocol.replies import Error
from patternhall.protocol.values import Listing, Player
from patternhall.server.players.notices import Notice
from patternhall.server.rooms.calls import Shut, TakeUp

WORKERS = "workers"
"""The channel on which every worker listens. A node or a worker also has one of its own."""

Relayed = (
    ask.Act
    | ask.Watch
    | ask.Join
    | ask.Leave
    | ask.Start
    | ask.Resign
    | ask.Rematch
    | ask.Hint
    | ask.Par
    | Shut
    | TakeUp
)


class Message(Struct, array_like=True, tag=True):
    pass


class InVisit(Message):
    """A visit is one node's dealings with one room at one owner. The visitor numbers it."""

    visit: int


# From the visitor to the owner.


class Open(InVisit):
    room: str


class Ask(InVisit):
    viewer: int
    player: Player
    grace: float
    gone: bool
    request: Relayed
    """Its id is the visitor's ticket for this call, and not the client's id."""


class Detach(InVisit):
    viewer: int


class Close(InVisit):
    pass


# From the owner to the visitor.


class Replied(InVisit):
    ticket: int
    ok: bytes


class Refused(InVisit):
    ticket: int
    error: Error


class Redirected(InVisit):
    """The call is answered by this request, to another room."""

    ticket: int
    request: Relayed


class Shown(InVisit):
    viewers: list[int]
    update: bytes


class Followed(InVisit):
    viewer: int
    live: bool | None
    """None when it follows no longer."""


class Invited(InVisit):
    viewer: int
    room: str


class Moved(InVisit):
    """The room is not here, and the visit is over."""

    unserved: list[int]
    """The tickets of calls that are sure to have had no effect."""


# From one node to the others.


class Listed(Message):
    room: str
    listing: Listing | None


class Paired(Message):
    """One of your seekers has been given a room."""


class Told(Message):
    number: int
    age: float
    notice: Notice


class Charged(Message):
    rate: str
    key: str
    cost: int


class Question(Message):
    number: int
    command: bytes


class Answered(Message):
    number: int
    rows: list[dict[str, Any]]


class Batch(Message):
    """What one node has for another after a turn of its reactor."""

    sender: str
    receiver: str
    epoch: int
    number: int
    messages: list[
        (Open | Ask | Detach | Close)
        | (Replied | Refused | Redirected | Shown | Followed | Invited | Moved)
        | (Listed | Paired | Told | Charged | Question | Answered)
    ]
    last: bool = False


# Between nodes and workers. A loan is one worker process, for one job.


class Present(Message):
    worker: str
    processes: int


class Need(Message):
    node: str
    jobs: int


class Lent(Message):
    worker: str
    loan: int


class Given(Message):
    loan: int
    job: Job | None
    """None if the node has no use for the loan after all."""


class Done(Message):
    worker: str
    loan: int
    outcome: Outcome | None
    """None if the process died."""


LENDERS = "lenders"
"""The channel on which every node hears which workers there are."""

decode_for_node = Decoder(Batch | Present | Lent | Done).decode
decode_for_worker = Decoder(Need | Given).decode
