"""Being someone: hello, names, tokens, links and leaving for good."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from patternhall.protocol import requests as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import LinkCode, NewToken, Ok, Renamed, Welcome
from patternhall.protocol.values import Player
from patternhall.server.base import ids
from patternhall.server.base.clock import DAY_MS
from patternhall.server.players.names import DELETED, clean_name, guest_name
from patternhall.server.players.notices import NameChanged, SignedOut
from patternhall.server.rooms.internal_calls import resign_everywhere
from patternhall.server.store import players, rooms
from patternhall.server.store.interface import Sql, Work, write

if TYPE_CHECKING:
    from patternhall.server.app import App
    from patternhall.server.sessions.session import Session

Reply = Callable[[Ok], None]
LINK_MS = 600_000


async def hello(session: "Session", request: ask.Hello, reply: Reply) -> None:
    if session.player.id:
        raise Refusal("forbidden", "hello comes once: open another connection to be someone else")
    token = request.token
    if token is not None:
        player, own_rooms = await _returning(session, token)
    else:
        token = ids.new_token(session.app.rng)
        if request.link is not None:
            player, own_rooms = await _linked(session, request.link, token)
        else:
            player, own_rooms = await _new_guest(session, request, token), []
    session.greeted(player, ids.hashed(token), own_rooms)
    reply(Welcome(player, token, own_rooms))


async def ping(session: "Session", request: ask.Ping, reply: Reply) -> None:
    reply(Ok())


async def rename(session: "Session", request: ask.Rename, reply: Reply) -> None:
    app, player = session.app, session.player
    renamed = Player(player.id, clean_name(request.name), player.bot)
    app.rates.queries.spend(player.id, cost=5)
    await _change_account(session, lambda sql: players.rename(sql, player.id, renamed.name))
    reply(Renamed(renamed))
    app.tell(NameChanged(renamed))


async def link(session: "Session", request: ask.Link, reply: Reply) -> None:
    app = session.app
    app.rates.queries.spend(session.player.id)
    code, now_ms = ids.new_code(app.rng, ids.LINK_LENGTH), app.clock.wall_ms()
    player_id, link_hash = session.player.id, ids.hashed(code)
    await _change_account(
        session, lambda sql: players.add_link(sql, player_id, link_hash, now_ms, now_ms + LINK_MS)
    )
    reply(LinkCode(code, LINK_MS))


async def replace_token(session: "Session", request: ask.ReplaceToken, reply: Reply) -> None:
    app, player_id = session.app, session.player.id
    if session.gone:
        return  # Nobody would learn the new token.
    app.rates.queries.spend(player_id)
    token = session.next_token = session.next_token or ids.new_token(app.rng)
    token_hash, now_ms = ids.hashed(token), app.clock.wall_ms()
    await _change_account(
        session, lambda sql: players.replace_tokens(sql, player_id, token_hash, now_ms)
    )
    session.token_hash, session.next_token = token_hash, None
    reply(NewToken(token))
    app.tell(SignedOut(player_id, token_hash))


async def delete_player(session: "Session", request: ask.DeletePlayer, reply: Reply) -> None:
    app, player = session.app, session.player
    app.rates.queries.spend(player.id)
    app.matchmaker.remove(session, any_connection=True)
    await resign_everywhere(app, player)
    try:
        await _change_account(session, lambda sql: players.delete(sql, player.id))
    except Refusal as refusal:
        # An earlier try that seemed to fail may have deleted the token along with the player.
        if refusal.error.code != "bad_token":
            raise
        remains = await app.store.read(lambda sql: players.find(sql, player.id))
        if remains:
            raise
    reply(Ok())
    app.tell(SignedOut(player.id, None))
    app.tell(NameChanged(Player(player.id, DELETED, player.bot)))


async def _change_account(session: "Session", change: Work[None]) -> None:
    """Check the token in the same transaction: one that was just revoked must change nothing."""
    old_hash = session.token_hash
    next_hash = ids.hashed(session.next_token) if session.next_token else None

    def work(sql: Sql) -> None:
        try:
            players.by_token(sql, old_hash)
        except Refusal:
            if next_hash is None:
                raise
            players.by_token(sql, next_hash)
        change(sql)

    await write(session.app.store, work)


async def _new_guest(session: "Session", request: ask.Hello, token: str) -> Player:
    app, address = session.app, session.address
    name = guest_name(app.rng) if request.name is None else clean_name(request.name)
    app.rates.new_players.spend(address)
    player, now_ms = Player(ids.new_player_id(app.rng), name, request.bot), app.clock.wall_ms()

    def work(sql: Sql) -> None:
        players.refuse_banned(sql, player.id, address)
        players.add(sql, player, ids.hashed(token), now_ms)

    await write(app.store, work)
    return player


async def _returning(session: "Session", token: str) -> tuple[Player, list[str]]:
    """Only reads, so that players can come back while the disk is full."""
    app, address = session.app, session.address

    def work(sql: Sql) -> tuple[Player, int, list[str]]:
        player, seen_ms = players.by_token(sql, ids.hashed(token))
        players.refuse_banned(sql, player.id, address)
        return player, seen_ms, list(rooms.unfinished(sql, player.id))

    while True:
        # A ban, a revocation or a new name that lands during the read would miss this connection.
        notices = app.connections.notices_heard
        player, seen_ms, own_rooms = await app.store.read(work)
        if not app.connections.heard_of((player.id, address), since=notices):
            break
    if seen_ms < app.clock.wall_ms() - DAY_MS:
        app.spawn(_mark_seen(app, player.id))
    return player, own_rooms


async def _mark_seen(app: "App", player_id: str) -> None:
    now_ms = app.clock.wall_ms()
    with suppress(Refusal):
        await write(app.store, lambda sql: players.mark_seen(sql, player_id, now_ms))


async def _linked(session: "Session", typed: str, token: str) -> tuple[Player, list[str]]:
    app, address, now_ms = session.app, session.address, session.app.clock.wall_ms()
    app.rates.wrong_codes.check(address)

    def work(sql: Sql) -> tuple[Player, list[str]]:
        link_hash = ids.hashed(ids.tidy(typed))
        player = players.trade_link(sql, link_hash, ids.hashed(token), now_ms)
        players.refuse_banned(sql, player.id, address)
        return player, list(rooms.unfinished(sql, player.id))

    try:
        return await write(app.store, work)
    except Refusal as refusal:
        if refusal.error.code == "bad_token":
            app.rates.wrong_codes.charge(address)
        raise
