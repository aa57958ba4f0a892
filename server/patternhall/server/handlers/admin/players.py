"""Admin commands about players: finding, renaming, banning and unlisting them."""

from dataclasses import dataclass

import msgspec

from patternhall.engine.catalogue import GAMES
from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player, Tagged
from patternhall.server.base.addresses import address_key
from patternhall.server.cluster.admin_fanout import Rows
from patternhall.server.context import Context
from patternhall.server.handlers.admin.dispatch import AdminDispatch, Query, Text
from patternhall.server.handlers.rankings import read_day
from patternhall.server.players.names import clean_name
from patternhall.server.players.notices import Banned, NameChanged, Notices
from patternhall.server.rooms.internal_calls import resign_everywhere
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import NOBODY
from patternhall.server.store import dailies, players, ratings
from patternhall.server.store.interface import write


class Players(Query, tag="players", frozen=True):
    name: Text | None = None

    @property
    def per_node(self) -> bool:
        return self.name is None


class Rename(Tagged, tag="rename", frozen=True):
    player: Text
    name: Text


class Ban(Tagged, tag="ban", frozen=True):
    subject: Text
    reason: Text = ""


class Unban(Tagged, tag="unban", frozen=True):
    subject: Text


class Bans(Query, tag="bans", frozen=True):
    pass


class Unlist(Tagged, tag="unlist", frozen=True):
    player: Text
    board: Text
    undo: bool = False


@dataclass(frozen=True)
class PlayerCommands:
    context: Context
    connections: Connections
    router: Router
    notices: Notices

    def register(self, admin: AdminDispatch) -> None:
        admin.add(
            {
                Players: self.list_players,
                Rename: self.rename,
                Ban: self.ban,
                Unban: self.unban,
                Bans: self.list_bans,
                Unlist: self.unlist,
            }
        )

    async def list_players(self, command: Players) -> Rows:
        if (name := command.name) is not None:
            found = await self.context.store.read(lambda sql: players.search(sql, name))
        else:
            found = list(
                dict.fromkeys(s.player for s in self.connections if s.player is not NOBODY)
            )
        return [
            {
                **msgspec.structs.asdict(player),
                "addresses": " ".join(sorted({s.address for s in self.connections.of(player.id)})),
            }
            for player in found
        ]

    async def rename(self, command: Rename) -> Rows:
        player = await self._player(command.player)
        renamed = Player(player.id, clean_name(command.name), player.bot)
        await write(self.context.store, lambda sql: players.rename(sql, player.id, renamed.name))
        self.notices.tell(NameChanged(renamed))
        return [msgspec.structs.asdict(renamed)]

    async def ban(self, command: Ban) -> Rows:
        address = address_key(command.subject)
        player = None if address else await self._player(command.subject)
        subject = address or command.subject
        await write(self.context.store, lambda sql: players.ban(sql, subject, command.reason))
        self.notices.tell(Banned(subject))
        if player:
            await resign_everywhere(self.context, self.router, player)
        return [{"banned": subject}]

    async def unban(self, command: Unban) -> Rows:
        subject = address_key(command.subject) or command.subject
        if not await write(self.context.store, lambda sql: players.unban(sql, subject)):
            raise Refusal("illegal", "there is no such ban: list them with `bans`")
        return [{"unbanned": subject}]

    async def list_bans(self, command: Bans) -> Rows:
        return [
            {"subject": who, "reason": why}
            for who, why in await self.context.store.read(players.bans)
        ]

    async def unlist(self, command: Unlist) -> Rows:
        player, board = await self._player(command.player), command.board
        if board not in GAMES and not board[:1].isdigit():
            raise Refusal(
                "malformed", f"the board is a game ({', '.join(GAMES)}) or a Daily's date"
            )
        change = ratings.set_listed if board in GAMES else dailies.set_listed
        board = board if board in GAMES else read_day(board)
        if not await write(
            self.context.store, lambda sql: change(sql, player.id, board, command.undo)
        ):
            raise Refusal("illegal", "this player has no entry on that board")
        return [{"player": player.id, "board": board, "listed": command.undo}]

    async def _player(self, player_id: str) -> Player:
        player = await self.context.store.read(lambda sql: players.find(sql, player_id))
        if player is None:
            raise Refusal("illegal", "no player has this id: look it up with `players NAME`")
        return player
