"""Checking what an organiser asks for."""

from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from patternhall.engine.catalogue import MODES
from patternhall.engine.mode import AnyMode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import CreateTournament, EditTournament
from patternhall.server.base.clock import DAY_MS
from patternhall.server.config.settings import Settings
from patternhall.server.rooms.create import check_game, checked_options
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments.state import Plan, Tournament

MAX_DAYS_AHEAD = 366
CLOCK_SKEW_MS = 300_000
"""A start time may be this far in the past."""


def plan_from(request: CreateTournament, who: Occupant, settings: Settings, now_ms: int) -> Plan:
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
    starts_ms, offset = (
        (None, 0) if request.starts_at is None else _start(request.starts_at, now_ms)
    )
    return Plan(
        organiser=who,
        game=request.game,
        mode=mode.facts.mode,
        options=options,
        format=request.format,
        rounds=request.rounds,
        games=request.games,
        admits=request.admits,
        rated=request.rated,
        starts_ms=starts_ms,
        break_ms=request.break_seconds * 1000,
        capacity=min(capacity, settings.tournament_entrants),
        approval=request.approval,
        utc_offset_minutes=offset,
    )


def edited(
    tournament: Tournament, request: EditTournament, settings: Settings, now_ms: int
) -> Plan:
    """Work out the plan after an edit, by the rules of a new one. Raises Refusal."""
    old, cleared = tournament.plan, request.clear or ()
    kept: dict[str, Any] = {
        "rounds": None if "rounds" in cleared else old.rounds,
        "games": old.games,
        "rated": old.rated,
        "starts_at": None,
        "break_seconds": old.break_ms // 1000,
        "approval": old.approval,
    }
    given = {name: value for name in kept if (value := getattr(request, name)) is not None}
    if tournament.status != "waiting":
        others = request.title, request.options, request.listed, request.clear or None
        if given.keys() - {"approval"} or any(each is not None for each in others):
            raise Refusal("illegal", "it has begun: only its description and approval can change")
        return replace(old, **given)
    options = {**old.options, **(request.options or {})}
    whole = CreateTournament(
        "", old.game, old.format, options=options, admits=old.admits, **kept | given
    )
    plan = replace(plan_from(whole, old.organiser, settings, now_ms), capacity=old.capacity)
    if request.starts_at is None and "starts_at" not in cleared:
        return replace(plan, starts_ms=old.starts_ms, utc_offset_minutes=old.utc_offset_minutes)
    return plan


def _mode(request: CreateTournament) -> AnyMode:
    for mode in MODES.values():
        facts = mode.facts
        fits = facts.seats[-1] > 2 if request.format == "race" else facts.quick_match
        if fits and facts.game == request.game:
            return mode
    raise Refusal("malformed", f"{request.game} cannot be played as {request.format}")


def _start(text: str, now_ms: int) -> tuple[int, int]:
    """Read a start time, and its zone's offset in minutes."""
    try:
        start = datetime.fromisoformat(text)
    except ValueError:
        start = None
    if start is None or start.tzinfo is None:
        raise Refusal("malformed", "write `starts_at` with a zone, as in 2030-01-31T19:30:00Z")
    start_ms = round(start.timestamp() * 1000)
    if start_ms < now_ms - CLOCK_SKEW_MS:
        raise Refusal("malformed", "that start time is in the past: choose a later one")
    if start_ms > now_ms + MAX_DAYS_AHEAD * DAY_MS:
        raise Refusal("malformed", "choose a start time within a year from now")
    return start_ms, (start.utcoffset() or timedelta()) // timedelta(minutes=1)
