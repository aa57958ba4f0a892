"""Who is in a tournament. Each of these raises Refusal or changes it, and is safe to repeat."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from patternhall.engine.catalogue import MODES
from patternhall.engine.levels import rung
from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import EntrantStatus
from patternhall.server.store.occupant import AI_PREFIX, Occupant
from patternhall.server.tournaments import swiss
from patternhall.server.tournaments.changes import check_not_over
from patternhall.server.tournaments.state import Applicant, Entrant, Tournament

MAX_BARRED = 1000


def enter(tournament: Tournament, newcomer: Entrant) -> None:
    plan, player = tournament.plan, newcomer.who.id
    if _is_in(tournament, newcomer.who):
        return
    if entrant := tournament.entrants.get(player):
        if entrant.status == "dropped":
            entrant.no_shows = entrant.lapses = 0
        entrant.status = "entered"
    elif _field(tournament) >= plan.capacity or len(tournament.entrants) >= 2 * plan.capacity:
        raise Refusal("room_full", f"this tournament is full, with {plan.capacity} entrants")
    else:
        tournament.entrants[player] = newcomer
    tournament.applicants.pop(player, None)
    _follow_field(tournament)


def needs_approval(tournament: Tournament, newcomer: Entrant) -> bool:
    doubted = tournament.plan.approval or newcomer.address_mark in tournament.barred_marks
    return doubted and newcomer.who.id not in tournament.entrants


def apply(tournament: Tournament, applicant: Applicant) -> None:
    """Wait for approval. When too many do, the address with the most gives way."""
    applicants, who = tournament.applicants, applicant.entrant.who
    if _is_in(tournament, who) or who.id in applicants:
        return
    if len(applicants) >= tournament.plan.capacity:
        marks = {player: each.entrant.address_mark for player, each in applicants.items()}
        counts = Counter(marks.values())
        crowded = max(reversed(marks), key=lambda player: counts[marks[player]])
        if counts[marks[crowded]] <= counts[applicant.entrant.address_mark] + 1:
            raise Refusal("room_full", "too many are waiting for this organiser's approval")
        del applicants[crowded]
    applicants[who.id] = applicant


def approve(tournament: Tournament, player: str) -> None:
    check_not_over(tournament)
    if applicant := tournament.applicants.get(player):
        enter(tournament, applicant.entrant)
    if player not in tournament.entrants or player in tournament.barred:
        raise Refusal("no_player", "this player is not waiting for approval")
    tournament.entrants[player].address_mark = None


def admit_applicants(tournament: Tournament) -> None:
    """Let in those who need no approval any more, as far as they can still enter."""
    for applicant in list(tournament.applicants.values()):
        if not needs_approval(tournament, applicant.entrant):
            with suppress(Refusal):
                enter(tournament, applicant.entrant)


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
    tournament.applicants.pop(player, None)
    entrant = tournament.entrants.get(player)
    if entrant is None or tournament.status == "over":
        return
    if entrant.status == "entered" and not _has_place(tournament, player):
        del tournament.entrants[player]
    elif entrant.status == "entered" or why == "removed":
        entrant.status = why
    _follow_field(tournament)


def remove(tournament: Tournament, player: str, same_address: bool = False) -> list[str]:
    """Take a player out for good, perhaps with all from their address. Gives who they are."""
    check_not_over(tournament)
    everyone = {entrant.who.id: entrant for entrant in candidates(tournament)}
    if player not in everyone:
        return []
    removed, mark = [player], everyone[player].address_mark
    if same_address and mark is not None:
        removed = [other for other, entrant in everyone.items() if entrant.address_mark == mark]
        tournament.barred_marks = list(dict.fromkeys([*tournament.barred_marks, mark]))[
            -MAX_BARRED:
        ]
    people = (each for each in removed if everyone[each].who.kind != "ai")
    tournament.barred = list(dict.fromkeys([*tournament.barred, *people]))[-MAX_BARRED:]
    for each in removed:
        leave(tournament, each, "removed")
    return removed


def candidates(tournament: Tournament) -> Iterator[Entrant]:
    """The entrants and the applicants."""
    yield from tournament.entrants.values()
    yield from (applicant.entrant for applicant in tournament.applicants.values())


def _is_in(tournament: Tournament, who: Occupant) -> bool:
    """Whether they have entered already. If not, raises Refusal unless they still may."""
    plan, entrant = tournament.plan, tournament.entrants.get(who.id)
    check_not_over(tournament)
    if entrant and entrant.status == "entered":
        return True
    if who.id in tournament.barred:
        raise Refusal("forbidden", "the organiser has removed you from this tournament")
    if (plan.admits, who.kind) in (("people", "bot"), ("bots", "human")):
        raise Refusal("forbidden", f"this tournament is for {plan.admits} only")
    if tournament.status == "playing":
        if plan.format != "swiss" and not (entrant and plan.format == "round-robin"):
            raise Refusal("illegal", "this tournament has begun: only a Swiss takes late entries")
        # A first round is the last only of a field of two, which one more makes longer.
        grows = _rounds_follow_field(tournament) and len(tournament.rounds) == 1
        if len(tournament.rounds) == tournament.last_round and not grows:
            raise Refusal("illegal", "the last round of this tournament has begun")
    return False


def _has_place(tournament: Tournament, player: str) -> bool:
    """Whether any round holds the player, or will."""
    if tournament.status == "playing" and tournament.plan.format == "round-robin":
        return True
    if any(player in each.players for each in tournament.current):
        return True
    return any(player in each.players for each in tournament.pairings())


def _field(tournament: Tournament) -> int:
    return sum(entrant.status != "removed" for entrant in tournament.entrants.values())


def _rounds_follow_field(tournament: Tournament) -> bool:
    return tournament.plan.format == "swiss" and tournament.plan.rounds is None


def _follow_field(tournament: Tournament) -> None:
    """Fit the default number of rounds to the field. A round that is expected next stays."""
    last, paired = tournament.last_round, len(tournament.rounds)
    if last and _rounds_follow_field(tournament) and (paired < last or paired == 1):
        tournament.last_round = max(swiss.usual_rounds(_field(tournament)), min(last, paired + 1))
