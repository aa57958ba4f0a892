"""Every query, on SQLite and on PostgreSQL, through the real adapters."""

import pytest

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import MAX_INTEGER, Player
from patternhall.server.config.settings import Settings
from patternhall.server.history.archive import read_finished
from patternhall.server.rooms.recovery import load
from patternhall.server.store import (
    bans,
    dailies,
    leaderboards,
    leases,
    meta,
    name_search,
    players,
    pruning,
    ratings,
    rooms,
)
from patternhall.server.store.interface import ROWS_PER_INSERT
from patternhall.server.store.locks import SharedSql
from tests.store.samples import (
    ANN,
    BOB,
    NOW_MS,
    TODAY,
    add_players,
    both_drawing,
    change,
    dealt,
    drawing,
    quick_match,
    resigning,
    stored,
)


def refusal(call, *arguments):
    with pytest.raises(Refusal) as raised:
        call(*arguments)
    return raised.value.error.code


def test_the_first_daily_secret_stays(store):
    assert store.write(meta.daily_secret, "first") == "first"
    store.write(meta.probe, NOW_MS)
    store.write(meta.probe, NOW_MS + 1)
    assert store.write(meta.daily_secret, "second") == "first"


@pytest.mark.parametrize("name", ["Zoë 🀄", "a?b $1 %s", "'); DROP TABLE log; --", "\\N\\"])
def test_a_name_stays_text(store, name):
    add_players(store, ANN)
    store.write(players.rename, ANN.id, name)
    assert store.read(players.find, ANN.id) == Player(ANN.id, name, False)
    assert store.read(players.names, [ANN.id, "nobody"]) == {ANN.id: name}
    assert [each.player.id for each in store.read(name_search.search, name)] == [ANN.id]


def test_both_sort_by_bytes_and_search_in_any_case(store):
    add_players(store, Player("a1", "Twin", False), Player("B2", "twin", True))
    assert [each.player.id for each in store.read(name_search.search, "TWIN")] == ["B2", "a1"]


def test_tokens_and_links(store):
    add_players(store)
    store.write(players.mark_seen, ANN.id, NOW_MS + 5)
    assert store.read(players.by_token, "token of a1") == (ANN, NOW_MS + 5)
    store.write(players.add_link, ANN.id, "link", NOW_MS, NOW_MS + 10)
    assert refusal(store.read, players.by_token, "link") == "bad_token"
    assert refusal(store.write, players.trade_link, "link", "late", NOW_MS + 10) == "bad_token"
    assert store.write(players.trade_link, "link", "second", NOW_MS) == ANN
    assert refusal(store.write, players.trade_link, "link", "third", NOW_MS) == "bad_token"
    store.write(players.replace_tokens, ANN.id, "fresh", NOW_MS)
    assert refusal(store.read, players.by_token, "second") == "bad_token"
    store.write(players.delete, ANN.id)
    assert refusal(store.read, players.by_token, "fresh") == "bad_token"
    assert store.read(players.by_token, "token of B2")[0] == BOB


def test_a_log_comes_back_as_it_was_written(store):
    state = stored(store, dealt())
    for _ in range(12):
        drafted = drawing(state)
        assert store.commit(change(drafted)) == [None]
        state = drafted.state
    loaded = store.read(load, state.head.code)
    assert (loaded.state.length, loaded.moved_ms) == (state.length, NOW_MS)
    assert loaded.state.match.view(0, 0) == state.match.view(0, 0)
    assert refusal(store.read, load, "ABCDEFGHJK") == "no_room"


def test_a_checkpoint_replaces_the_rows_before_it(store):
    code = stored(store, dealt()).head.code
    store.commit(([(code, seq, NOW_MS, bytes([seq, 0, 255])) for seq in range(2, 8)], None))
    store.write(lambda sql: sql.execute("UPDATE rooms SET skip_after = 1, skip_before = 6"))
    assert [seq for seq, _, _ in store.read(rooms.read_log, code)] == [0, 1, 6, 7]
    assert store.read(rooms.read_log, code, True)[2] == (2, NOW_MS, b"\x02\x00\xff")


def test_failed_work_spoils_only_its_own_change(store):
    first, second = (drawing(stored(store, dealt())) for _ in range(2))

    def half_done(sql):
        bans.add(sql, "someone", "", 0)
        sql.execute("INSERT INTO players (id) VALUES ('no name')")

    failed, done = store.commit((first.rows, half_done), (second.rows, lambda sql: "done"))
    assert isinstance(failed, Exception)
    assert done == "done"
    assert store.read(bans.in_force, 0) == []
    lengths = [len(store.read(rooms.read_log, d.state.head.code)) for d in (first, second)]
    assert lengths == [2, 3]


@pytest.mark.parametrize("rows", [3, 2 * ROWS_PER_INSERT + 1])
def test_a_row_is_taken_once_and_a_change_is_all_or_nothing(store, rows):
    code = stored(store, dealt()).head.code
    fresh = [(code, seq, NOW_MS, b"x") for seq in range(2, 2 + rows)]
    (problem,) = store.commit(([*fresh, (code, 1, NOW_MS, b"again")], None))
    assert "unique" in str(problem).lower()
    assert len(store.read(rooms.read_log, code)) == 2
    store.commit((fresh, None))
    assert len(store.read(rooms.read_log, code)) == 2 + rows


def test_creation_keys_quotas_and_the_rooms_to_wake(store):
    saved, waiting = dealt(), dealt(ANN, "hidden-patterns", "show", wall_ms=NOW_MS + 1)
    add_players(store)
    store.write(saved.store, "key")
    store.write(waiting.store)
    codes = [new_room.state.head.code for new_room in (waiting, saved)]
    assert [store.read(rooms.by_creation_key, key) for key in ("key", "other")] == [codes[1], None]
    assert list(store.read(rooms.unfinished, ANN.id)) == codes
    assert store.read(rooms.awake) == codes[:1]
    store.write(rooms.check_quota, Settings(rooms_per_player=3), ANN.id, True)
    full = Settings(rooms_per_player=2)
    assert refusal(store.write, rooms.check_quota, full, ANN.id, False) == "limit"


def test_a_result_reaches_history_ratings_and_the_record(store):
    add_players(store)
    tables = [stored(store, quick_match()) for _ in range(2)]
    for later, state in enumerate(tables):
        played = both_drawing(state)
        store.commit(change(played))
        store.commit(change(resigning(played.state, 1, NOW_MS + later)))
    newest, oldest = store.read(rooms.history, ANN.id, (MAX_INTEGER, ""), 10)
    assert store.read(rooms.history, ANN.id, (newest.finished_ms, newest.room), 10) == [oldest]
    (rating,) = store.read(ratings.of_player, ANN.id)
    assert rating.games == 2
    assert (
        rating.rating == ratings.START + newest.rating_change + oldest.rating_change > ratings.START
    )
    assert store.read(read_finished, oldest.room, None, TODAY).record().result.winners == [0]

    def listed():
        board = leaderboards.Leaderboard(store.sql, "pattern-king", False, {})
        assert board.page(0, 1, BOB).own == next(iter(board.page(1, 1, BOB).standings), None)
        return [row.player for row in board.page(0, 10, ANN).standings]

    assert listed() == [ANN, BOB]
    assert store.write(ratings.set_listed, ANN.id, "pattern-king", False)
    store.write(bans.add, BOB.id, "", 0)
    assert listed() == []


def test_the_time_that_a_run_has_reached_only_rises(store):
    codes = [stored(store, dealt(ANN, "hidden-patterns", "practice")).head.code for _ in range(2)]
    store.write(rooms.set_reached, [(codes[0], 5_000), (codes[1], 70_000), ("GONE", 1)])
    store.write(rooms.set_reached, [(codes[0], 9_000), (codes[1], 60_000)])
    assert [store.read(load, code).reached_ms for code in codes] == [9_000, 70_000]


def test_h20_only_the_first_daily_attempt_is_ranked(store):
    add_players(store)
    for player, time_ms in ((ANN, 50_000), (ANN, 1), (BOB, 40_000)):
        room = stored(store, dealt(player, "hidden-patterns", "daily")).head.code
        store.write(dailies.end, player.id, False, TODAY, room, time_ms, 40_000)
        store.write(lambda sql: sql.execute("UPDATE rooms SET finished_ms = 1"))
    ranking = store.read(dailies.ranking, TODAY, False, 10)
    assert [(row.player, row.time_ms) for row in ranking] == [(BOB, 40_000), (ANN, 50_000)]
    assert store.read(dailies.attempt, ANN, TODAY).rank == 2
    assert store.read(dailies.streak, ANN.id, TODAY) == 1
    assert store.write(dailies.set_listed, BOB.id, TODAY, False)
    assert store.read(dailies.count, TODAY, False) == 1


def test_pruning_finds_and_removes_what_is_old(store):
    add_players(store)
    saved, over = (stored(store, dealt()) for _ in range(2))
    store.commit(change(resigning(over)))

    def old(before_ms):
        search, unseen = (pruning.START, before_ms), pruning.Unseen(before_ms, before_ms)
        return [
            *(store.read(pruning.old_rooms, *search, over, since(before_ms))[0] for over in (0, 1)),
            store.read(pruning.unused_guests, *search, unseen)[0],
        ]

    def since(before_ms):
        return pruning.Untouched(0, 0, before_ms, before_ms)

    assert old(NOW_MS) == [[], [], []]
    codes, later_ms = [saved.head.code, over.head.code], NOW_MS + 1
    assert old(later_ms) == [codes[:1], codes[1:], [BOB.id]]
    if isinstance(store.sql, SharedSql):
        assert store.write(pruning.delete_rooms, codes, since(later_ms)) == (0, [])
        store.write(leases.release, "a", codes)
    assert store.write(pruning.delete_rooms, codes, since(NOW_MS)) == (0, [])
    assert store.write(pruning.delete_rooms, codes, since(later_ms)) == (2, [ANN.id, ANN.id])
    assert (
        store.write(pruning.delete_guests, [ANN.id, BOB.id], pruning.Unseen(later_ms, later_ms))
        == 2
    )
    for table in ("log", "rooms", "members", "players", "tokens"):
        assert store.sql.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)
