"""A room says how its game ended, and offers a rematch."""

import re

from playwright.sync_api import expect

from tests.web.visitor import PHONE


def test_a_rematch_is_on_offer_only_while_it_stands(server, visit, dial):
    mine, bob = dial(server), dial(server)

    def finished_game():
        room = mine.create("pattern-king", "duel")
        bob.ok("join", room=room)
        bob.ok("resign", room=room)
        ann.go(f"room/{room}").sees("You win")
        return room

    ann = visit(server, **PHONE).signed_in_as(mine)
    room = finished_game()
    offer = bob.ok("rematch", room=room)["room"]
    ann.sees("A rematch is on offer", ".result")
    bob.ok("resign", room=offer)
    ann.sees("The rematch was withdrawn", ".result")
    expect(ann.button("Join the rematch")).to_have_count(0)

    ann.button("Rematch").tap()
    ann.sees("Rematch offered")
    ann.page.reload()
    ann.sees(bob.welcome["player"]["name"], ".seats .open")
    ann.go(f"room/{room}").sees("You are waiting for a rematch", ".result")
    offer = bob.ok("rematch", room=room)["room"]
    expect(ann.page).to_have_url(re.compile(f"room/{offer}$"))
    ann.go(f"room/{room}").sees("The rematch has begun", ".result")
    bob.ok("resign", room=offer)
    ann.sees("The rematch is over", ".result")

    bob.ok("rematch", room=finished_game())
    ann.sees("A rematch is on offer", ".result")
    bob.ok("delete_player")
    ann.sees("Your opponent’s player has been deleted", ".result")
    expect(ann.page.get_by_role("button", name="ematch")).to_have_count(0)


def test_r5_the_page_says_that_a_game_was_aborted(server, visit, dial):
    ann, bob = visit(server).go(), dial(server)
    room = bob.create("pattern-king", "duel", public=True, options={"turn_seconds": 10})
    ann.go(f"room/{room}")
    ann.sees(re.compile("Aborted.*A player never moved"), ".result")
