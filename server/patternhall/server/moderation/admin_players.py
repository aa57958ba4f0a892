"""Admin commands for moderating. They use the same powers as a moderator's page, as the host."""

import re
from dataclasses import dataclass

import msgspec
from msgspec import field

from patternhall.protocol.errors import Refusal
from patternhall.protocol.moderation import MAX_MINUTES
from patternhall.protocol.values import Tagged
from patternhall.server.admin.dispatch import AdminDispatch, Query, Text
from patternhall.server.base.clock import iso_time
from patternhall.server.cluster.admin_fanout import Rows
from patternhall.server.context import Context
from patternhall.server.moderation.addresses import Addresses
from patternhall.server.moderation.powers import HOST, Powers
from patternhall.server.players.names import DELETED
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import NOBODY
from patternhall.server.store import audit_log, bans, moderators, name_search, reports

MAX_ROWS = 1000
"""Of the log and the reports."""
_MINUTES_IN = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}


class Players(Query, tag="players", frozen=True):
    name: Text | None = None

    @property
    def per_node(self) -> bool:
        return self.name is None


class Grant(Tagged, tag="grant", frozen=True):
    player: Text
    role: Text
    undo: bool = False


class Moderators(Query, tag="moderators", frozen=True):
    pass


class Rename(Tagged, tag="rename", frozen=True):
    player: Text
    name: Text
    lock: bool = False


class Ban(Tagged, tag="ban", frozen=True):
    subject: Text
    reason: Text = ""
    time: Text | None = field(default=None, name="for")


class Unban(Tagged, tag="unban", frozen=True):
    subject: Text


class Bans(Query, tag="bans", frozen=True):
    pass


class Unlist(Tagged, tag="unlist", frozen=True):
    player: Text
    board: Text
    undo: bool = False


class CloseRoom(Tagged, tag="close", frozen=True):
    room: Text


class Pin(Tagged, tag="pin", frozen=True):
    text: Text = ""
    time: Text | None = field(default=None, name="for")
    undo: bool = False


class PauseGuests(Tagged, tag="pause-guests", frozen=True):
    time: Text = field(default="1h", name="for")
    undo: bool = False


class Reports(Query, tag="reports", frozen=True):
    pass


class Dismiss(Tagged, tag="dismiss", frozen=True):
    player: Text


class Log(Query, tag="log", frozen=True):
    pass


@dataclass(frozen=True)
class PlayerCommands:
    context: Context
    connections: Connections
    powers: Powers
    addresses: Addresses

    def register(self, admin: AdminDispatch) -> None:
        admin.add(
            {
                Players: self.list_players,
                Grant: self.grant,
                Moderators: self.list_moderators,
                Rename: self.rename,
                Ban: self.ban,
                Unban: self.unban,
                Bans: self.list_bans,
                Unlist: self.unlist,
                CloseRoom: self.close_room,
                Pin: self.pin,
                PauseGuests: self.pause_guests,
                Reports: self.list_reports,
                Dismiss: self.dismiss,
                Log: self.list_audit_log,
            }
        )

    async def list_players(self, command: Players) -> Rows:
        if (name := command.name) is None:
            here = dict.fromkeys(s.player for s in self.connections if s.player is not NOBODY)
            listed = [(p, sorted({s.address for s in self.connections.of(p.id)})) for p in here]
        else:
            found = await self.context.store.read(lambda sql: name_search.search(sql, name))
            listed = [(each.player, each.addresses) for each in await self.addresses.add_to(found)]
        return [
            {**msgspec.structs.asdict(player), "addresses": " ".join(addresses)}
            for player, addresses in listed
        ]

    async def grant(self, command: Grant) -> Rows:
        if command.role != "moderator":
            raise Refusal("malformed", "the only role is `moderator`")
        player = await self.powers.grant(command.player, command.undo)
        return [{"id": player.id, "name": player.name, "moderator": not command.undo}]

    async def list_moderators(self, command: Moderators) -> Rows:
        names = await self.context.store.read(moderators.names)
        return [{"id": player_id, "name": name} for player_id, name in names.items()]

    async def rename(self, command: Rename) -> Rows:
        renamed = await self.powers.rename(HOST, command.player, command.name, command.lock)
        return [msgspec.structs.asdict(renamed)]

    async def ban(self, command: Ban) -> Rows:
        minutes = _minutes(command.time)
        return [{"banned": await self.powers.ban(HOST, command.subject, command.reason, minutes)}]

    async def unban(self, command: Unban) -> Rows:
        return [{"unbanned": await self.powers.unban(HOST, command.subject)}]

    async def list_bans(self, command: Bans) -> Rows:
        now_ms = self.context.clock.wall_ms()
        return [
            {
                "subject": ban.subject,
                "reason": ban.reason,
                "name": ban.player.name if ban.player else "",
                "since": ban.since or "",
                "until": ban.until or "",
            }
            for ban in await self.context.store.read(lambda sql: bans.in_force(sql, now_ms))
        ]

    async def unlist(self, command: Unlist) -> Rows:
        board = await self.powers.unlist(HOST, command.player, command.board, command.undo)
        return [{"player": command.player, "board": board, "listed": command.undo}]

    async def close_room(self, command: CloseRoom) -> Rows:
        return [{"closed": await self.powers.close_room(HOST, command.room)}]

    async def pin(self, command: Pin) -> Rows:
        if bool(command.text.strip()) == command.undo:
            raise Refusal("malformed", "give either a text or --undo")
        await self.powers.pin(HOST, command.text, _minutes(command.time))
        return [{"pinned": command.text}]

    async def pause_guests(self, command: PauseGuests) -> Rows:
        minutes = None if command.undo else _minutes(command.time)
        until_ms = await self.powers.pause_guests(HOST, minutes or 0)
        return [{"paused": until_ms is not None, "until": iso_time(until_ms) if until_ms else ""}]

    async def list_reports(self, command: Reports) -> Rows:
        reported = await self.context.store.read(lambda sql: reports.reported(sql, 0, MAX_ROWS))
        return [
            {
                "id": each.player.id,
                "name": each.player.name,
                "reports": each.total,
                "reasons": " ".join(sorted({report.reason for report in each.reports})),
                "rooms": " ".join(sorted({report.room for report in each.reports if report.room})),
            }
            for each in reported
        ]

    async def dismiss(self, command: Dismiss) -> Rows:
        return [{"dismissed": await self.powers.dismiss_reports(HOST, command.player)}]

    async def list_audit_log(self, command: Log) -> Rows:
        store = self.context.store
        latest = await store.read(lambda sql: audit_log.latest(sql, 0, MAX_ROWS, DELETED))
        return [
            {
                "at": entry.at,
                "by": entry.by.id if entry.by else "host",
                "by_name": entry.by.name if entry.by else "",
                "operation": entry.operation,
                "subject": entry.subject,
                "name": entry.player.name if entry.player else "",
                "detail": entry.detail,
            }
            for entry in latest
        ]


def _minutes(typed: str | None) -> int | None:
    if typed is None:
        return None
    time = re.fullmatch(r"([0-9]{1,9}) ?([mhdw])", typed.strip())
    minutes = int(time[1]) * _MINUTES_IN[time[2]] if time else 0
    if not 0 < minutes <= MAX_MINUTES:
        raise Refusal("malformed", "give a time such as 30m, 12h, 7d or 4w, up to ten years")
    return minutes
