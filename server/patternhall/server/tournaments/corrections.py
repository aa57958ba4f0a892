"""Putting things right. Each of these raises Refusal or does so, and is safe to repeat."""

from collections.abc import Set
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import DAY_MS
from patternhall.server.store.occupant import Occupant
from patternhall.server.tournaments import changes, entries, results
from patternhall.server.tournaments.state import Correction, Game, Pairing, Plan, Tournament

MAX_CORRECTIONS = 200
"""One more is refused, since none may push an earlier one off the page."""
REOPENS_MS = DAY_MS
"""For this long after it has finished, a tournament can have more games."""


class _Found(NamedTuple):
    round: int
    pairing: Pairing
    game: Game | None
    """None if it is void."""


def edit(tournament: Tournament, plan: Plan, by: Occupant, now_ms: int) -> None:
    """Take on a new plan, and note the edit. Only each editor's last one is shown."""
    changes.check_not_over(tournament)
    if plan.starts_ms != tournament.plan.starts_ms:
        tournament.patient_from_ms, tournament.chosen_ms, tournament.wait = now_ms, None, None
    tournament.plan = plan
    entries.admit_applicants(tournament)
    earlier = tournament.corrections
    # Each edit changes the state, so that the words which it changes get a new version too.
    now_ms = max([now_ms, *(each.at_ms + 1 for each in earlier)])
    tournament.corrections = [each for each in earlier if (each.kind, each.by) != ("edit", by)]
    _note(tournament, Correction("edit", by, now_ms))


def set_result(
    tournament: Tournament, room: str, winner: str | None, by: Occupant, now_ms: int
) -> None:
    number, pairing, game = _find(tournament, room)
    if tournament.plan.format == "race":
        raise Refusal("illegal", "a race is decided by its times: replay it, or remove a racer")
    if game is None:
        raise Refusal("illegal", "this game is void: set the result of its replay")
    if winner is not None and winner not in pairing.players:
        raise Refusal("illegal", "`winner` is the id of one of this game's players, or nil")
    scores = [0.5 if winner is None else float(player == winner) for player in pairing.players]
    if game.scores == scores and not game.lapsed:
        return
    _note(tournament, Correction("result", by, now_ms, number, room, pairing.players, winner))
    _forgive(tournament, pairing, game)
    game.scores, pairing.points = scores, None
    if tournament.status == "playing" and pairing.live:
        return
    final = tournament.status == "over" and not _may_reopen(tournament, now_ms)
    pairing.points = results.decision(tournament, pairing, final)
    if pairing.points is None:
        _reopen(tournament, now_ms)


def replay(tournament: Tournament, room: str, by: Occupant, now_ms: int, gone: Set[str]) -> None:
    number, pairing, game = _find(tournament, room)
    if game is None:
        return
    if tournament.status == "over" and not _may_reopen(tournament, now_ms):
        raise Refusal("illegal", "this tournament can have no more games: set the result instead")
    if len(pairing.void) >= results.MAX_VOID:
        raise Refusal("illegal", "this pairing has been replayed too often: set the result instead")
    _note(tournament, Correction("replay", by, now_ms, number, room, pairing.players))
    _forgive(tournament, pairing, game)
    if len(set(pairing.players).intersection(tournament.active) - gone) < 2:
        raise Refusal("illegal", "a player of this game has left: set the result instead")
    results.make_void(pairing, game)
    pairing.points, pairing.ready_ms, pairing.unrated = None, now_ms, True
    _reopen(tournament, now_ms)


def _find(tournament: Tournament, room: str) -> _Found:
    for number, pairings in enumerate(tournament.all_rounds(), 1):
        for pairing in pairings:
            game = next((game for game in pairing.games if game.room == room), None)
            if game or room in pairing.void:
                return _Found(number, pairing, game)
    raise Refusal("no_room", "no game of this tournament has this code")


def _note(tournament: Tournament, correction: Correction) -> None:
    if len(tournament.corrections) >= MAX_CORRECTIONS:
        raise Refusal("illegal", f"a tournament takes at most {MAX_CORRECTIONS} corrections")
    tournament.corrections.append(correction)


def _forgive(tournament: Tournament, pairing: Pairing, game: Game) -> None:
    """Stop holding a game against those who let it run out, even if it had them dropped."""
    for player in game.lapsed:
        entrant = tournament.entrants[player]
        entrant.no_shows = max(0, entrant.no_shows - (player in game.no_shows))
        entrant.lapses = max(0, entrant.lapses - 1)
        if entrant.status == "dropped" and not results.is_struck_out(entrant):
            entrant.status = "entered"
    game.lapsed, game.no_shows = [], []
    pairing.absent = [player for each in pairing.games for player in each.no_shows]


def _may_reopen(tournament: Tournament, now_ms: int) -> bool:
    return tournament.ending == "finished" and now_ms < (tournament.finished_ms or 0) + REOPENS_MS


def _reopen(tournament: Tournament, now_ms: int) -> None:
    """Have the next round, or the end, wait for a pairing that needs another game."""
    tournament.next_round_ms = tournament.wait = None
    if tournament.status == "over":
        tournament.status, tournament.ending, tournament.finished_ms = "playing", None, None
        tournament.last_round, tournament.calm_ms = len(tournament.rounds), now_ms
