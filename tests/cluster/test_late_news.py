"""What arrives long after it was sent: another node's notice, or a commit from an old lease."""

import json

from patternhall.tools.harness.naive import arrow_matches
from tests.cluster.games import duel, finish, move
from tests.support.fakes import FakeClient


def admin(rig, member, type, **fields):
    return rig.wait(member.app.admin.run(json.dumps({"type": type, **fields}).encode()))


def switch_bus(rig, up):
    for bus in rig.buses:
        bus.switch(up)
    rig.clock.advance(2)


def test_a_late_notice_signs_out_the_replaced_token_and_not_a_newer_one(rig):
    a, b = rig.add(2)
    owner = a.player()
    thief = b.player(token=owner.token)
    switch_bus(rig, up=False)
    owner.ok("replace_token")
    phone = b.player(link=owner.ok("link")["link"])
    switch_bus(rig, up=True)
    assert (thief.closed[0], phone.closed) == (4001, None)


def test_a_late_notice_closes_nothing_for_a_ban_that_was_lifted(rig):
    a, b = rig.add(2)
    switch_bus(rig, up=False)
    admin(rig, a, "ban", subject="192.0.2.7")
    admin(rig, a, "unban", subject="192.0.2.7")
    player = b.player("192.0.2.7")
    switch_bus(rig, up=True)
    assert player.closed is None


def test_a_notice_that_the_store_cannot_confirm_sends_the_client_away_to_say_hello_again(rig):
    a, b = rig.add(2)
    owner = a.player()
    thief = b.player(token=owner.token)
    owner.ok("replace_token")
    rig.database_down = True
    rig.until(lambda: thief.closed)
    assert thief.closed[0] == 1012


def test_a_device_that_was_being_linked_as_its_player_was_deleted_is_refused(rig):
    a, b = rig.add(2)
    owner, phone = a.player(), FakeClient(b, "192.0.2.1")
    hello = phone.send("hello", link=owner.ok("link")["link"])
    write = b.store.write

    def write_and_answer_late(group):
        b.store.write = write
        outcomes = write(group)
        owner.ok("delete_player")
        rig.clock.advance(0.1)
        return outcomes

    b.store.write = write_and_answer_late
    assert phone.reply(hello)["code"] == "bad_token"


def test_a_commit_from_a_lost_lease_does_not_land_with_the_claim_under_the_next(rig):
    (node,) = rig.add(1)
    room, first, second = duel(node.player(), node.player(), options={"turn_seconds": 60})
    delay, node.store.delay = node.store.delay, 2.0
    second.send("rename", name="In the way")
    node.store.delay = delay
    first.send("act", **move(first.updates[room]))
    rig.clock.advance(0.1)
    node.app.node.membership.renounce("the test says so")
    rig.clock.advance(5)
    assert [problem.sqlstate for problem in rig.failed_commits] == ["PH001"]
    assert finish(room, second, first)["reason"] == "finished"


def test_a_racer_whose_circuit_was_broken_hears_of_the_pause_and_of_nothing_else(rig):
    a, b = rig.add(2)
    host, guest = a.player(), b.player()
    room = host.create("hidden-patterns", "race", seats=["me", "open"])
    guest.ok("join", room=room)
    for _ in range(3):
        view = host.prompted(room)["view"]
        for square in arrow_matches(view["board"], view["target"]):
            host.act(room, "answer", square=square)
        host.act(room, "end")
    rig.clock.advance(1)
    assert "idle_ms" in guest.updates[room]
    heard = len(guest.heard)
    switch_bus(rig, up=False)
    switch_bus(rig, up=True)
    told = [(update.get("paused"), update["events"]) for update in guest.heard[heard:]]
    assert told == [(True, []), (None, [{"type": "resumed"}])]


def test_a_game_goes_with_its_deleted_players_once_its_node_has_let_go_of_it(rig):
    a, b = rig.add(2)
    _, first, second = duel(a.player(), b.player())
    for player in (first, second):
        assert rig.sql.execute("SELECT count(*) FROM rooms").fetchone() == (1,)
        player.ok("delete_player", games=True)
    rig.clock.advance(10)
    assert rig.sql.execute("SELECT count(*) FROM rooms").fetchone() == (0,)
