import pytest

from patternhall.server.store import blocks
from tests.server.play import KING, result


def place(client):
    """What the connection was last told of its player's place."""
    return [message for message in client.heard if message["type"] in ("queued", "unqueued")][-1]


def test_every_connection_hears_of_a_place_and_of_why_it_ended(stage):
    laptop = stage.player()
    phone = stage.player(token=laptop.token)
    laptop.ok("queue", game=KING)
    stage.clock.advance(5)
    assert place(phone)["game"] == KING
    assert place(stage.player(token=laptop.token))["waited_ms"] >= 5000
    phone.ok("unqueue")
    assert place(laptop)["reason"] == place(phone)["reason"] == "left"
    laptop.ok("queue", game=KING)
    stage.player().ok("queue", game=KING)
    stage.clock.advance(1)
    assert place(laptop)["reason"] == place(phone)["reason"] == "matched"
    laptop.ok("queue", game=KING)
    laptop.close()
    assert place(phone)["reason"] == "disconnected"


@pytest.mark.parametrize("creates", [True, False])
def test_a_persons_place_ends_with_a_timed_game_against_a_player(stage, creates):
    player, friend = stage.player(), stage.player()
    player.ok("queue", game=KING)
    first, second = (player, friend) if creates else (friend, player)
    room = first.create()
    second.ok("join", room=room)
    stage.player().ok("queue", game=KING)
    stage.clock.advance(5)
    assert (place(player)["reason"], list(player.updates)) == ("playing", [room])


def test_other_games_leave_a_place_alone_and_so_does_any_game_of_a_bots(stage):
    person, bot, friend = stage.player(), stage.player(bot=True), stage.player()
    for player in (person, bot):
        player.ok("queue", game=KING)
    stage.clock.advance(1)
    person.create(seats=["me", "ai:easy"])
    person.create(mode="daily")
    friend.ok("join", room=person.create(KING, "duel"))
    friend.ok("join", room=bot.create())
    stage.clock.advance(5)
    assert place(person)["type"] == place(bot)["type"] == "queued"


def test_one_who_asks_is_offered_a_match_and_seated_only_on_taking_it(stage):
    ada, bo = stage.player(), stage.player()
    ada.ok("queue", game=KING, ask=True)
    stage.clock.advance(60)
    assert place(ada)["offer_ms"] is None
    bo.ok("queue", game=KING, ask=True)
    stage.clock.advance(5)
    assert place(ada)["offer_ms"] == place(bo)["offer_ms"] == 20_000
    ada.ok("queue", game=KING)
    stage.clock.advance(5)
    assert ada.updates == bo.updates == {}
    assert place(ada)["waited_ms"] > 60_000
    bo.ok("queue", game=KING)
    stage.clock.advance(1)
    assert list(ada.updates) == list(bo.updates) != []


def test_nobody_waits_for_one_who_is_being_asked(stage):
    ada, bo = stage.player(), stage.player()
    ada.ok("queue", game=KING, ask=True)
    bo.ok("queue", game=KING)
    stage.clock.advance(2)
    assert place(ada)["offer_ms"]
    stage.player().ok("queue", game=KING)
    stage.clock.advance(2)
    assert (place(bo)["reason"], place(ada)["offer_ms"]) == ("matched", None)
    bo.ok("queue", game=KING)
    stage.clock.advance(23)
    assert (place(ada)["reason"], place(bo)["type"]) == ("unanswered", "queued")


def test_a_blocked_neighbour_is_passed_over(stage):
    ada, bo, cy = stage.player(), stage.player(), stage.player()
    blocks.add(stage.database, bo.id, ada.id, 0)
    blocks.add(stage.database, bo.id, cy.id, 0)
    for player in (ada, bo):
        player.ok("queue", game=KING)
    stage.clock.advance(60)
    assert ada.updates == {}
    cy.ok("queue", game=KING)
    stage.clock.advance(1)
    assert list(ada.updates) == list(cy.updates) != list(bo.updates) == []


def test_each_abort_after_the_first_adds_to_the_wait_for_a_day(stage):
    idler, waits = stage.player(), []
    for _ in range(4):
        rival = stage.player()
        for player in (rival, idler):
            player.ok("queue", game=KING)
        began, told = stage.clock.now(), place(idler)
        while not rival.updates:
            rival.receive()
        assert stage.clock.now() - began == pytest.approx(told["delay_ms"] / 1000, abs=1.5)
        waits.append((told["aborts"], told["delay_ms"]))
        ((room, update),) = rival.updates.items()
        if update["prompt"]:
            rival.act(room, "draw_goal")
        assert result(idler, room)["reason"] == "aborted"
    assert waits == [(0, 0), (1, 0), (2, 10_000), (3, 20_000)]
    stage.clock.advance(86_401)
    idler.ok("queue", game=KING)
    assert place(idler)["delay_ms"] == 0
