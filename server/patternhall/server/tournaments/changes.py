"""What people do to a tournament. Each raises Refusal or changes it, and is safe to repeat.

waiting → playing ⇄ paused, and from any of them → over
"""

from patternhall.engine.catalogue import MODES
from patternhall.engine.levels import rung
from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import Ending, EntrantStatus
from patternhall.server.store.occupant import AI_PREFIX, Occupant
from patternhall.server.tournaments import round_robin, swiss
from patternhall.server.tournaments.state import Entrant, Tournament

MAX_BARRED = 1000


def enter(tournament: Tournament, who: Occupant, rating: int) -> None:
    plan, entrant = tournament.plan, tournament.entrants.get(who.id)
    _check_not_over(tournament)
    if entrant and entrant.status == "entered":
        return
    if who.id in tournament.barred:
        raise Refusal("forbidden", "the organiser has removed you from this tournament")
    if (plan.admits, who.kind) in (("people", "bot"), ("bots", "human")):
        raise Refusal("forbidden", f"this tournament is for {plan.admits} only")
    if tournament.status == "playing":
        if plan.format != "swiss" and not (entrant and plan.format == "round-robin"):
            raise Refusal("illegal", "this tournament has begun: only a Swiss takes late entries")
        if len(tournament.rounds) == tournament.last_round:
            raise Refusal("illegal", "the last round of this tournament has begun")
    if entrant:
        if entrant.status == "dropped":
            entrant.no_shows = 0
        entrant.status = "entered"
    elif len(tournament.entrants) >= plan.capacity:
        raise Refusal("room_full", f"this tournament is full, with {plan.capacity} entrants")
    else:
        tournament.entrants[who.id] = Entrant(who, rating)


def ai_entrant(tournament: Tournament, level: str) -> Occupant:
    """The AI at a level. A level is one entrant, whether it is given by number or by name."""
    levels = MODES[tournament.plan.game, tournament.plan.mode].facts.levels
    if level not in levels:
        raise Refusal("malformed", f"the AI's level is one of {', '.join(levels)}")
    for entrant in tournament.entrants.values():
        if entrant.who.level and rung(entrant.who.level) == rung(level):
            return entrant.who
    return Occupant(AI_PREFIX + level, "ai")


def leave(tournament: Tournament, player: str, why: EntrantStatus) -> None:
    """Take a player out of a tournament.

    A game that is under way still counts. Whoever was never paired leaves no trace.
    """
    entrant = tournament.entrants.get(player)
    if entrant is None or tournament.status == "over":
        return
    scheduled = tournament.status == "playing" and tournament.plan.format == "round-robin"
    if not scheduled and not any(player in each.players for each in tournament.pairings()):
        del tournament.entrants[player]
    elif entrant.status == "entered" or why == "removed":
        entrant.status = why


def remove(tournament: Tournament, player: str) -> None:
    _check_not_over(tournament)
    entrant = tournament.entrants.get(player)
    if entrant and entrant.who.kind != "ai" and player not in tournament.barred:
        tournament.barred = [*tournament.barred, player][-MAX_BARRED:]
    leave(tournament, player, "removed")


def start(tournament: Tournament, now_ms: int) -> None:
    _check_not_over(tournament)
    if tournament.status == "playing":
        return
    plan, players = tournament.plan, len(tournament.entrants)
    if players < 2:
        raise Refusal("illegal", "wait until two have entered")
    tournament.status, tournament.next_round_ms = "playing", now_ms
    tournament.last_round = {
        "swiss": plan.rounds or swiss.usual_rounds(players),
        "round-robin": round_robin.rounds_for(players),
        "race": 1,
    }[plan.format]


def pause(tournament: Tournament, paused: bool, now_ms: int) -> None:
    """Pause a tournament, or let it go on.

    Games that are under way go on. Before the start, it holds up the start time.
    """
    _check_not_over(tournament)
    tournament.paused_ms = (tournament.paused_ms or now_ms) if paused else None


def end(tournament: Tournament, ending: Ending, now_ms: int) -> None:
    """End a tournament. Games that are under way can be played out, but no longer count."""
    if tournament.status != "over":
        tournament.status, tournament.ending, tournament.finished_ms = "over", ending, now_ms
        tournament.paused_ms = tournament.next_round_ms = None


def check_organiser(tournament: Tournament, player: str) -> None:
    if player != tournament.plan.organiser.id:
        raise Refusal("forbidden", "only the tournament's organiser can do that")


def _check_not_over(tournament: Tournament) -> None:
    if tournament.status == "over":
        raise Refusal("illegal", "this tournament is over")
