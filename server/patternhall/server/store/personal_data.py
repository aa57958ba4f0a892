"""All that is stored about one player, for them to download.

A table or column that is new must be named here, in `HELD` or in `WITHHELD`. A test checks that.
"""

from typing import NamedTuple

import msgspec

from patternhall.server.base.clock import iso_time
from patternhall.server.store.interface import Sql

PAGE_ROWS = 1000
"""Of each section."""
DURATIONS = ("time_ms", "delay_ms")
"""Every other column in milliseconds is a date."""


class Section(NamedTuple):
    table: str
    owner: str
    """The column with the player's id."""
    columns: str
    """With spaces between. The rows are sorted by them, in this order."""
    join: str = ""


class Page(msgspec.Struct, frozen=True):
    data: dict[str, list[dict[str, object]]]
    more: bool


HELD = {
    "player": Section("players", "id", "id name bot created_ms seen_ms name_locked challenges"),
    "tokens_and_links": Section("tokens", "player", "created_ms used_ms expires_ms"),
    "recovery_code": Section("recovery_codes", "player", "created_ms"),
    "passkeys": Section("passkeys", "player", "created_ms used_ms id origin public_key sign_count"),
    "ban": Section("bans", "subject", "reason since_ms until_ms"),
    "ratings": Section(
        "ratings", "player", "game rating games mu sigma bot listed provisional opponents days"
    ),
    "dailies": Section("dailies", "player", "day room ended time_ms bot listed"),
    "games": Section(
        "members",
        "player",
        "created_ms room seat members.finished_ms rating_change aborted public busy summary",
        join="JOIN rooms ON code = room",
    ),
    "offers_made": Section("offers", "sender", "room player challenge"),
    "offers_received": Section("offers", "player", "room sender challenge"),
    "news": Section("news", "player", "at_ms id kind other room tournament reason sent"),
    "push_subscriptions": Section("push_subscriptions", "player", "created_ms endpoint site"),
    "notifications": Section("push_marks", "player", "at_ms occasion"),
    "queue": Section("seekers", "player", "since_ms game rating mixed room ask delay_ms"),
    "tournaments": Section("tournament_members", "player", "tournament entered place"),
    "tournaments_organised": Section(
        "tournaments",
        "organiser",
        "created_ms code title description series listed entrants finished_ms",
    ),
    "admitted_to_series": Section("admissions", "player", "series"),
    "reports_made": Section("reports", "reporter", "at_ms player name reason room"),
    "reports_received": Section("reports", "player", "reason"),
    "moderator": Section("moderators", "player", "since_ms"),
    "moderation_received": Section("audit_log", "subject", "at_ms operation detail"),
    "moderation_done": Section("audit_log", "actor", "at_ms operation subject"),
    "blocks": Section("blocks", "player", "created_ms blocked"),
}

WITHHELD = {
    "meta": "about no player",
    "rooms": "each game's summary is given with its row of `members`",
    "log": "`/records/ROOM` gives it, once the game is over and its deal is no secret",
    "tournaments.state": "the request `tournament` gives it",
    "tournaments.summary": "the request `tournament` gives it",
    "tournament_rounds": "the request `tournament` gives it",
    "tournaments.event_number": "the request `series` gives it",
    "tournaments.began": "the server's own",
    "ratings.last_day": "the day of the last rated game, which is among the games",
    "tournaments.version": "the server's own",
    "tournaments.creation_key": "the server's own",
    "reported": "counted from `reports`",
    "name_parts": "pieces of the name, for searching",
    "players.search_name": "the name, as it is searched",
    "tokens.hash": "a secret",
    "push_subscriptions.token": "a secret",
    "push_subscriptions.p256dh": "with `auth`, it lets anyone write to the device",
    "push_subscriptions.auth": "a secret",
    "recovery_codes.hash": "a secret",
    "offers.address_mark": "the server's own",
    "seekers.ticket": "the server's own",
    "seekers.node": "the server's own",
    "audit_log.number": "the server's own",
    "bans.first_address": "only for a network's ban",
    "bans.last_address": "only for a network's ban",
}
"""Tables and columns that are left out, and why.

Nor is a player told who has blocked, reported or moderated them, or a report's time and room.
"""


def page(sql: Sql, player_id: str, number: int) -> Page:
    found = {name: _rows(sql, section, player_id, number) for name, section in HELD.items()}
    return Page(
        {name: rows[:PAGE_ROWS] for name, rows in found.items()},
        more=any(len(rows) > PAGE_ROWS for rows in found.values()),
    )


def _rows(sql: Sql, section: Section, player_id: str, number: int) -> list[dict[str, object]]:
    columns = section.columns.split()
    order = ", ".join(columns)
    rows = sql.execute(
        f"SELECT {order} FROM {section.table} {section.join} WHERE {section.owner} = ? "
        f"ORDER BY {order} LIMIT ? OFFSET ?",
        (player_id, PAGE_ROWS + 1, number * PAGE_ROWS),
    )
    return [dict(map(_readable, columns, row)) for row in rows.fetchall()]


def _readable(column: str, value: object) -> tuple[str, object]:
    name = column.rpartition(".")[2]
    if name == "summary":
        assert isinstance(value, bytes)
        return name, msgspec.msgpack.decode(value)
    if name.endswith("_ms") and name not in DURATIONS:
        return f"{name.removesuffix('_ms')}_at", iso_time(value) if isinstance(
            value, int
        ) and value else None
    return name, value
