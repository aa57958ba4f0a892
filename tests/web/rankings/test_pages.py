"""A long ranking has pages, and your own row is on each."""

import sqlite3
import time
from contextlib import closing
from random import Random
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.server.history.test_ranking_cost import add_players
from tests.web.visitor import KING, PHONE


def test_both_kinds_of_ranking_turn_pages_and_show_your_row(own_server, visit, dial):
    wire = dial(own_server, name="Tail")
    with closing(sqlite3.connect(own_server.data / "patternhall.sqlite3")) as database, database:
        clock = SimpleNamespace(wall_ms=lambda: int(time.time() * 1000))
        store = SimpleNamespace(database=database, clock=clock)
        add_players(store, [wire.id, *(f"p{number}" for number in range(59))], Random(1))
        database.execute("UPDATE ratings SET rating = 1 WHERE player = ?", (wire.id,))
        database.execute("UPDATE dailies SET time_ms = 999000 WHERE player = ?", (wire.id,))
    ann = visit(own_server, **PHONE).signed_in_as(wire)
    for page in (f"rankings/{KING}", "daily"):
        ann.go(page).sees("1\u201350 of 60", ".pager")
        ann.sees("60Tail You", "tbody tr:first-child")
        ann.button("Next").tap()
        expect(ann.find("tbody tr")).to_have_count(10)
        ann.sees("60Tail You", ".own:last-child")
        expect(ann.button("Next")).to_be_disabled()
