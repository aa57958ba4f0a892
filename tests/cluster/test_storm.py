"""Seeded storms of every fault at once, under clients that never reconnect."""

from collections import Counter

import pytest

from tests.cluster.games import duel, move, seqs

STEPS = 250


def inflict(rig, steady, rng):
    others = [m for m in rig.members if m not in steady and not m.app.context.lifecycle.stopping]
    anyone = rng.choice([*steady, *others])
    later = lambda call: rig.clock.later(rng.choice([0.002, 0.3, 3, 7]), call)  # noqa: E731
    match rng.randrange(6):
        case 0 if not anyone.own_clock.frozen:
            anyone.freeze()
            later(anyone.thaw)
        case 1 if not anyone.own_clock.frozen:
            anyone.app.drain(True)
            later(lambda: anyone.own_clock.later(0, lambda: anyone.app.drain(False)))
        case 2:
            rig.broker.loses = lambda _: rng.random() < 0.3
            later(lambda: setattr(rig.broker, "loses", lambda _: False))
        case 3:
            rig.database_down = True
            later(lambda: setattr(rig, "database_down", False))
        case 4:
            for member in (*steady, *others):
                member.own_clock.later(0, lambda bus=member.bus: bus.switch(False))
                member.own_clock.later(rng.random(), lambda bus=member.bus: bus.switch(True))
        case 5 if not rig.database_down and not others[0].own_clock.frozen:
            others[0].stop()
            rig.add(1)


@pytest.mark.parametrize("seed", range(2))
def test_the_queue_and_spectators_come_through(make_rig, seed):
    rig = make_rig(seed=seed, unlimited=True)
    rng, steady = rig.rng, rig.add(3)[:2]
    seekers = [rng.choice(steady).player() for _ in range(20)]
    room = steady[0].player().create(seats=["ai:easy", "ai:easy"], public=True)
    spectators = {member.player(): [] for member in steady * 2}
    queued = {}
    for _ in range(STEPS):
        if rng.random() < 0.12:
            inflict(rig, steady, rng)
        seeker, spectator = rng.choice(seekers), rng.choice(list(spectators))
        if (
            seeker not in queued
            and rng.random() < 0.3
            and not seeker.session.context.store.clock.frozen
        ):
            queued[seeker] = seeker.send("queue", game="pattern-king")
        if not spectator.session.context.store.clock.frozen:
            request = rng.choice(["watch", "leave"])
            spectators[spectator].append((request, spectator.send(request, room=room)))
        rig.clock.advance(rng.choice([0.0005, 0.002, 0.05, 1]))
    rig.clock.advance(25)

    waited = [seeker for seeker, id in queued.items() if seeker.replies[id]["type"] == "ok"]
    assert len(waited) > 4
    assert sum(len(seeker.updates) != 1 for seeker in waited) <= 1
    twice = "SELECT player FROM members WHERE seat IS NOT NULL GROUP BY player HAVING count(*) > 1"
    assert rig.sql.execute(twice).fetchall() == []
    newest = rig.owner(room).app.rooms.get(room).state.match.seq
    for spectator, asked in spectators.items():
        last = [request for request, id in asked if spectator.replies[id]["type"] == "ok"][-1]
        assert (room in spectator.session.following) == (last == "watch")
        assert last == "leave" or spectator.updates[room]["seq"] == newest
    for member in steady:
        assert room in member.app.lobby


@pytest.mark.parametrize("seed", range(2))
def test_every_id_is_answered_once_in_order_and_no_acknowledged_action_is_lost(make_rig, seed):
    rig = make_rig(seed=seed, unlimited=True)
    rng, steady = rig.rng, rig.add(3)[:2]
    players = [member.player() for member in steady * 2]
    seats = []
    for _ in range(5):
        room, *both = duel(*rng.sample(players, 2))
        seats += [(player, room) for player in both]
    asked = []
    for _ in range(STEPS):
        if rng.random() < 0.12:
            inflict(rig, steady, rng)
        for player, room in rng.sample(seats, 3):
            if player.updates[room]["prompt"] and not player.session.context.store.clock.frozen:
                act = move(player.updates[room])
                asked.append((player, room, act["prompt"], player.send("act", **act)))
        rig.clock.advance(rng.choice([0.0005, 0.002, 0.05, 1]))
    rig.clock.advance(25)

    assert all(number in player.replies for player, _, _, number in asked)
    taken = Counter((p, room, n) for p, room, n, id in asked if p.replies[id]["type"] == "ok")
    assert len(taken) > 20
    assert max(taken.values()) == 1
    for player, room in seats:
        assert seqs(player, room) == sorted(seqs(player, room))
        own = {number for who, where, _, number in asked if (who, where) == (player, room)}
        answered = [message["id"] for message in player.heard if message.get("id") in own]
        assert answered == sorted(answered)
        match = rig.owner(room).app.rooms.get(room).state.match
        update = player.updates[room]
        assert update["seq"] == match.seq
        assert all(seat["connected"] for seat in update["seats"])
        last = max((n for who, where, n in taken if (who, where) == (player, room)), default=0)
        assert match.acted[update["seat"]] >= last

    for player in players:
        player.close()
    rig.clock.advance(2)
    for app in (member.app for member in rig.members if not member.app.context.lifecycle.stopping):
        assert (len(app.rooms), len(app.node.proxy), app.node.host._by_room) == (0, 0, {})
    assert rig.sql.execute("SELECT code FROM rooms WHERE owner IS NOT NULL").fetchall() == []
