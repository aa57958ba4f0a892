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
    """What holds for the whole server.

    It follows `hello` unless it is empty, and comes again on each change.
    """

    moderators: list[str]
    """Their ids. Show a badge by these, never by a name."""
    pinned: str | None
    guests_paused_until: str | None
    """Until this time, a new guest's `hello` gets `limit`."""


class Report(Request, tag="report", frozen=True):
    """Tell the moderators of a player. Reply: Ok."""

    player: Text
    reason: Complaint
    room: Text | None = None


class Block(Request, tag="block", frozen=True):
    """Keep this player out of your games, except in tournaments.

    They are not told. You can block 200 players. Reply: Ok.
    """

    player: Text


class Unblock(Request, tag="unblock", frozen=True):
    """Lift your block of this player. Reply: Ok."""

    player: Text


class Blocks(Request, tag="blocks", frozen=True):
    """List those whom you have blocked, the latest first. Reply: BlockList."""


class BlockList(Ok, tag="ok", frozen=True):
    players: list[Player]


class FindPlayers(Request, tag="find_players", frozen=True):
    """Find up to 20 players whom you can challenge, by part of a name or by an id.

    Reply: FoundPlayers.
    """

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
    """The players whom a search found."""

    players: list[Player]
    found: list[FoundPlayer]
    """For moderators only, up to 100 of all players."""


# The rest are for moderators.


class RenamePlayer(Request, tag="rename_player", frozen=True):
    """Moderators: give a player this name, or a made-up one.

    With `lock`, they cannot change it. Reply: Renamed.
    """

    player: Text
    name: Text | None = None
    lock: bool = False


class Ban(Request, tag="ban", frozen=True):
    """Moderators: shut out a player's id, an address or a network.

    Without `minutes`, the ban lasts until it is lifted. Reply: Ok.
    """

    subject: Text
    reason: Text = ""
    minutes: Minutes | None = None


class Unban(Request, tag="unban", frozen=True):
    """Moderators: lift a ban. Reply: Ok."""

    subject: Text


class Bans(Request, tag="bans", frozen=True):
    """Moderators: list the bans in force, newest first. Reply: BanList."""

    start: Count = 0
    limit: PageSize = 50


class BanInForce(Struct, frozen=True):
    """One ban."""

    subject: str
    player: Player | None
    """This is nil for an address or a network."""
    reason: str
    since: str | None
    """This is nil if the time was not stored."""
    until: str | None


class BanList(Ok, tag="ok", frozen=True):
    bans: list[BanInForce]


class Unlist(Request, tag="unlist", frozen=True):
    """Moderators: take a player off a `board`, which is a game or a Daily's date. Reply: Ok."""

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
    """Moderators: list reported players, those whom the most people reported first.

    Reply: ReportList.
    """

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
    """Moderators: list what they and the host have done, newest first. Reply: AuditPage."""

    start: Count = 0
    limit: PageSize = 50


class AuditEntry(Struct, frozen=True):
    """One operation in the moderation log."""

    at: str
    by: Player | None
    """The moderator, or nil for the host."""
    operation: str
    """`grant`, `revoke`, `rename`, `ban`, `unban`, `unlist`, `relist`, `close`, `take_down`, `pin`,
    `unpin`, `pause_guests`, `admit_guests`, `dismiss_reports` or `link`."""
    subject: str
    player: Player | None
    """The subject, if that is a player."""
    detail: str


class AuditPage(Ok, tag="ok", frozen=True):
    entries: list[AuditEntry]


class BecomeModerator(Request, tag="become_moderator", frozen=True):
    """Become a moderator, with the code from the host's `admin link --moderator`. Reply: Ok."""

    link: Annotated[Word, SECRET]


class Activity(Request, tag="activity", frozen=True):
    """Moderators: count the games and players of each of the last 14 days. Reply: ActivityPage."""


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
