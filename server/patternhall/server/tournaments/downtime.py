"""What a long stop of the server, or a jump of its clock, does to tournaments: they wait."""

from functools import partial

from msgspec.structs import replace

from patternhall.server.base.clock import DAY_MS
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments import saved
from patternhall.server.tournaments.plan import MAX_DAYS_AHEAD
from patternhall.server.tournaments.state import Tournament


def carry_over(sql: Sql, shift_ms: int, now_ms: int) -> None:
    """Move each unfinished tournament's times with the clock, and renew its patience."""
    for row in tournaments.unfinished(sql):
        saved.change(sql, row.code, partial(_carry, shift_ms, now_ms), now_ms)


def _carry(shift_ms: int, now_ms: int, sql: Sql, it: Tournament) -> None:
    it.patient_from_ms = now_ms
    it.created_ms += shift_ms
    it.next_round_ms = it.next_round_ms and it.next_round_ms + shift_ms
    it.paused_ms = it.paused_ms and it.paused_ms + shift_ms
    it.calm_ms += shift_ms
    if it.wait:
        it.wait.until_ms += shift_ms
    if it.outage:
        it.outage.since_ms, it.outage.until_ms = it.outage.since_ms + shift_ms, None
    for pairing in it.undecided:
        pairing.ready_ms = pairing.ready_ms and pairing.ready_ms + shift_ms
        pairing.held_ms = pairing.held_ms and pairing.held_ms + shift_ms
        if game := pairing.live:
            game.opened_ms += shift_ms
    if shift_ms and it.status == "waiting" and (starts_ms := it.plan.starts_ms):
        # People have put the date in their diaries, so it stands whenever it can.
        chosen_ms = it.chosen_ms or starts_ms
        stands = now_ms < chosen_ms <= now_ms + MAX_DAYS_AHEAD * DAY_MS
        it.plan = replace(it.plan, starts_ms=chosen_ms if stands else starts_ms + shift_ms)
        it.chosen_ms = None if it.plan.starts_ms == chosen_ms else chosen_ms
