"""Tournaments in the store. Each is one row with a version, and an index of who belongs to it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import msgspec

from patternhall.server.config.settings import Settings
from patternhall.server.limits.rates import over_limit, over_quota
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import for_update, lock

UNTITLED = "Tournament"
QUOTA_RETRY_SECONDS = 60
SOON_MS = 6 * 3_600_000
LATER_SHARE = 1 / 3
"""Of `live_tournaments`, for those that start later than that. They can wait for months."""
_ROW = "code, title, listed, version, {}, description, series"
_WHOLE, _BRIEF = _ROW.format("state"), _ROW.format("summary")


class Row(NamedTuple):
    code: str
    title: str
    listed: int
    version: int
    body: bytes
    """The whole state, or in a list its summary."""
    description: str
    series: str
    """The code of the first event of its series."""


class Contents(NamedTuple):
    """The columns that follow from the state."""

    state: bytes
    summary: bytes
    entrants: int
    finished_ms: int | None
    began: int


class Membership(NamedTuple):
    row: Row
    created_ms: int
    entered: int
    place: int | None
    banned_ahead: int
    """Those with a better place who are banned now."""


def add(
    sql: Sql, row: Row, organiser: str, key: str | None, wall_ms: int, contents: Contents
) -> None:
    sql.execute(
        "INSERT INTO tournaments (code, title, listed, version, description, series, organiser, "
        "creation_key, created_ms, state, summary, entrants, finished_ms, began, "
        "event_number) "
        "VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?, "
        "(SELECT coalesce(max(event_number), 0) + 1 FROM tournaments WHERE series = ?))",
        (*row[:4], *row[5:], organiser, key, wall_ms, *contents, row.series),
    )
    set_member(sql, row.code, organiser, entered=False)


def find(sql: Sql, code: str) -> Row | None:
    """Read a tournament's row, and in a transaction lock it."""
    query = f"SELECT {_WHOLE} FROM tournaments WHERE code = ?"
    row = sql.execute(query + for_update(sql), (code,)).fetchone()
    return Row(*row) if row else None


def version(sql: Sql, code: str) -> int | None:
    row = sql.execute("SELECT version FROM tournaments WHERE code = ?", (code,)).fetchone()
    return row[0] if row else None


def has_outage(sql: Sql, code: str) -> bool:
    """Whether the tournament waits, because most of its entrants have gone at once."""
    row = sql.execute("SELECT summary FROM tournaments WHERE code = ?", (code,)).fetchone()
    return row is not None and msgspec.msgpack.decode(row[0]).get("held") == "outage"


def size(sql: Sql, code: str) -> int | None:
    """The size of a tournament's state and filed rounds, in bytes."""
    row = sql.execute(
        "SELECT length(state) + (SELECT coalesce(sum(length(pairings)), 0) FROM tournament_rounds "
        "WHERE tournament = code) FROM tournaments WHERE code = ?",
        (code,),
    ).fetchone()
    return row[0] if row else None


def filed_rounds(sql: Sql, code: str) -> dict[int, bytes]:
    query = "SELECT number, pairings FROM tournament_rounds WHERE tournament = ?"
    return dict(sql.execute(query, (code,)).fetchall())


def file_round(sql: Sql, code: str, number: int, pairings: bytes) -> None:
    sql.execute(
        "INSERT INTO tournament_rounds (tournament, number, pairings) VALUES (?, ?, ?) "
        "ON CONFLICT (tournament, number) DO UPDATE SET pairings = excluded.pairings",
        (code, number, pairings),
    )


def by_creation_key(sql: Sql, key: str) -> str | None:
    lock(sql, key)
    row = sql.execute("SELECT code FROM tournaments WHERE creation_key = ?", (key,)).fetchone()
    return str(row[0]) if row else None


def replace(sql: Sql, code: str, version: int, contents: Contents) -> bool:
    """Store a new version, or give False and change nothing if the stored one is not `version`."""
    changed = sql.execute(
        "UPDATE tournaments SET state = ?, summary = ?, entrants = ?, finished_ms = ?, began = ?, "
        "version = version + 1 WHERE code = ? AND version = ?",
        (*contents, code, version),
    )
    return changed.rowcount > 0


def take_down(sql: Sql, code: str) -> None:
    sql.execute(
        "UPDATE tournaments SET title = ?, description = '', listed = 0, version = version + 1 "
        "WHERE code = ?",
        (UNTITLED, code),
    )


def set_heading(sql: Sql, row: Row) -> None:
    """Store a row's title, description and `listed`. The caller stores a new version with them."""
    query = "UPDATE tournaments SET title = ?, description = ?, listed = ? WHERE code = ?"
    sql.execute(query, (row.title, row.description, row.listed, row.code))


def unfinished(sql: Sql) -> list[Row]:
    rows = sql.execute(
        f"SELECT {_BRIEF} FROM tournaments WHERE finished_ms IS NULL ORDER BY created_ms, code"
    )
    return [Row(*row) for row in rows.fetchall()]


def past(sql: Sql, before: tuple[int, str], limit: int) -> list[tuple[int, Row]]:
    """The listed tournaments that are over and had begun, each with its end."""
    rows = sql.execute(
        f"SELECT finished_ms, {_BRIEF} FROM tournaments WHERE listed = 1 "
        "AND (finished_ms, code) < (?, ?) AND organiser NOT IN (SELECT subject FROM bans) "
        "AND began = 1 ORDER BY finished_ms DESC, code DESC LIMIT ?",
        (*before, limit),
    )
    return [(row[0], Row(*row[1:])) for row in rows.fetchall()]


def of_series(sql: Sql, code: str) -> list[Row]:
    """The summaries of all the events in this one's series, oldest first.

    The first event's code goes on naming the series after that event has been pruned.
    """
    rows = sql.execute(
        f"SELECT {_BRIEF} FROM tournaments WHERE series = "
        "coalesce((SELECT series FROM tournaments WHERE code = ?), ?) ORDER BY event_number",
        (code, code),
    )
    return [Row(*row) for row in rows.fetchall()]


def listed(sql: Sql) -> list[tuple[str, str]]:
    """The code and organiser of each unfinished, listed tournament, the most entrants first."""
    rows = sql.execute(
        "SELECT code, organiser FROM tournaments "
        "WHERE finished_ms IS NULL AND listed = 1 AND organiser NOT IN (SELECT subject FROM bans) "
        "ORDER BY entrants DESC, created_ms DESC, code"
    )
    return list(rows.fetchall())


def summaries(sql: Sql, codes: Sequence[str]) -> list[Row]:
    """Read the tournaments' summaries, in the order of `codes`."""
    if not codes:
        return []
    query = f"SELECT {_BRIEF} FROM tournaments WHERE code IN"
    rows = sql.execute(f"{query} ({marks(codes)})", codes).fetchall()
    return sorted((Row(*row) for row in rows), key=lambda row: codes.index(row.code))


def of_player(sql: Sql, player_id: str, before: tuple[int, str], limit: int) -> list[Membership]:
    rows = sql.execute(
        f"SELECT {_BRIEF}, created_ms, entered, place, "
        "(SELECT count(*) FROM tournament_members AS other JOIN bans ON subject = other.player "
        "WHERE other.tournament = own.tournament AND other.place < own.place) "
        "FROM tournament_members AS own JOIN tournaments ON code = tournament "
        "WHERE player = ? AND (created_ms, code) < (?, ?) "
        "ORDER BY created_ms DESC, code DESC LIMIT ?",
        (player_id, *before, limit),
    )
    return [Membership(Row(*row[:-4]), *row[-4:]) for row in rows.fetchall()]


def set_member(sql: Sql, code: str, player_id: str, entered: bool) -> None:
    """Store a player's membership of a tournament.

    Selecting from `players` leaves out anyone who has been deleted.
    """
    sql.execute(
        "INSERT INTO tournament_members (tournament, player, entered) "
        "SELECT ?, id, ? FROM players WHERE id = ? "
        "ON CONFLICT (tournament, player) DO UPDATE SET entered = excluded.entered",
        (code, int(entered), player_id),
    )


def remove_member(sql: Sql, code: str, player_id: str) -> None:
    query = "DELETE FROM tournament_members WHERE tournament = ? AND player = ?"
    sql.execute(query, (code, player_id))


def set_places(sql: Sql, code: str, places: Iterable[tuple[str, int]]) -> None:
    sql.execute("UPDATE tournament_members SET place = NULL WHERE tournament = ?", (code,))
    for player_id, place in places:
        query = "UPDATE tournament_members SET place = ? WHERE tournament = ? AND player = ?"
        sql.execute(query, (place, code, player_id))


def check_may_organise(sql: Sql, settings: Settings, player_id: str, wait_ms: int) -> None:
    """Raise Refusal if the player may not organise this tournament.

    `wait_ms` is the time until its start, if it has one.
    """
    lock(sql, "tournaments")
    everyones, own = sql.execute(
        "SELECT count(*), count(CASE WHEN organiser = ? THEN 1 END) FROM tournaments "
        "WHERE finished_ms IS NULL",
        (player_id,),
    ).fetchone()
    if own >= settings.tournaments_per_player:
        raise over_quota(settings, "tournaments_per_player", "end one")
    check_may_wait(sql, settings, wait_ms)
    if everyones >= settings.live_tournaments:
        raise over_limit(settings, "live_tournaments", wait=QUOTA_RETRY_SECONDS)


def check_may_wait(sql: Sql, settings: Settings, wait_ms: int) -> None:
    """Raise Refusal if there is no place for a tournament that starts as late as this."""
    query = "SELECT count(*) FROM tournaments WHERE finished_ms IS NULL"
    most = settings.live_tournaments * LATER_SHARE
    if wait_ms > SOON_MS and sql.execute(query).fetchone()[0] >= most:
        raise over_limit(settings, "live_tournaments", "start it sooner", QUOTA_RETRY_SECONDS)


def check_may_enter(sql: Sql, settings: Settings, player_id: str, code: str) -> None:
    """Raise Refusal if the player may not enter one more tournament."""
    lock(sql, player_id)
    (others,) = sql.execute(
        "SELECT count(*) FROM tournament_members JOIN tournaments ON code = tournament "
        "WHERE player = ? AND entered = 1 AND finished_ms IS NULL AND code <> ?",
        (player_id, code),
    ).fetchone()
    if others >= settings.entries_per_player:
        raise over_quota(settings, "entries_per_player", "withdraw from one")


def names_in_good_standing(sql: Sql, player_ids: Collection[str]) -> dict[str, str]:
    """The names of those players who are neither deleted nor banned, by id."""
    rows = sql.execute(
        f"SELECT id, name FROM players WHERE id IN ({marks(player_ids)}) "
        "AND id NOT IN (SELECT subject FROM bans)",
        list(player_ids),
    )
    return dict(rows.fetchall())


def forget(sql: Sql, player_id: str) -> None:
    """Erase a player's titles, descriptions, admissions and memberships.

    A title is its organiser's words, and often has their name in it.
    """
    sql.execute(
        "UPDATE tournaments SET title = ?, description = '', version = version + 1 "
        "WHERE organiser = ?",
        (UNTITLED, player_id),
    )
    sql.execute("DELETE FROM admissions WHERE player = ?", (player_id,))
    sql.execute("DELETE FROM tournament_members WHERE player = ?", (player_id,))


def old(sql: Sql, before_ms: int) -> list[str]:
    rows = sql.execute("SELECT code FROM tournaments WHERE finished_ms < ? LIMIT 10", (before_ms,))
    return [code for (code,) in rows.fetchall()]


def delete(sql: Sql, codes: Sequence[str]) -> list[str]:
    """Delete tournaments, and give their members."""
    members = []
    for code in codes:
        rows = sql.execute("SELECT player FROM tournament_members WHERE tournament = ?", (code,))
        members += [player_id for (player_id,) in rows.fetchall()]
        sql.execute("DELETE FROM tournament_members WHERE tournament = ?", (code,))
        sql.execute("DELETE FROM tournament_rounds WHERE tournament = ?", (code,))
        sql.execute(
            "DELETE FROM admissions "
            "WHERE series IN (SELECT series FROM tournaments WHERE code = ?) "
            "AND NOT EXISTS (SELECT 1 FROM tournaments WHERE series = admissions.series "
            "AND code <> ?)",
            (code, code),
        )
        sql.execute("DELETE FROM tournaments WHERE code = ?", (code,))
    return members
