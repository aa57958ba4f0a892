"""Who a connection is: hello, names, tokens, device links, and deleting a player."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import LinkCode, NewToken, Ok, Renamed, Welcome
from patternhall.protocol.values import Player
from patternhall.server.accounts.account_change import change_account
from patternhall.server.accounts.devices import Devices
from patternhall.server.accounts.forsaken_games import ForsakenGames
from patternhall.server.base import ids
from patternhall.server.base.clock import DAY_MS
from patternhall.server.context import Context
from patternhall.server.lobby.matchmaker import Matchmaker
from patternhall.server.players.name_policy import NamePolicy
from patternhall.server.players.names import DELETED, clean_name
from patternhall.server.players.notices import (
    BulletinChanged,
    DeviceLinked,
    NameChanged,
    Notices,
    SignedOut,
)
from patternhall.server.rooms.internal_calls import resign_everywhere
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import bans, invitations, pin_and_pause, players, rooms
from patternhall.server.store.interface import Sql, write

LINK_MS = 600_000


@dataclass(frozen=True)
class Identity:
    context: Context
    connections: Connections
    router: Router
    matchmaker: Matchmaker
    notices: Notices
    names: NamePolicy
    devices: Devices
    forsaken_games: ForsakenGames
    guest_added: Callable[[], None]

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Hello: self.hello,
                ask.Ping: self.ping,
                ask.Rename: self.rename,
                ask.Link: self.link,
                ask.ReplaceToken: self.replace_token,
                ask.DeletePlayer: self.delete_player,
            }
        )

    async def hello(self, session: Session, request: ask.Hello, reply: Reply) -> None:
        if session.player.id:
            raise Refusal(
                "forbidden", "hello comes once: open another connection to be someone else"
            )
        token, notices = request.token, self.connections.notices_heard
        if token is not None:
            player, own_rooms = await self._returning(session, token)
        elif request.link is not None:
            link, rng = ids.tidy(request.link), self.context.rng
            token = ids.token_for(link, request.key) if request.key else ids.new_token(rng)
            player, own_rooms = await self._linked(session, link, token)
            self.notices.tell(DeviceLinked(player.id))
            await self.devices.make_room_for(player.id, ids.hashed(token))
            if self.connections.heard_of((player.id,), since=notices):  # It missed this connection.
                player, own_rooms = await self._returning(session, token)
        else:
            token = ids.new_token(self.context.rng)
            player, own_rooms = await self._new_guest(session, request, token), []
            session.new_guest = True
            self.guest_added()
        reply(Welcome(player, token, own_rooms))
        session.greeted(player, ids.hashed(token), own_rooms)

    async def ping(self, session: Session, request: ask.Ping, reply: Reply) -> None:
        reply(Ok())

    async def rename(self, session: Session, request: ask.Rename, reply: Reply) -> None:
        context, player = self.context, session.player
        renamed = Player(player.id, clean_name(request.name), player.bot)
        context.rates.queries.spend(player.id, cost=5)
        await change_account(
            session, lambda sql: self.names.rename_self(sql, player.id, renamed.name)
        )
        session.player = renamed
        reply(Renamed(renamed))
        self.notices.tell(NameChanged(renamed))

    async def link(self, session: Session, request: ask.Link, reply: Reply) -> None:
        context = self.context
        context.rates.queries.spend(session.player.id)
        code, now_ms = ids.new_code(context.rng, ids.LINK_LENGTH), context.clock.wall_ms()
        player_id, link_hash = session.player.id, ids.hashed(code)
        await change_account(
            session,
            lambda sql: players.add_link(sql, player_id, link_hash, now_ms, now_ms + LINK_MS),
        )
        reply(LinkCode(code, LINK_MS))

    async def replace_token(
        self, session: Session, request: ask.ReplaceToken, reply: Reply
    ) -> None:
        context, player_id = self.context, session.player.id
        if session.gone and not request.token:
            return  # Nobody would learn the new token.
        context.rates.queries.spend(player_id)
        # A pattern that ends in `$` lets a final newline through.
        chosen = request.token and request.token.strip()
        token = session.next_token = chosen or session.next_token or ids.new_token(context.rng)
        token_hash, now_ms = ids.hashed(token), context.clock.wall_ms()
        await change_account(
            session, lambda sql: players.replace_tokens(sql, player_id, token_hash, now_ms)
        )
        session.token_hash, session.next_token = token_hash, None
        reply(NewToken(token))
        self.notices.tell(SignedOut(player_id, token_hash))

    async def delete_player(
        self, session: Session, request: ask.DeletePlayer, reply: Reply
    ) -> None:
        context, player = self.context, session.player
        context.rates.queries.spend(player.id)
        self.matchmaker.remove(session, any_connection=True)
        unfinished: Collection[str] = ()
        if request.games:
            unfinished = await context.store.read(lambda sql: rooms.unfinished(sql, player.id))
        await resign_everywhere(context, self.router, player)
        try:
            await change_account(session, lambda sql: players.delete(sql, player.id))
        except Refusal as refusal:
            # An earlier try that seemed to fail may have deleted the token along with the player.
            if refusal.error.code != "bad_token":
                raise
            remains = await context.store.read(lambda sql: players.find(sql, player.id))
            if remains:
                raise
        with suppress(Refusal):  # Until the deletion, another device could still begin a game.
            await resign_everywhere(context, self.router, player)
        if request.games:
            for code in list(session.following):  # So that they can leave memory.
                self.router.detach(code, session)
            with suppress(Refusal):
                await self.forsaken_games.delete(player.id, unfinished)
        reply(Ok())
        self.notices.tell(SignedOut(player.id, None))
        self.notices.tell(NameChanged(Player(player.id, DELETED, player.bot)))

    async def _new_guest(self, session: Session, request: ask.Hello, token: str) -> Player:
        """Store a new guest.

        A name that is not theirs to take is replaced, so that no old client is shut out.
        """
        context, address, now_ms = self.context, session.address, self.context.clock.wall_ms()
        wanted = None if request.name is None else clean_name(request.name)
        context.rates.new_players.spend(address)
        player_id, made_up = ids.new_player_id(context.rng), self.names.make_up(context.rng)

        def work(sql: Sql) -> Player:
            bans.refuse_banned(sql, player_id, address, now_ms)
            pin_and_pause.refuse_new_guest(sql, now_ms)
            name = (
                wanted if wanted and not self.names.objection(sql, player_id, wanted) else made_up
            )
            player = Player(player_id, name, request.bot)
            players.add(sql, player, ids.hashed(token), now_ms)
            return player

        return await write(context.store, work)

    async def _returning(self, session: Session, token: str) -> tuple[Player, list[str]]:
        """Find the player of a token, and their unfinished rooms.

        Only reads, so that players can come back while the disk is full.
        """
        context, address, now_ms = self.context, session.address, self.context.clock.wall_ms()
        token_hash = ids.hashed(token)

        def work(sql: Sql) -> tuple[Player, bool, list[str]]:
            player, seen_ms = players.by_token(sql, token_hash)
            bans.refuse_banned(sql, player.id, address, now_ms)
            # A return on the same device as last time is noted once a day, so it costs no commit.
            noted = seen_ms >= now_ms - DAY_MS and players.devices(sql, player.id)[:1] == [
                token_hash
            ]
            return player, noted, list(rooms.unfinished(sql, player.id))

        while True:
            # A ban, a revocation or a new name that lands meanwhile would miss this connection.
            notices = self.connections.notices_heard
            player, noted, own_rooms = await context.store.read(work)
            if not self.connections.heard_of((player.id, address), since=notices):
                break
        if not noted:
            context.spawn(self.devices.mark_used(player.id, token_hash))
        return player, own_rooms

    async def _linked(self, session: Session, link: str, token: str) -> tuple[Player, list[str]]:
        context, address, now_ms = self.context, session.address, self.context.clock.wall_ms()
        context.rates.queries.spend(address)  # A recovery code is right any number of times.
        context.rates.wrong_codes.spend(address)  # Until it proves right.
        link_hash, invited = ids.hashed(link), False
        newcomer = Player(ids.new_player_id(context.rng), self.names.make_up(context.rng), False)

        def work(sql: Sql) -> tuple[Player, list[str]]:
            nonlocal invited
            if invited := invitations.is_open(sql, link_hash, now_ms):
                players.add(sql, newcomer, ids.hashed(token), now_ms)
                invitations.accept(sql, link_hash, newcomer.id, now_ms)
                return newcomer, []
            player = players.trade_link(sql, link_hash, ids.hashed(token), now_ms)
            bans.refuse_banned(sql, player.id, address, now_ms)
            return player, list(rooms.unfinished(sql, player.id))

        try:
            linked = await write(context.store, work)
        except Refusal as refusal:
            if refusal.error.code != "bad_token":
                context.rates.wrong_codes.charge(address, -1)
            raise
        context.rates.wrong_codes.charge(address, -1)
        if invited:
            self.notices.tell(BulletinChanged())
        return linked
