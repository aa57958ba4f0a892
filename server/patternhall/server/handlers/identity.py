"""Being someone: hello, names, tokens, links and leaving for good."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from patternhall.protocol import requests as ask
from patternhall.protocol.codec import Refusal
from patternhall.protocol.replies import LinkCode, NewToken, Ok, Renamed, Welcome
from patternhall.protocol.values import Player
from patternhall.server import codes
from patternhall.server.clock import DAY_MS
from patternhall.server.names import DELETED, clean_name, guest_name
from patternhall.server.notices import NameChanged, SignedOut
from patternhall.server.rooms.errands import resign_everywhere
from patternhall.server.store import players, rooms
from patternhall.server.store.interface import Sql, Work, write

if TYPE_CHECKING:
    from patternhall.server.hall import Hall
    from patternhall.server.session import Session

Reply = Callable[[Ok], None]
LINK_MS = 600_000


async def hello(session: "Session", request: ask.Hello, reply: Reply) -> None:
    if session.player.id:
        raise Refusal("forbidden", "hello comes once: open another connection to be someone else")
    token = request.token
    if token is not None:
        player, own_rooms = await _returning(session, token)
    else:
        token = codes.new_token(session.hall.rng)
        if request.link is not None:
            player, own_rooms = await _linked(session, request.link, token)
        else:
            player, own_rooms = await _new_guest(session, request, token), []
    session.greeted(player, codes.hashed(token), own_rooms)
    reply(Welcome(player, token, own_rooms))


async def ping(session: "Session", request: ask.Ping, reply: Reply) -> None:
    reply(Ok())


async def rename(session: "Session", request: ask.Rename, reply: Reply) -> None:
    hall, player = session.hall, session.player
    renamed = Player(player.id, clean_name(request.name), player.bot)
    hall.rates.queries.spend(player.id, cost=5)
    await _change_account(session, lambda sql: players.rename(sql, player.id, renamed.name))
    reply(Renamed(renamed))
    hall.tell(NameChanged(renamed))


async def link(session: "Session", request: ask.Link, reply: Reply) -> None:
    hall = session.hall
    hall.rates.queries.spend(session.player.id)
    code, now_ms = codes.new_code(hall.rng, codes.LINK_LENGTH), hall.clock.wall_ms()
    player_id, link_hash = session.player.id, codes.hashed(code)
    await _change_account(
        session, lambda sql: players.add_link(sql, player_id, link_hash, now_ms, now_ms + LINK_MS)
    )
    reply(LinkCode(code, LINK_MS))


async def replace_token(session: "Session", request: ask.ReplaceToken, reply: Reply) -> None:
    hall, player_id = session.hall, session.player.id
    if session.gone:
        return  # Nobody would learn the new token.
    hall.rates.queries.spend(player_id)
    token = session.next_token = session.next_token or codes.new_token(hall.rng)
    token_hash, now_ms = codes.hashed(token), hall.clock.wall_ms()
    await _change_account(
        session, lambda sql: players.replace_tokens(sql, player_id, token_hash, now_ms)
    )
    session.token_hash, session.next_token = token_hash, None
    reply(NewToken(token))
    hall.tell(SignedOut(player_id, token_hash))


async def delete_player(session: "Session", request: ask.DeletePlayer, reply: Reply) -> None:
    hall, player = session.hall, session.player
    hall.rates.queries.spend(player.id)
    hall.matchmaker.remove(session, any_connection=True)
    await resign_everywhere(hall, player)
    try:
        await _change_account(session, lambda sql: players.delete(sql, player.id))
    except Refusal as refusal:
        # An earlier try that seemed to fail may have deleted the token along with the player.
        if refusal.error.code != "bad_token":
            raise
        remains = await hall.store.read(lambda sql: players.find(sql, player.id))
        if remains:
            raise
    reply(Ok())
    hall.tell(SignedOut(player.id, None))
    hall.tell(NameChanged(Player(player.id, DELETED, player.bot)))


async def _change_account(session: "Session", change: Work[None]) -> None:
    """Check the token in the same transaction: one that was just revoked must change nothing."""
    old_hash = session.token_hash
    next_hash = codes.hashed(session.next_token) if session.next_token else None

    def work(sql: Sql) -> None:
        try:
            players.by_token(sql, old_hash)
        except Refusal:
            if next_hash is None:
                raise
            players.by_token(sql, next_hash)
        change(sql)

    await write(session.hall.store, work)


async def _new_guest(session: "Session", request: ask.Hello, token: str) -> Player:
    hall, address = session.hall, session.address
    name = guest_name(hall.rng) if request.name is None else clean_name(request.name)
    hall.rates.new_players.spend(address)
    player, now_ms = Player(codes.new_player_id(hall.rng), name, request.bot), hall.clock.wall_ms()

    def work(sql: Sql) -> None:
        players.refuse_banned(sql, player.id, address)
        players.add(sql, player, codes.hashed(token), now_ms)

    await write(hall.store, work)
    return player


async def _returning(session: "Session", token: str) -> tuple[Player, list[str]]:
    """Only reads, so that players can come back while the disk is full."""
    hall, address = session.hall, session.address

    def work(sql: Sql) -> tuple[Player, int, list[str]]:
        player, seen_ms = players.by_token(sql, codes.hashed(token))
        players.refuse_banned(sql, player.id, address)
        return player, seen_ms, list(rooms.unfinished(sql, player.id))

    while True:
        # A ban, a revocation or a new name that lands during the read would miss this connection.
        notices = hall.connections.notices_heard
        player, seen_ms, own_rooms = await hall.store.read(work)
        if not hall.connections.heard_of((player.id, address), since=notices):
            break
    if seen_ms < hall.clock.wall_ms() - DAY_MS:
        hall.spawn(_mark_seen(hall, player.id))
    return player, own_rooms


async def _mark_seen(hall: "Hall", player_id: str) -> None:
    now_ms = hall.clock.wall_ms()
    with suppress(Refusal):
        await write(hall.store, lambda sql: players.mark_seen(sql, player_id, now_ms))


async def _linked(session: "Session", typed: str, token: str) -> tuple[Player, list[str]]:
    hall, address, now_ms = session.hall, session.address, session.hall.clock.wall_ms()
    hall.rates.wrong_codes.check(address)

    def work(sql: Sql) -> tuple[Player, list[str]]:
        link_hash = codes.hashed(codes.tidy(typed))
        player = players.trade_link(sql, link_hash, codes.hashed(token), now_ms)
        players.refuse_banned(sql, player.id, address)
        return player, list(rooms.unfinished(sql, player.id))

    try:
        return await write(hall.store, work)
    except Refusal as refusal:
        if refusal.error.code == "bad_token":
            hall.rates.wrong_codes.charge(address)
        raise
