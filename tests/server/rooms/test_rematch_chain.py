from tests.server.play import seated_pair


def test_offers_that_are_withdrawn_again_and_again_come_to_a_clean_end(make_stage):
    stage = make_stage(unlimited=True)
    room, player, _ = seated_pair(stage)
    player.ok("resign", room=room)
    for _ in range(300):
        offer = player.ask("rematch", room=room)
        if offer["type"] == "error":
            break
        player.ok("resign", room=offer["room"])
    assert offer["code"] == "room_full"
