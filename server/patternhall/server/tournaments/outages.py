"""When most entrants go at once, a tournament holds itself until they are back."""

from collections.abc import Collection, Mapping, Set
from typing import NamedTuple

from patternhall.server.tournaments import changes
from patternhall.server.tournaments.state import WAIT_SECONDS, Outage, Tournament

AT_ONCE_MS = 90_000
"""Connections that die together are found dead one by one."""
LONGEST_MS = 900_000
"""Those who are here wait no longer than this for the others."""


class Attendance(NamedTuple):
    """What is known of a tournament's players just now."""

    away: Mapping[str, int] = {}
    """Since when."""
    unfree: Set[str] = frozenset()
    """Those for whom the gate would start no game: the away and the busy."""
    blocks: Collection[frozenset[str]] = ()
    gone: Collection[str] = ()
    """Deleted or banned."""
    sure: bool = True
    """Or else some who seem away may be on a node that has not been heard from."""


def notice(tournament: Tournament, attendance: Attendance, now_ms: int) -> None:
    """Begin an outage if most have just gone, and add those to it who are found gone later."""
    if tournament.status != "playing" or not attendance.sure:
        return
    expected, away, outage = _expected(tournament), attendance.away, tournament.outage
    began_ms = outage.since_ms if outage else now_ms
    earliest_ms = max(tournament.calm_ms, began_ms - AT_ONCE_MS)
    gone = [p for p in expected if earliest_ms <= away.get(p, -1) <= began_ms + AT_ONCE_MS]
    if outage:
        outage.cut_off += [player for player in gone if player not in outage.cut_off]
    elif len(gone) > max(1, sum(player not in away for player in expected)):
        tournament.outage, tournament.wait = Outage(now_ms, gone), None


def recover(tournament: Tournament, attendance: Attendance, now_ms: int) -> None:
    """End an outage when all are back, or a short while after most are."""
    outage, active = tournament.outage, tournament.active
    if outage is None:
        return
    missing = [p for p in outage.cut_off if p in attendance.away and p in active]
    if missing and not attendance.sure:
        return
    outage.missing = missing
    most_are_back = 2 * len(missing) < len(outage.cut_off)
    two_are_here = sum(player not in attendance.away for player in active) >= 2
    if most_are_back or (two_are_here and now_ms >= outage.since_ms + LONGEST_MS):
        outage.until_ms = outage.until_ms or now_ms + WAIT_SECONDS * 1000
    else:
        outage.until_ms = None
    if not missing or (outage.until_ms and outage.until_ms <= now_ms):
        changes.end_outage(tournament, now_ms)


def _expected(tournament: Tournament) -> list[str]:
    """The people and bots who have a reason to be here, and were here for this round."""
    players = tournament.active
    if len(tournament.rounds) == tournament.last_round:
        playing = {player for pairing in tournament.undecided for player in pairing.players}
        playing -= {player for _, game in tournament.live_games() for player in game.stopped}
        players = [player for player in players if player in playing]
    absent = {player for pairing in tournament.current for player in pairing.absent}
    return [p for p in players if p not in absent and tournament.entrants[p].who.kind != "ai"]
