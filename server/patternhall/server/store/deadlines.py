"""Every stored time at which something ends, outside tournaments. A new one belongs here."""

from patternhall.server.store import invitations, pin_and_pause
from patternhall.server.store.interface import Sql

COLUMNS = (("bans", "until_ms"), ("tokens", "expires_ms"), ("news", "at_ms"))


def shift(sql: Sql, shift_ms: int, now_ms: int) -> None:
    """Move them all with a jump of the clock, so that each has as long to go as it had."""
    if not shift_ms:
        return
    for table, column in COLUMNS:
        query = f"UPDATE {table} SET {column} = {column} + ? WHERE {column} IS NOT NULL"
        sql.execute(query, (shift_ms,))
    invitations.shift(sql, shift_ms)
    pin_and_pause.shift(sql, shift_ms)
