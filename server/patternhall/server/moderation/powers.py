"""Moderators' and the host's operations. Each is checked and logged in its own transaction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from patternhall.engine.catalogue import GAMES
from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.base import logs
from patternhall.server.base.clock import utc_minute
from patternhall.server.base.ids import tidy
from patternhall.server.base.networks import network_key
from patternhall.server.context import Context
from patternhall.server.history.rankings import read_day
from patternhall.server.moderation.addresses import Addresses
from patternhall.server.players.name_policy import NamePolicy
from patternhall.server.players.names import clean_name
from patternhall.server.players.notices import Banned, BulletinChanged, NameChanged, Notices
from patternhall.server.rooms.calls import ForceClose
from patternhall.server.rooms.internal_calls import call_room, resign_everywhere
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.session import NOBODY
from patternhall.server.store import (
    audit_log,
    bans,
    dailies,
    moderators,
    news,
    pin_and_pause,
    players,
    ratings,
    reports,
    rooms,
)
from patternhall.server.store.audit_log import Entry
from patternhall.server.store.interface import Sql, T, Work, write
from patternhall.server.tournaments import saved
from patternhall.server.tournaments.runner import Runner


class Actor(NamedTuple):
    """Whoever asks for an operation: the host, or a player who is yet to be checked."""

    player_id: str | None
    token_hash: str = ""

    def check(self, sql: Sql) -> None:
        if self.player_id is not None:
            moderators.refuse_others(sql, self.player_id, self.token_hash)

    def target(self, sql: Sql, player_id: str) -> Player:
        """A player whom this actor may do something to. Raises Refusal."""
        player = players.existing(sql, player_id)
        if self != HOST and player.id in moderators.names(sql):
            raise Refusal("forbidden", "only the host can do this to a moderator")
        return player


HOST = Actor(None)


@dataclass(frozen=True)
class Powers:
    """The operations of moderators and the host. Every method raises Refusal."""

    context: Context
    router: Router
    notices: Notices
    names: NamePolicy
    tournaments: Runner
    addresses: Addresses

    async def grant(self, player_id: str, undo: bool) -> Player:
        """Make a player a moderator, or undo that. Only the host may."""
        now_ms = self.context.clock.wall_ms()

        def work(sql: Sql) -> tuple[Player, Entry]:
            player = players.existing(sql, player_id)
            if not undo:
                moderators.add(sql, player_id, now_ms)
            elif not moderators.remove(sql, player_id):
                raise Refusal("illegal", "this player is no moderator: list them with `moderators`")
            return player, Entry("revoke" if undo else "grant", player_id)

        player = await self._do(HOST, work)
        self.notices.tell(BulletinChanged())
        return player

    async def rename(self, actor: Actor, player_id: str, typed: str | None, lock: bool) -> Player:
        """Rename a player. Only the host may give out a reserved name."""
        name = self.names.make_up(self.context.rng) if typed is None else clean_name(typed)
        now_ms = self.context.clock.wall_ms()

        def work(sql: Sql) -> tuple[Player, Entry]:
            before = actor.target(sql, player_id)
            if actor != HOST:
                self.names.check(sql, player_id, name)
            players.rename(sql, player_id, name, lock)
            if name != before.name:
                news.add(sql, [news.Item(player_id, "renamed")], now_ms)
            detail = f"{before.name} → {name} ({'locked' if lock else 'not locked'})"
            return Player(player_id, name, before.bot), Entry("rename", player_id, detail)

        renamed = await self._do(actor, work)
        self.notices.tell(NameChanged(renamed))
        return renamed

    async def ban(self, actor: Actor, typed: str, reason: str, minutes: int | None) -> str:
        """Ban a player, an address or a network, and give the subject as we spell it."""
        network, now_ms = network_key(typed), self.context.clock.wall_ms()
        subject, until_ms = network or typed, self._after(minutes)
        if network:
            await self.addresses.refuse_proxy(network)

        def work(sql: Sql) -> tuple[tuple[Player | None, tuple[str, ...]], Entry]:
            player = None if network else actor.target(sql, subject)
            bans.add(sql, subject, reason, now_ms, until_ms)
            reports.dismiss(sql, subject)
            spared = tuple(moderators.names(sql)) if network else ()
            return (player, spared), Entry("ban", subject, _detail(reason, until_ms))

        player, spared = await self._do(actor, work)
        self.notices.tell(Banned(subject, bans.explain(subject, reason, until_ms), spared))
        if player:
            await resign_everywhere(self.context, self.router, player, banned=True)
        return subject

    async def unban(self, actor: Actor, typed: str) -> str:
        network = network_key(typed)

        def work(sql: Sql) -> tuple[str, Entry]:
            if actor != HOST and typed in moderators.names(sql):
                raise Refusal("forbidden", "only the host can do this to a moderator")
            if not bans.remove(sql, network or typed):
                raise Refusal("illegal", "there is no such ban: list them with `bans`")
            return network or typed, Entry("unban", audit_log.FORMER_NETWORK if network else typed)

        return await self._do(actor, work)

    async def unlist(self, actor: Actor, player_id: str, typed: str, undo: bool) -> str:
        """Take a player off a board or undo that, and give the board as we spell it."""
        if typed not in GAMES and not typed[:1].isdigit():
            games = ", ".join(GAMES)
            raise Refusal("malformed", f"the board is a game ({games}) or a Daily's date")
        set_listed = ratings.set_listed if typed in GAMES else dailies.set_listed
        board = typed if typed in GAMES else read_day(typed)

        def work(sql: Sql) -> tuple[str, Entry]:
            if not set_listed(sql, actor.target(sql, player_id).id, board, undo):
                raise Refusal("illegal", "this player has no entry on that board")
            return board, Entry("relist" if undo else "unlist", player_id, board)

        return await self._do(actor, work)

    async def close_room(self, actor: Actor, typed: str) -> str:
        """Close a room.

        The room commits for itself, so the log comes first: nothing is closed unlogged.
        """
        code = tidy(typed)

        def work(sql: Sql) -> tuple[str, Entry]:
            if not rooms.exists(sql, code):
                raise Refusal("no_room", "no room has this code")
            if rooms.finished_ms(sql, code) is not None:
                raise Refusal("illegal", "this room has ended already")
            return code, Entry("close", code)

        await self._do(actor, work)
        await call_room(self.context, self.router, NOBODY, ForceClose(code, id=0))
        return code

    async def take_down(self, actor: Actor, typed: str) -> None:
        """Take down a tournament. As for a room, the log comes first."""
        code = tidy(typed)
        await self._do(actor, lambda sql: (saved.load(sql, code), Entry("take_down", code)))
        await self.tournaments.take_down(code)

    async def pin(self, actor: Actor, typed: str, minutes: int | None) -> None:
        text, until_ms = typed.strip(), self._after(minutes)
        entry = Entry("pin", detail=_detail(text, until_ms)) if text else Entry("unpin")
        await self._change_bulletin(
            actor, lambda sql: pin_and_pause.pin(sql, text, until_ms), entry
        )

    async def pause_guests(self, actor: Actor, minutes: int) -> int | None:
        """Pause the admission of new guests, and give the pause's end."""
        until_ms = self._after(minutes)
        entry = Entry("pause_guests" if until_ms else "admit_guests", detail=_detail("", until_ms))
        await self._change_bulletin(
            actor, lambda sql: pin_and_pause.pause_guests(sql, until_ms or 0), entry
        )
        return until_ms

    async def dismiss_reports(self, actor: Actor, player_id: str) -> int:
        def work(sql: Sql) -> tuple[int, Entry]:
            count = reports.dismiss(sql, actor.target(sql, player_id).id)
            if not count:
                raise Refusal("illegal", "there is no report of this player")
            return count, Entry("dismiss_reports", player_id, str(count))

        return await self._do(actor, work)

    def _after(self, minutes: int | None) -> int | None:
        return self.context.clock.wall_ms() + minutes * 60_000 if minutes else None

    async def _change_bulletin(self, actor: Actor, change: Work[object], entry: Entry) -> None:
        await self._do(actor, lambda sql: (change(sql), entry))
        self.notices.tell(BulletinChanged())

    async def _do(self, actor: Actor, operation: Callable[[Sql], tuple[T, Entry]]) -> T:
        now_ms = self.context.clock.wall_ms()

        def work(sql: Sql) -> tuple[T, Entry]:
            audit_log.take_turn(sql)
            actor.check(sql)
            outcome, entry = operation(sql)
            audit_log.add(sql, actor.player_id, entry, now_ms)
            return outcome, entry

        outcome, entry = await write(self.context.store, work)
        if actor != HOST:
            logs.info(
                "moderator",
                player=actor.player_id,
                operation=entry.operation,
                subject=entry.subject,
            )
        return outcome


def _detail(text: str, until_ms: int | None) -> str:
    return f"{text} (until {utc_minute(until_ms)})".lstrip() if until_ms else text
