"""What clients are shown of tournaments. These read on the store's threads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from patternhall.protocol import tournaments as shapes
from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time
from patternhall.server.limits.payers import spread
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import bans, players, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant
from patternhall.server.store.tournaments import Row
from patternhall.server.tournaments import progress, saved
from patternhall.server.tournaments.origins import Origins
from patternhall.server.tournaments.standings import standings
from patternhall.server.tournaments.state import (
    BUSY_SECONDS,
    NO_SHOW_SECONDS,
    WAIT_SECONDS,
    Correction,
    Pairing,
)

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
    banned: set[str]
    """Those of the players who are. A ban, or its end, changes the page but not its version."""
    applicants: list[shapes.Applicant]
    awaited: list[str]
    corrections: list[shapes.Correction]

    def pushed(self, now_ms: int) -> shapes.TournamentChanged:
        newest = len(self.rounds)
        replaying = self.about.status == "playing"
        pairings = [
            pairing
            for pairings in reversed(self.rounds)
            for pairing in pairings
            if pairing.round == newest or (replaying and pairing.points is None)
        ]
        next_ms = None if self.next_start_ms is None else max(0, self.next_start_ms - now_ms)
        notes = self.applicants, self.awaited, self.corrections
        return shapes.TournamentChanged(self.about, self.standings, pairings, next_ms, *notes)

    def asked_for(self, number: int | None, now_ms: int) -> shapes.TournamentPage:
        """The page with the round that was asked for. Raises Refusal."""
        about, now = self.about, self.pushed(now_ms)
        if number is not None and number > about.round:
            raise Refusal("illegal", f"round {number} has not been paired")
        pairings = self.rounds[number - 1] if number and self.rounds else now.pairings
        return shapes.TournamentPage(
            about,
            about.status,
            about.round,
            self.standings,
            pairings,
            now.next_ms,
            self.rooms,
            self.applicants,
            self.awaited,
            self.corrections,
        )


def read_page(sql: Sql, code: str) -> Page:
    """Read a tournament's page, or raise Refusal."""
    row, tournament, _ = saved.load(sql, code)
    entrants, playing = tournament.entrants, tournament.status == "playing"
    applicants, correctors = tournament.applicants, (it.by.id for it in tournament.corrections)
    names = players.names(sql, {tournament.plan.organiser.id, *entrants, *applicants, *correctors})
    banned = bans.among(sql, names)
    return Page(
        version=row.version,
        about=_listing(row, saved.summary_of(tournament), names),
        standings=[
            shapes.TournamentStanding(
                **line._asdict() | {"player": player_of(entrants[line.player].who, names)},
                status=entrants[line.player].status,
                level=entrants[line.player].who.level,
            )
            for line in standings(tournament, banned)
        ],
        rounds=[
            [_pairing(each, number, playing) for each in pairings]
            for number, pairings in enumerate(tournament.rounds, 1)
        ],
        rooms=[game.room for pairing in tournament.pairings() for game in pairing.games],
        next_start_ms=progress.next_start_ms(tournament),
        players=frozenset(names),
        banned=banned,
        applicants=[
            shapes.Applicant(player_of(it.entrant.who, names), it.new) for it in applicants.values()
        ],
        awaited=tournament.awaited,
        corrections=[_correction(each, names) for each in tournament.corrections],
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
        organiser=player_of(plan.organiser, names),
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
        chosen_rounds=plan.rounds,
        description=row.description,
        approval=plan.approval,
        series=row.series,
        utc_offset_minutes=plan.utc_offset_minutes,
        held=now.held,
        wait_seconds=WAIT_SECONDS if plan.format == "swiss" else BUSY_SECONDS,
        began_at=None if now.began_ms is None else iso_time(now.began_ms),
    )


def player_of(who: Occupant, names: Mapping[str, str]) -> Player:
    (card,) = seat_cards([who], names)
    assert card
    return Player(card.id, card.name, who.kind != "human")


def _correction(it: Correction, names: Mapping[str, str]) -> shapes.Correction:
    by, at = player_of(it.by, names), iso_time(it.at_ms)
    return shapes.Correction(it.kind, by, at, it.round, it.room, it.players, it.winner)


def _pairing(pairing: Pairing, number: int, playing: bool) -> shapes.TournamentPairing:
    return shapes.TournamentPairing(
        players=pairing.players,
        rooms=[game.room for game in pairing.games],
        live=pairing.live.room if playing and pairing.live else None,
        scores=pairing.scores,
        points=pairing.points,
        absent=pairing.absent,
        round=number,
        void=pairing.void,
    )
