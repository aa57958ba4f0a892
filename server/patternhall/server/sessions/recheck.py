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
from patternhall.server.store import players
from patternhall.server.store.interface import Sql

SIGNED_OUT = Close.SIGNED_OUT, "this token is no longer valid"
BANNED = Close.BANNED, "the host has banned you"
_UNKNOWN = Close.RESTART, "the store is unavailable: come back"


async def recheck(context: Context, session: Session) -> None:
    """If the store cannot say, the client is sent away, and its next `hello` decides."""
    hashes = _token_hashes(session)
    try:
        await context.store.read(partial(_admit, session.player.id, session.address, hashes))
    except Refusal as refusal:
        if session.gone:
            return
        if hashes != _token_hashes(session):  # It has replaced its token meanwhile.
            await recheck(context, session)
        else:
            closes = {"bad_token": SIGNED_OUT, "forbidden": BANNED}
            session.close(*closes.get(refusal.error.code, _UNKNOWN))


def _token_hashes(session: Session) -> tuple[str, str]:
    return session.token_hash, hashed(session.next_token) if session.next_token else ""


def _admit(player_id: str, address: str, hashes: tuple[str, str], sql: Sql) -> None:
    players.refuse_banned(sql, player_id, address)
    if player_id:
        try:
            players.by_token(sql, hashes[0])
        except Refusal:
            players.by_token(sql, hashes[1])
