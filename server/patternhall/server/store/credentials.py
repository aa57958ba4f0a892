"""Recovery codes and passkeys. Every `secret` here is already hashed."""

from typing import NamedTuple

from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

MAX_PASSKEYS = 10
"""For one player. One more takes the place of the longest unused."""


class Passkey(NamedTuple):
    id: str
    player: str
    origin: str
    public_key: bytes
    sign_count: int


def set_recovery_code(sql: Sql, player_id: str, secret: str, wall_ms: int) -> None:
    sql.execute(
        "INSERT INTO recovery_codes (player, hash, created_ms) VALUES (?, ?, ?) "
        "ON CONFLICT (player) DO UPDATE SET hash = excluded.hash, created_ms = excluded.created_ms",
        (player_id, secret, wall_ms),
    )


def has_recovery_code(sql: Sql, player_id: str) -> bool:
    query = "SELECT 1 FROM recovery_codes WHERE player = ?"
    return sql.execute(query, (player_id,)).fetchone() is not None


def recovery_code_holder(sql: Sql, secret: str) -> str | None:
    """Find whose recovery code this is.

    It is read again under the player's lock, as another node may be revoking it.
    """
    query = "SELECT player FROM recovery_codes WHERE hash = ?"
    if row := sql.execute(query, (secret,)).fetchone():
        lock(sql, row[0])
        row = sql.execute(query, (secret,)).fetchone()
    return row[0] if row else None


def add_passkey(sql: Sql, passkey: Passkey, wall_ms: int) -> bool:
    """Store a passkey, or give False if its id is taken."""
    added = sql.execute(
        "INSERT INTO passkeys (id, player, origin, public_key, sign_count, created_ms, used_ms) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        (*passkey, wall_ms, wall_ms),
    ).rowcount
    sql.execute(
        "DELETE FROM passkeys WHERE player = ? AND id NOT IN "
        "(SELECT id FROM passkeys WHERE player = ? ORDER BY used_ms DESC LIMIT ?)",
        (passkey.player, passkey.player, MAX_PASSKEYS),
    )
    return added > 0


def find_passkey(sql: Sql, passkey_id: str) -> Passkey | None:
    query = "SELECT id, player, origin, public_key, sign_count FROM passkeys WHERE id = ?"
    row = sql.execute(query, (passkey_id,)).fetchone()
    return Passkey._make(row) if row else None


def passkey_ids(sql: Sql, player_id: str) -> list[str]:
    query = "SELECT id FROM passkeys WHERE player = ? ORDER BY created_ms, id"
    return [passkey_id for (passkey_id,) in sql.execute(query, (player_id,)).fetchall()]


def count_use(sql: Sql, passkey: Passkey, sign_count: int, wall_ms: int) -> bool:
    """Note a passkey's use, or give False if it was revoked since it was read."""
    lock(sql, passkey.player)
    updated = sql.execute(
        "UPDATE passkeys SET sign_count = ?, used_ms = ? "
        "WHERE id = ? AND player = ? AND public_key = ?",
        (sign_count, wall_ms, passkey.id, passkey.player, passkey.public_key),
    )
    return updated.rowcount > 0


def revoke(sql: Sql, player_id: str) -> None:
    for table in ("recovery_codes", "passkeys"):
        sql.execute(f"DELETE FROM {table} WHERE player = ?", (player_id,))
