from tests.server.play import KING, come_back, hidden, on_turn, seated_pair

PASS = {"type": "pass"}


def test_an_act_is_checked_in_the_contracts_order(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    stranger, off_board = stage.player(), {"type": "answer", "square": "J3"}
    assert stranger.error("act", room=room, prompt=9, action={"type": "answer"}) == "malformed"
    assert stranger.error("act", room=room, prompt=9, action=off_board) == "not_seated"
    assert mover.error("act", room=room, prompt=9, action=off_board) == "stale"
    assert other.error("act", room=room, prompt=1, action=PASS) == "stale"
    assert mover.error("act", room=room, prompt=1, action=off_board) == "illegal"
    assert mover.error("act", room=room, prompt=1, action={"type": "draw_goal"}) == "illegal"


def test_a_refused_act_keeps_its_prompt_and_its_clock(stage):
    room, *players = seated_pair(stage)
    mover, _ = on_turn(room, *players)
    before = mover.updates[room]
    stage.clock.advance(4)
    mover.error("act", room=room, prompt=1, action={"type": "give_up"})
    assert mover.updates[room] is before
    mover.ok("join", room=room)
    assert mover.updates[room]["prompt"] == before["prompt"]
    assert mover.updates[room]["clock_ms"] == before["clock_ms"] - 4000


def test_a_double_click_counts_once_and_says_so_even_after_a_crash(stage):
    room, *players = seated_pair(stage)
    mover, _ = on_turn(room, *players)
    act = {"room": room, "prompt": 1, "action": {"type": "answer", "square": "H10"}}
    first, second = mover.send("act", **act), mover.send("act", **act)
    assert mover.reply(first)["type"] == "ok"
    assert mover.reply(second)["applied"] is True
    stage.restart()
    again = come_back(stage, mover, room)
    assert again.ask("act", **act)["applied"] is True
    assert sorted(again.updates[room]["view"]["scores"]) == [-1, 0]


def test_a_lapsed_prompt_is_stale_but_not_applied_and_its_number_never_returns(stage):
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    other.prompted(room)
    assert mover.ask("act", room=room, prompt=1, action=PASS)["applied"] is False
    other.act(room, "pass")
    assert mover.updates[room]["prompt"]["number"] == 2


def test_nothing_is_acknowledged_or_shown_before_it_is_stored(make_stage):
    stage = make_stage(store_delay=1)
    room, *players = seated_pair(stage)
    mover, other = on_turn(room, *players)
    heard = len(mover.heard), len(other.heard)
    mover.send("act", room=room, prompt=1, action=PASS)
    stage.clock.advance(0.99)
    assert (len(mover.heard), len(other.heard)) == heard
    stage.clock.advance(0.02)
    assert [message["type"] for message in mover.heard[heard[0] :]] == ["ok", "update"]


def test_h21_a_rivals_answers_send_nothing_and_spoil_no_prompt(stage):
    room, racer, rival = seated_pair(stage, mode="race")
    spectator = stage.player()
    spectator.ok("watch", room=room)
    squares = hidden(racer.prompted(room)["view"])
    heard, seq = (len(rival.heard), len(spectator.heard)), rival.updates[room]["seq"]
    racer.act(room, "end")
    for square in ("H1", *squares):
        racer.act(room, "answer", square=square)
    assert (len(rival.heard), len(spectator.heard)) == heard
    assert rival.act(room, "answer", square=squares[0])["seq"] == seq
    racer.act(room, "end")
    assert rival.updates[room]["view"]["rivals"][0]["target_number"] == 2
    assert spectator.updates[room]["seq"] == seq + 1


def test_k11_a_spectator_sees_only_what_both_seats_see(stage):
    room, *players = seated_pair(stage, KING, "duel")
    mover, other = on_turn(room, *players)
    spectator = stage.player()
    spectator.ok("watch", room=room)
    seat = mover.act(room, "draw_goal")["seat"]
    assert mover.updates[room]["view"]["goals"][seat][0]["points"] > 0
    assert other.updates[room]["view"]["goals"][seat] == [None]
    assert spectator.updates[room]["view"] == other.updates[room]["view"]


def test_players_are_served_first_and_spectators_share_one_encoding(stage):
    spectators = [stage.player() for _ in range(5)]
    room = spectators[0].create(seats=["open", "open"])
    for spectator in spectators:
        spectator.ok("watch", room=room)
    players = [stage.player(), stage.player()]
    for player in players:
        player.ok("join", room=room)
    sent = []
    for client in (*spectators, *players):
        client.session.send = lambda frame, client=client: sent.append((client, frame))
    stage.clock.advance(3.1)
    assert [client for client, _ in sent[:2]] == players
    assert len(sent) == 7
    assert len({id(frame) for _, frame in sent[2:]}) == 1


def test_an_update_has_every_field_of_the_contract_even_when_nil(stage):
    player = stage.player()
    update = player.updates[player.create()]
    fields = "type room game mode options seq status seat seats view events clock_ms prompt result"
    assert set(fields.split()) <= set(update)
