"""A series: events that continue one another, and their summed table."""

from collections import Counter, defaultdict

from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import SeriesPage, SeriesStanding
from patternhall.server.base.ids import is_room_code
from patternhall.server.store import bans, players, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments import pages, saved

MAX_EVENTS = 200
MAX_STANDINGS = 1000
COST = 10
"""Of reading one, in look-ups."""


def continued(sql: Sql, after: str, organiser: str) -> str:
    """The series that a new event joins. Raises Refusal unless the organiser may add to it."""
    events = _events(sql, after)
    if saved.decode_summary(events[0].body).plan.organiser.id != organiser:
        raise Refusal("forbidden", "only its organiser can continue a series")
    if len(events) >= MAX_EVENTS:
        raise Refusal("illegal", f"a series has at most {MAX_EVENTS} events: begin a new one")
    return events[0].series


def read_series(sql: Sql, code: str) -> SeriesPage:
    """Read the series of any of its events, or raise Refusal."""
    rows = _events(sql, code)
    points: defaultdict[Occupant, float] = defaultdict(float)
    events: Counter[Occupant] = Counter()
    for row in rows:
        scores = saved.decode_summary(row.body).scores
        if scores is None:
            scores = saved.scores_of(saved.load(sql, row.code).tournament)
        for who, earned in scores:
            points[who] += earned
            events[who] += 1
    best = sorted(points, key=lambda who: -points[who])[:MAX_STANDINGS]
    ids = [who.id for who in best]
    names, banned = players.names(sql, ids), bans.among(sql, ids)
    ranks: dict[float, int] = {}
    standings = [
        SeriesStanding(
            ranks.setdefault(points[who], place),
            pages.player_of(who, names),
            points[who],
            events[who],
        )
        for place, who in enumerate((who for who in best if who.id not in banned), 1)
    ]
    return SeriesPage([row.code for row in rows], pages.listings(sql, rows), standings)


def _events(sql: Sql, code: str) -> list[tournaments.Row]:
    rows = tournaments.of_series(sql, code) if is_room_code(code) else []
    if not rows:
        raise saved.no_tournament()
    return rows
