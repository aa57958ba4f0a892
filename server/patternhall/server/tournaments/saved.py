"""A tournament as the store holds it. These run on the store's threads."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec
from msgspec import Struct

from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import Ending
from patternhall.protocol.values import Status
from patternhall.server.base.ids import is_room_code
from patternhall.server.store import news, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.store.tournaments import Contents, Row
from patternhall.server.tournaments.progress import next_start_ms
from patternhall.server.tournaments.standings import places
from patternhall.server.tournaments.state import Plan, Tournament


class Summary(Struct, frozen=True):
    """Enough of a tournament to list it. A stored format."""

    plan: Plan
    status: Status
    paused: bool
    round: int
    last_round: int | None
    entrants: int
    finished_ms: int | None
    ending: Ending | None
    next_ms: int | None = None
    """When it, its next round, or the next game of a match is to begin."""


class Saved(NamedTuple):
    row: Row
    tournament: Tournament
    """Decoded from the row, and the reader's own to change."""

    @property
    def changed(self) -> bool:
        return _encode(self.tournament) != self.row.body


class Overtaken(Exception):
    """Somebody else has stored a change since this one was read."""


_encode = msgspec.msgpack.encode
_decode = msgspec.msgpack.Decoder(Tournament).decode
decode_summary = msgspec.msgpack.Decoder(Summary).decode


def no_tournament() -> Refusal:
    return Refusal("no_room", "no tournament has this code: check it")


def summary_of(tournament: Tournament) -> Summary:
    return Summary(
        plan=tournament.plan,
        status=tournament.status,
        paused=tournament.paused_ms is not None,
        round=max(len(tournament.rounds), int(tournament.status == "playing")),
        last_round=tournament.last_round,
        entrants=len(tournament.entrants),
        finished_ms=tournament.finished_ms,
        ending=tournament.ending,
        next_ms=next_start_ms(tournament),
    )


def create(
    sql: Sql, code: str, title: str, listed: bool, key: str | None, tournament: Tournament
) -> None:
    row, organiser = Row(code, title, int(listed), 1, b""), tournament.plan.organiser.id
    tournaments.add(sql, row, organiser, key, tournament.created_ms, _contents(tournament))


def load(sql: Sql, code: str) -> Saved:
    """Load a tournament, or raise Refusal if there is none."""
    row = tournaments.find(sql, code) if is_room_code(code) else None
    if row is None:
        raise no_tournament()
    return Saved(row, _decode(row.body))


def size(sql: Sql, code: str) -> int:
    """The size of a tournament's state in bytes. Raises Refusal if there is no such tournament."""
    stored = tournaments.size(sql, code) if is_room_code(code) else None
    if stored is None:
        raise no_tournament()
    return stored


def save(sql: Sql, saved: Saved, now_ms: int) -> None:
    """Store a changed tournament, or raise Overtaken."""
    code, after = saved.row.code, saved.tournament
    if not tournaments.replace(sql, code, saved.row.version, _contents(after)):
        raise Overtaken
    before = _decode(saved.row.body)
    were, are = _members(before), _members(after)
    for player in were.keys() - are.keys():
        tournaments.remove_member(sql, code, player)
    for player, entered in are.items() - were.items():
        tournaments.set_member(sql, code, player, entered)
    if after.status == "over" and before.status != "over" and after.rounds:
        tournaments.set_places(sql, code, places(after))
    news.add(sql, _news(code, before, after), now_ms)


def change(sql: Sql, code: str, how: Callable[[Sql, Tournament], None], now_ms: int) -> None:
    """Load, change and save a tournament in a transaction, which nothing can overtake.

    Raises Refusal.
    """
    saved = load(sql, code)
    how(sql, saved.tournament)
    if saved.changed:
        save(sql, saved, now_ms)


def _contents(tournament: Tournament) -> Contents:
    summary = summary_of(tournament)
    return Contents(_encode(tournament), _encode(summary), summary.entrants, summary.finished_ms)


def _news(code: str, before: Tournament, after: Tournament) -> list[news.Item]:
    """What a change means for entrants who had no part in it."""
    barred = set(after.barred)
    cut_short = before.status != "over" and after.ending in ("ended", "expired")
    ended_by = after.plan.organiser.id if after.ending == "ended" else None
    items = []
    for player in before.active:
        entrant = after.entrants.get(player)
        if player in barred:
            items.append(news.Item(player, "removed", tournament=code))
        elif entrant and entrant.status == "dropped":
            items.append(news.Item(player, "removed", tournament=code, reason="absent"))
        elif entrant and cut_short and player != ended_by:
            items.append(news.Item(player, "called_off", tournament=code))
    return items


def _members(tournament: Tournament) -> dict[str, bool]:
    """The tournament's members, each with whether they are to be given games."""
    return {tournament.plan.organiser.id: False} | {
        player: entrant.status == "entered"
        for player, entrant in tournament.entrants.items()
        if entrant.who.kind != "ai"
    }
