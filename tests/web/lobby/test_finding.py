"""Finding someone who is not online, by name or as a recent opponent."""

from tests.web.visitor import KING, PHONE


def test_a_name_or_a_past_game_leads_to_a_challenge(server, visit, dial):
    mine, rival = dial(server), dial(server, name="Old rival")
    dial(server, name="Zoë Quartz").close()
    rival.ok("join", room=(room := mine.create(KING, "duel")))
    rival.ok("resign", room=room)
    rival.close()
    ann = visit(server, **PHONE).signed_in_as(mine).go("players")
    ann.page.get_by_label("Part of a name").fill("zoe qua")
    ann.button("Find").tap()
    ann.find('[aria-label="Find a player"] a').tap()
    ann.sees("Zoë Quartz", "h1")
    ann.page.go_back()
    ann.find('[aria-label="Recent opponents"] a').tap()
    ann.sees("Old rival", "h1")
    ann.button("Send the challenge").wait_for()
