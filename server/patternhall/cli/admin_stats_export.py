"""`patternhall admin stats` and `export`.

They read the database themselves, so they take no time from the server, which may be stopped.
"""

import sqlite3
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime

import msgspec

from patternhall.cli.admin_data import database_file
from patternhall.cli.failure import Failure
from patternhall.cli.flag_types import positive_integer
from patternhall.protocol.errors import Refusal
from patternhall.server.adapters.db.sqlite_copy import open_to_read
from patternhall.server.adapters.extra import cluster_extra
from patternhall.server.base.clock import DAY_MS, iso_time, utc_day
from patternhall.server.base.spreadsheet import Cell, Moment, csv_lines
from patternhall.server.config.load import data_folder
from patternhall.server.config.settings import Settings
from patternhall.server.history.archive import read_finished
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import rooms, statistics, tournaments
from patternhall.server.store.interface import Sql

GAME_COLUMNS = ("room", "finished_utc", "game", "mode", "ending", "assisted", "seats")
SEAT_COLUMNS = ("name", "id", "kind", "score", "won")
EVENT_COLUMNS = ("tournament", "tournament_title")


def configure_stats(tool: ArgumentParser) -> None:
    tool.add_argument("--days", type=positive_integer, default=7, help="how far back (default: 7)")


def configure_export(tool: ArgumentParser) -> None:
    tool.add_argument("--since", type=_midnight_ms, default=0, metavar="DATE", help="as YYYY-MM-DD")
    tool.add_argument("--records", action="store_true", help="whole records, as JSON Lines")


def stats(settings: Settings, arguments: Namespace) -> list[dict[str, object]]:
    now_ms = time.time_ns() // 1_000_000
    since_ms = max(0, now_ms - arguments.days * DAY_MS)
    with _reading(settings) as sql:
        stored, seen, new = statistics.count_players(sql, since_ms)
        endings = Counter(
            (summary.game, summary.mode, summary.result["reason"])
            for _, _, summary in statistics.finished_games(sql, since_ms, now_ms)
            if summary.result
        )
    totals = {"players": seen, "new players": new, "stored players": stored}
    totals["games"] = endings.total()
    counts = [(what, None, None, None, count) for what, count in totals.items()]
    by_ending = [("games", *key, count) for key, count in sorted(endings.items())]
    columns = "what", "game", "mode", "ending", "count"
    return [dict(zip(columns, row, strict=True)) for row in (*counts, *by_ending)]


def export(settings: Settings, arguments: Namespace) -> None:
    period = arguments.since, time.time_ns() // 1_000_000
    with _reading(settings) as sql:
        as_records = arguments.records or getattr(arguments, "json", False)
        lines = _records(sql, period) if as_records else csv_lines(_rows(sql, period))
        sys.stdout.buffer.writelines(lines)


def _records(sql: Sql, period: tuple[int, int]) -> Iterator[bytes]:
    for game in statistics.finished_games(sql, *period):
        try:
            record = read_finished(sql, game.room, None, utc_day(period[1])).record()
        except Refusal as refusal:
            print(f"patternhall: room {game.room} is left out: {refusal}", file=sys.stderr)
        else:
            yield msgspec.json.encode(record) + b"\n"


def _rows(sql: Sql, period: tuple[int, int]) -> Iterator[list[Cell]]:
    most = max(
        (len(game.summary.seats) for game in statistics.finished_games(sql, *period)), default=2
    )
    header: list[Cell] = [*GAME_COLUMNS]
    header += [f"{column}_{seat}" for seat in range(1, most + 1) for column in SEAT_COLUMNS]
    yield [*header, *EVENT_COLUMNS]
    for room, finished_ms, summary in statistics.finished_games(sql, *period):
        result, when = summary.result, Moment(iso_time(finished_ms))
        assert result is not None
        row: list[Cell] = [room, when, summary.game, summary.mode, result["reason"]]
        row += [int(summary.assisted), len(summary.seats)]
        cards = filter(None, seat_cards(summary.seats, rooms.names_in(sql, [summary])))
        for seat, (card, score) in enumerate(zip(cards, result["scores"], strict=True)):
            row += [card.name, card.id, card.kind, score, int(seat in result["winners"])]
        row += [None] * (len(header) - len(row))
        events = tournaments.summaries(sql, [summary.tournament] if summary.tournament else [])
        yield [*row, summary.tournament, events[0].title if events else None]


@contextmanager
def _reading(settings: Settings) -> Iterator[Sql]:
    try:
        if settings.database:
            with cluster_extra("--database"):
                from patternhall.server.adapters.db.postgres import reading
            with reading(settings.database) as sql:
                yield sql
        else:
            with closing(open_to_read(database_file(data_folder(settings.data)))) as connection:
                yield connection
    except sqlite3.Error as problem:
        raise Failure(f"cannot read the database: {problem}") from None


def _midnight_ms(text: str) -> int:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is no date like 2030-12-31") from None
    return int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()) * 1000
