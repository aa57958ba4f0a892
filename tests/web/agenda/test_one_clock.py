"""R7 as a player sees it: nobody gets a second clock without being asked."""

from playwright.sync_api import expect

from tests.web.visitor import KING, PHONE

LONG = {"turn_seconds": 600}
QUESTION = "Play two games at once?"


def timed_duel(host, guest):
    room = host.create(KING, "duel", options=LONG)
    guest.ok("join", room=room)
    return room


def running(wire):
    return {game["room"] for game in wire.ok("agenda")["games"] if game["status"] == "playing"}


def test_r7_every_way_to_a_second_clock_asks_first(quiet, visit, dial):
    me, bo, cy = dial(quiet), dial(quiet, name="Bo"), dial(quiet)
    finished = timed_duel(me, cy)
    cy.ok("resign", room=finished)
    room = timed_duel(me, bo)
    ann = visit(quiet, **PHONE).signed_in_as(me)

    def refuse():
        ann.sees(QUESTION, "dialog")
        ann.sees("Bo", "dialog")
        ann.agree("Cancel")

    ann.go(f"queue/{KING}")
    refuse()
    ann.sees("You are not looking for an opponent")
    for route in ("play/practice", "play/show/easy"):
        ann.go(route)
        refuse()
        ann.sees("Have a code?")
    ann.go("create/hidden-patterns").page.get_by_label("The AI", exact=True).check()
    ann.button("Start").tap()
    refuse()
    ann.go(f"room/{finished}").button("Rematch").tap()
    refuse()
    second = cy.create(KING, "duel", options=LONG)
    ann.go(f"room/{second}")
    refuse()
    assert running(me) == {room}
    assert not {"queue", "create", "rematch"} & {message["type"] for message in ann.sent}

    slow = cy.create(KING, "duel")
    ann.go(f"room/{slow}").sees("goal", ".status")
    ann.go(f"room/{second}").agree("Play both")
    ann.sees("goal", ".status")
    ann.sees("Bo", ".banner.call")
    assert running(me) == {room, slow, second}
    for each in running(me):
        me.ok("resign", room=each)


def test_r7_a_room_waits_for_its_busy_maker_and_opens_after_their_game(quiet, visit, dial):
    me, bo, cy, di = dial(quiet), *(dial(quiet, name=name) for name in ("Bo", "Cy", "Di"))
    ann = visit(quiet).signed_in_as(me).go("help")
    waiting = me.create(KING, "duel", options=LONG)
    ann.sees("Waiting for players", ".banners")
    first, _ = (me.ok("challenge", player=it.id, game=KING)["room"] for it in (bo, di))
    bo.ok("join", room=first)
    ann.sees("Bo", ".players")
    ann.sees("was withdrawn, because another game began", ".banner.news")
    cy.ok("join", room=waiting)
    assert running(me) == {first}

    bo.ok("resign", room=first)
    ann.sees("Cy", ".players")
    cy.ok("resign", room=waiting)


def test_a_match_gives_up_the_game_against_the_ai_that_was_left_running(quiet, visit, dial):
    me, bo = dial(quiet), dial(quiet, name="Bo")
    ann = visit(quiet, **PHONE).signed_in_as(me).go("queue/hidden-patterns")
    ann.link("Play the AI meanwhile").tap()
    against_ai = ann.room
    ann.sees("Looking for an opponent", ".banner.search")
    ann.page.go_back()
    ann.sees("A match gives up your game against the AI")
    bo.ok("queue", game="hidden-patterns")
    ann.sees("Bo", ".players")
    ann.until(lambda: against_ai not in running(me))
    expect(ann.find(".banner")).to_have_count(0)
    bo.ok("resign", room=ann.room)
