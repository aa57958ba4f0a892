"""Faults planted in the fence, the leases and the circuits between nodes."""

from patternhall.server.cluster import messages
from patternhall.server.cluster.membership import Membership
from patternhall.server.cluster.remote_room import RemoteRoom
from patternhall.server.cluster.replication import Replication
from patternhall.server.cluster.roll_call import RollCall
from patternhall.server.rooms.room import Room
from patternhall.server.store import leases
from tests.simulation.edges import database
from tests.simulation.games import pattern_king
from tests.simulation.planted import CLUSTER, caught_by, play_only, wrap


@caught_by("fence", CLUSTER, only=["freeze before a commit"])
def test_a_fence_that_lets_a_former_owner_append(patch):
    patch.setattr(database, "CLUSTER_SCHEMA", database.CLUSTER_SCHEMA + "DROP TRIGGER fence;")


@caught_by("owner", CLUSTER, only=["crash"])
def test_a_node_that_adopts_rooms_which_have_an_owner(patch):
    patch.setattr(leases, "adopt", lambda sql, node, most: leases._take(sql, node, "awake = 1"))


@caught_by("durable", CLUSTER, only=["freeze"])
def test_a_woken_node_that_trusts_its_old_lease(patch):
    patch.setattr(Membership, "holds", lambda membership: membership.enrolled)


@caught_by("outage", CLUSTER, only=["node off the bus", "missed turn"])
def test_clocks_that_run_on_for_players_who_are_cut_off(patch):
    patch.setattr(Room, "interrupt", lambda room: None)
    patch.setattr(RollCall, "in_touch", lambda roll_call, room, due_at: True)
    play_only(patch, "hidden-patterns", "show")


@caught_by("outage", CLUSTER, only=["node lost late in a turn"])
def test_a_turn_that_runs_out_before_its_players_node_is_missed(patch):
    patch.setattr(RollCall, "in_touch", lambda roll_call, room, due_at: True)


def _short_duels(patch):
    play_only(patch, "pattern-king", "duel")
    patch.setattr(pattern_king, "options", lambda rng, mode: {"turn_seconds": 10})


@caught_by("outage", CLUSTER, only=["bus outage", "missed turn"])
def test_clocks_that_run_on_while_all_nodes_are_off_the_bus(patch):
    patch.setattr(Room, "interrupt", lambda room: None)
    patch.setattr(RollCall, "in_touch", lambda roll_call, room, due_at: True)
    _short_duels(patch)


@caught_by("outage", CLUSTER, only=["cut as a game starts", "missed turn"])
def test_a_new_game_whose_clock_runs_for_a_player_who_is_cut_off(patch):
    patch.setattr(RollCall, "_wait_for_the_absent", lambda roll_call: None)
    patch.setattr(RollCall, "room_changed", lambda roll_call, room, before: None)
    _short_duels(patch)


@caught_by("lease", CLUSTER, only=["freeze"])
def test_a_frozen_node_that_is_taken_for_dead(patch):
    def expire_silent(sql, seconds):
        query = (
            "UPDATE nodes SET expires = 0 WHERE expires BETWEEN now() AND now() + ? RETURNING id"
        )
        return sql.execute(query, (seconds - 2,)).fetchall()

    patch.setattr(leases, "expire_dead", expire_silent)


@caught_by("takeover", CLUSTER, only=["crash"])
def test_a_dead_nodes_rooms_that_wait_out_its_lease(patch):
    patch.setattr(leases, "expire_dead", lambda sql, seconds: [])


@caught_by("ban", CLUSTER, only=["ban"])
def test_a_ban_that_reaches_no_other_node(patch):
    patch.setattr(Replication, "tell", lambda replication, notice: None)


@caught_by("ban", CLUSTER, only=["ban", "bus outage"])
def test_a_ban_that_is_not_repeated_after_an_outage(patch):
    patch.setattr(Replication, "met", lambda replication, peer: None)


@caught_by("update", CLUSTER, only=["drain"])
def test_followers_who_are_left_behind_when_a_room_moves(patch):
    def bind(original, room, owner):
        if room.stream:
            room.rejoin = lambda: None
        original(room, owner)

    wrap(patch, RemoteRoom, "bind", bind)


@caught_by("presence", CLUSTER, only=["absence"])
def test_an_owner_that_never_hears_who_has_gone(patch):
    def send(original, room, message):
        if type(message) not in (messages.Detach, messages.Close):
            original(room, message)

    wrap(patch, RemoteRoom, "_send", send)
