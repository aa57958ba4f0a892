"""Changing an account on the word of a connection, whose token may just have been revoked."""

from patternhall.protocol.errors import Refusal
from patternhall.server.base import ids
from patternhall.server.sessions.session import Session
from patternhall.server.store import players
from patternhall.server.store.interface import Sql, Work, write


async def change_account(session: Session, change: Work[None]) -> None:
    """Change an account, and check the token in the same transaction.

    One that was just revoked must change nothing.
    """
    player_id, old_hash = session.player.id, session.token_hash
    next_hash = ids.hashed(session.next_token) if session.next_token else None

    def work(sql: Sql) -> None:
        try:
            players.by_token(sql, old_hash)
        except Refusal:
            # The client may have chosen the next token, so it could be another player's.
            if next_hash is None or players.by_token(sql, next_hash)[0].id != player_id:
                raise
        change(sql)

    await write(session.context.store, work)
