import pytest

from patternhall.server.store import moderators
from patternhall.server.store.news import MAX_NEWS
from tests.server.agenda.following import follow, news, shown
from tests.server.play import KING, admin, come_back, finished_race, run_board, seated_pair


def cup(host, *entrants, **fields):
    code = host.ok("create_tournament", title="Cup", game=KING, format="swiss", **fields)
    for player in entrants:
        player.ok("enter", tournament=code["tournament"])
    return code["tournament"]


@pytest.mark.parametrize("offer", ["challenge", "rematch"])
@pytest.mark.parametrize("ending", ["declined", "withdrawn", "expired"])
def test_whoever_did_not_end_an_offer_is_told_by_whom(stage, offer, ending):
    played, ada, bo = seated_pair(stage)
    follow(ada), follow(bo)
    ada.ok("resign", room=played)
    fields = {"room": played} if offer == "rematch" else {"player": bo.id, "game": KING}
    room = ada.ok(offer, **fields)["room"]
    if ending == "declined":
        bo.ok("decline", room=room)
    elif ending == "withdrawn":
        ada.ok("resign", room=room)
    else:
        ada.ok("leave", room=room)
        stage.clock.advance(601)
    told, other = (bo, ada) if ending == "withdrawn" else (ada, bo)
    expected = ending, room, other.welcome["player"], told is ada
    assert news(stage.clock, told, "room", "player", "sent") == [expected]
    assert news(stage.clock, other) == shown(stage.clock, bo)["offers"] == []


def test_news_waits_through_a_restart_and_is_cleared_on_every_device(stage):
    room, ada, bo = seated_pair(stage, KING, "duel")
    bo.close()
    ada.ok("resign", room=room)
    stage.restart(down_for=60)
    ada, laptop, phone = (follow(come_back(stage, player)) for player in (ada, bo, bo))
    (item,) = shown(stage.clock, laptop)["news"]
    assert (item["kind"], item["room"], item["seats"][0]["name"]) == ("game_ended", room, "First")
    assert item["result"]["winners"] == [item["seat"]] == [1]
    assert item["age_ms"] == pytest.approx(61_000, abs=500)
    for strange in (item["id"], "", "\0"):
        ada.ok("dismiss", news=strange)
    assert (news(stage.clock, ada), news(stage.clock, phone)) == ([], [("game_ended",)])
    phone.ok("dismiss", news=item["id"])
    assert news(stage.clock, laptop) == news(stage.clock, phone) == []


def test_a_racer_who_has_finished_hears_of_the_end(stage):
    room, ada, bo = seated_pair(stage, "hidden-patterns", "race")
    run_board(stage, follow(ada), room)
    assert news(stage.clock, ada) == []
    run_board(stage, follow(bo), room)
    assert news(stage.clock, ada, "room") == [("race_ended", room)]
    assert news(stage.clock, bo) == []


def test_entrants_hear_that_they_were_removed_or_that_it_was_called_off(stage):
    host, ada, bo, cy = (follow(stage.player()) for _ in range(4))
    code = cup(host, host, ada, bo, cy)
    host.ok("remove_entrant", tournament=code, player=ada.id)
    assert news(stage.clock, ada, "tournament", "title") == [("removed", code, "Cup")]
    cy.ok("withdraw", tournament=code)
    host.ok("end_tournament", tournament=code)
    told = [news(stage.clock, player) for player in (host, ada, bo, cy)]
    assert told == [[], [("removed",)], [("called_off",)], []]
    assert shown(stage.clock, bo)["tournaments"] == []


def test_a_tournament_that_expires_is_called_off(stage):
    host, ada = stage.player(), follow(stage.player())
    cup(host, ada)
    stage.clock.advance(86_401)
    assert news(stage.clock, ada) == [("called_off",)]


def test_only_a_moderators_renaming_is_news_and_others_see_the_name(stage):
    mod, ada, bo = stage.player(), follow(stage.player()), follow(stage.player())
    moderators.add(stage.database, mod.id, 0)
    ada.ok("rename", name="Rude")
    ada.ok("challenge", player=bo.id, game=KING)
    bo.ok("online", follow=True)
    assert news(stage.clock, ada) == []
    mod.ok("rename_player", player=ada.id, name="Polite")
    assert news(stage.clock, ada) == [("renamed",)]
    assert shown(stage.clock, bo)["offers"][0]["player"]["name"] == "Polite"
    assert "Polite" in [player["name"] for player in bo.until_heard("online")["players"]]


def test_a_match_that_was_not_answered_ends_the_search_with_news(stage):
    ada, bo = follow(stage.player()), stage.player()
    ada.ok("queue", game=KING, ask=True)
    bo.ok("queue", game=KING)
    stage.clock.advance(60)
    assert news(stage.clock, ada, "reason") == [("search_ended", "unanswered")]


def test_news_is_bounded_and_one_player_cannot_crowd_out_the_rest(make_stage):
    stage = make_stage(unlimited=True)
    ada, troll = follow(stage.player()), stage.player()

    def tease(sender):
        sender.ok("resign", room=sender.ok("challenge", player=ada.id, game=KING)["room"])

    for _ in range(MAX_NEWS + 2):
        tease(troll)
    assert len(news(stage.clock, ada)) == 1
    for _ in range(MAX_NEWS + 2):
        tease(stage.player())
    assert len(news(stage.clock, ada)) == MAX_NEWS
    ada.ok("delete_player")
    assert stage.database.execute("SELECT * FROM news").fetchall() == []


@pytest.mark.parametrize("how", ["decline", "block"])
def test_a_racer_can_be_rid_of_a_rematch_that_the_others_then_play(stage, how):
    room, ada, bo, cy = finished_race(stage)
    rematch = follow(ada).ok("rematch", room=room)["room"]
    assert len(shown(stage.clock, follow(bo))["offers"]) == 1
    bo.ok(how, **{"room": rematch} if how == "decline" else {"player": ada.id})
    assert shown(stage.clock, bo)["offers"] == []
    assert [offer["player"]["id"] for offer in shown(stage.clock, ada)["offers"]] == [cy.id]
    cy.ok("join", room=rematch)
    assert shown(stage.clock, bo)["offers"] == []
    ada.ok("start", room=rematch)


def test_a_ban_closes_the_challenges_to_its_player(stage):
    ada, bo = follow(stage.player()), stage.player()
    ada.ok("challenge", player=bo.id, game=KING, slow=True)
    admin(stage, "ban", subject=bo.id)
    agenda = shown(stage.clock, ada)
    assert (agenda["games"], agenda["offers"]) == ([], [])


def test_whoever_blocks_is_not_told_that_the_other_declined(stage):
    ada, bo = follow(stage.player()), stage.player()
    ada.ok("challenge", player=bo.id, game=KING, slow=True)
    ada.ok("block", player=bo.id)
    assert shown(stage.clock, ada)["offers"] == news(stage.clock, ada) == []
