"""Players, their tokens and links. Every `secret` here is already hashed."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.store import (
    audit_log,
    bans,
    blocks,
    credentials,
    moderators,
    name_index,
    reports,
    tournaments,
    web_push,
)
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import for_update, has_rivals, lock

MAX_TOKENS = 20
"""For one player. Linking one more device signs out the one that is longest unused."""


def add(sql: Sql, player: Player, secret: str, wall_ms: int) -> None:
    sql.execute(
        "INSERT INTO players (id, name, bot, seen_ms, created_ms) VALUES (?, ?, ?, ?, ?)",
        (player.id, player.name, int(player.bot), wall_ms, wall_ms),
    )
    _add_token(sql, player.id, secret, wall_ms)


def find(sql: Sql, player_id: str) -> Player | None:
    row = sql.execute("SELECT name, bot FROM players WHERE id = ?", (player_id,)).fetchone()
    return Player(player_id, row[0], bool(row[1])) if row else None


def existing(sql: Sql, player_id: str) -> Player:
    """Find a player by an id that a client or the host gave. Raises Refusal."""
    player = find(sql, player_id) if player_id.isalnum() else None
    if player is None:
        raise Refusal("no_player", "no player has this id: look it up by their name")
    return player


def by_token(sql: Sql, secret: str) -> tuple[Player, int]:
    """Find a token's player, and when they were last seen. Raises Refusal."""
    _lock_holder(sql, secret)
    row = sql.execute(
        "SELECT id, name, bot, seen_ms FROM tokens JOIN players ON id = player "
        "WHERE hash = ? AND expires_ms IS NULL",
        (secret,),
    ).fetchone()
    if row is None:
        raise Refusal("bad_token", "no player has this token: say hello without it to start anew")
    return Player(row[0], row[1], bool(row[2])), row[3]


def names(sql: Sql, player_ids: Collection[str]) -> dict[str, str]:
    """The players' names, by id. Deleted players are missing."""
    if not player_ids:
        return {}
    query = f"SELECT id, name FROM players WHERE id IN ({marks(player_ids)})"
    rows = sql.execute(query, list(player_ids))
    return dict(rows.fetchall())


def mark_seen(sql: Sql, player_id: str, wall_ms: int) -> None:
    sql.execute("UPDATE players SET seen_ms = ? WHERE id = ?", (wall_ms, player_id))


def mark_present(
    sql: Sql, player_ids: Sequence[str], secrets: Sequence[str], wall_ms: int, unless_since_ms: int
) -> None:
    """Mark players as seen and tokens as used, without waiting for a row that is locked."""
    unlocked = for_update(sql, skip_locked=True)
    for table, key, column, values in (
        ("players", "id", "seen_ms", player_ids),
        ("tokens", "hash", "used_ms", secrets),
    ):
        sql.execute(
            f"UPDATE {table} SET {column} = ? WHERE {key} IN (SELECT {key} FROM {table} "
            f"WHERE {key} IN ({marks(values)}) AND {column} < ?{unlocked})",
            (wall_ms, *values, unless_since_ms),
        )


def rename(sql: Sql, player_id: str, name: str, locked: bool = False) -> None:
    name_index.remove(sql, player_id)
    query = "UPDATE players SET name = ?, name_locked = ? WHERE id = ?"
    sql.execute(query, (name, int(locked), player_id))


def rename_unless_locked(sql: Sql, player_id: str, name: str) -> bool:
    name_index.remove(sql, player_id)
    query = "UPDATE players SET name = ? WHERE id = ? AND name_locked = 0"
    return sql.execute(query, (name, player_id)).rowcount > 0


def add_link(sql: Sql, player_id: str, secret: str, wall_ms: int, expires_ms: int) -> None:
    sql.execute("DELETE FROM tokens WHERE player = ? AND expires_ms IS NOT NULL", (player_id,))
    _add_token(sql, player_id, secret, wall_ms, expires_ms)


def wrong_link() -> Refusal:
    return Refusal("bad_token", "this link is wrong, used or too old: ask for a new one")


def link_holder(sql: Sql, link_secret: str, wall_ms: int) -> Player | None:
    """Find the player whom a link or a recovery code signs in."""
    _lock_holder(sql, link_secret)
    link = sql.execute(
        "SELECT player FROM tokens WHERE hash = ? AND expires_ms > ?", (link_secret, wall_ms)
    ).fetchone()
    holder = link[0] if link else credentials.recovery_code_holder(sql, link_secret)
    return find(sql, holder) if holder else None


def trade_link(sql: Sql, link_secret: str, secret: str, wall_ms: int) -> Player:
    """Use up a link, or show a recovery code, for a new token. Raises Refusal.

    If that token is stored already, this is the same trade again.
    """
    player = link_holder(sql, link_secret, wall_ms)
    with suppress(Refusal):
        return by_token(sql, secret)[0]
    if player is None:
        raise wrong_link()
    sql.execute("DELETE FROM tokens WHERE hash = ?", (link_secret,))
    add_device(sql, player.id, secret, wall_ms)
    return player


def add_device(sql: Sql, player_id: str, secret: str, wall_ms: int) -> None:
    mark_seen(sql, player_id, wall_ms)
    _add_token(sql, player_id, secret, wall_ms)


def devices(sql: Sql, player_id: str) -> list[str]:
    """List a player's tokens, the last used first."""
    rows = sql.execute(
        "SELECT hash FROM tokens WHERE player = ? AND expires_ms IS NULL "
        "ORDER BY used_ms DESC, created_ms DESC, hash",
        (player_id,),
    )
    return [secret for (secret,) in rows.fetchall()]


def mark_used(sql: Sql, used_ms: Mapping[str, int]) -> None:
    """Note when tokens were last used."""
    for secret, wall_ms in sorted(used_ms.items()):
        query = "UPDATE tokens SET used_ms = ? WHERE hash = ? AND used_ms < ?"
        sql.execute(query, (wall_ms, secret, wall_ms))


def evict_devices(sql: Sql, player_id: str, kept: str) -> list[str]:
    """Revoke the longest unused of a player's tokens that are too many, and give them."""
    lock(sql, player_id)
    evicted = [secret for secret in devices(sql, player_id) if secret != kept][MAX_TOKENS - 1 :]
    for secret in evicted:
        sql.execute("DELETE FROM tokens WHERE hash = ?", (secret,))
        web_push.remove_device(sql, player_id, secret)
    return evicted


def has_played(sql: Sql, player_id: str) -> bool:
    return any(
        sql.execute(f"SELECT 1 FROM {table} WHERE player = ? LIMIT 1", (player_id,)).fetchone()
        for table in ("members", "ratings", "dailies", "tournament_members", "moderators")
    )


def replace_tokens(sql: Sql, player_id: str, secret: str, wall_ms: int) -> None:
    """Revoke all of a player's tokens, and store a new one.

    Passkeys and the recovery code go too, since whoever had a token could have made them.
    """
    lock(sql, player_id)
    sql.execute("DELETE FROM tokens WHERE player = ?", (player_id,))
    if sql.execute("SELECT 1 FROM tokens WHERE hash = ?", (secret,)).fetchone():
        raise Refusal("malformed", "this token will not do: choose a long and random one")
    credentials.revoke(sql, player_id)
    web_push.forget(sql, player_id)
    _add_token(sql, player_id, secret, wall_ms)


def delete(sql: Sql, player_id: str) -> None:
    """Delete a player. Logs hold only the id, so the name is gone from every record too."""
    lock(sql, player_id)
    for table in ("tokens", "ratings", "dailies", "news"):
        sql.execute(f"DELETE FROM {table} WHERE player = ?", (player_id,))
    blocks.forget(sql, player_id)
    reports.forget(sql, player_id)
    audit_log.forget_player(sql, player_id)
    moderators.remove(sql, player_id)
    bans.remove(sql, player_id)
    tournaments.forget(sql, player_id)
    credentials.revoke(sql, player_id)
    web_push.forget(sql, player_id)
    name_index.remove(sql, player_id)
    sql.execute("DELETE FROM players WHERE id = ?", (player_id,))


def _lock_holder(sql: Sql, secret: str) -> None:
    """Lock a token's player, so that a token or link which another node revokes breeds no other."""
    if has_rivals(sql):
        holders = sql.execute("SELECT player FROM tokens WHERE hash = ?", (secret,)).fetchall()
        lock(sql, *(player_id for (player_id,) in holders))


def _add_token(
    sql: Sql, player_id: str, secret: str, wall_ms: int, expires_ms: int | None = None
) -> None:
    sql.execute(
        "INSERT INTO tokens (hash, player, created_ms, used_ms, expires_ms) VALUES (?, ?, ?, ?, ?)",
        (secret, player_id, wall_ms, wall_ms, expires_ms),
    )
