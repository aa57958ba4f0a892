"""Checks a tournament against its rooms' logs: no game twice, and no result lost."""

from collections import Counter

from patternhall.engine.mode import HasFirstSeat
from patternhall.server.tournaments import saved
from tests.simulation.checks.check import Check, Violation


class Tournaments(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._rooms = {}
        """The logs of each tournament's rooms."""
        self._versions, self._decided, self._corrections = {}, {}, {}
        self._entered = set()
        """Everyone who was ever stored as an entrant, with the tournament."""
        self._any = False

    def requested(self, asked):
        self._any |= asked.request["type"] == "create_tournament"

    def replied(self, asked, reply):
        request = asked.request
        entering = request["type"] == "enter" and "level" not in request and reply["type"] == "ok"
        if entering and (request["tournament"], asked.transcript.player) not in self._entered:
            raise Violation("tournament", f"{request} was acknowledged, and is not stored")

    def appended(self, append):
        if append.creates and (code := append.log.created.tournament):
            self._rooms.setdefault(code, {})[append.log.code] = append.log

    def written(self, server, node):
        if not self._any:
            return
        sql = self.observed.sql
        for code, version in sql.execute("SELECT code, version FROM tournaments").fetchall():
            if self._versions.get(code) != version:
                self._versions[code] = version
                self._check(code, saved.load(sql, code).tournament)

    def finished(self):
        for code in self._versions:
            tournament = saved.load(self.observed.sql, code).tournament
            self._check(code, tournament)
            undecided = [each for each in tournament.pairings() if each.points is None]
            if tournament.ending == "finished" and undecided:
                raise Violation("tournament", f"{code} has finished without {undecided}")

    def _check(self, code, tournament):
        self._entered |= {
            (code, player) for player in (*tournament.entrants, *tournament.applicants)
        }
        logs, pairings = self._rooms.get(code, {}), list(tournament.pairings())
        void = [room for pairing in pairings for room in pairing.void]
        listed = sorted([*void, *(game.room for pairing in pairings for game in pairing.games)])
        if listed != sorted(logs):
            raise Violation("tournament", f"{code} lists {listed}, and has made {sorted(logs)}")
        pairs = Counter(
            frozenset(each.players)
            for each in pairings
            if each.played and not _redone(tournament, each)
        )
        playing = Counter(id for pairing in pairings if pairing.live for id in pairing.players)
        if max([*pairs.values(), *playing.values()], default=1) > 1:
            raise Violation("tournament", f"{code} pairs somebody twice: {pairings}")
        decided = {place: each.points for place, each in enumerate(pairings) if each.points}
        before = {
            place: points
            for place, points in self._decided.get(code, {}).items()
            if not _redone(tournament, pairings[place], self._corrections.get(code, 0))
        }
        self._corrections[code] = len(tournament.corrections)
        if not before.items() <= decided.items():
            raise Violation("tournament", f"{code} has lost or changed a result")
        self._decided[code] = decided
        for pairing in pairings:
            self._check_pairing(tournament, pairing, logs)
            self._check_starters(pairing, logs)

    def _check_starters(self, pairing, logs):
        heads = [logs[game.room].state.head for game in pairing.games]
        began = Counter(
            head.seats[head.mode.first_seat(head.created.deal)].id
            for head in heads
            if isinstance(head.mode, HasFirstSeat)
        )
        counts = [began[player] for player in pairing.players]
        if counts and max(counts) - min(counts) > 1 + len(pairing.void):
            raise Violation("tournament", f"in {pairing}, who begins does not alternate: {began}")

    def _check_pairing(self, tournament, pairing, logs):
        plan, wins = tournament.plan, Counter()
        set_by_hand = {it.room: it.winner for it in tournament.corrections if it.kind == "result"}
        for game in pairing.games:
            state = logs[game.room].state
            seats = [occupant.id for occupant in state.head.seats]
            if game.room in set_by_hand:
                wins.update(filter(None, [set_by_hand[game.room]]))
                continue
            if sorted(seats) != sorted(pairing.players) or (game.scores and not state.over):
                raise Violation("tournament", f"{pairing} is not what {game.room} holds")
            if game.times:  # They count even if the race was closed, and so has no winner.
                times = state.result["scores"]
                best = min(filter(None, times), default=0)
                wins.update(id for id, time in zip(seats, times, strict=True) if time == best)
            elif game.scores:
                wins.update(seats[seat] for seat in state.result["winners"])
        if len(pairing.games) > plan.games:
            raise Violation("tournament", f"{pairing} has a game too many")
        if pairing.points and pairing.games and not pairing.absent:
            points = dict(zip(pairing.players, pairing.points, strict=True))
            best = {id for id in points if points[id] == max(points.values())}
            if best != {id for id in points if wins[id] == max(wins.values(), default=0)}:
                raise Violation("tournament", f"{pairing} disagrees with the logs' wins: {wins}")


def _redone(tournament, pairing, since=0):
    """Whether a game of the pairing was corrected, not counting so many first corrections."""
    rooms = {*pairing.void, *(game.room for game in pairing.games)}
    return any(each.room in rooms for each in tournament.corrections[since:])
