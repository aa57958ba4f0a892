"""Challenges are sent, answered and shown over a game."""

from playwright.sync_api import expect

from tests.web.lobby.steps import push
from tests.web.players import greedy_move
from tests.web.visitor import KING, MARKUP, PHONE


def test_challenges_are_sent_declined_withdrawn_and_accepted(quiet, visit, dial):
    bo, me = dial(quiet, name=MARKUP), dial(quiet, name="Ann")
    ann = visit(quiet, **PHONE).signed_in_as(me).go()
    ann.find('[aria-label="Players"] a').filter(has_text=MARKUP).click()
    ann.button("Send the challenge").click()
    ann.sees(MARKUP, ".seats")
    bo.ok("decline", room=push(bo, "challenged")["room"])
    ann.sees(f"{MARKUP}\u2069 declined", "main")

    ann.go("help")
    withdrawn = bo.ok("challenge", player=me.id, game=KING)["room"]
    ann.sees(f"{MARKUP} challenges you: Pattern King", ".banners")
    bo.ok("resign", room=withdrawn)
    ann.sees("withdrew", ".banners")
    ann.until(lambda: ann.page.evaluate("localStorage['patternhall.news-shown']"))
    ann.go(f"learn/{KING}").sees("1 of", ".coach")
    expect(ann.find(".banner")).to_have_count(0)
    ann.go("help").button("Dismiss the news").tap()
    expect(ann.find(".banner")).to_have_count(0)
    room = bo.ok("challenge", player=me.id, game=KING)["room"]
    ann.page.reload()
    ann.button("Accept").click()
    assert bo.until(room, lambda update: update["view"])["status"] == "playing"

    bo.ok("say", room=room, phrase="hello")
    bo.ok("say", room=room, phrase="good_luck")
    ann.sees("Good luck", ".notices")
    assert "Hello" not in ann.find(".notices").inner_text()
    ann.button("Say…").click()
    ann.page.get_by_label("Mute other players").check()
    bo.ok("say", room=room, phrase="oops")
    ann.agree("Thanks")
    ann.sees("You: Thanks", ".notices")
    expect(ann.find(".notices")).not_to_contain_text("Oops")
    said = [push(bo, "said")["phrase"] for _ in range(4)]
    assert said == ["hello", "good_luck", "oops", "thanks"]

    bo.ok("resign", room=room)
    ann.find(".tools .rival").click()
    ann.sees(MARKUP, "h1")
    expect(ann.find("img:not(.brand img)")).to_have_count(0)
    ann.go("me").page.get_by_label("let others challenge me").uncheck()
    ann.until(lambda: not bo.ok("public_profile", player=me.id)["allows_challenges"])


def test_a_call_over_a_game_leaves_the_scores_in_view_and_the_board_in_place(quiet, visit, dial):
    me, bo = dial(quiet), dial(quiet, name="W" * 24)
    room = me.create(KING, "duel")
    bo.ok("join", room=room)
    view = me.until(room, lambda update: update["view"])["view"]
    while view["phase"] == "draft":
        view = (me, bo)[view["turn"]].act(room, **greedy_move(view))["view"]
    ann = visit(quiet, **PHONE).signed_in_as(me).go(f"room/{room}")
    stage = ann.find(".stage").bounding_box()

    def check(words):
        ann.sees(words, ".banner.call")
        banner, scores = (ann.find(each).bounding_box() for each in (".banner.call", ".players"))
        assert banner["y"] + banner["height"] <= scores["y"]
        assert ann.cut_short(".banner.call p") == []
        assert ann.find(".stage").bounding_box() == stage

    bo.ok("challenge", player=me.id, game=KING, options={"center": "wild", "turn_seconds": 600})
    check("wild centre")
    ann.button("Decline").tap()
    expect(ann.find(".banner.call")).to_have_count(0)
    me.ok("queue", game="hidden-patterns", ask=True)
    bo.ok("queue", game="hidden-patterns")
    check("This game is kept for you")


def test_accepting_a_challenge_during_a_timed_game_asks_first(quiet, visit, dial):
    me, bo, cy = dial(quiet), dial(quiet), dial(quiet)
    room = me.create(KING, "duel", options={"turn_seconds": 600})
    bo.ok("join", room=room)
    ann = visit(quiet, **PHONE).signed_in_as(me).go(f"room/{room}")
    ann.find(".stage").wait_for()
    second = cy.ok("challenge", player=me.id, game=KING)["room"]
    ann.button("Accept").tap()
    ann.sees("keeps running", "dialog")
    ann.agree("Cancel")
    assert ann.room == room
    ann.button("Accept").tap()
    ann.agree("Play both")
    cy.until(second, lambda update: update["status"] == "playing")
    for each in (room, second):
        me.ok("resign", room=each)


def test_blocking_a_challenger_declines_their_challenges(quiet, visit, dial):
    me, bo = dial(quiet), dial(quiet)
    for game in (KING, "hidden-patterns"):
        bo.ok("challenge", player=me.id, game=game)
    ann = visit(quiet, **PHONE).signed_in_as(me).go("help")
    ann.find(".banner.call a").tap()
    ann.button("Block").tap()
    assert [push(bo, "challenge_ended")["reason"] for _ in range(2)] == ["declined"] * 2
    expect(ann.find(".banner")).to_have_count(0)
