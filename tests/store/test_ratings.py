"""What a result does to two ratings."""

import sqlite3
from contextlib import closing

from patternhall.protocol.values import Player
from patternhall.server.adapters.db.sqlite import migrate
from patternhall.server.store import players, ratings


def test_a_favourite_who_draws_loses_skill_and_the_outsider_gains():
    pair = ["favourite", "outsider"]
    with closing(sqlite3.connect(":memory:")) as sql:
        migrate(sql, "memory")
        for name in pair:
            players.add(sql, Player(name, name, False), name, 0)
        for _ in range(5):
            ratings.rate(sql, "pattern-king", pair, [0], 0)
        for seats in (pair, pair[::-1]):
            before = dict(sql.execute("SELECT player, mu FROM ratings"))
            ratings.rate(sql, "pattern-king", seats, [], 0)
            after = dict(sql.execute("SELECT player, mu FROM ratings"))
            assert after["favourite"] < before["favourite"] - 0.1
            assert after["outsider"] > before["outsider"] + 0.1
