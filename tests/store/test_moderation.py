"""The moderators' tables and their search, in both databases."""

import pytest

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.store import (
    audit_log,
    bans,
    moderators,
    name_index,
    name_search,
    players,
    reports,
)
from tests.store.samples import ANN, BOB, NOW_MS, add_players

SEARCHES = {
    "олег": ["Олег", "Вещий ОЛЕГ"],
    "ΟΔΥΣΣΕΑΣ": ["Οδυσσέας"],
    "zoe": ["Zoë", "\U0001d4e9\U0001d4f8\U0001d4ee!"],
    "STRASSE": ["Straße"],
    "isik": ["I\u015f\u0131k"],
    "패턴": ["패턴 왕"],
    "王": ["青蛙王子"],
    "राम": ["श्रीराम"],
    "ÁNN": ["Anna", "Joanné"],
    **{sign: ["a*?[%_\\.]^-b", "é*?[%_\\.]^-bb"] for sign in (*"*?[%_\\.]^-", "[%_\\.]")},
    "a rather long name": ["Quite a rather long name"],
    "a rather long game": [],
    "nobody": [],
}


@pytest.mark.parametrize("indexed", [False, True])
def test_part_of_a_name_is_found_in_any_script_and_case(store, indexed):
    names = sorted({name for found in SEARCHES.values() for name in found})
    add_players(store, *(Player(f"id{at}", name, False) for at, name in enumerate(names)))
    if indexed:
        store.write(name_index.add_batch)
        assert store.read(name_index.waiting, 1) == []
    for typed, expected in {**SEARCHES, "id0": names[:1]}.items():
        found = store.read(name_search.search, typed)
        assert [each.player.name for each in found] == expected, typed


def test_an_old_name_leaves_the_index_and_a_whole_name_leads_any_crowd(store):
    add_players(store, ANN, BOB, *(Player(f"j{n}", "Joann", False) for n in range(250)))
    store.write(players.rename, ANN.id, "Ann")
    for _ in range(6):
        store.write(name_index.add_batch)
    found = store.read(name_search.search, "ann")
    assert (len(found), found[0].player.id) == (100, ANN.id)
    store.write(players.rename, ANN.id, "Zed")
    store.write(players.delete, BOB.id)
    assert [each.id for each in store.read(name_search.offered, "zed", "j1")] == [ANN.id]
    indexed = store.read(lambda sql: sql.execute("SELECT player FROM name_parts").fetchall())
    assert not {(ANN.id,), (BOB.id,)} & set(indexed)


def test_every_reason_is_shown_and_one_reporter_counts_once_for_the_order(store):
    cy = Player("c3", "Cy", False)
    add_players(store, ANN, BOB, cy)
    for at, reason in enumerate(("cheating", "stalling", "stalling")):
        store.write(reports.add, ANN.id, BOB, reason, None, NOW_MS + at)
    for at in range(3, 12):
        renamed = Player(BOB.id, f"Rude {at}", False)
        store.write(reports.add, ANN.id, renamed, "name", None, NOW_MS + at)
    for reporter in (ANN, BOB):
        store.write(reports.add, reporter.id, cy, "other", None, NOW_MS)
    first, second = store.read(reports.reported, 0, 9)
    assert (first.player, first.total, second.total) == (cy, 2, 7)
    assert [each.reason for each in second.reports] == [*["name"] * 3, "stalling", "cheating"]
    store.write(players.delete, ANN.id)
    assert [(each.player, each.total) for each in store.read(reports.reported, 0, 9)] == [(cy, 1)]


def test_bans_end_hold_networks_and_are_bounded(store, monkeypatch):
    monkeypatch.setattr(bans, "MAX_BANS", 2)
    add_players(store)
    store.write(bans.add, ANN.id, "first", NOW_MS)
    store.write(bans.add, "203.0.113.0/24", "flooding", NOW_MS + 1, NOW_MS + 9)
    store.write(bans.add, ANN.id, "again", NOW_MS + 2)
    with pytest.raises(Refusal, match="lift some"):
        store.write(bans.add, BOB.id, "", NOW_MS)
    assert [ban.player for ban in store.read(bans.in_force, NOW_MS)] == [ANN, None]
    with pytest.raises(Refusal, match="banned you: again"):
        store.read(bans.refuse_banned, ANN.id, "203.0.113.5", NOW_MS)
    with pytest.raises(Refusal, match="network is blocked until"):
        store.read(bans.refuse_banned, BOB.id, "203.0.113.5", NOW_MS)
    store.read(bans.refuse_banned, BOB.id, "203.0.113.5", store.read(bans.first_end))
    store.write(bans.remove_ended, NOW_MS + 9)
    assert store.read(bans.first_end) is None
    assert [store.write(bans.remove, ANN.id) for _ in range(2)] == [True, False]


def test_the_log_the_reports_and_the_moderators_are_bounded(store, monkeypatch):
    monkeypatch.setattr(audit_log, "MAX_ENTRIES", 2)
    monkeypatch.setattr(reports, "MAX_REPORTS", 2)
    monkeypatch.setattr(moderators, "MAX_MODERATORS", 1)
    cy = Player("c3", "Cy", False)
    add_players(store, ANN, BOB, cy)
    for at, player in enumerate((ANN, BOB, cy)):
        store.write(audit_log.add, ANN.id, audit_log.Entry("ban", player.id), NOW_MS + at)
        store.write(reports.add, ANN.id, player, "name", None, NOW_MS + at)
    assert [entry.player for entry in store.read(audit_log.latest, 0, 9, "")] == [cy, BOB]
    assert [each.player for each in store.read(reports.reported, 0, 9)] == [cy, BOB]
    store.write(moderators.add, ANN.id, NOW_MS)
    with pytest.raises(Refusal, match="remove one"):
        store.write(moderators.add, BOB.id, NOW_MS)
