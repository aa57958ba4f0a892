"""Checks that history, record, ratings and the Daily agree on one result for each game."""

from collections import Counter

import msgspec
from openskill.models import PlackettLuce

from patternhall.protocol.codec import encode
from patternhall.server.history.archive import read_finished
from patternhall.server.store import rooms
from tests.simulation.checks.check import Check, Violation

_MODEL = PlackettLuce()


class Results(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._played = []
        """The logs of the games that have ended, in the order of their results."""
        self._ratings = {}
        """By player and game: their rated games, and their skill."""
        self._rated_between = Counter()

    def appended(self, append):
        if append.ends_a_game:
            self._played.append(append.log)
            result = append.after.result
            decided = result["winners"] or result["reason"] == "finished"
            actors = {move["seat"] for move in append.log.moves if move["type"] == "act"}
            pair = frozenset(append.after.head.seats)  # No seed lasts until midnight.
            earned = decided and len(actors) == 2 and self._rated_between[pair] < 3
            if append.log.created.rated and earned and not self._spoilt(append.log, result):
                self._rated_between[pair] += 1
                self._rate(append.log, result["winners"])

    def written(self, server, node):
        """Forgets the ratings of players that a transaction has deleted."""
        if self._ratings:
            players = self._players()
            self._ratings = {key: own for key, own in self._ratings.items() if key[0] in players}

    def replied(self, asked, reply):
        if self.observed.final and reply["type"] == "ok":
            if asked.request["type"] == "history":
                self._check_history(asked.transcript.player, reply)
            elif asked.request["type"] == "profile" and reply["rooms"]:
                raise Violation("result", f"a profile lists {reply['rooms']} as unfinished")

    def finished(self):
        sql = self.observed.sql
        for log in self._played:
            record = read_finished(sql, log.code, log.created.creator, "9999").record()
            moves = msgspec.msgpack.decode(encode(record.moves))
            logged = [{k: v for k, v in move.items() if k != "by"} for move in log.moves]
            if (msgspec.to_builtins(record.result), moves) != (log.state.result, logged):
                raise Violation("result", f"the record of {log.code} differs from its log")
        expected = sorted((*key, games, skill.mu) for key, (games, skill) in self._ratings.items())
        stored = sorted(sql.execute("SELECT player, game, games, mu FROM ratings"))
        if stored != expected:
            raise Violation("rating", f"the store has {stored}, and the results give {expected}")
        self._check_dailies()

    def _spoilt(self, log, result):
        """Only a tournament's game that was not played out may go unrated for an outage."""
        may = log.created.tournament and result["reason"] in ("abandoned", "timeout")
        return may and rooms.summary_of(self.observed.sql, log.code).unrated == "outage"

    def _players(self):
        return {player for (player,) in self.observed.sql.execute("SELECT id FROM players")}

    def _rate(self, log, winners):
        keys = [(occupant.id, log.created.game) for occupant in log.state.head.seats]
        before = [self._ratings.get(key) or (0, _MODEL.rating()) for key in keys]
        ranks = [float(seat not in winners) for seat in range(len(keys))]
        after = _MODEL.rate([[skill] for _, skill in before], ranks=ranks)
        for key, (games, _), (skill,) in zip(keys, before, after, strict=True):
            self._ratings[key] = games + 1, skill

    def _check_history(self, player, page):
        listed = {game["room"]: (game["seat"], game["result"]) for game in page["games"]}
        played = {
            log.code: (seat, log.state.result)
            for log in self._played
            if (seat := log.state.head.seat_of(player)) is not None
        }
        if listed != played:
            raise Violation("result", f"the history has {listed}, and the logs {played}")

    def _check_dailies(self):
        first, first_over, players = {}, {}, self._players()
        for log in self._played:
            first_over.setdefault((log.created.creator, log.created.day), log)
        for log in self.observed.logs.values():
            if (day := log.created.day) and log.created.creator in players:
                key, (time_ms,) = (log.created.creator, day), log.state.result["scores"]
                # A later attempt that ends sooner shows the answers, and so voids the first.
                first.setdefault(key, (log.code, time_ms if first_over[key] is log else None))
        expected = sorted((*key, *attempt) for key, attempt in first.items())
        query = "SELECT player, day, room, time_ms FROM dailies WHERE ended"
        stored = sorted(row for row in self.observed.sql.execute(query) if row[0] in players)
        if stored != expected:
            raise Violation(
                "result", f"the Daily ranks {stored}, and first attempts are {expected}"
            )
