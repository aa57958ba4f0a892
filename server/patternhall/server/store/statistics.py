"""What a host counts and exports. Games are read a page at a time, so that no read lasts long."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from patternhall.protocol.moderation import DayOfPlay
from patternhall.server.base.clock import DAY_MS, utc_day
from patternhall.server.store.interface import Sql
from patternhall.server.store.rooms import Summary

PAGE = 200
_decode_summary = msgspec.msgpack.Decoder(Summary).decode


class FinishedGame(NamedTuple):
    room: str
    finished_ms: int
    summary: Summary


def count_players(sql: Sql, since_ms: int) -> tuple[int, int, int]:
    """All that are stored, those seen since then, and those made since then."""
    stored, seen, new = sql.execute(
        "SELECT count(*), count(CASE WHEN seen_ms >= ? THEN 1 END), "
        "count(CASE WHEN created_ms >= ? THEN 1 END) FROM players",
        (since_ms, since_ms),
    ).fetchone()
    return stored, seen, new


def day_of_play(sql: Sql, midnight_ms: int) -> DayOfPlay:
    """Count the games that ended on one day, and the people who played them."""
    ended = "rooms.finished_ms >= ? AND rooms.finished_ms < ? AND skip_after > 0"
    day = midnight_ms, midnight_ms + DAY_MS
    (games,) = sql.execute(f"SELECT count(*) FROM rooms WHERE {ended}", day).fetchone()
    players, came_back = sql.execute(
        "SELECT count(*), count(CASE WHEN created_ms < ? THEN 1 END) FROM players "
        "WHERE bot = 0 AND id IN (SELECT player FROM rooms JOIN members ON room = code "
        f"WHERE {ended} AND seat IS NOT NULL)",
        (midnight_ms, *day),
    ).fetchone()
    return DayOfPlay(utc_day(midnight_ms), games, players, came_back)


def finished_games(sql: Sql, since_ms: int, until_ms: int) -> Iterator[FinishedGame]:
    """Yield the games that finished in this period, oldest first.

    A room that was closed before it started had no game.
    """
    after = since_ms, ""
    while rows := sql.execute(
        "SELECT code, finished_ms, skip_after, summary FROM rooms "
        "WHERE finished_ms BETWEEN ? AND ? AND (finished_ms, code) > (?, ?) "
        "ORDER BY finished_ms, code LIMIT ?",
        (after[0], until_ms, *after, PAGE),
    ).fetchall():
        for code, finished_ms, started_seq, summary in rows:
            if started_seq:
                yield FinishedGame(code, finished_ms, _decode_summary(summary))
        after = rows[-1][1], rows[-1][0]
