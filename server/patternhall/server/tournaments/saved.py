"""A tournament as the store holds it. These run on the store's threads."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import Ending, Hold
from patternhall.protocol.values import Status
from patternhall.server.base.ids import is_room_code
from patternhall.server.store import news, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant
from patternhall.server.store.tournaments import Contents, Row
from patternhall.server.tournaments.progress import next_start_ms
from patternhall.server.tournaments.standings import places, standings
from patternhall.server.tournaments.state import Pairing, Plan, RoundsFiled, Tournament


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
    held: Hold | None = None
    scores: list[tuple[Occupant, float]] | None = None
    """Once it is over: what it adds to its series' table."""
    rules: int = 1
    began_ms: int | None = None


class Saved(NamedTuple):
    row: Row
    tournament: Tournament
    """Decoded from the row, and the reader's own to change."""
    filed: dict[int, bytes]
    """The rounds that were loaded from outside the row, by number."""

    @property
    def changed(self) -> bool:
        state, rounds = _split(self.tournament)
        return state != self.row.body or not rounds.items() <= self.filed.items()


class Overtaken(Exception):
    """Somebody else has stored a change since this one was read."""


_encode = msgspec.msgpack.encode
_decode = msgspec.msgpack.Decoder(Tournament).decode
_decode_round = msgspec.msgpack.Decoder(list[Pairing]).decode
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
        held=tournament.held,
        scores=scores_of(tournament) if tournament.status == "over" else None,
        rules=tournament.rules,
        began_ms=tournament.began_ms,
    )


def scores_of(tournament: Tournament) -> list[tuple[Occupant, float]]:
    """The points of those who have a place, and have come to at least one round."""
    came = {p for each in tournament.pairings() for p in each.players if p not in each.absent}
    rows = (row for row in standings(tournament) if row.player in came and not row.unplaced)
    return [(tournament.entrants[row.player].who, row.points) for row in rows]


def create(sql: Sql, row: Row, key: str | None, tournament: Tournament) -> None:
    contents = _contents(tournament, _encode(tournament))
    tournaments.add(sql, row, tournament.plan.organiser.id, key, tournament.created_ms, contents)


def load(sql: Sql, code: str, whole: bool = True) -> Saved:
    """Load a tournament, or raise Refusal. Unless it is `whole`, its filed rounds stay empty."""
    row = tournaments.find(sql, code) if is_room_code(code) else None
    if row is None:
        raise no_tournament()
    tournament = _decode(row.body)
    rounds = tournament.rounds
    filed = tournaments.filed_rounds(sql, code) if whole and not all(rounds) else {}
    if filed:
        tournament.rounds = [each or _decode_round(filed[n]) for n, each in enumerate(rounds, 1)]
    return Saved(row, tournament, filed)


def size(sql: Sql, code: str) -> int:
    """The size of a tournament's state in bytes. Raises Refusal if there is no such tournament."""
    stored = tournaments.size(sql, code) if is_room_code(code) else None
    if stored is None:
        raise no_tournament()
    return stored


def save(sql: Sql, saved: Saved, now_ms: int) -> None:
    """Store a changed tournament, or raise Overtaken."""
    code, after = saved.row.code, saved.tournament
    state, rounds = _split(after)
    if not tournaments.replace(sql, code, saved.row.version, _contents(after, state)):
        raise Overtaken
    for number, pairings in rounds.items() - saved.filed.items():
        tournaments.file_round(sql, code, number, pairings)
    before = _decode(saved.row.body)
    were, are = _members(before), _members(after)
    for player in were.keys() - are.keys():
        tournaments.remove_member(sql, code, player)
    for player, entered in are.items() - were.items():
        tournaments.set_member(sql, code, player, entered)
    if after.status == "over" and after.rounds:
        tournaments.set_places(sql, code, places(after))
    elif before.status == "over":
        tournaments.set_places(sql, code, ())
    news.add(sql, _news(code, before, after), now_ms)


def change(sql: Sql, code: str, how: Callable[[Sql, Tournament], None], now_ms: int) -> None:
    """Load, change and save a tournament in a transaction, which nothing can overtake.

    Earlier rounds are read only if the change needs them, and `how` is then called again.
    Raises Refusal.
    """

    def apply(saved: Saved) -> None:
        how(sql, saved.tournament)
        if saved.changed:
            save(sql, saved, now_ms)

    try:
        apply(load(sql, code, whole=False))
    except RoundsFiled:
        apply(load(sql, code))


def _split(tournament: Tournament) -> tuple[bytes, dict[int, bytes]]:
    """Encode the state, and apart from it each loaded round that is decided and not the newest."""
    filed = {
        number: _encode(pairings)
        for number, pairings in enumerate(tournament.rounds[:-1], 1)
        if pairings and all(each.points is not None for each in pairings)
    }
    kept = [[] if n in filed else pairings for n, pairings in enumerate(tournament.rounds, 1)]
    return _encode(replace(tournament, rounds=kept)), filed


def _contents(tournament: Tournament, state: bytes) -> Contents:
    summary, began = summary_of(tournament), int(bool(tournament.rounds))
    return Contents(state, _encode(summary), summary.entrants, summary.finished_ms, began)


def _news(code: str, before: Tournament, after: Tournament) -> list[news.Item]:
    """What a change means for entrants who had no part in it."""
    barred = set(after.barred)
    cut_short = before.status != "over" and after.ending in ("ended", "expired")
    ended_by = after.plan.organiser.id if after.ending == "ended" else None
    items = []
    for player in (*before.active, *before.applicants):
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
