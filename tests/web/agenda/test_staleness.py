"""Two players act at random, through outages, and no page that stays open may go stale.

Each has a browser, and a bare client as their other device. `STALE_SEEDS=1,2,3` runs other seeds,
and `STALE_ROUNDS=4` runs longer.
"""

import os
import random
import re

import pytest

from patternhall.server.adapters.net.admin_client import ask_server
from tests.web.agenda.twins import Stale, require_fresh
from tests.web.conftest import serve
from tests.web.visitor import KING, PATIENCE_MS, PHONE

SEEDS = [int(seed) for seed in os.environ.get("STALE_SEEDS", "1").split(",")]
ROUNDS = int(os.environ.get("STALE_ROUNDS", "1"))
PAGES = ("", "", "me", "me", "players", "lobby", f"rankings/{KING}", f"queue/{KING}")


class Person:
    def __init__(self, server, visit, dial, name, **device):
        self.server, self.dial, self.name = server, dial, name
        self.wire = dial(server, name=name)
        self.id = self.wire.id
        self.browser = visit(server, **device).signed_in_as(self.wire).go()

    def redial(self):
        self.wire = self.dial(self.server, token=self.wire.token)

    def rooms(self, status):
        games = self.wire.ok("agenda")["games"]
        return [game["room"] for game in games if game["status"] == status]

    def looks_again(self):
        self.browser.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def wander(one, _other, chance):
    one.browser.go(chance.choice([*PAGES, *(f"room/{it}" for it in one.rooms("playing"))]))


def go_back(one, _other, _chance):
    one.browser.go("help").page.go_back()


def challenge(one, other, chance):
    one.wire.ask("challenge", player=other.id, game=KING, slow=chance.random() < 0.5)


def answer(one, other, chance):
    room = other.wire.ok("challenge", player=one.id, game=KING)["room"]
    wire, request = chance.choice([(one.wire, "decline"), (other.wire, "resign")])
    wire.ask(request, room=room)


def accept(one, other, chance):
    room = other.wire.ok("challenge", player=one.id, game=KING, slow=chance.random() < 0.5)["room"]
    one.wire.ask("join", room=room)


def open_room(one, _other, chance):
    one.wire.create(KING, "duel", public=chance.random() < 0.5)


def search(one, _other, chance):
    one.wire.ok("queue", game=chance.choice([KING, "hidden-patterns"]), ask=True)


def stop_searching(one, other, _chance):
    for person in (one, other):
        person.wire.ok("unqueue")


def move(one, other, _chance):
    for person in (one, other):
        for game in person.wire.ok("agenda")["games"]:
            if game["your_turn"]:
                person.wire.updates.pop(game["room"], None)
                person.wire.ok("join", room=game["room"])
                if person.wire.until(game["room"])["view"]["phase"] == "draft":
                    person.wire.act(game["room"], "draw_goal")
                return


def play_rated(one, other, chance):
    for person in (one, other):
        person.wire.ok("queue", game=KING)
    one.browser.until(lambda: not one.wire.ok("agenda")["search"])
    for _ in range(2):
        move(one, other, chance)


def resign(one, _other, _chance):
    for room in one.rooms("playing"):
        one.wire.ask("resign", room=room)


def dismiss(one, _other, _chance):
    for news in one.wire.ok("agenda")["news"][:1]:
        one.wire.ok("dismiss", news=news["id"])


def be_renamed(one, other, chance):
    name = f"{one.name} {chance.randrange(1000)}"
    ask_server(one.server.data, {"type": "rename", "player": one.id, "name": name})
    # Names in a history or a ranking are not pushed. They are due within minutes, or on a look.
    if re.search("#/(me|rankings)", other.browser.page.url):
        other.looks_again()


def be_banned_for_a_while(one, _other, _chance):
    ask_server(one.server.data, {"type": "ban", "subject": one.id, "reason": "rude"})
    one.browser.sees("rude", ".trouble")
    ask_server(one.server.data, {"type": "unban", "subject": one.id})
    one.redial()
    one.looks_again()


def miss_something(one, other, chance):
    one.browser.context.set_offline(True)
    one.browser.sees("The connection is lost", ".trouble")
    chance.choice([move, resign, answer])(one, other, chance)
    one.browser.context.set_offline(False)


def crash(one, other, _chance):
    one.server.kill()
    one.server.start()
    for person in (one, other):
        person.redial()
        person.looks_again()


ACTS = [
    *(wander, wander, go_back, challenge, answer, accept, open_room, search, stop_searching),
    *(move, play_rated, resign, dismiss, be_renamed, be_banned_for_a_while, miss_something, crash),
]


def play(people, acts, chance, patience_seconds):
    try:
        for act in acts:
            one, other = chance.sample(people, 2)
            print(one.name, act.__name__)
            act(one, other, random.Random(chance.random()))
            for person in (one, other):
                require_fresh(person.browser, patience_seconds)
    finally:
        for person in people:
            person.browser.forgive_outage()


@pytest.fixture
def people(tmp_path, visit, dial):
    """No clock runs out on their server while a test lasts."""
    with serve(tmp_path, time_scale=0.02) as server:
        both = [Person(server, visit, dial, "Ann", **PHONE), Person(server, visit, dial, "Bo")]
        yield both
        for person in both:
            person.browser.page.close()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_page_that_stayed_open_shows_what_a_fresh_load_shows(people, seed):
    chance = random.Random(seed)
    acts = [act for _ in range(ROUNDS) for act in chance.sample(ACTS, len(ACTS))]
    # Well within the time after which a page asks again by itself.
    play(people, acts, chance, patience_seconds=PATIENCE_MS / 4000)


def test_a_page_that_forgets_its_agenda_after_a_break_is_caught(people):
    def plant(route):
        sound = 'listen("welcome", follow);'
        source = route.fetch().text()
        assert sound in source
        faulty = source.replace(sound, 'listen("welcome", () => told || follow());')
        route.fulfill(body=faulty, content_type="text/javascript")

    for person in people:
        person.browser.page.route("**/agenda/store.js", plant)
        person.browser.page.reload()
    # The crash must not cut off a page that is still fetching its cookie or a game's files.
    for person in people:
        person.browser.go("create").sees("Create and get a link")
        person.browser.go().page.wait_for_load_state("networkidle")
    with pytest.raises(Stale, match=r"challenges you|Your unfinished games"):
        play(people, [crash, challenge], random.Random(1), patience_seconds=3)
