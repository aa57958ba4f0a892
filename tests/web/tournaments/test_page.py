"""A club night, as its organiser runs it, and a race, as an entrant sees it."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.integration.server import command
from tests.web.players import finish_run
from tests.web.test_accessibility import AXE, OUT_OF_VIEW, check
from tests.web.visitor import PHONE

TITLE = "<b>Friday</b> night"
CHOICES = {
    "Game": "Pattern King",
    "Rounds": "3",
    "Time for a turn": "10 min",
    "Break between games": "None",
}


def test_a_club_night_goes_on_through_a_crash_and_a_departure(visit, dial, own_server):
    organiser = visit(own_server, **PHONE)
    organiser.context.add_init_script(path=AXE)
    organiser.go().link("New tournament").click()
    organiser.page.get_by_label("Title").fill(TITLE)
    for name, value in CHOICES.items():
        organiser.page.get_by_role("group", name=name, exact=True).get_by_label(value).check()
    check(organiser)
    organiser.button("Create and get a link").click()
    organiser.sees(TITLE, "h1")
    organiser.sees("You are in.")
    code = organiser.page.url.rpartition("/")[2]

    entrants = [dial(own_server, name=name) for name in ("=1+1", *"BCDEFGHIJKL")]
    for entrant in entrants:
        entrant.ok("enter", tournament=code)
    organiser.sees("Entrants: 13 of 128")
    check(organiser)
    organiser.button("Start").click()

    def play_round(number):
        """The organiser wins, and so is never given a bye."""
        organiser.sees("Pattern King", ".caption")
        room, page = organiser.room, {}
        while sum(bool(pairing["rooms"]) for pairing in page.get("pairings", ())) < 6:
            page = entrants[0].ok("tournament", tournament=code)
        assert (page["round"], organiser.update["tournament"]) == (number, code)
        organiser.go(f"tournament/{code}").sees("You are playing")
        by_id = {entrant.id: entrant for entrant in entrants}
        for pairing in page["pairings"]:
            if pairing["live"]:
                loser = next(by_id[id] for id in reversed(pairing["players"]) if id in by_id)
                loser.ok("resign", room=pairing["live"])
        return room

    first_game = play_round(1)
    organiser.sees("Pattern King", ".caption")
    entrants[-1].ok("withdraw", tournament=code)
    own_server.kill()
    own_server.start()
    entrants[:] = [dial(own_server, token=entrant.token) for entrant in entrants]
    play_round(2)
    play_round(3)

    organiser.sees("You came")
    organiser.sees("1st", ".podium")
    organiser.sees("Withdrawn", ".entrants")
    check(organiser)
    own = organiser.find(".entrants .own")
    row, total = own.bounding_box(), own.locator(".total").bounding_box()
    assert (total["y"], own.locator(".total").inner_text()) == (row["y"], "3")
    with organiser.page.expect_download() as download:
        organiser.link("Standings as CSV").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert len(rows) == 13 and "'=1+1" in [row["name"] for row in rows]
    assert sum(float(row["points"]) for row in rows) == 7 + 7 + 6

    organiser.go(f"room/{first_game}").link("Back to the tournament").click()
    organiser.sees(TITLE, "h1")
    organiser.go("me").sees(TITLE, "[aria-label=Tournaments]")
    organiser.forgive_outage()


def test_a_race_that_nobody_finishes_is_told_truly_on_a_phone(visit, dial, slow_server):
    own, *rivals = racers = [dial(slow_server) for _ in range(3)]
    plan = {"game": "hidden-patterns", "format": "race", "listed": True}
    race, spare = (
        own.ok("create_tournament", title=title, **plan)["tournament"]
        for title in ("Sprint", "Spare")
    )
    for racer in racers:
        racer.ok("enter", tournament=race)
    ann = visit(slow_server, **PHONE).signed_in_as(own).go()
    ann.sees("Spare", "[aria-label=Tournaments]")
    ann.sees_at_once(ann.find("[aria-label=Tournaments]"))
    own.ok("end_tournament", tournament=spare)
    expect(ann.find("[aria-label=Tournaments]")).not_to_contain_text("Spare")
    ann.find(f'a[href="#/tournament/{race}"]').tap()
    ann.sees("Be there within", ".own-part")

    own.ok("start_tournament", tournament=race)
    ann.sees("Race", ".caption")
    assert ann.find(".racers .flag:visible").count() == 0
    for racer in racers:
        racer.ok("resign", room=ann.room)
    expect(ann.find(".places .flag:visible")).to_have_count(len(rivals))
    assert len({row.bounding_box()["height"] for row in ann.find(".places li").all()}) == 1
    ann.link("Back to the tournament").click()
    ann.sees("You did not finish.")


def test_a_tournaments_code_works_in_the_box_for_codes(server, visit, dial):
    plan = {"title": "By word of mouth", "game": "pattern-king", "format": "swiss", "listed": False}
    code = dial(server).ok("create_tournament", **plan)["tournament"]
    ann = visit(server, **PHONE).go()
    ann.page.get_by_label("Have a code?").fill(code.lower())
    ann.button("Join").tap()
    ann.sees("By word of mouth", "h1")


def test_a_swiss_promises_no_more_rounds_than_its_entrants_can_play(server, visit, dial):
    plan = {"title": "Few", "game": "pattern-king", "format": "swiss", "listed": False}
    plan |= {"rounds": 5, "options": {"turn_seconds": 600}}
    entrants = [dial(server) for _ in range(5)]
    code = entrants[0].ok("create_tournament", **plan)["tournament"]
    for entrant in entrants[:3]:
        entrant.ok("enter", tournament=code)
    entrants[0].ok("start_tournament", tournament=code)
    ann = visit(server, **PHONE).go(f"tournament/{code}")
    ann.sees("Round 1 of at most 5")
    for late in entrants[3:]:
        late.ok("enter", tournament=code)
    ann.sees("Round 1 of 5")
    entrants[0].ok("end_tournament", tournament=code)


def test_a_race_shows_who_has_finished_and_can_be_watched_from_the_lobby(server, visit, dial):
    quick, slow = dial(server, name="Quick"), dial(server, name="Slow")
    plan = {"title": "Dash", "game": "hidden-patterns", "format": "race", "listed": True}
    code = slow.ok("create_tournament", **plan)["tournament"]
    for racer in (slow, quick):
        racer.ok("enter", tournament=code)
    ann = visit(server).go("lobby")
    ann.sees("Lobby", "h1")
    slow.ok("start_tournament", tournament=code)
    room = quick.until_heard("update")["room"]
    ann.sees("Watch", f'a[href="#/watch/{room}"]')
    ann.go(f"tournament/{code}").sees("Under way")
    finish_run(quick, room)
    expect(ann.find(".entrants tbody tr")).to_have_text(["–QuickFinished", "–Slow…"])
    slow.ok("end_tournament", tournament=code)


def test_only_bots_get_one_second_turns_and_a_moderator_can_edit(server, visit, dial):
    organiser, moderator = dial(server), dial(server, name="Mo")
    ann = visit(server).signed_in_as(organiser).go("new-tournament")
    ann.page.get_by_label("Title").fill("Engines")
    ann.page.get_by_label("Pattern King").check()
    second = ann.page.get_by_label("1 s", exact=True)
    expect(second).to_have_count(0)
    ann.page.get_by_label("Bots").check()
    second.check()
    ann.button("Create and get a link").click()
    ann.sees("1 s a turn · unrated · bots only")
    code = ann.page.url.rpartition("/")[2]

    assert command("admin", "--data", server.data, "grant", moderator.id, "moderator")[0] == 0
    mo = visit(server).signed_in_as(moderator).go(f"tournament/{code}")
    mo.link("Edit").click()
    mo.page.get_by_label("Title").fill("Programs")
    mo.button("Save the changes").click()
    ann.sees("Mo Mod changed", ".corrections")
    ann.sees("ProgramsPattern King · Swiss · 1 s a turn")
    organiser.ok("end_tournament", tournament=code)


def test_the_projector_shows_24_entrants_at_once_and_stays_when_its_player_is_paired(
    slow_server, visit, dial
):
    organiser, *others = [dial(slow_server, name=f"Entrant no. {n}") for n in range(24)]
    plan = {"title": "W" * 60, "game": "pattern-king", "format": "swiss"}
    code = organiser.ok("create_tournament", **plan)["tournament"]
    for entrant in (organiser, *others):
        entrant.ok("enter", tournament=code)
    screen = visit(slow_server, viewport={"width": 1920, "height": 1080}).signed_in_as(organiser)
    screen.go(f"display/{code}").sees("24 entrants")
    organiser.ok("start_tournament", tournament=code)
    screen.sees("12 games under way")
    screen.until(lambda: any(update["tournament"] == code for update in screen.updates.values()))
    screen.sees_at_once(screen.find(".qr"))
    rows = screen.find(".display li")
    assert (rows.count(), rows.evaluate_all(OUT_OF_VIEW)) == (24 + 12, [])
    assert screen.cut_short(".display li bdi") == []
    expect(rows.last).to_have_css("font-size", re.compile(r"^36"))
    organiser.ok("end_tournament", tournament=code)
    screen.sees("Ended early", ".display")
