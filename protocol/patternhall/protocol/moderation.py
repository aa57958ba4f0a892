"""Keeping the peace: what any player can do about another, and what moderators can do."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from patternhall.protocol.replies import Ok, Renamed
from patternhall.protocol.requests import PageSize, Request
from patternhall.protocol.values import SECRET, Count, Player, Tagged, Word

MAX_MINUTES = 3650 * 24 * 60

Text = Annotated[str, Meta(max_length=500, pattern=r"^[^\x00]*$")]
Minutes = Annotated[int, Meta(ge=1, le=MAX_MINUTES)]
Complaint = Literal["name", "cheating", "stalling", "other"]


class Bulletin(Tagged, tag="bulletin", frozen=True):
    """What holds for the whole server. It follows `hello` unless it is empty, and every change."""

    moderators: list[str]
    """Their ids."""
    pinned: str | None
    guests_paused_until: str | None


class Report(Request, tag="report", frozen=True):
    """Tell the moderators of a player. Reply: Ok."""

    player: Text
    reason: Complaint
    room: Text | None = None


class Block(Request, tag="block", frozen=True):
    """Never be paired with this player. They are not told. Reply: Ok."""

    player: Text


class Unblock(Request, tag="unblock", frozen=True):
    """Lift your block of this player. Reply: Ok."""

    player: Text


class Blocks(Request, tag="blocks", frozen=True):
    """Those whom you have blocked, the latest first. Reply: BlockList."""


class BlockList(Ok, tag="ok", frozen=True):
    players: list[Player]


class FindPlayers(Request, tag="find_players", frozen=True):
    """Find players by part of a name, or by a whole id. Reply: FoundPlayers."""

    name: Text


class FoundPlayer(Struct, frozen=True):
    """A player whom a search found, as a moderator sees them.

    `addresses` are those of the player's open connections. They are not stored.
    """

    player: Player
    seen_at: str
    name_locked: bool
    banned: bool
    addresses: list[str]


class FoundPlayers(Ok, tag="ok", frozen=True):
    """`players` are those whom you can challenge. `found` is empty unless you moderate."""

    players: list[Player]
    found: list[FoundPlayer]


# The rest are for moderators.


class RenamePlayer(Request, tag="rename_player", frozen=True):
    """Moderators: give a player this name or a made-up one, locked or not. Reply: Renamed."""

    player: Text
    name: Text | None = None
    lock: bool = False


class Ban(Request, tag="ban", frozen=True):
    """Moderators: shut out a player's id, an address or a network. Reply: Ok."""

    subject: Text
    reason: Text = ""
    minutes: Minutes | None = None


class Unban(Request, tag="unban", frozen=True):
    """Moderators: lift a ban. Reply: Ok."""

    subject: Text


class Bans(Request, tag="bans", frozen=True):
    """Moderators: the bans in force, newest first. Reply: BanList."""

    start: Count = 0
    limit: PageSize = 50


class BanInForce(Struct, frozen=True):
    """One ban.

    `player` is nil for a network, and `since` for a ban that is older than release 1.1.
    """

    subject: str
    player: Player | None
    reason: str
    since: str | None
    until: str | None


class BanList(Ok, tag="ok", frozen=True):
    bans: list[BanInForce]


class Unlist(Request, tag="unlist", frozen=True):
    """Moderators: take a player off a game's leaderboard, or a day's Daily. Reply: Ok."""

    player: Text
    board: Text
    undo: bool = False


class CloseRoom(Request, tag="close_room", frozen=True):
    """Moderators: end a room, with no winner and no change of rating. Reply: Ok."""

    room: Text


class TakeDownTournament(Request, tag="take_down_tournament", frozen=True):
    """Moderators: end a tournament, take it off the list and erase its title. Reply: Ok."""

    tournament: Text


class Pin(Request, tag="pin", frozen=True):
    """Moderators: put a text in the bulletin, or with none take it out. Reply: Ok."""

    text: Text = ""
    minutes: Minutes | None = None


class PauseGuests(Request, tag="pause_guests", frozen=True):
    """Moderators: admit no new guests for this long, or with 0 admit them again. Reply: Ok."""

    minutes: Annotated[int, Meta(ge=0, le=MAX_MINUTES)]


class Reports(Request, tag="reports", frozen=True):
    """Moderators: reported players, those with the most reports first. Reply: ReportList."""

    start: Count = 0
    limit: PageSize = 50


class FiledReport(Struct, frozen=True):
    """One report of a player. `name` is what the reported player was called at the time."""

    reporter: Player
    reason: Complaint
    name: str
    room: str | None
    at: str


class ReportedPlayer(Struct, frozen=True):
    """A player and the reports of them. `reports` holds five of `total`, with every reason."""

    player: Player
    total: int
    reports: list[FiledReport]


class ReportList(Ok, tag="ok", frozen=True):
    reported: list[ReportedPlayer]


class DismissReports(Request, tag="dismiss_reports", frozen=True):
    """Moderators: delete all reports of a player. Reply: Ok."""

    player: Text


class ModerationLog(Request, tag="moderation_log", frozen=True):
    """Moderators: what they and the host have done, newest first. Reply: AuditPage."""

    start: Count = 0
    limit: PageSize = 50


class AuditEntry(Struct, frozen=True):
    """One operation in the moderation log.

    `by` is nil for the host. `player` is given if `subject` is a player's id.
    """

    at: str
    by: Player | None
    operation: str
    subject: str
    player: Player | None
    detail: str


class AuditPage(Ok, tag="ok", frozen=True):
    entries: list[AuditEntry]


class BecomeModerator(Request, tag="become_moderator", frozen=True):
    """Use the code of the host's `admin link --moderator`. Reply: Ok."""

    link: Annotated[Word, SECRET]


class Activity(Request, tag="activity", frozen=True):
    """Moderators: games and players on each of the last 14 days. Reply: ActivityPage."""


class DayOfPlay(Struct, frozen=True):
    """The games that ended on one day (UTC), and the people in them.

    `came_back` counts those of `players` who first visited on an earlier day.
    """

    day: str
    games: int
    players: int
    came_back: int


class ActivityPage(Ok, tag="ok", frozen=True):
    days: list[DayOfPlay]
    """Today first."""


REPLIES: dict[type[Request], type[Ok]] = {
    Report: Ok,
    Block: Ok,
    Unblock: Ok,
    Blocks: BlockList,
    FindPlayers: FoundPlayers,
    RenamePlayer: Renamed,
    Ban: Ok,
    Unban: Ok,
    Bans: BanList,
    Unlist: Ok,
    CloseRoom: Ok,
    TakeDownTournament: Ok,
    Pin: Ok,
    PauseGuests: Ok,
    Reports: ReportList,
    DismissReports: Ok,
    ModerationLog: AuditPage,
    BecomeModerator: Ok,
    Activity: ActivityPage,
}
