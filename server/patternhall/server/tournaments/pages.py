"""What clients are shown of tournaments. These read on the store's threads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from patternhall.protocol import tournaments as shapes
from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time
from patternhall.server.limits.payers import spread
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import players, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant
from patternhall.server.store.tournaments import Row
from patternhall.server.tournaments import progress, saved
from patternhall.server.tournaments.origins import Origins
from patternhall.server.tournaments.standings import standings
from patternhall.server.tournaments.state import NO_SHOW_SECONDS, Pairing

LISTED = 20
LISTED_PER_PLAYER = 2
LISTED_PER_ADDRESS = 4
"""So many are chosen first, and so many more only after everyone else's first ones."""


class Page(NamedTuple):
    """One version of a tournament, which serves all who ask."""

    version: int
    about: shapes.TournamentListing
    standings: list[shapes.TournamentStanding]
    rounds: list[list[shapes.TournamentPairing]]
    rooms: list[str]
    next_start_ms: int | None
    players: frozenset[str]

    def pushed(self, now_ms: int) -> shapes.TournamentChanged:
        pairings = self.rounds[-1] if self.rounds else []
        next_ms = None if self.next_start_ms is None else max(0, self.next_start_ms - now_ms)
        return shapes.TournamentChanged(self.about, self.standings, pairings, next_ms)

    def asked_for(self, number: int | None, now_ms: int) -> shapes.TournamentPage:
        """The page with the round that was asked for. Raises Refusal."""
        about, now = self.about, self.pushed(now_ms)
        if number is not None and number > len(self.rounds):
            raise Refusal("illegal", f"round {number} has not been paired")
        pairings = now.pairings if number is None else self.rounds[number - 1]
        return shapes.TournamentPage(
            about, about.status, about.round, self.standings, pairings, now.next_ms, self.rooms
        )


def read_page(sql: Sql, code: str) -> Page:
    """Read a tournament's page, or raise Refusal."""
    row, tournament = saved.load(sql, code)
    entrants, playing = tournament.entrants, tournament.status == "playing"
    names = players.names(sql, {tournament.plan.organiser.id, *entrants})
    return Page(
        version=row.version,
        about=_listing(row, saved.summary_of(tournament), names),
        standings=[
            shapes.TournamentStanding(
                **line._asdict() | {"player": _player(entrants[line.player].who, names)},
                status=entrants[line.player].status,
                level=entrants[line.player].who.level,
            )
            for line in standings(tournament)
        ],
        rounds=[[_pairing(each, playing) for each in pairings] for pairings in tournament.rounds],
        rooms=[game.room for pairing in tournament.pairings() for game in pairing.games],
        next_start_ms=progress.next_start_ms(tournament),
        players=frozenset(names),
    )


def read_list(sql: Sql, origins: Origins) -> list[shapes.TournamentListing]:
    """Read the listed tournaments: running ones first, and then by their start."""
    payers = {code: origins.payer(code, organiser) for code, organiser in tournaments.listed(sql)}
    codes = spread(payers, LISTED_PER_PLAYER, LISTED_PER_ADDRESS)[:LISTED]
    found = listings(sql, tournaments.summaries(sql, codes))
    return sorted(found, key=lambda each: (each.status == "waiting", each.starts_at or ""))


def listings(sql: Sql, rows: Sequence[Row]) -> list[shapes.TournamentListing]:
    """Make listings of rows that hold summaries."""
    summaries = [saved.decode_summary(row.body) for row in rows]
    names = players.names(sql, {summary.plan.organiser.id for summary in summaries})
    return [_listing(row, summary, names) for row, summary in zip(rows, summaries, strict=True)]


def _listing(row: Row, now: saved.Summary, names: Mapping[str, str]) -> shapes.TournamentListing:
    plan = now.plan
    return shapes.TournamentListing(
        tournament=row.code,
        title=row.title,
        organiser=_player(plan.organiser, names),
        game=plan.game,
        mode=plan.mode,
        options=plan.options,
        format=plan.format,
        games=plan.games,
        admits=plan.admits,
        listed=bool(row.listed),
        rated=plan.rated,
        starts_at=None if plan.starts_ms is None else iso_time(plan.starts_ms),
        break_seconds=plan.break_ms // 1000,
        no_show_seconds=NO_SHOW_SECONDS,
        status=now.status,
        paused=now.paused,
        round=now.round,
        rounds=now.last_round or plan.rounds,
        entrants=now.entrants,
        capacity=plan.capacity,
        finished_at=None if now.finished_ms is None else iso_time(now.finished_ms),
        ending=now.ending,
    )


def _player(who: Occupant, names: Mapping[str, str]) -> Player:
    (card,) = seat_cards([who], names)
    assert card
    return Player(card.id, card.name, who.kind != "human")


def _pairing(pairing: Pairing, playing: bool) -> shapes.TournamentPairing:
    return shapes.TournamentPairing(
        players=pairing.players,
        rooms=[game.room for game in pairing.games],
        live=pairing.live.room if playing and pairing.live else None,
        scores=pairing.scores,
        points=pairing.points,
        absent=pairing.absent,
    )
