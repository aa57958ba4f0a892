"""News that every connection of the server, or of a cluster, may need to hear."""

from patternhall.protocol.values import Player, Tagged


class NameChanged(Tagged, tag="name_changed", frozen=True):
    player: Player


class SignedOut(Tagged, tag="signed_out", frozen=True):
    player_id: str
    kept_token_hash: str | None


class Banned(Tagged, tag="banned", frozen=True):
    subject: str
    """A player's id or an address."""


class Announced(Tagged, tag="announced", frozen=True):
    text: str


Notice = NameChanged | SignedOut | Banned | Announced


def subject_of(notice: Notice) -> str:
    """The player's id or the address that it is about, if any."""
    match notice:
        case NameChanged(player):
            return player.id
        case SignedOut(subject) | Banned(subject):
            return subject
        case Announced():
            return ""
