"""Ratings from 1.0.0 get their opponents from the history, in both databases."""

import sqlite3
from contextlib import closing
from importlib.resources import files

import msgspec
import pytest

KING, ARROWS = "pattern-king", "hidden-patterns"
RATED_GAMES = {"regular": 5, "pal": 6, "veteran": 9, "dabbler": 1}
HISTORY = [
    *[("regular", KING, rival) for rival in "abcde"],
    *[("pal", KING, "a")] * 6,
    *[("veteran", KING, "a")] * 2,
    ("dabbler", KING, "a"),
    *[("dabbler", ARROWS, rival) for rival in "bcde"],
]


@pytest.fixture(params=["sqlite", "postgresql"])
def empty(request):
    """A database's name, and functions that run a script and a query on it."""
    if request.param == "sqlite":
        with closing(sqlite3.connect(":memory:")) as database:
            yield request.param, database.executescript, database.execute
        return
    import psycopg

    with psycopg.connect(request.getfixturevalue("postgres").new_database()) as database:

        def query(text, values=None):
            return database.execute(text.replace("?", "%s"), values)

        yield request.param, lambda script: database.execute(script.encode()), query


def test_a_rating_stays_provisional_unless_it_may_rest_on_five_opponents(empty):
    name, run, query = empty
    folder = files("patternhall.server.store").joinpath("migrations", name)
    first, *later = sorted(folder.iterdir(), key=lambda script: script.name)
    run(first.read_text("utf-8"))
    for player, games in RATED_GAMES.items():
        query("INSERT INTO ratings VALUES (?, ?, 0, 1, 30, 5, 1600, ?)", (player, KING, games))
    for number, (player, game, rival) in enumerate(HISTORY):
        query(
            "INSERT INTO rooms (code, created_ms, awake, has_ai, skip_after, skip_before, summary) "
            "VALUES (?, 0, 0, 0, 0, 0, ?)",
            (str(number), msgspec.msgpack.encode({"seat": 0, "game": game})),
        )
        for member in (player, rival):
            query("INSERT INTO members VALUES (?, ?, 0, 1, 10)", (str(number), member))
    for script in later:
        run(script.read_text("utf-8"))
    found = query("SELECT player, rating, provisional, opponents FROM ratings ORDER BY player")
    assert found.fetchall() == [
        ("dabbler", 1600, 1, "a"),
        ("pal", 1600, 1, "a"),
        ("regular", 1600, 0, ""),
        ("veteran", 1600, 0, ""),
    ]
