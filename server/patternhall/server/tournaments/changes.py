"""Starting, pausing and ending a tournament. Each raises Refusal or does so, and is safe to repeat.

waiting → playing ⇄ paused, and from any of them → over. A correction can take it back to playing.
"""

from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import Ending
from patternhall.server.tournaments import round_robin, swiss
from patternhall.server.tournaments.state import RULES, Tournament


def start(tournament: Tournament, now_ms: int) -> None:
    check_not_over(tournament)
    if tournament.status == "playing":
        return
    plan, players = tournament.plan, len(tournament.entrants)
    if players < 2:
        raise Refusal("illegal", "wait until two have entered")
    tournament.status, tournament.rules, tournament.wait = "playing", RULES, None
    tournament.began_ms = tournament.next_round_ms = tournament.calm_ms = now_ms
    tournament.last_round = {
        "swiss": plan.rounds or swiss.usual_rounds(players),
        "round-robin": round_robin.rounds_for(players),
        "race": 1,
    }[plan.format]


def pause(tournament: Tournament, paused: bool, now_ms: int) -> None:
    """Pause a tournament, or let it go on, from an outage too.

    Games that are under way go on. Before the start, it holds up the start time.
    """
    check_not_over(tournament)
    if paused:
        tournament.paused_ms, tournament.wait = tournament.paused_ms or now_ms, None
    else:
        tournament.paused_ms = None
        end_outage(tournament, now_ms)


def end_outage(tournament: Tournament, now_ms: int) -> None:
    if tournament.outage:
        tournament.outage, tournament.calm_ms = None, now_ms


def end(tournament: Tournament, ending: Ending, now_ms: int) -> None:
    """End a tournament. Games that are under way can be played out, but no longer count."""
    if tournament.status != "over":
        tournament.status, tournament.ending, tournament.finished_ms = "over", ending, now_ms
        tournament.paused_ms = tournament.next_round_ms = tournament.wait = tournament.outage = None
        tournament.applicants, tournament.barred_marks, tournament.over_limit = {}, [], False
        for entrant in tournament.entrants.values():
            entrant.address_mark = None


def check_organiser(tournament: Tournament, player: str) -> None:
    if player != tournament.plan.organiser.id:
        raise Refusal("forbidden", "only the tournament's organiser can do that")


def check_not_over(tournament: Tournament) -> None:
    if tournament.status == "over":
        raise Refusal("illegal", "this tournament is over")
