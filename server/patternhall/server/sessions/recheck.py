"""Closing a connection on another node's word, if the store bears it out.

That word may come late, after an outage of the bus. By then the ban may have been lifted, or the
connection may hold a newer token, and a client that is closed with 4001 throws its token away.
"""

from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Close
from patternhall.server.base.ids import hashed
from patternhall.server.context import Context
from patternhall.server.sessions.session import Session
from patternhall.server.store import bans, players
from patternhall.server.store.interface import Sql

SIGNED_OUT = Close.SIGNED_OUT, "this token is no longer valid"
_UNKNOWN = Close.RESTART, "the store is unavailable: come back"
MAX_REASON_BYTES = 123
"""Of a WebSocket's close frame."""


async def recheck(context: Context, session: Session) -> None:
    """Close a session if the store no longer admits its player.

    If the store cannot say, the client is sent away, and its next `hello` decides.
    """
    hashes, now_ms = _token_hashes(session), context.clock.wall_ms()
    try:
        await context.store.read(
            partial(_admit, session.player.id, session.address, hashes, now_ms)
        )
    except Refusal as refusal:
        if session.gone:
            return
        if hashes != _token_hashes(session):  # It has replaced its token meanwhile.
            await recheck(context, session)
        elif refusal.error.code == "forbidden":
            close_banned(session, refusal.error.message)
        else:
            session.close(*(SIGNED_OUT if refusal.error.code == "bad_token" else _UNKNOWN))


def close_banned(session: Session, message: str) -> None:
    """Close a banned player's session with the reason.

    A long message is cut short. The next `hello` gets all of it.
    """
    if len(message.encode()) > MAX_REASON_BYTES:
        message = message.encode()[: MAX_REASON_BYTES - 3].decode(errors="ignore") + "…"
    session.close(Close.BANNED, message)


def _token_hashes(session: Session) -> tuple[str, str]:
    return session.token_hash, hashed(session.next_token) if session.next_token else ""


def _admit(player_id: str, address: str, hashes: tuple[str, str], now_ms: int, sql: Sql) -> None:
    bans.refuse_banned(sql, player_id, address, now_ms)
    if player_id:
        try:
            players.by_token(sql, hashes[0])
        except Refusal:
            if players.by_token(sql, hashes[1])[0].id != player_id:
                raise
