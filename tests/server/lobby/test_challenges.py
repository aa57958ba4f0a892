import pytest

from patternhall.server.store import blocks
from tests.server.play import KING, come_back, result, seated_pair


def heard(client, type):
    return [message for message in client.heard if message["type"] == type]


def endings(client):
    return [message["reason"] for message in heard(client, "challenge_ended")]


def challenge(one, other, game=KING, **fields):
    room = one.ok("challenge", player=other.id, game=game, **fields)["room"]
    one.until(room)
    return room


@pytest.mark.parametrize(("game", "mode"), [(KING, "duel"), ("hidden-patterns", "show")])
def test_a_challenge_reaches_every_connection_and_only_its_player_can_accept(stage, game, mode):
    ada, bo, stranger = stage.player(name="Ada"), stage.player(), stage.player()
    phone = stage.player(token=bo.token)
    room = challenge(ada, bo, game)
    waiting = ada.updates[room]
    assert (waiting["status"], waiting["reserved"]) == ("waiting", [ada.id, bo.id])
    for connection in (bo, phone):
        (told,) = heard(connection, "challenged")
        assert (told["room"], told["game"], told["mode"]) == (room, game, mode)
        assert (told["player"]["name"], told["options"]) == ("Ada", waiting["options"])
    assert stranger.error("join", room=room) == "room_full"
    assert stranger.error("decline", room=room) == ada.error("decline", room=room) == "forbidden"
    assert stranger.ok("lobby")["rooms"] == heard(stranger, "challenged") == []
    phone.ok("join", room=room)
    assert ada.updates[room]["status"] == "playing"
    assert ada.updates[room]["clock_ms"]
    assert "rated" not in ada.updates[room]
    assert endings(ada) == endings(bo) == endings(phone) == ["accepted"]
    assert bo.error("decline", room=room) == "illegal"
    later = stage.player(token=bo.token)
    stage.clock.advance(1)
    assert heard(later, "challenged") == []


@pytest.mark.parametrize("reason", ["declined", "withdrawn", "expired"])
def test_both_are_told_why_a_challenge_came_to_nothing(stage, reason):
    ada, bo = stage.player(), stage.player()
    room = challenge(ada, bo)
    stage.clock.advance(119)
    assert endings(bo) == []
    if reason == "declined":
        bo.ok("decline", room=room)
    elif reason == "withdrawn":
        ada.ok("resign", room=room)
    assert result(ada, room)["reason"] == "closed"
    bo.ok("decline", room=room)
    assert endings(ada) == endings(bo) == [reason]
    assert bo.error("join", room=room) == "room_full"
    assert bo.ok("agenda")["offers"] == []


def test_a_challenge_lasts_through_a_crash_and_expires_on_time(stage):
    ada, bo = stage.player(), stage.player()
    bo.close()
    room = challenge(ada, bo)
    stage.clock.advance(30)
    stage.restart(down_for=30)
    ada, bo = come_back(stage, ada, room), come_back(stage, bo)
    assert bo.until_heard("challenged")["expires_ms"] == pytest.approx(60_000, abs=500)
    stage.clock.advance(60)
    assert endings(bo) == ["expired"]


@pytest.mark.parametrize("seconds", [60, 700])
def test_a_standstill_does_not_make_a_challenge_outlast_what_was_shown(stage, seconds):
    ada, bo = stage.player(), stage.player()
    challenge(ada, bo)
    ends_at = stage.clock.now() + bo.until_heard("challenged")["expires_ms"] / 1000
    stage.clock.stand_still(seconds)
    if seconds < 120:
        stage.clock.advance(ends_at - 1 - stage.clock.now())
        assert endings(bo) == []
    stage.clock.advance(2)
    assert endings(ada) == endings(bo) == ["expired"]


def test_an_accepted_challenge_waits_for_its_challenger_but_not_for_ever(stage):
    ada, bo = stage.player(), stage.player()
    first, second = challenge(ada, bo), challenge(ada, bo, "hidden-patterns")
    ada.close()
    for room in (first, second):
        bo.ok("join", room=room)
    stage.clock.advance(100)
    assert (bo.updates[first]["status"], bo.updates[second]["status"]) == ("waiting", "waiting")
    come_back(stage, ada, first)
    stage.clock.advance(1)
    assert bo.updates[first]["status"] == "playing"
    assert result(bo, second)["reason"] == "closed"


def test_a_repeat_opens_no_second_room(stage):
    ada, bo = stage.player(), stage.player()
    room = challenge(ada, bo, key="once")
    assert challenge(ada, bo) == room
    assert len(heard(bo, "challenged")) == 1
    bo.ok("join", room=room)
    assert challenge(ada, bo, key="once") == room
    assert challenge(ada, bo) != room


def test_people_opt_out_and_bots_opt_in_for_good(stage):
    ada, person, bot = stage.player(), stage.player(), stage.player(bot=True)
    assert ada.error("challenge", player=bot.id, game=KING) == "forbidden"
    person.ok("allow_challenges", allow=False)
    bot.ok("allow_challenges", allow=True)
    stage.restart()
    ada = come_back(stage, ada)
    assert ada.error("challenge", player=person.id, game=KING) == "forbidden"
    challenge(ada, bot)


def test_a_block_holds_both_ways_and_reads_like_an_opt_out(stage):
    ada, bo, shy = stage.player(), stage.player(), stage.player()
    room = challenge(ada, bo)
    shy.ok("allow_challenges", allow=False)
    blocks.add(stage.database, bo.id, ada.id, 0)
    refusals = [
        one.ask("challenge", player=other.id, game=KING)
        for one, other in ((ada, bo), (bo, ada), (ada, shy))
    ]
    assert len({(refusal["code"], refusal["message"]) for refusal in refusals}) == 1
    assert refusals[0]["code"] == bo.error("join", room=room) == "forbidden"


def test_a_block_declines_that_players_challenges_on_every_device(stage):
    ada, bo, cy = stage.player(), stage.player(), stage.player()
    phone = stage.player(token=bo.token)
    for game in (KING, "hidden-patterns"):
        challenge(ada, bo, game)
    welcome = challenge(cy, bo)
    bo.ok("block", player=ada.id)
    stage.clock.advance(1)
    assert endings(ada) == endings(phone) == ["declined"] * 2
    later = stage.player(token=bo.token)
    stage.clock.advance(1)
    assert [told["room"] for told in heard(later, "challenged")] == [welcome]


def test_bad_challenges_name_their_cause(stage):
    ada, bo = stage.player(), stage.player()
    assert ada.error("challenge", player=ada.id, game=KING) == "illegal"
    for nobody in ("0" * 16, "ai:hard", "", "\0"):
        assert ada.error("challenge", player=nobody, game=KING) == "no_player"
    assert ada.error("challenge", player=bo.id, game="chess") == "malformed"
    assert ada.error("challenge", player=bo.id, game=KING, options={"x": 1}) == "malformed"
    assert bo.error("decline", room=ada.create()) == "forbidden"
    assert heard(bo, "challenged") == []


def test_challenges_are_limited_for_a_player_and_for_an_address(make_stage):
    stage = make_stage(challenges_per_minute=2, challenges_per_address=3)
    victim, troll, twin = stage.player(), stage.player(), stage.player()
    for _ in range(2):
        troll.ok("resign", room=challenge(troll, victim))
    assert troll.ask("challenge", player=victim.id, game=KING)["limit"] == "challenges_per_minute"
    challenge(twin, victim)
    assert twin.ask("challenge", player=troll.id, game=KING)["limit"] == "challenges_per_address"
    challenge(stage.player("192.0.2.2"), victim)
    assert len(heard(victim, "challenged")) == 4


def test_a_player_has_few_open_challenges_from_one_player_or_address_even_after_a_restart(stage):
    victim, trolls = stage.player(), [stage.player() for _ in range(3)]

    def flood(troll):
        asked = [
            troll.send("challenge", player=victim.id, game=KING, options={"turn_seconds": seconds})
            for seconds in range(20, 25)
        ]
        return [troll.reply(request).get("limit") for request in asked].count("open_challenges")

    assert [flood(troll) for troll in trolls[:2]] == [2, 3]
    stage.restart()
    victim, third = come_back(stage, victim), come_back(stage, trolls[2])
    assert flood(third) == 5
    challenge(stage.player("192.0.2.2"), victim)
    victim.ok("allow_challenges", allow=False)
    assert endings(victim) == ["declined"] * 6


def test_many_addresses_together_cannot_fill_an_agenda_without_end(make_stage):
    stage = make_stage(open_challenges=1)
    victim = stage.player()
    replies = [
        stage.player(f"192.0.2.{number}").ask("challenge", player=victim.id, game=KING, slow=True)
        for number in range(2, 23)
    ]
    assert [reply.get("limit") for reply in replies] == [None] * 20 + ["open_challenges"]


def test_a_phrase_does_not_pass_a_block(stage):
    ada, bo, cy = (stage.player() for _ in range(3))
    room = ada.create(mode="race", seats=["me", "open", "open"])
    for racer in (bo, cy):
        racer.ok("join", room=room)
    cy.ok("block", player=bo.id)
    for racer in (bo, cy):
        racer.ok("say", room=room, phrase="oops")
    stage.clock.advance(1)
    seats = [[said["seat"] for said in heard(racer, "said")] for racer in (ada, bo, cy)]
    assert seats == [[1, 2], [1], [2]]


def test_a_phrase_reaches_the_players_only_and_is_limited(stage):
    room, first, second = seated_pair(stage)
    spectator = stage.player()
    spectator.ok("watch", room=room)
    assert spectator.error("say", room=room, phrase="hello") == "not_seated"
    assert first.error("say", room=room, phrase="you stink") == "malformed"
    second.ok("resign", room=room)
    second.ok("say", room=room, phrase="good_game")
    stage.clock.advance(1)
    said = [{"type": "said", "room": room, "seat": 1, "phrase": "good_game"}]
    assert heard(first, "said") == heard(second, "said") == said
    assert heard(spectator, "said") == []
    replies = [second.ask("say", room=room, phrase="oops") for _ in range(6)]
    assert [reply.get("limit") for reply in replies] == [None] * 5 + ["phrases_per_minute"]
