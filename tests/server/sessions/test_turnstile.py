"""Who goes first when a crowd comes back."""

from patternhall.server.sessions.turnstile import AT_ONCE
from tests.server.play import on_turn, seated_pair


def ask_at_once(crowd):
    return [(client, client.send("lobby")) for client in crowd]


def answered(asked):
    return [any(message.get("id") == id for message in client.heard) for client, id in asked]


def test_a_crowd_is_served_a_few_at_a_time_in_order_with_no_time_lost(stage):
    asked = ask_at_once([stage.player(f"192.0.2.{n}") for n in range(3 * AT_ONCE)])
    assert answered(asked) == [True] * AT_ONCE + [False] * 2 * AT_ONCE
    while not answered(asked)[AT_ONCE]:
        assert stage.clock.step(stage.clock.now())
    assert answered(asked) == [True] * 2 * AT_ONCE + [False] * AT_ONCE
    stage.clock.advance(0)
    assert all(answered(asked))


def test_a_player_whose_clock_waits_overtakes_the_crowd(stage):
    room, *players = seated_pair(stage)
    on_turn(room, *players)
    tokens = [stage.player(f"192.0.2.{n}").token for n in range(2 * AT_ONCE)]
    stage.restart()
    crowd = [stage.player(f"192.0.2.{n}", token=token) for n, token in enumerate(tokens)]
    player = stage.player(token=players[0].token)

    asked = ask_at_once(crowd)
    own = [(player, player.send("lobby")), (player, player.send("join", room=room))]
    assert answered(own) == [True, True]
    assert not answered(asked)[-1]


def test_hello_does_not_wait_for_the_crowd(make_stage):
    stage = make_stage(store_delay=0)
    crowd = [stage.player(f"192.0.2.{n}") for n in range(10 * AT_ONCE)]
    stage.clock.advance(1)
    asked = ask_at_once(crowd)
    stage.player(token=crowd[0].token)
    assert not answered(asked)[-1]
