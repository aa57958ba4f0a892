"""Notices: changes that every connection, on every node, may need to hear of."""

from patternhall.protocol.values import Player, Tagged
from patternhall.server.base.signal import Signal

ANYONE = "*"
"""The subject of a notice about a whole network."""


class NameChanged(Tagged, tag="name_changed", frozen=True):
    player: Player


class SignedOut(Tagged, tag="signed_out", frozen=True):
    player_id: str
    kept_token_hash: str | None


class DevicesEvicted(Tagged, tag="devices_evicted", frozen=True):
    """Tokens that gave way to newer ones. They never become valid again."""

    player_id: str
    token_hashes: tuple[str, ...]


class DeviceLinked(Tagged, tag="device_linked", frozen=True):
    player_id: str


class Banned(Tagged, tag="banned", frozen=True):
    subject: str
    """A player's id, an address or a network."""
    message: str
    spared: tuple[str, ...]
    """The moderators, whom the ban of an address does not hold."""


class BulletinChanged(Tagged, tag="bulletin_changed", frozen=True):
    pass


class Announced(Tagged, tag="announced", frozen=True):
    text: str


Notice = (
    NameChanged | SignedOut | DevicesEvicted | DeviceLinked | Banned | BulletinChanged | Announced
)


class Notices:
    def __init__(self) -> None:
        self.heard: Signal[Notice] = Signal()
        """Every notice, from whichever node."""
        self.told: Signal[Notice] = Signal()
        """Those that began on this node."""
        self.relayed: Signal[Notice] = Signal()
        """Those from other nodes, which may be old news by now."""

    def tell(self, notice: Notice) -> None:
        self.told.emit(notice)
        self.heard.emit(notice)

    def relay(self, notice: Notice) -> None:
        self.relayed.emit(notice)
        self.heard.emit(notice)


def subject_of(notice: Notice) -> str:
    """The player's id or the address that it is about, if any."""
    match notice:
        case NameChanged(player):
            return player.id
        case Banned(subject) if "/" in subject:
            return ANYONE
        case SignedOut(subject) | DevicesEvicted(subject) | Banned(subject):
            return subject
        case BulletinChanged() | Announced() | DeviceLinked():
            return ""
