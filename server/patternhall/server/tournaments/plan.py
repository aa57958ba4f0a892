"""Checking what an organiser asks for."""

from datetime import datetime

from patternhall.engine.catalogue import MODES
from patternhall.engine.mode import AnyMode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import CreateTournament
from patternhall.protocol.values import Player
from patternhall.server.base.clock import DAY_MS
from patternhall.server.config.settings import Settings
from patternhall.server.rooms.create import check_game, checked_options
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments.state import Plan

MAX_DAYS_AHEAD = 30
CLOCK_SKEW_MS = 300_000
"""A start time may be this far in the past."""


def plan_from(request: CreateTournament, player: Player, settings: Settings, now_ms: int) -> Plan:
    """Work out the plan that an organiser asks for, or raise Refusal."""
    check_game(request.game)
    mode = _mode(request)
    if request.rounds is not None and request.format != "swiss":
        raise Refusal("malformed", "only a Swiss tournament takes `rounds`: leave it out")
    if (request.rounds or 0) > settings.tournament_rounds:
        most = settings.tournament_rounds
        raise Refusal("malformed", f"this server allows at most {most} rounds (tournament_rounds)")
    if request.format == "race" and (request.games > 1 or request.rated):
        raise Refusal("malformed", "a race is one unrated board: leave out `games` and `rated`")
    # As for a public room, so that it has a clock.
    options = checked_options(mode, request.options, public=True, bots=request.admits == "bots")
    capacity = {
        "swiss": settings.tournament_entrants,
        "round-robin": (settings.tournament_rounds + 1) // 2 * 2,
        "race": mode.facts.seats[-1],
    }[request.format]
    return Plan(
        organiser=Occupant.of(player),
        game=request.game,
        mode=mode.facts.mode,
        options=options,
        format=request.format,
        rounds=request.rounds,
        games=request.games,
        admits=request.admits,
        rated=request.rated,
        starts_ms=None if request.starts_at is None else _start_ms(request.starts_at, now_ms),
        break_ms=request.break_seconds * 1000,
        capacity=min(capacity, settings.tournament_entrants),
    )


def _mode(request: CreateTournament) -> AnyMode:
    for mode in MODES.values():
        facts = mode.facts
        fits = facts.seats[-1] > 2 if request.format == "race" else facts.quick_match
        if fits and facts.game == request.game:
            return mode
    raise Refusal("malformed", f"{request.game} cannot be played as {request.format}")


def _start_ms(text: str, now_ms: int) -> int:
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        start = None
    if start is None or start.tzinfo is None:
        raise Refusal("malformed", "write `starts_at` with a zone, as in 2030-01-31T19:30:00Z")
    start_ms = round(start.timestamp() * 1000)
    if not now_ms - CLOCK_SKEW_MS <= start_ms <= now_ms + MAX_DAYS_AHEAD * DAY_MS:
        raise Refusal("malformed", f"choose a start time within the next {MAX_DAYS_AHEAD} days")
    return start_ms
