"""What only PostgreSQL has to get right: two nodes that write at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from patternhall.protocol.errors import Refusal
from patternhall.server.config.settings import Settings
from patternhall.server.store import leases, players, ratings, rooms
from tests.store.samples import ANN, BOB, NOW_MS, add_players, change, dealt, drawing, stored
from tests.support.wire import eventually

BLOCKED = "SELECT count(*) FROM pg_locks WHERE NOT granted"


@pytest.fixture
def nodes(open_node):
    a, b = open_node("a"), open_node("b")
    add_players(a)
    return a, b


def overlap(nodes, first, second):
    """The second's outcome, when it runs after the first's work and before the first's commit."""
    a, b = nodes
    for node in nodes:
        node.sql.take_all_the_time()
    with ThreadPoolExecutor(1) as thread:
        running = []

        def held_open(sql):
            first(sql)
            running.append(thread.submit(b.commit, ((), second)))
            eventually(lambda: running[0].done() or sql.execute(BLOCKED).fetchone()[0])

        a.write(held_open)
        return running[0].result()[0]


def test_one_creation_key_makes_one_room(nodes):
    new_rooms = dealt(), dealt()

    def create(new_room):
        return lambda sql: rooms.by_creation_key(sql, "key") or new_room.store(sql, "key")

    assert overlap(nodes, *map(create, new_rooms)) == new_rooms[0].state.head.code


def test_a_quota_counts_the_room_that_another_node_is_storing(nodes):
    def create(sql):
        rooms.check_quota(sql, Settings(rooms_per_player=1), ANN.id, False)
        dealt().store(sql)

    assert overlap(nodes, create, create).error.limit == "rooms_per_player"


def test_two_results_of_one_player_both_count(nodes):
    def win(game):
        return lambda sql: ratings.rate(sql, game, [ANN.id, BOB.id], [0], 0)

    overlap(nodes, win("at once"), win("at once"))
    for node in nodes:
        node.write(win("in turn"))
    at_once, in_turn = nodes[0].read(ratings.of_player, ANN.id)
    assert at_once.rating == in_turn.rating


def test_a_token_that_is_being_revoked_breeds_no_link(nodes):
    def revoke(sql):
        players.replace_tokens(sql, ANN.id, "fresh", NOW_MS)

    outcome = overlap(nodes, revoke, lambda sql: players.by_token(sql, "token of a1"))
    assert outcome.error.code == "bad_token"


def test_a_token_that_is_being_traded_for_is_revoked_with_the_rest(nodes):
    nodes[0].write(players.add_link, ANN.id, "link", NOW_MS, NOW_MS + 1)
    overlap(
        nodes,
        lambda sql: players.trade_link(sql, "link", "traded", NOW_MS),
        lambda sql: players.replace_tokens(sql, ANN.id, "fresh", NOW_MS),
    )
    with pytest.raises(Refusal):
        nodes[0].read(players.by_token, "traded")


def test_a_room_is_claimed_by_one_node(nodes):
    codes = [stored(nodes[0], dealt()).head.code]
    assert nodes[1].write(leases.claim, "b", codes) == []
    nodes[0].write(leases.release, "a", codes)
    claims = (lambda sql, node=node: leases.claim(sql, node, codes) for node in "ab")
    assert overlap(nodes, *claims) == []
    assert nodes[1].read(leases.owners, codes) == {codes[0]: "a"}


def test_a_lock_that_is_held_too_long_spoils_one_change_and_not_its_group(nodes):
    a, b = nodes
    a.sql.take_all_the_time()
    move = drawing(stored(b, dealt()))
    with a.sql.transaction():
        players.delete(a.sql, ANN.id)
        blocked, moved = b.commit(((), lambda sql: players.delete(sql, ANN.id)), change(move))
    assert (blocked.error.code, moved) == ("unavailable", None)


@pytest.mark.parametrize("how", ["released", "evicted"])
def test_the_database_refuses_a_former_owner(nodes, how):
    a, b = nodes
    state = stored(a, dealt())
    code = state.head.code
    if how == "released":
        a.write(leases.release, "a", [code])
    else:
        b.read(leases.expire, "a")
        assert b.read(leases.evict) == ["a"]
    for _ in ("with no owner", "with a new one"):
        with pytest.raises(Exception, match="only the node that owns a room"):
            a.commit(change(drawing(state)))
        assert b.write(leases.claim, "b", [code]) == [code]
    assert a.database.fenced
    assert b.commit(change(drawing(state))) == [None]


def test_a_late_entry_whose_place_the_new_owner_has_filled_is_an_outage_and_no_bug(nodes):
    a, b = nodes
    state = stored(a, dealt())
    b.read(leases.expire, "a")
    b.read(leases.evict)
    b.write(leases.claim, "b", [state.head.code])
    assert b.commit(change(drawing(state))) == [None]
    with pytest.raises(Exception, match="lost its lease") as refusal:
        a.commit(change(drawing(state)))
    assert a.database.fenced
    assert a.database.is_outage(refusal.value)
    (duplicate,) = b.commit(change(drawing(state)))
    assert not b.database.is_outage(duplicate)
    assert not b.database.fenced


def test_a_node_frozen_in_the_middle_of_a_commit_is_evicted_and_its_commit_undone(nodes):
    a, b = nodes
    new_room, appended, evicted = dealt(), Event(), Event()

    def freeze(sql):
        new_room.store(sql)
        appended.set()
        evicted.wait(60)

    b.sql.take_all_the_time()
    with ThreadPoolExecutor(1) as thread:
        frozen = thread.submit(a.write, freeze)
        assert appended.wait(60)
        b.read(leases.expire, "a")
        assert b.read(leases.evict) == ["a"]
        evicted.set()
        assert "administrator command" in str(frozen.exception())
    assert b.read(rooms.read_log, new_room.state.head.code) == []


def test_a_lease_that_ran_out_cannot_be_renewed(nodes):
    a, _ = nodes
    a.read(leases.expire, "a")
    a.read(leases.renew, "a", 60, True)
    assert a.read(leases.list_nodes) == ({"b": True}, True, False)
