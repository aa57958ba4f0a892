"""Three nights of a series, as its organiser runs them on a phone, with a projector beside."""

import csv
import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import segno
from playwright.sync_api import expect

from tests.support.wire import eventually
from tests.web.test_accessibility import AXE, check
from tests.web.visitor import MARKUP, PHONE

ZONE = "Europe/Berlin"
MEMBERS = ("Ada", "Bo", "Cy", "=Dee")
"""The earlier always beats the later."""
DESCRIPTION = f"Bring tea.\nhttps://club.example {MARKUP}"
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
DARK_SQUARES = """(path, size) => Array.from({ length: size }, (_, y) =>
  Array.from({ length: size }, (_, x) => +path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))))"""


def evening_before_the_clocks_change():
    evening = datetime.now(ZoneInfo(ZONE)).replace(hour=19, minute=30) + timedelta(days=2)
    while evening.utcoffset() == (evening + timedelta(days=7)).utcoffset():
        evening += timedelta(days=1)
    return evening


class Club:
    def __init__(self, server, dial, organiser):
        self.server, self.dial, self.organiser = server, dial, organiser
        self.members = {name: dial(server, name=name) for name in MEMBERS}
        self.reader = dial(server)
        self.code = None

    def create(self):
        self.organiser.button("Create and get a link").click()
        self.organiser.sees("Entrants: 0")
        self.code = self.organiser.page.url.rpartition("/")[2]
        for member in self.members.values():
            member.ok("enter", tournament=self.code)

    def start(self):
        self.organiser.sees("Entrants: 4")
        self.organiser.button("Start").click()
        self.organiser.sees("Start early?", "dialog")
        self.organiser.agree("Start now")

    def live(self, round):
        def both():
            page = self.reader.ok("tournament", tournament=self.code)
            live = [it for it in page["pairings"] if it["live"] and it["round"] == round]
            return len(live) == 2 and live

        return eventually(both)

    def finish(self, pairing):
        loser = [it for it in self.members.values() if it.id in pairing["players"]][-1]
        loser.ok("resign", room=pairing["live"])

    def play(self, *rounds):
        for round in rounds:
            for pairing in self.live(round):
                self.finish(pairing)

    def reconnect(self, *names):
        for name in names:
            self.members[name] = self.dial(self.server, token=self.members[name].token)

    def correct(self, name, outcome):
        page = self.organiser.page
        page.locator(".pairings li", has_text=name).get_by_role("button").click()
        page.get_by_role("dialog").get_by_label(outcome).check()
        self.organiser.agree("Correct it")


def test_three_nights_with_a_dead_phone_a_correction_and_an_outage(visit, dial, own_server):
    organiser = visit(own_server, timezone_id=ZONE, **PHONE)
    organiser.context.add_init_script(path=AXE)
    club = Club(own_server, dial, organiser)
    evening = evening_before_the_clocks_change()
    plan_the_first_night(club, evening)
    series = club.code
    first_night(club)

    organiser.link("Repeat").click()
    start_time = organiser.page.get_by_label("Start time")
    expect(start_time).to_have_value(f"{evening + timedelta(days=7):%Y-%m-%d}T19:30")
    expect(organiser.page.get_by_label("Auto")).to_be_checked()
    club.create()
    second_night(club, visit(own_server, **PROJECTOR))

    organiser.link("The series").click()
    organiser.sees("No further event is planned.")
    assert organiser.page.url.endswith(f"#/series/{series}")
    organiser.link("Repeat").click()
    expect(start_time).to_have_value(f"{evening + timedelta(days=14):%Y-%m-%d}T19:30")
    club.create()
    organiser.go(f"tournament/{series}")
    organiser.find("[aria-label='Next in the series'] a").click()
    third_night(club)

    organiser.page.goto(f"{own_server.http_url}/s/{series}")
    expect(organiser.find("[aria-label='Past events'] li")).to_have_count(3)
    organiser.sees("1Ada35½", ".entrants")
    check(organiser)
    with organiser.page.expect_download() as download:
        organiser.link("Table as CSV").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    points = {row["name"]: float(row["points"]) for row in rows}
    assert (points["Ada"], sum(points.values())) == (5.5, 12) and "'=Dee" in points
    organiser.go("lobby").link("Past tournaments").click()
    expect(organiser.find("main li")).to_have_count(3)


def plan_the_first_night(club, evening):
    organiser = club.organiser.go("new-tournament")
    field = organiser.page.get_by_label
    field("Title").fill("Club nihgt")
    field("Description").fill(DESCRIPTION)
    for option in ("Pattern King", "10 min", "None", "At a set time", "I admit each entrant"):
        field(option).check()
    field("I play too").uncheck()
    field("Start time").fill("2020-01-01T19:30")
    organiser.button("Create and get a link").click()
    organiser.sees("past", "form [role=alert]")
    field("Start time").fill(f"{evening:%Y-%m-%dT%H:%M}")
    club.create()
    assert organiser.find(".notice").count() == 0

    organiser.link("Edit").click()
    field("Title").fill("Club night")
    organiser.button("Save the changes").click()
    organiser.sees("Club night", "h1")
    assert organiser.find(".description").inner_text() == DESCRIPTION
    assert organiser.find(".description *").count() == 0, "only a moderator's links can be clicked"


def first_night(club):
    """A stranger asks to enter, a phone dies between two rounds, and a result is wrong."""
    organiser, stranger = club.organiser, club.dial(club.server, name="Stranger")
    stranger.ok("enter", tournament=club.code)
    organiser.sees("Waiting to be admitted: 5")
    check(organiser)
    organiser.button("Refuse Stranger").click()
    organiser.sees("same network", "dialog")
    organiser.agree("Refuse")
    organiser.sees("admitted: 4")
    organiser.double_tap(organiser.button("Admit").first, lambda: organiser.sees("admitted: 3"))
    for name in MEMBERS[1:]:
        organiser.button("Admit").first.dispatch_event("click")
        organiser.sees(name, ".entrants")
    assert [it["type"] for it in organiser.sent].count("approve") == len(MEMBERS)
    assert stranger.error("enter", tournament=club.code) == "forbidden"
    club.start()

    dee = club.members["=Dee"]
    hers, other = sorted(club.live(1), key=lambda pairing: dee.id not in pairing["players"])
    club.finish(hers)
    dee.close()
    club.finish(other)
    organiser.sees("Whoever is not back misses only this round.", ".hold")
    organiser.sees("=Dee", ".hold")
    club.reconnect("=Dee")
    club.play(2)

    organiser.sees("Ada", ".podium .place-1")
    organiser.button("Earlier round").click()
    organiser.sees("Round 1", ".round")
    club.correct("Ada", "It was a draw")
    organiser.sees("in round 1 to a draw", ".corrections")
    organiser.sees("Ada½", ".pairings")
    check(organiser)


def second_night(club, projector):
    """Nobody needs admitting again, and the hall's network fails during the first round."""
    organiser = club.organiser
    projector.go(f"display/{club.code}").sees("Starts in")
    projector.sees("4 entrants")
    wanted = segno.make_qr(f"{club.server.http_url}/t/{club.code}", error="m").matrix
    assert projector.find(".qr path").evaluate(DARK_SQUARES, len(wanted)) == [*map(list, wanted)]
    club.start()
    projector.sees("2 games under way")

    for member in club.members.values():
        member.close()
    projector.sees("most entrants lost their connection")
    organiser.sees("Go on without them", ".hold")
    club.reconnect(*MEMBERS)
    expect(organiser.find(".hold")).to_have_count(0)
    club.play(1, 2)
    projector.sees("1Ada2", ".ranking")


def third_night(club):
    """The last game is played again, after the end."""
    organiser = club.organiser
    club.start()
    club.play(1, 2)
    organiser.sees("1st", ".podium")
    club.correct("Ada", "They play it again")
    organiser.sees("played againWatch", ".pairings")
    page = club.reader.ok("tournament", tournament=club.code)
    club.finish(next(pairing for pairing in page["pairings"] if pairing["live"]))
    organiser.sees("1st", ".podium")
    organiser.sees("in round 2 played again", ".corrections")


def test_an_event_that_was_started_by_hand_repeats_a_week_after_it_began(server, visit, dial):
    host = dial(server)
    plan = {"title": "Pub night", "game": "hidden-patterns", "format": "race"}
    code = host.ok("create_tournament", **plan)["tournament"]
    for wire in (dial(server), dial(server)):
        wire.ok("enter", tournament=code)
    host.ok("start_tournament", tournament=code)
    began = datetime.fromisoformat(host.ok("tournament", tournament=code)["about"]["began_at"])
    host.ok("end_tournament", tournament=code)
    ann = visit(server, timezone_id="UTC").signed_in_as(host).go(f"new-tournament/{code}")
    week_on = f"{began + timedelta(days=7):%Y-%m-%dT%H:%M}"
    expect(ann.page.get_by_label("Start time")).to_have_value(week_on)
